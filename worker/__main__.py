"""`python -m worker QUEUE...` is one worker process. `celebvoices worker` supervises these."""

import sys

from app import lifeline

if __name__ == "__main__":
    lifeline.attach()
    from worker.tasks import serve

    serve(sys.argv[1:])
