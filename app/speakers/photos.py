"""A speaker's photo: an uploaded picture, or a frame of one of their own segments."""

from functools import partial
from pathlib import Path

from sqlalchemy.orm import Session
lazy from PIL import Image, ImageOps

from app.accounts.audit import audit
from app.errors import Invalid
from app.playback.service import playback_file
from app.segments.models import COUNTED, Segment
from app.speakers.models import Speaker
from app.storage import discard, store
from celebvoices.media.pictures import save_frame

_SIZE = 512
_FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF"]


def use_picture(session: Session, speaker: Speaker, picture: Path) -> None:
    set_photo(
        session, speaker, store("photos", ".jpg", partial(_upright(picture).save, format="JPEG", quality=88))
    )


def _upright(picture: Path) -> Image.Image:
    """The picture as it is meant to be seen, on white, small and without its metadata."""
    try:
        with Image.open(picture, formats=_FORMATS) as image:
            image.draft(None, (2 * _SIZE, 2 * _SIZE))
            turned = ImageOps.exif_transpose(image)
            if turned.mode.startswith("I;16"):
                turned = turned.convert("I").point(lambda level: level / 257)
            turned = turned.convert("RGBA")
    except Image.DecompressionBombError:
        raise Invalid("The picture has too many pixels. Use a smaller one.") from None
    except OSError, ValueError, SyntaxError:
        raise Invalid("The file is not a picture that can be read. Use a JPEG, PNG or WebP image.") from None
    turned.thumbnail((_SIZE, _SIZE))
    photo = Image.new("RGB", turned.size, "white")
    photo.paste(turned, mask=turned)
    return photo


def use_frame(session: Session, speaker: Speaker, segment: Segment) -> None:
    if segment.speaker_id != speaker.id or segment.status not in COUNTED:
        raise Invalid(f"Segment {segment.id} is not one of {speaker.name}'s.", field="segment_id")
    if not segment.show.has_video:
        raise Invalid("That show has no picture. Choose a segment of a video.", field="segment_id")
    copy, middle = playback_file(segment.show_id), (segment.start_ms + segment.end_ms) / 2000
    set_photo(session, speaker, store("photos", ".jpg", lambda path: save_frame(copy, path, middle, _SIZE)))


def set_photo(session: Session, speaker: Speaker, photo: str | None) -> None:
    discard(session, speaker.photo)
    speaker.photo = photo
    audit(session, "speaker.photo" if photo else "speaker.remove_photo", speaker.id, speaker.name)
