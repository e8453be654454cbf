"""Getting one message to one destination: a signed webhook, or anything that Apprise speaks."""

import base64
import hashlib
import logging
import re
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from pydantic import HttpUrl, ValidationError
lazy import apprise
lazy import httpx
lazy from apprise.logger import NotifyLogEntry
lazy from apprise.plugins.email import NotifyEmail
lazy from standardwebhooks.webhooks import Webhook

from app.core.errors import Invalid
from app.features.alerts.markup import as_literal
from app.features.alerts.tables import DestinationKind
from celebvoices.base.messages import Message, verbatim

TIMEOUT_SECONDS = 10
MESSAGE_SECONDS = 120
"""For all the recipients and parts of a message. Each connection has Apprise's own, shorter limit."""
CAUSE = "Socket Exception: "
SMTP_REPLY = re.compile(r"""(?:\{.*: )?\((\d{3}), b(['"])(.*)\2.*""")
"""As smtplib prints it: `(535, b'bad login')`, or that in a dictionary by recipient."""

# Apprise's log is read for the causes of failures. It holds secrets too, so none of it goes further.
logging.getLogger("apprise").setLevel(logging.DEBUG)
logging.getLogger("apprise").propagate = False


@dataclass(frozen=True)
class Outcome:
    delivered: bool
    detail: Message
    reached: frozenset[str] = frozenset()


def _quote(answer: str) -> Message:
    return verbatim(answer[:500])


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def check_secret(secret: str) -> None:
    if not re.fullmatch(r"whsec_([A-Za-z0-9+/]{4}){8,}([A-Za-z0-9+/]{3}=|[A-Za-z0-9+/]{2}==)?", secret):
        raise Invalid("A signing secret is whsec_ and then at least 24 bytes in Base64.", field="secret")


def describe(url: str) -> tuple[DestinationKind, str]:
    """Its kind, and as much of it as may be shown."""
    if url.lower().startswith(("http:", "https:")):
        return "webhook", _webhook_label(url)
    return "apprise", _apprise_label(url)


def _webhook_label(url: str) -> str:
    """The address without its credentials, path or query, which often hold a key."""
    try:
        address = HttpUrl(url)
    except ValidationError:
        raise Invalid(
            "A webhook needs a full address, such as https://example.org/hook.", field="url"
        ) from None
    return f"{address.scheme}://{address.host}:{address.port}".removesuffix(":443")


def _apprise_label(url: str) -> str:
    service = apprise.Apprise.instantiate(url)
    if service is None:
        raise Invalid(
            "Apprise does not understand this address. E-mail looks like "
            "mailtos://USER:PASSWORD@smtp.example.org?from=voices@example.org&to=press@example.org.",
            field="url",
        )
    return str(service.service_name)


def post_webhook(url: str, secret: str, message_id: str, body: str) -> Outcome:
    """Post as Standard Webhooks says. A redirect is not followed, and the answer's body is not read."""
    now = datetime.now(UTC)
    headers = {
        "content-type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": str(int(now.timestamp())),
        "webhook-signature": Webhook(secret).sign(message_id, now, body),
    }
    try:
        with httpx.stream("POST", url, content=body, headers=headers, timeout=TIMEOUT_SECONDS) as response:
            return Outcome(
                response.is_success, _quote(f"HTTP {response.status_code} {response.reason_phrase}")
            )
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        return Outcome(False, _quote(f"{type(error).__name__}: {error}"))


def send_text(url: str, subject: str, body: str, reached: Collection[str] = ()) -> Outcome:
    """Send plain text, except to the recipients and in the parts that an earlier attempt `reached`."""
    asset = apprise.AppriseAsset(app_id="Celebrity Voices", app_desc="Celebrity Voices")
    service = apprise.Apprise.instantiate(url, asset=asset)
    if service is None:
        return Outcome(False, Message("address_not_understood"))
    body_format = apprise.NotifyFormat.TEXT
    if isinstance(service, NotifyEmail):
        _address_each_alone(service)
    else:
        # Chat services read markup in titles, which Apprise leaves alone.
        subject = "Celebrity Voices"
        body, body_format = as_literal(body, service)
        if service.overflow_mode == apprise.OverflowMode.UPSTREAM:
            service.overflow_mode = apprise.OverflowMode.SPLIT
    arrived = _track_arrivals(service, reached)
    with apprise.Apprise(service, asset=asset).notify(
        body,
        " ".join(subject.split()),
        body_format=body_format,
        timeout=MESSAGE_SECONDS,
        log_level=logging.DEBUG,
    ) as result:
        detail = (
            Message("sent")
            if result
            else _quote(
                _causes(result.logs(), isinstance(service, NotifyEmail)) or result.status.name.title()
            )
        )
        return Outcome(bool(result), detail, frozenset(arrived))


def _address_each_alone(mail: NotifyEmail) -> None:
    """Apprise puts `cc` and `bcc` on every recipient's copy, and counts the copy lost if one is refused."""
    others = (mail.cc | mail.bcc) - {address for _, address in mail.targets}
    mail.targets += [(mail.names.get(address, False), address) for address in sorted(others)]
    mail.cc, mail.bcc = set(), set()


def _track_arrivals(service: Any, reached: Collection[str]) -> set[str]:
    """Apprise's plugins skip whom they have reached, but remember it for one call only. This set lasts."""
    arrived = set(reached)

    def mark(target: object, per_message: bool) -> str:
        # A bare object stands for all of a part's recipients, and its repr differs between processes.
        slot = service._slot(None if type(target) is object else target, per_message)
        return hashlib.sha256(repr(slot).encode()).hexdigest()

    service.is_delivered = lambda key, per_message=False: mark(key, per_message) in arrived
    service.mark_delivered = lambda key, per_message=False: arrived.add(mark(key, per_message))
    return arrived


def _causes(entries: Iterable[NotifyLogEntry], is_mail: bool) -> str:
    """What a mail server said is among the debugging lines. The others, and those of chats, hold secrets."""
    said = [
        SMTP_REPLY.sub(r"\1 \3", entry.message.removeprefix(CAUSE)).rstrip(".")
        for entry in entries
        if entry.level in ("WARNING", "ERROR", "CRITICAL") or (is_mail and entry.message.startswith(CAUSE))
    ]
    return "; ".join(dict.fromkeys(said))
