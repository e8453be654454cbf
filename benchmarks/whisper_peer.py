"""Prints the seconds that faster-whisper takes, warm, on a WAV file. Runs in its own environment."""

import os
import sys
import time
import wave

import numpy as np
from faster_whisper import BatchedInferencePipeline, WhisperModel

model = WhisperModel(sys.argv[1], device="cpu", compute_type="int8", cpu_threads=os.process_cpu_count())
pipeline = BatchedInferencePipeline(model)
for path in (sys.argv[3], sys.argv[2]):
    with wave.open(path) as file:
        sound = np.frombuffer(file.readframes(file.getnframes()), np.int16) / np.float32(2**15)
    start = time.perf_counter()
    list(pipeline.transcribe(sound, language="en", beam_size=1, batch_size=8, word_timestamps=True)[0])
print(time.perf_counter() - start)
