"""`python -m worker QUEUE...` is one worker process. `celebvoices worker` supervises these."""

import os
import sys

from app.core import supervised
from app.wiring import wire
lazy from worker.tasks import serve

if __name__ == "__main__":
    supervised.attach()
    # Pages go ahead of background work. On an idle machine this costs nothing.
    os.nice(10)
    wire()
    serve(sys.argv[1:])
