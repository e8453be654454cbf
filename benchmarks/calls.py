"""Using a running server as a program would."""

from pathlib import Path
from typing import Any

from benchmarks.figures import seconds
from tests.processes import Server, wait_until

API = "/api/v1"
PATIENCE_SECONDS = 1800


def call(server: Server, method: str, path: str, **request: Any) -> Any:
    response = server.api.request(method, API + path, **request).raise_for_status()
    return response.json() if response.content else None


def send(server: Server, path: str, file: Path, **fields: str) -> Any:
    with file.open("rb") as content:
        return call(server, "POST", path, files={"file": content}, data=fields)


def seconds_to_ready(server: Server, show: str) -> float:
    """`show` is the path of one that was just accepted."""

    def ended() -> bool:
        return call(server, "GET", show)["status"] in ("ready", "failed")

    waited = seconds(lambda: wait_until(ended, PATIENCE_SECONDS))
    if error := call(server, "GET", show)["error"]:
        raise SystemExit(f"The show was not analysed: {error}")
    return waited
