"""The demo's pictures: a drawn person in a studio, with a caption."""

from pathlib import Path
from typing import Any

from PIL import Image, ImageColor, ImageDraw, ImageFont

SIZE = (960, 540)
_FONT = Path(__file__).parents[2] / "static/vendor/inter-latin-wght-normal.woff2"
_INK, _NIGHT, _RED = "#111827", "#0b1226", "#e11d48"


def portrait(look: dict[str, Any]) -> Image.Image:
    image, draw = _studio(look["set"])
    _person(draw, look, mouth=0)
    return image.crop((600, 130, 1320, 850)).resize((256, 256), Image.Resampling.LANCZOS)


def scene(name: str, person: dict[str, Any], headline: str, mouth: int) -> Image.Image:
    """Someone speaking, with the mouth open from 0 to 2. Drawn at twice the size, for smooth edges."""
    image, draw = _studio(person["look"]["set"])
    _lighthouse(draw, 1560, 300)
    _person(draw, person["look"], mouth)
    draw.rounded_rectangle((90, 800, 900, 950), 14, "white")
    draw.text((130, 815), name, _INK, _font(62, 700))
    draw.text((130, 892), person["role"], "#4b5563", _font(38, 500))
    draw.rectangle((0, 985, 1920, 1080), _NIGHT)
    draw.rectangle((0, 985, 330, 1080), _RED)
    draw.text((165, 1032), "TONIGHT", "white", _font(42, 800), anchor="mm")
    draw.text((370, 1032), headline, "white", _font(42, 500), anchor="lm")
    return _finish(image, draw)


def title_card(title: str) -> Image.Image:
    image, draw = _studio("#1d3a8a")
    _lighthouse(draw, 960, 240)
    draw.text((960, 820), title, "white", _font(130, 800), anchor="mm")
    draw.text((960, 940), "Invented people, synthetic voices", "#c7d2fe", _font(48, 500), anchor="mm")
    return _finish(image, draw)


def _font(size: int, weight: int) -> ImageFont.FreeTypeFont:
    font = ImageFont.truetype(_FONT, size)
    font.set_variation_by_axes([weight])
    return font


def _studio(colour: str) -> tuple[Image.Image, ImageDraw.ImageDraw]:
    shade = Image.radial_gradient("L").resize((1920, 1080)).point(lambda level: level * 0.75)
    image = Image.composite(Image.new("RGB", shade.size, _NIGHT), Image.new("RGB", shade.size, colour), shade)
    draw = ImageDraw.Draw(image, "RGBA")
    for radius in (430, 620, 840):
        draw.circle((960, 520), radius, (255, 255, 255, 10))
    return image, draw


def _lighthouse(draw: ImageDraw.ImageDraw, x: int, y: int) -> None:
    for side in (-1, 1):
        draw.polygon([(x, y), (x + side * 280, y - 70), (x + side * 280, y + 70)], (255, 236, 160, 60))
    for band in range(5):
        top, half = y + 40 + band * 72, 42 + band * 8
        corners = [(x - half, top), (x + half, top), (x + half + 8, top + 72), (x - half - 8, top + 72)]
        draw.polygon(corners, _RED if band % 2 else "#f8fafc")
    draw.rectangle((x - 32, y - 28, x + 32, y + 30), "#fde68a")
    draw.rounded_rectangle((x - 60, y + 26, x + 60, y + 44), 8, _INK)
    draw.polygon([(x - 50, y - 28), (x + 50, y - 28), (x, y - 80)], _RED)


def _person(draw: ImageDraw.ImageDraw, look: dict[str, Any], mouth: int) -> None:
    skin, hair = look["skin"], look["hair"]
    shadow = tuple(int(level * 0.86) for level in ImageColor.getrgb(skin))
    draw.rounded_rectangle((780, 200, 1140, 720 if look.get("long_hair") else 480), 170, hair)
    draw.rounded_rectangle((640, 690, 1280, 1300), 190, look["coat"])
    draw.polygon([(865, 690), (1055, 690), (960, 930)], "#f8fafc")
    draw.rounded_rectangle((900, 560, 1020, 750), 56, shadow)
    draw.rounded_rectangle((810, 250, 1110, 640), 150, skin)
    draw.chord((795, 205, 1125, 480), 170, 350, hair)
    for x in (900, 1020):
        draw.circle((x, 440), 13, _INK)
        draw.rounded_rectangle((x - 26, 392, x + 26, 402), 5, hair)
        if look.get("glasses"):
            draw.circle((x, 442), 47, outline=_INK, width=7)
    if look.get("glasses"):
        draw.line((945, 438, 975, 438), _INK, 7)
    draw.rounded_rectangle((946, 470, 974, 512), 14, shadow)
    if mouth:
        draw.chord((918, 552 - 20 * mouth, 1002, 552 + 20 * mouth), 0, 180, "#7f1d1d")
    else:
        draw.arc((915, 515, 1005, 570), 25, 155, "#7f1d1d", 8)


def _finish(image: Image.Image, draw: ImageDraw.ImageDraw) -> Image.Image:
    draw.text((90, 92), "NOWHERE TV", "white", _font(46, 800), anchor="lm")
    draw.rounded_rectangle((1470, 60, 1830, 124), 32, (0, 0, 0, 110))
    draw.text((1650, 92), "SYNTHETIC DEMO", "white", _font(32, 600), anchor="mm")
    return image.resize(SIZE, Image.Resampling.LANCZOS)
