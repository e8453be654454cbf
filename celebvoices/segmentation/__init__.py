"""Who speaks when, without names: speech, changes of voice, and grouping by voice."""
