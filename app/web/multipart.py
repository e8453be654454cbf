"""A multipart `file`, written to disk once and hashed on the way.

FastAPI's `UploadFile` would spool the body first, and the route would then copy it. Use instead:

    @router.post("/shows", openapi_extra=upload_body(ShowDetails))
    @large_body
    def add_show(upload: Uploaded) -> ...
"""

import hashlib
import os
import secrets
from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Annotated, Any

from fastapi import Depends, Request
from pydantic import BaseModel
from python_multipart.exceptions import FormParserError
from python_multipart.multipart import MultipartParser, parse_options_header
from starlette.concurrency import run_in_threadpool

from app.core.disk import require_space
from app.core.errors import Invalid, TooLarge
from app.core.settings import get_settings
from app.web.receiving import check_size, display_name, read_body

_MAX_FORM_BYTES = 2**16
_NO_FILE = "Send the file as multipart/form-data, in a part named `file`."


@dataclass
class Upload:
    """A received file. Rename `path` to keep it: it is removed when the request ends."""

    path: Path
    filename: str = ""
    sha256: str = ""
    size_bytes: int = 0
    fields: dict[str, str] = field(default_factory=dict)


class _Form:
    """Sorts the parser's events into the file and the text fields."""

    def __init__(self, boundary: bytes, upload: Upload, file: IO[bytes]) -> None:
        self._upload, self._file = upload, file
        self._hash = hashlib.sha256()
        self._headers, self._text = bytearray(), bytearray()
        self._name = ""
        self._form_bytes = 0
        self._complete = False
        self.parser = MultipartParser(
            boundary,
            {
                "on_header_field": self._add_to_header,
                "on_header_value": self._add_to_header,
                "on_header_end": lambda: self._headers.extend(b"\n"),
                "on_headers_finished": self._begin_part,
                "on_part_data": self._add_to_part,
                "on_part_end": self._end_part,
                "on_end": lambda: setattr(self, "_complete", True),
            },
        )

    def finish(self) -> None:
        if not self._complete:
            raise Invalid("The upload ended before it was complete. Send it again.", field="file")
        if not self._upload.filename:
            raise Invalid(_NO_FILE, field="file")
        self._upload.sha256 = self._hash.hexdigest()
        self._file.flush()
        os.fsync(self._file.fileno())

    def _add_to_header(self, data: bytes, start: int, end: int) -> None:
        self._count(end - start)
        self._headers += data[start:end]

    def _begin_part(self) -> None:
        lines = bytes(self._headers).split(b"\n")
        disposition = next((line for line in lines if line.lower().startswith(b"content-disposition")), b"")
        _, options = parse_options_header(disposition[len("content-disposition") :])
        self._headers.clear()
        self._count(1)
        self._name = options.get(b"name", b"").decode(errors="replace")
        if self._name == "file":
            if self._upload.filename:
                raise Invalid("Send one file in each request.", field="file")
            self._upload.filename = display_name(options.get(b"filename", b"").decode(errors="replace"))

    def _add_to_part(self, data: bytes, start: int, end: int) -> None:
        piece = memoryview(data)[start:end]
        if self._name == "file":
            self._upload.size_bytes += len(piece)
            check_size(self._upload.size_bytes)
            self._hash.update(piece)
            self._file.write(piece)
        else:
            self._count(len(piece))
            self._text += piece

    def _end_part(self) -> None:
        if self._name != "file":
            self._upload.fields[self._name] = self._text.decode(errors="replace")
            self._text.clear()

    def _count(self, size_bytes: int) -> None:
        self._form_bytes += size_bytes
        if self._form_bytes > _MAX_FORM_BYTES:
            raise TooLarge(f"The form's other fields are too large. {_NO_FILE}", field="file")


async def _receive(request: Request) -> AsyncIterator[Upload]:
    kind, options = parse_options_header(request.headers.get("content-type"))
    if kind.lower() != b"multipart/form-data" or not options.get(b"boundary"):
        raise Invalid(_NO_FILE, field="file")
    announced_bytes = int(request.headers.get("content-length", 0))
    check_size(announced_bytes - _MAX_FORM_BYTES)
    require_space(announced_bytes)
    upload = Upload(get_settings().folder("tmp", "uploads") / secrets.token_hex(16))
    try:
        with upload.path.open("wb") as file:
            try:
                form = _Form(options[b"boundary"], upload, file)
                await read_body(request, form.parser.write)
            except FormParserError as error:
                raise Invalid(f"The multipart body is malformed. {_NO_FILE}", field="file") from error
            await run_in_threadpool(form.finish)
        yield upload
    finally:
        await run_in_threadpool(upload.path.unlink, missing_ok=True)


Uploaded = Annotated[Upload, Depends(_receive, scope="function")]


def upload_body(*fields: str | type[BaseModel]) -> dict[str, Any]:
    """The `openapi_extra` of a route that takes `Uploaded`, with text fields by name or from a flat model."""
    properties: dict[str, Any] = {"file": {"type": "string", "format": "binary"}}
    for each in fields:
        if isinstance(each, str):
            properties[each] = {"type": "string"}
        else:
            properties |= each.model_json_schema()["properties"]
    schema = {"type": "object", "required": ["file"], "properties": properties}
    return {"requestBody": {"required": True, "content": {"multipart/form-data": {"schema": schema}}}}
