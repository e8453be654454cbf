from datetime import datetime
from typing import Any, Literal, TypedDict

from sqlalchemy import JSON, ForeignKey, Index, Text, false, true
from sqlalchemy.orm import Mapped, mapped_column, relationship

from app.core.columns import JsonWithMessages
from app.core.database import Base, now
from app.core.encryption import WrongKey, decrypt
from celebvoices.base.messages import Message

DestinationKind = Literal["webhook", "apprise"]
DeliveryStatus = Literal["pending", "delivered", "failed"]


class Destination(Base):
    __tablename__ = "destinations"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    kind: Mapped[DestinationKind] = mapped_column(Text)
    encrypted_url: Mapped[str]
    """May hold a password, so it is never shown again; `address` is."""
    address: Mapped[str]
    encrypted_secret: Mapped[str | None]
    speaker_ids: Mapped[list[int] | None] = mapped_column(JSON(none_as_null=True))
    """None for every speaker, and never empty: a deleted speaker's id stays."""
    appearances: Mapped[bool] = mapped_column(default=True, server_default=true())
    """Without them it hears only of its saved searches."""
    search_ids: Mapped[list[int]] = mapped_column(JSON, default=list, server_default="[]")
    waits_for_quote: Mapped[bool] = mapped_column(default=False, server_default=false())
    enabled: Mapped[bool] = mapped_column(default=True)
    created_at: Mapped[datetime] = mapped_column(default=now)

    @property
    def url(self) -> str:
        return decrypt(self.encrypted_url)

    @property
    def secret(self) -> str | None:
        """What a webhook is signed with."""
        return self.encrypted_secret and decrypt(self.encrypted_secret)

    @property
    def needs_secrets(self) -> bool:
        try:
            _ = self.url, self.secret
        except WrongKey:
            return True
        return False


class Alert(Base):
    """An appearance that has been told, and is never told again."""

    __tablename__ = "alerts"

    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), primary_key=True)
    speaker_id: Mapped[int] = mapped_column(
        ForeignKey("speakers.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    start_ms: Mapped[int]
    end_ms: Mapped[int]


class Mention(Base):
    """A stretch that a saved search has told, and never tells again."""

    __tablename__ = "mentions"

    show_id: Mapped[int] = mapped_column(ForeignKey("shows.id", ondelete="CASCADE"), primary_key=True)
    search_id: Mapped[int] = mapped_column(
        ForeignKey("saved_searches.id", ondelete="CASCADE"), primary_key=True, index=True
    )
    start_ms: Mapped[int] = mapped_column(primary_key=True)
    end_ms: Mapped[int]


class Attempt(TypedDict):
    at: str
    detail: Message


class Delivery(Base):
    __tablename__ = "deliveries"
    __table_args__ = (Index(None, "destination_id", "id"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    destination_id: Mapped[int] = mapped_column(ForeignKey("destinations.id", ondelete="CASCADE"))
    message_id: Mapped[str]
    """The `webhook-id`: the same on every attempt, so that a receiver can drop repeats."""
    subject: Mapped[str]
    body: Mapped[str]
    unquoted: Mapped[list[Any] | None] = mapped_column(JSON(none_as_null=True))
    """Its appearances, until the first attempt writes the body again with their words."""
    is_test: Mapped[bool] = mapped_column(default=False, server_default=false())
    status: Mapped[DeliveryStatus] = mapped_column(Text, default="pending")
    attempts: Mapped[list[Attempt]] = mapped_column(JsonWithMessages, default=list)
    reached: Mapped[list[str]] = mapped_column(JSON, default=list, server_default="[]")
    """Hashes of the recipients and parts that have arrived, which a later attempt leaves out."""
    created_at: Mapped[datetime] = mapped_column(default=now)

    destination: Mapped[Destination] = relationship(lazy="joined", innerjoin=True)
