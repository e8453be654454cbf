"""The web process: `python -m app.server DESCRIPTOR` serves on a socket that the supervisor holds."""

import gc
import socket
import sys

lazy import uvicorn

from app import lifeline
lazy from app.database import get_database, map_into_memory
lazy from app.migrate import migrate
lazy from app.turnstile import Turnstile
lazy from app.web import create_app


def main() -> None:
    lifeline.attach()
    # The lazy imports make many objects and no garbage; collecting among them slows the start and requests.
    gc.disable()
    application = create_app()
    map_into_memory(get_database())
    migrate()
    # No access log: the addresses of sign-in links, share links and feeds are secrets.
    config = uvicorn.Config(
        Turnstile(application),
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
