"""Everything that runs ffmpeg.

All times are on one clock: zero is the start of the file, late audio and gaps count as silence, and
timestamp jumps and the joints between parts are closed. `decode` defines that clock, and the playback copy
is written on it.

A `MediaError` says what is wrong with "the file". The caller adds the name that the user knows it by.
"""
