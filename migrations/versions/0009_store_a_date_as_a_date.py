"""Store the day of a show that has no clock time as a date, which is the same in every zone."""

from datetime import UTC, datetime, tzinfo
from zoneinfo import ZoneInfo

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"

SHOWS = sa.table(
    "shows",
    sa.column("id"),
    sa.column("zone"),
    sa.column("date_only", sa.Boolean()),
    sa.column("aired_at", sa.DateTime()),
    sa.column("aired_on", sa.Date()),
)


def _zone(name: str) -> tzinfo | None:
    return datetime.strptime(name, "UTC%z").tzinfo if name.startswith(("UTC+", "UTC-")) else ZoneInfo(name)


def upgrade() -> None:
    op.add_column("shows", sa.Column("aired_on", sa.Date(), nullable=True))
    op.create_index("ix_shows_aired_on", "shows", ["aired_on"])
    dated = sa.select(SHOWS.c.id, SHOWS.c.aired_at, SHOWS.c.zone)
    dated = dated.where(SHOWS.c.date_only, SHOWS.c.aired_at.is_not(None))
    for show_id, aired_at, zone in op.get_bind().execute(dated).all():
        day = aired_at.replace(tzinfo=UTC).astimezone(_zone(zone or "UTC")).date()
        op.execute(SHOWS.update().where(SHOWS.c.id == show_id).values(aired_on=day))
