"""A model's tag names all that shapes a description. Descriptions with different tags cannot be compared.

    neural-0123456789ab-057ee564-aa3cfc16
    engine background   segmentation, voice

A network counts as the one that is pinned, whatever number format and device it runs in.
"""

from functools import cache
from pathlib import Path

from celebvoices.classic.background import SHIPPED
from celebvoices.runtime.networks import SEGMENTATION, VOICE, digest

_UNNAMED_NETWORKS = {"classic": "057ee564", "neural": "057ee564-aa3cfc16"}
"""What releases before 0.3.0 ran, and left out of their tags. It stays so when other networks are pinned."""


@cache
def model_tag(engine: str, background: Path | None) -> str:
    networks = (SEGMENTATION, VOICE) if engine == "neural" else (SEGMENTATION,)
    return "-".join([engine, digest(background or SHIPPED)[:12], *(each.sha256[:8] for each in networks)])


def read_tag(stored: object) -> str:
    """The tag in a file of any release, as it is spelt today."""
    engine, *hashes = (tag := str(stored)).split("-")
    return f"{tag}-{_UNNAMED_NETWORKS[engine]}" if engine in _UNNAMED_NETWORKS and len(hashes) == 1 else tag
