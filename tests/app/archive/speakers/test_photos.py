import io

import pytest
from PIL import ExifTags, Image


def photo_of(client, image, kind, **options):
    image.save(upload := io.BytesIO(), kind, **options)
    client.post("/api/v1/speakers", json={"name": "Ana"})
    speaker = client.put("/api/v1/speakers/1/photo", files={"file": upload.getvalue()}).json()
    return Image.open(io.BytesIO(client.get(speaker["photo_url"]).content))


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP", "TIFF"])
def test_a_photo_taken_sideways_is_turned_upright(client, kind):
    white_left, exif = Image.new("RGB", (1024, 512)), Image.Exif()
    white_left.paste("white", (0, 0, 512, 512))
    exif[ExifTags.Base.Orientation] = 6
    photo = photo_of(client, white_left, kind, exif=exif)
    assert (photo.format, photo.size, dict(photo.getexif())) == ("JPEG", (256, 512), {})
    assert photo.getpixel((200, 50))[0] > 200 > 50 > photo.getpixel((50, 450))[0]


@pytest.mark.parametrize(("mode", "colour", "level"), [("RGBA", (0, 0, 0, 0), 255), ("I;16", 128 * 257, 128)])
def test_transparent_and_deep_pictures_keep_their_look(client, mode, colour, level):
    photo = photo_of(client, Image.new(mode, (8, 8), colour), "PNG")
    assert photo.getpixel((4, 4))[0] == pytest.approx(level, abs=2)
