"""Under load, reads are answered in order of arrival, a few at a time.

Threads that share one interpreter slow each other down, and the longest page then waits longest.
"""

import asyncio
import time

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

AT_ONCE = 2
TURN_SECONDS = 0.1
"""A request that takes longer is waiting for something, and lets the next one in."""
CROWDED_SECONDS = 0.2
"""After a longer wait the client is asked to connect again, so that a less busy process can take it."""


class ConcurrencyLimit:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app
        self._turns = asyncio.Semaphore(AT_ONCE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope.get("method") != "GET" or scope["path"].startswith(("/static/", "/media/")):
            return await self.app(scope, receive, send)
        arrived = time.monotonic()
        await self._turns.acquire()
        held, crowded = True, time.monotonic() - arrived > CROWDED_SECONDS

        def leave() -> None:
            nonlocal held
            if held:
                held = False
                self._turns.release()

        async def send_and_leave(message: Message) -> None:
            leave()
            if crowded and message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Connection"] = "close"
            await send(message)

        timer = asyncio.get_running_loop().call_later(TURN_SECONDS, leave)
        try:
            return await self.app(scope, receive, send_and_leave)
        finally:
            timer.cancel()
            leave()
