"""What is said: Parakeet TDT, from audio and turns to timed words."""

DOWNLOAD_BYTES = 2_508_311_120
COMPILED_BYTES = 800_000_000
MEMORY_BYTES = 1_600_000_000
METHOD = 1
"""Rises when the same network would give better words than before."""
