"""Ties a process to its supervisor: it shows that it is alive, and dies when the supervisor does."""

import logging
import os
import signal
import socket
import threading
from contextlib import suppress

VARIABLE = "CELEBVOICES_SUPERVISOR_SOCKET"


def _beat(line: socket.socket) -> None:
    line.settimeout(1)
    with suppress(ConnectionError):
        while True:
            with suppress(TimeoutError):
                line.send(b".")
                if not line.recv(1):
                    break
    # The whole group, so that no ffmpeg outlives its job.
    os.killpg(0, signal.SIGKILL)


def attach() -> None:
    """Call first thing in a supervised process."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", datefmt="%Y-%m-%d %H:%M:%S")
    for package in ("app", "worker", "celebvoices"):
        logging.getLogger(package).setLevel(logging.INFO)
    if descriptor := os.environ.pop(VARIABLE, None):
        threading.Thread(target=_beat, args=(socket.socket(fileno=int(descriptor)),), daemon=True).start()
