"""Notes and causes as a code with values. They are stored so, and worded only when shown.

A package words its codes in a `messages.toml` of its own, as templates for `str.format`.
"""

from functools import cache
from pathlib import Path
from typing import Any
lazy import tomllib

type Value = Message | list[Message] | str | float | None

_roots = {Path(__file__).parents[1]}


def add_wording(root: Path) -> None:
    """Also read every `messages.toml` under this folder."""
    _roots.add(root)
    wording.cache_clear()


@cache
def wording() -> dict[str, str]:
    files = (file for root in _roots for file in root.rglob("messages.toml"))
    return {code: text for file in files for code, text in tomllib.loads(file.read_text("utf-8")).items()}


class Message:
    def __init__(self, code: str, /, **values: Value | Path) -> None:
        self.code = code
        self.values = {name: str(each) if isinstance(each, Path) else each for name, each in values.items()}

    def __str__(self) -> str:
        """A code whose package has been taken out is shown as it is."""
        if self.code not in wording():
            return f"{self.code}: {', '.join(self.texts())}"
        values = {
            name: "; ".join(map(str, each)) if isinstance(each, list) else each
            for name, each in self.values.items()
        }
        return wording()[self.code].format_map(values)

    def __repr__(self) -> str:
        return f"Message({self.code!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Message) and (self.code, self.values) == (other.code, other.values)

    def __hash__(self) -> int:
        return hash(self.code)

    def texts(self) -> list[str]:
        """Its values, and those of the messages in it."""
        flat = (
            each for value in self.values.values() for each in (value if isinstance(value, list) else [value])
        )
        return [
            text for each in flat for text in (each.texts() if isinstance(each, Message) else [str(each)])
        ]


def verbatim(text: str) -> Message:
    """Words that are not ours to choose: a name, or what another program said."""
    return Message("text", text=text)


def to_plain(value: Any) -> Any:
    """Messages as JSON holds them, at any depth: `{"code": "cut_short", "values": {"end": "0:01:00"}}`."""
    if isinstance(value, Message):
        return {"code": value.code, "values": to_plain(value.values)}
    if isinstance(value, dict):
        return {name: to_plain(each) for name, each in value.items()}
    return list(map(to_plain, value)) if isinstance(value, list) else value


def from_plain(value: Any) -> Any:
    if isinstance(value, dict):
        inner = {name: from_plain(each) for name, each in value.items()}
        return Message(inner["code"], **inner["values"]) if inner.keys() == {"code", "values"} else inner
    return list(map(from_plain, value)) if isinstance(value, list) else value
