"""`python -m worker QUEUE...` is one worker process. `celebvoices worker` supervises these."""

import os
import sys

from app.core import supervised
from app.wiring import wire
lazy from app.jobs.registry import registry
lazy from worker.tasks import serve

if __name__ == "__main__":
    supervised.attach()
    wire()
    os.nice(min(registry().queues[name].niceness for name in sys.argv[1:]))
    serve(sys.argv[1:])
