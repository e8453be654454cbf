"""Lists of segments, and the address of each."""
