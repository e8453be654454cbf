"""Real processes for tests: the command line and the served application."""

import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import httpx
import psutil

COMMAND = [sys.executable, "-m", "app.cli"]


def free_port():
    with socket.socket() as listener:
        listener.bind(("127.0.0.1", 0))
        return listener.getsockname()[1]


def wait_until(condition, seconds=180):
    """The first true value that `condition()` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.1)
    return value


def all_ended(processes):
    """An orphan that nothing has reaped has ended too."""
    try:
        return all(not each.is_running() or each.status() == psutil.STATUS_ZOMBIE for each in processes)
    except psutil.NoSuchProcess:
        return False


def environment(**settings):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("CELEBVOICES_")}
    return inherited | {f"CELEBVOICES_{name.upper()}": str(value) for name, value in settings.items()}


class Server:
    """`celebvoices serve` on a free port, with `api`, a client that holds the owner's token."""

    def __init__(self, *arguments, command=COMMAND, **settings):
        port = settings.setdefault("port", free_port())
        self.url = f"http://127.0.0.1:{port}"
        self.data = Path(settings["data"], "demo" if "--demo" in arguments else "")
        self.env = environment(**{"min_free_bytes": 0, "web_processes": 1, "words": "off"} | settings)
        self.command, self.arguments = command, arguments

    def __enter__(self):
        self._log = tempfile.NamedTemporaryFile(suffix=".log")
        self.process = subprocess.Popen(
            [*self.command, "serve", *self.arguments],
            env=self.env,
            cwd=tempfile.gettempdir(),
            stdout=self._log,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        )
        try:
            wait_until(self._answers)
            self.token = self.run("token", "create", "tests", *self._demo)
        except BaseException:
            self.stop()
            raise
        self.api = httpx.Client(
            base_url=self.url, headers={"Authorization": f"Bearer {self.token}"}, timeout=60
        )
        return self

    def __exit__(self, *error):
        self.api.close()
        self.stop()
        print(self.log, file=sys.stderr)
        self._log.close()

    @property
    def _demo(self):
        return [argument for argument in self.arguments if argument == "--demo"]

    @property
    def log(self):
        return Path(self._log.name).read_text()

    def _answers(self):
        assert self.process.poll() is None, self.log
        try:
            return httpx.get(f"{self.url}/healthz").is_success
        except httpx.TransportError:
            return False

    def run(self, *arguments):
        """What another `celebvoices` command prints, on the same archive."""
        done = subprocess.run(
            [*self.command, *map(str, arguments)], env=self.env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.strip()

    def sign_in_link(self):
        return self.run("login", *self._demo)

    def sign_in(self, page):
        """Take a browser's page to the home page, as the owner."""
        page.goto(self.sign_in_link())
        page.get_by_role("button", name="Sign in").click()
        page.wait_for_url(f"{self.url}/")

    def wait_for_jobs(self, seconds=300):
        def idle():
            jobs = self.api.get("/api/v1/jobs", params={"status": ["queued", "running"], "limit": 1})
            return not jobs.json()["items"]

        wait_until(idle, seconds)

    def stop(self):
        self.process.send_signal(signal.SIGINT)
        self.process.wait(60)


class Redis:
    """A real server, which keeps nothing across a restart."""

    def __init__(self):
        self.port = free_port()
        self.url = f"redis://127.0.0.1:{self.port}/0"

    def __enter__(self):
        options = ["--bind", "127.0.0.1", "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(["redis-server", *options], stdout=subprocess.DEVNULL)
        return self

    def __exit__(self, *error):
        self.process.kill()
        self.process.wait()

    def restart(self):
        self.__exit__()
        self.__enter__()
