"""The stages' queues."""

from app.jobs import Queue

# These two share the networks, and a file that crashes the engine holds up nothing else.
ANALYSIS = Queue("analysis", process="engine")
SAMPLES = Queue("samples", process="engine")
MATCHING = Queue("matching")
PLAYBACK = Queue("playback")
# Names never wait for words.
WORDS = Queue("words", process="words", niceness=19)
