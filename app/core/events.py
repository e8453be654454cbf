"""How a lower layer tells a higher one: it announces an event, inside its transaction."""

import importlib
import inspect
from annotationlib import Format, get_annotations
from collections.abc import Callable
from functools import cache
from typing import Any

from sqlalchemy.orm import Session

from app.core.parts import installed_parts

type Listener = Callable[[Session, Any], str | None]


@cache
def listeners_of(package: str) -> dict[str, Listener]:
    """A part's listeners, by the name of the event that each takes."""
    functions = inspect.getmembers(importlib.import_module(f"app.{package}.listeners"), inspect.isfunction)
    return {
        kind: function
        for _, function in functions
        if (kind := get_annotations(function, format=Format.STRING).get("event")) and function is not announce
    }


def announce(session: Session, event: object) -> list[str]:
    """Call the event's listeners now, in the order of the parts. Gives what they have to tell the user."""
    listening = (part.package for part in installed_parts() if type(event) in part.listens_to)
    answers = [listeners_of(package)[type(event).__name__](session, event) for package in listening]
    return list(filter(None, answers))
