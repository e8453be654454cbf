"""Who spoke when, with reviews applied: the table that every page and report reads."""
