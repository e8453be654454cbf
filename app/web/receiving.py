"""What both ways of uploading share: the size limit, the file's name, and reading a body in pieces."""

import re
from collections.abc import Callable

from fastapi import Request
from starlette.concurrency import run_in_threadpool

from app.core.disk import require_space
from app.core.errors import TooLarge
from app.core.folders import printable_name
from celebvoices.media import limits

_PIECE_BYTES = 2**20


def check_size(size_bytes: int) -> None:
    if size_bytes > limits.MAX_BYTES:
        raise TooLarge(limits.TOO_LARGE, field="file")


def display_name(filename: str) -> str:
    """A client's name for a file, without the folders that some send."""
    return printable_name(re.split(r"[/\\]", filename)[-1])


async def read_body(request: Request, write: Callable[[bytes], object]) -> None:
    """Hand the body to `write` off the event loop, all that arrived even if the connection breaks."""

    def store(piece: bytes) -> None:
        require_space(len(piece))
        write(piece)

    waiting = bytearray()
    try:
        async for chunk in request.stream():
            waiting += chunk
            if len(waiting) >= _PIECE_BYTES:
                piece, waiting = bytes(waiting), bytearray()
                await run_in_threadpool(store, piece)
    finally:
        if waiting:
            await run_in_threadpool(store, bytes(waiting))
