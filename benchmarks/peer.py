"""Prints the seconds that senko takes, warm, to diarize a WAV file. Runs in senko's own environment."""

import sys
import time

import senko

diarizer = senko.Diarizer(device="cpu", warmup=False, quiet=True)
diarizer.diarize(sys.argv[2])
start = time.perf_counter()
diarizer.diarize(sys.argv[1])
print(time.perf_counter() - start)
