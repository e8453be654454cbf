"""The web process: `python -m app.server DESCRIPTOR` serves on a socket that the supervisor holds."""

import gc
import socket
import sys

lazy import uvicorn

from app.core import supervised
from app.wiring import wire
lazy from app.core.database import get_database, map_into_memory
lazy from app.core.migrate import migrate
lazy from app.web.application import create_app
lazy from app.web.concurrency import ConcurrencyLimit


def main() -> None:
    supervised.attach()
    # The lazy imports make many objects and no garbage; collecting among them slows the start and requests.
    gc.disable()
    wire()
    application = create_app()
    map_into_memory(get_database())
    migrate()
    # No access log: the addresses of sign-in links, share links and feeds are secrets.
    config = uvicorn.Config(
        ConcurrencyLimit(application),
        log_config=None,
        access_log=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=2,
    )
    gc.freeze()
    gc.set_threshold(20_000)  # Most of a request's objects are then gone before a collection meets them.
    gc.enable()
    uvicorn.Server(config).run([socket.socket(fileno=int(sys.argv[1]))])


if __name__ == "__main__":
    main()
