import unicodedata
from typing import Annotated

from pydantic import AfterValidator, Field, StringConstraints

from app.archive.segments.schemas import Stretch
from app.core.schemas import Schema


def _typed(text: str) -> str:
    """One line, with no control character. A no-break space stays, since it lies within a word."""
    kept = (" " if unicodedata.category(each) in ("Cc", "Zl", "Zp") else each for each in text)
    return " ".join(filter(None, map(str.strip, unicodedata.normalize("NFC", "".join(kept)).split(" "))))


Typed = Annotated[str, StringConstraints(max_length=5000), AfterValidator(_typed)]


class CorrectionIn(Stretch):
    text: Typed | None = Field(
        description="What is said there. The same text marks it as checked; none removes it."
    )
    seen_text: Typed | None = Field(
        default=None, description="What you read. If it has changed, the answer is 409."
    )


class CorrectionOut(Schema):
    id: int


class Citation(Schema):
    text: str = Field(description="The words with their speaker, channel, time and link, to paste.")


class WordsChoiceIn(Schema):
    enabled: bool
    old_shows: bool = Field(default=False, description="Also work back through the shows that have no words.")
