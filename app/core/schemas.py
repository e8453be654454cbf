"""The types that requests are validated with, and the shape of every error."""

import unicodedata
from contextlib import suppress
from typing import Annotated
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError, available_timezones

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints

# Pasted from pages and spreadsheets. The joiners stay, since Persian and Indic names need them.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200b\u2060\ufeff"))


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character")
    return unicodedata.normalize("NFC", text)


def _one_line(text: str) -> str:
    if not (line := " ".join(_storable(text).translate(_INVISIBLE).split())):
        raise ValueError("it cannot be blank")
    return line


def read_zone(name: str) -> ZoneInfo:
    """In any letter case, or by its city alone."""
    wanted = "_".join(name.split())
    with suppress(ZoneInfoNotFoundError, ValueError, OSError):
        return ZoneInfo(wanted)
    alike = [each for each in available_timezones() if f"/{each}".lower().endswith(f"/{wanted}".lower())]
    if whole := [each for each in alike if len(each) == len(wanted)] or (alike if len(alike) == 1 else []):
        return ZoneInfo(whole[0])
    raise ValueError(f'"{name[:60]}" is not a time zone. Write it like Europe/Lisbon.')


Zone = Annotated[
    ZoneInfo, BeforeValidator(lambda given: read_zone(given) if isinstance(given, str) else given)
]
Id = Annotated[int, Field(ge=1, le=2**53)]
Text = Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000), AfterValidator(_storable)]
Name = Annotated[str, StringConstraints(min_length=1, max_length=200), AfterValidator(_one_line)]
Worded = Annotated[str, BeforeValidator(str)]
"""In an answer: a `Message`, or a row that reads as its name."""
Seconds = Annotated[float, Field(ge=0, le=1e7, allow_inf_nan=False)]

# For what a form may leave empty: `Annotated[Id | None, Blank]`.
Blank = BeforeValidator(lambda value: None if isinstance(value, str) and not value.strip() else value)


class Schema(BaseModel):
    model_config = ConfigDict(from_attributes=True, allow_inf_nan=False)


class FieldProblem(Schema):
    field: str
    message: str


class Problem(Schema):
    code: str
    message: str
    fields: list[FieldProblem] = []


class ErrorBody(Schema):
    error: Problem
