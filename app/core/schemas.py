"""The types that requests are validated with, and the shape of every error."""

import unicodedata
from typing import Annotated

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, StringConstraints


def _storable(text: str) -> str:
    if "\0" in text:
        raise ValueError("text cannot hold a NUL character")
    return unicodedata.normalize("NFC", text)


def _one_line(text: str) -> str:
    if not (line := " ".join(_storable(text).split())):
        raise ValueError("it cannot be blank")
    return line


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
