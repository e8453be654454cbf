"""File names and headers of downloads."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Literal
from urllib.parse import quote

from fastapi.responses import StreamingResponse

from app.core.csv_writing import DIALECTS, csv_chunks

Separator = Literal["comma", "semicolon"]


def file_stem(*parts: object) -> str:
    """Letters, digits and hyphens only, which are safe in any file system, shell or header."""
    text = unicodedata.normalize("NFC", " ".join(str(part)[:60] for part in parts if part))
    return "-".join(re.findall(r"\w+", text)).encode()[:200].decode(errors="ignore") or "export"


def attachment(stem: str, extension: str) -> dict[str, str]:
    plain = unicodedata.normalize("NFKD", stem).encode("ascii", "ignore").decode()
    names = f"filename=\"{file_stem(plain)}.{extension}\"; filename*=UTF-8''{quote(stem)}.{extension}"
    return {"Content-Disposition": f"attachment; {names}"}


class CsvResponse(StreamingResponse):
    media_type = "text/csv"


def csv_download(
    stem: str, header: Sequence[str], rows: Iterable[Sequence[object]], separator: Separator
) -> CsvResponse:
    return CsvResponse(csv_chunks(header, rows, DIALECTS[separator]), headers=attachment(stem, "csv"))
