"""Keeps the web and worker processes running, and leaves none behind."""

import logging
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

from app.core import supervised
from app.core.settings import get_settings

log = logging.getLogger(__name__)
TICK_SECONDS = 0.25
MAX_RESTART_DELAY_SECONDS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
DEFAULT_ENVIRONMENT = {"MALLOC_ARENA_MAX": "2"}
"""Otherwise glibc keeps for each thread the most memory that it ever used: 150 MB more in a worker."""


class Child:
    """`python -m MODULE ARGUMENT...` in a process group of its own.

    `on_exit(pid, crashed)` is called whenever one of its processes has ended.
    """

    def __init__(
        self,
        *command: str,
        descriptors: Sequence[int] = (),
        grace_seconds: float = 0,
        on_exit: Callable[[int, bool], None] = lambda pid, crashed: None,
    ) -> None:
        self.command, self.descriptors = command, descriptors
        self.grace_seconds, self.on_exit = grace_seconds, on_exit

    def keep_running(self, stopping: threading.Event, delay: float) -> None:
        while not stopping.wait(delay):
            started = time.monotonic()
            pid = self._run_once(stopping)
            try:
                self.on_exit(pid, not stopping.is_set())
            except Exception as error:
                log.warning("The jobs of process %d are left to the sweeper: %s", pid, error)
            brief = time.monotonic() - started < 10
            delay = min(2 * delay + TICK_SECONDS, MAX_RESTART_DELAY_SECONDS) if brief else 0

    def _run_once(self, stopping: threading.Event) -> int:
        ours, theirs = socket.socketpair()
        with ours:
            with theirs:
                # -P keeps a folder named `app` or `worker` in the current one from being imported.
                process = subprocess.Popen(
                    [sys.executable, "-P", "-m", *self.command],
                    env=DEFAULT_ENVIRONMENT | os.environ | {supervised.VARIABLE: str(theirs.fileno())},
                    pass_fds=[theirs.fileno(), *self.descriptors],
                    stdin=subprocess.DEVNULL,
                    process_group=0,
                )
            if trouble := self._watch(process, ours, stopping):
                log.warning("`%s` %s; starting it again", " ".join(self.command), trouble)
            else:
                process.terminate()
                with suppress(subprocess.TimeoutExpired):
                    process.wait(self.grace_seconds)
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
        return process.pid

    def _watch(
        self, process: subprocess.Popen[bytes], line: socket.socket, stopping: threading.Event
    ) -> str | None:
        """What went wrong with the process, or None when it is time to stop."""
        line.setblocking(False)
        # Counted in ticks, so that a pause of the whole machine is held against nobody.
        silent_ticks = 0
        while not stopping.wait(TICK_SECONDS):
            if process.poll() is not None:
                return f"ended with status {process.returncode}"
            silent_ticks += 1
            with suppress(BlockingIOError):
                if line.recv(4096):
                    silent_ticks = 0
            if silent_ticks * TICK_SECONDS > get_settings().lease_seconds:
                return "is frozen"
        return None


class Supervisor:
    """Within its block, Ctrl-C or a termination signal stops every child and ends the block quietly."""

    def __init__(self) -> None:
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []

    def __enter__(self) -> Self:
        supervised.attach()
        for number in STOP_SIGNALS:
            if number != signal.SIGHUP or signal.getsignal(number) != signal.SIG_IGN:  # nohup
                signal.signal(number, signal.default_int_handler)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        for number in STOP_SIGNALS:
            signal.signal(number, signal.SIG_IGN)
        self._stopping.set()
        for thread in self._threads:
            thread.join(15)
        return kind is KeyboardInterrupt

    def start(self, child: Child, delay_seconds: float = 0) -> None:
        thread = threading.Thread(
            target=child.keep_running, args=(self._stopping, delay_seconds), daemon=True
        )
        thread.start()
        self._threads.append(thread)

    def wait(self) -> None:
        while True:
            time.sleep(1)
