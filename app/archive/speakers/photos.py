"""A speaker's photo, stored small and upright."""

from functools import partial
from pathlib import Path

from sqlalchemy.orm import Session
lazy from PIL import Image, ImageOps

from app.archive.tables.speakers import Speaker
from app.core.audit import audit
from app.core.errors import Invalid
from app.core.storage import discard, store

PHOTO_SIZE = 512
_FORMATS = ["JPEG", "PNG", "WEBP", "TIFF", "GIF", "BMP", "AVIF"]


def use_picture(session: Session, speaker: Speaker, picture: Path) -> None:
    set_photo(
        session, speaker, store("photos", ".jpg", partial(_upright(picture).save, format="JPEG", quality=88))
    )


def _upright(picture: Path) -> Image.Image:
    """The picture as it is meant to be seen, on white, small and without its metadata."""
    try:
        with Image.open(picture, formats=_FORMATS) as image:
            image.draft(None, (2 * PHOTO_SIZE, 2 * PHOTO_SIZE))
            turned = ImageOps.exif_transpose(image)
            if turned.mode.startswith("I;16"):
                turned = turned.convert("I").point(lambda level: level / 257)
            turned = turned.convert("RGBA")
    except Image.DecompressionBombError:
        raise Invalid("The picture has too many pixels. Use a smaller one.") from None
    except OSError, ValueError, SyntaxError:
        raise Invalid("The file is not a picture that can be read. Use a JPEG, PNG or WebP image.") from None
    turned.thumbnail((PHOTO_SIZE, PHOTO_SIZE))
    photo = Image.new("RGB", turned.size, "white")
    photo.paste(turned, mask=turned)
    return photo


def set_photo(session: Session, speaker: Speaker, photo: str | None) -> None:
    discard(session, speaker.photo)
    speaker.photo = photo
    audit(session, "speaker.photo" if photo else "speaker.remove_photo", speaker.id, speaker.name)
