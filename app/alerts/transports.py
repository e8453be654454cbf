"""Getting one message to one destination: a signed webhook, or anything that Apprise speaks."""

import base64
import secrets
from dataclasses import dataclass
from datetime import UTC, datetime

from pydantic import HttpUrl, ValidationError
lazy import apprise
lazy import httpx
lazy from standardwebhooks.webhooks import Webhook

from app.errors import Invalid

TIMEOUT_SECONDS = 10


@dataclass(frozen=True)
class Outcome:
    delivered: bool
    detail: str


def new_secret() -> str:
    return "whsec_" + base64.b64encode(secrets.token_bytes(32)).decode()


def webhook_label(url: str) -> str:
    """The address without its credentials, path or query, which often hold a key."""
    try:
        address = HttpUrl(url)
    except ValidationError:
        raise Invalid(
            "A webhook needs a full address, such as https://example.org/hook.", field="url"
        ) from None
    return f"{address.scheme}://{address.host}:{address.port}".removesuffix(":443")


def apprise_label(url: str) -> str:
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
            return Outcome(response.is_success, f"HTTP {response.status_code} {response.reason_phrase}")
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        return Outcome(False, f"{type(error).__name__}: {error}")


def send_text(url: str, subject: str, body: str) -> Outcome:
    """Send plain text, which Apprise escapes for services that read HTML or Markdown."""
    if not url.lower().startswith("mailto"):
        # Chat services read markup in titles, which Apprise leaves alone, and summon people on "@".
        subject, body = "Celebrity Voices", body.replace("@", "@\N{ZERO WIDTH SPACE}")
    sender = apprise.Apprise(
        asset=apprise.AppriseAsset(app_id="Celebrity Voices", app_desc="Celebrity Voices")
    )
    sender.add([url])
    with sender.notify(
        body, " ".join(subject.split()), body_format=apprise.NotifyFormat.TEXT, timeout=TIMEOUT_SECONDS * 2
    ) as result:
        if result:
            return Outcome(True, "Sent")
        return Outcome(
            False, " ".join(entry.message for entry in result.logs()) or result.status.name.title()
        )
