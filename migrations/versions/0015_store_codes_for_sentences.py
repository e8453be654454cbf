"""Store notes, causes and audit entries as a code with values. What no sentence fits is kept word for word.

`0015_sentences.json` has the sentences of 0.1.0 to 0.2.1, the most particular first.
"""

import json
import re
from functools import cache
from pathlib import Path
from typing import Any

import sqlalchemy as sa
from alembic import op

from app.core.records import fold

revision = "0015"
down_revision = "0014"

SENTENCES = json.loads(Path(__file__).with_name("0015_sentences.json").read_text("utf-8"))
_LED_BY_WORDS = {code: sentence for code, sentence in SENTENCES["causes"].items() if sentence[0] != "{"}
NESTED = ("cause", "place")


def upgrade() -> None:
    for table, column in (
        ("jobs", "cause"),
        ("shows", "error"),
        ("samples", "error"),
        ("voice_searches", "error"),
    ):
        _rewrite(table, column, sa.Text(), lambda text: json.dumps(_cause(text)))
    _rewrite("analyses", "notes", sa.JSON(), lambda notes: list(map(_cause, notes)))
    _rewrite(
        "deliveries", "attempts", sa.JSON(), lambda all: [a | {"detail": _cause(a["detail"])} for a in all]
    )
    op.add_column("deliveries", sa.Column("is_test", sa.Boolean(), server_default=sa.false(), nullable=False))
    op.execute("UPDATE deliveries SET is_test = TRUE WHERE subject = 'Test alert'")
    op.add_column("audit_events", sa.Column("search_text", sa.Text(), server_default="", nullable=False))
    _rewrite_audit_log()


def _rewrite(name: str, column: str, kind: Any, convert: Any) -> None:
    table = sa.table(name, sa.column("id"), stored := sa.column(column, kind))
    rows = op.get_bind().execute(sa.select(table.c.id, stored).where(stored.is_not(None))).all()
    if changes := [{"row": row_id, column: convert(value)} for row_id, value in rows if value != []]:
        op.get_bind().execute(table.update().where(table.c.id == sa.bindparam("row")), changes)


def _rewrite_audit_log() -> None:
    changes = []
    for row_id, action, text in (
        op.get_bind().execute(sa.text("SELECT id, action, detail FROM audit_events")).all()
    ):
        sentences = SENTENCES["audit"].get(action) or SENTENCES["audit"].get(action.partition(".")[0], {})
        detail = _read(text, sentences) or _verbatim(text)
        words = fold(" ".join(detail["values"].values()))
        changes.append({"id": row_id, "detail": json.dumps(detail), "words": words})
    if changes:
        change = sa.text("UPDATE audit_events SET detail = :detail, search_text = :words WHERE id = :id")
        op.get_bind().execute(change, changes)


def _cause(text: str) -> dict[str, Any]:
    """A file's name may lead, and hold a colon itself."""
    for colon in re.finditer(": ", text):
        inner = _read(text[colon.end() :], SENTENCES["causes"])
        if inner and not _read(text, _LED_BY_WORDS):
            return {"code": "in_file", "values": {"filename": text[: colon.start()], "cause": inner}}
    return _read(text, SENTENCES["causes"]) or _verbatim(text)


def _verbatim(text: str) -> dict[str, Any]:
    return {"code": "text", "values": {"text": text}}


def _read(text: str, sentences: dict[str, str]) -> dict[str, Any] | None:
    for code, sentence in sentences.items():
        if found := _pattern(sentence).fullmatch(text):
            values = {
                name: _cause(each) if name in NESTED else each for name, each in found.groupdict().items()
            }
            return {"code": code, "values": values}
    return None


@cache
def _pattern(sentence: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"\\{(\w+)\\}", r"(?P<\1>.*)", re.escape(sentence)), re.DOTALL)
