"""The stages' queues."""

from app.jobs import Queue

# These two share the networks, and a file that crashes the engine holds up nothing else.
ANALYSIS = Queue("analysis", is_isolated=True)
SAMPLES = Queue("samples", is_isolated=True)
MATCHING = Queue("matching")
PLAYBACK = Queue("playback")
