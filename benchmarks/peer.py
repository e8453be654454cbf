"""Prints the seconds that senko takes, warm, to diarize a WAV file. Runs in senko's own environment."""

import sys
import time

import senko

# Its own warm-up compiles the clustering that only long recordings use; the short file warms the rest.
diarizer = senko.Diarizer(device="cpu", warmup=True, quiet=True)
diarizer.diarize(sys.argv[2])
start = time.perf_counter()
diarizer.diarize(sys.argv[1])
print(time.perf_counter() - start)
