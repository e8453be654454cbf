"""Turns tus requests into a resumable upload, and a complete one into a show."""

import base64
from email.utils import format_datetime
from zoneinfo import ZoneInfo

from app.archive.listings.conventions import complete_details
from app.archive.shows.schemas import ShowDetails
from app.archive.shows.service import accept_show
from app.core.database import transaction
from app.core.errors import AppError, Invalid
from app.features.uploads.resumable import VERSION, Announcement, Resumable
from app.web.receiving import display_name
from app.web.roles import Actor

CONTENT_TYPE = "application/offset+octet-stream"


class WrongVersion(AppError):
    status, code = 412, "wrong_version"


class WrongType(AppError):
    status, code = 415, "wrong_type"


def begin(user: Actor, zone: ZoneInfo, size_bytes: int, metadata: str) -> Resumable:
    """The details are checked now, so that a mistyped date is not found out after 50 GB."""
    fields = _decode(metadata)
    filename = display_name(fields.get("filename", ""))
    with transaction() as session:
        details = complete_details(session, ShowDetails.model_validate(fields), filename, zone)
    announced = Announcement(
        user_id=user.id, size_bytes=size_bytes, metadata=metadata, filename=filename, details=details
    )
    return Resumable.begin(announced)


def settle(upload: Resumable, user: Actor) -> dict[str, str]:
    """Make the show if the last byte is in, and give the headers that say where the upload stands."""
    announced = upload.announced
    with upload.lock:
        if upload.offset == announced.size_bytes and not upload.show_id:
            sha256 = upload.seal()
            with transaction() as session:
                session.info["actor"] = user
                show, is_new = accept_show(
                    session,
                    upload.data,
                    filename=announced.filename,
                    sha256=sha256,
                    title=announced.details.title,
                    channel=announced.details.channel,
                    aired_at=announced.details.air_time(ZoneInfo("UTC")),
                    date_only=announced.details.date_only,
                )
            upload.record_show(show.id, is_new)
        return {
            "Tus-Resumable": VERSION,
            "Upload-Offset": str(upload.offset),
            "Upload-Length": str(announced.size_bytes),
            "Upload-Expires": format_datetime(upload.expires_at, usegmt=True),
            "Cache-Control": "no-store",
            **({"Upload-Metadata": announced.metadata} if announced.metadata else {}),
            **({"Show-Id": str(upload.show_id)} if upload.show_id else {}),
            **({"Show-Duplicate": "true"} if upload.is_duplicate else {}),
        }


def _decode(metadata: str) -> dict[str, str]:
    pairs = (pair.strip().partition(" ") for pair in metadata.split(","))
    try:
        if not metadata.isprintable():
            raise ValueError(metadata)
        return {key: base64.b64decode(value, validate=True).decode() for key, _, value in pairs}
    except ValueError:
        message = "Upload-Metadata is a list of `key value` pairs, each value UTF-8 text in Base64."
        raise Invalid(message, field="Upload-Metadata") from None
