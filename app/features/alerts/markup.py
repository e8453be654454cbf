"""Keeps names and titles from being read as formatting, links or mentions by a chat service."""

import re

lazy from apprise import NotifyBase, NotifyFormat
lazy from apprise.conversion import text_to_markdown

# Apprise takes these for plain text, and so escapes nothing.
READ_MARKDOWN = {"Discord", "Fluxer", "Guilded", "Mattermost", "Nextcloud Talk", "Ryver", "Stoat"}
HAVE_NO_ESCAPE = {"Synology Chat", "Zulip"}
_FULL_WIDTH = {ord(sign): ord(sign) + 0xFEE0 for sign in "*`~[]<>$"}
_WORDS = re.compile(r"^(?!https?://\S+$).+", re.MULTILINE)
"""Every line but an appearance's link."""


def as_literal(text: str, service: NotifyBase) -> tuple[str, NotifyFormat]:
    """The text to hand to Apprise, and the format that it is then in."""
    text = text.replace("@", "@\N{ZERO WIDTH SPACE}")
    name, spoken = str(service.service_name), service.resolve_format(NotifyFormat.TEXT)
    if spoken == NotifyFormat.MARKDOWN or name in READ_MARKDOWN:
        return _WORDS.sub(lambda line: text_to_markdown(line[0]), text), spoken  # type: ignore[no-untyped-call]
    if name in HAVE_NO_ESCAPE:
        text = _WORDS.sub(lambda line: line[0].translate(_FULL_WIDTH), text)
    return text, NotifyFormat.TEXT
