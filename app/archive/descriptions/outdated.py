"""Which shows and samples are out of date. Their rows tell, so an upgrade keeps no list of its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

from sqlalchemy import ColumnElement, Executable, and_, case, func, or_, select, true, union_all, update
from sqlalchemy.orm import Session, aliased

from app.archive.tables.archive import Archive
from app.archive.tables.shows import Analysis, Show
from app.archive.tables.speakers import Sample
from celebvoices.base.messages import Message
lazy from celebvoices.voices.description import METHOD

_MODEL = select(Archive.model).scalar_subquery()
_OTHER_MODEL = Analysis.model != _MODEL
_STRANDED = _OTHER_MODEL & Show.media_expired_at.is_not(None)


def behind_shows() -> ColumnElement[bool]:
    """Each reason goes by an index, as "not equal" would not: an archive that is up to date pays nothing."""
    each = aliased(Analysis)
    reasons = each.model < _MODEL, each.model > _MODEL, each.method < METHOD, each.regrouped == true()
    return Show.analysis_id.in_(union_all(*(select(each.id).where(reason) for reason in reasons)))


def improvable_shows() -> ColumnElement[bool]:
    """Of shows joined to their analyses: those that another analysis would bring further."""
    is_back = Analysis.regrouped & Show.unusable_media.is_(None)
    return or_(_OTHER_MODEL, Analysis.method < METHOD, is_back) & ~_STRANDED


def waiting_shows() -> ColumnElement[bool]:
    """One whose upgrade failed or was cancelled has an error, and waits for a person."""
    return and_(improvable_shows(), Show.status == "ready", Show.error.is_(None))


def waiting_among(session: Session, shows: Sequence[Show]) -> set[int]:
    among = select(Show.id).join(Show.analysis).where(Show.id.in_([show.id for show in shows]))
    return set(session.scalars(among.where(waiting_shows())))


def waiting_samples() -> ColumnElement[bool]:
    return and_(Sample.method < METHOD, Sample.status == "ready", Sample.error.is_(None))


def keep_descriptions(session: Session, which: ColumnElement[bool], cause: Message) -> None:
    """Give up describing these samples again. They go on counting, and ask for a look."""
    error = Message("sample_not_upgraded", cause=cause)
    session.execute(update(Sample).where(which, waiting_samples()).values(error=error))


@dataclass(frozen=True)
class UpgradeState:
    """Numbers of shows."""

    waiting: int
    skipped: int
    """Their upgrade failed or was cancelled."""
    regrouped: int
    unsearchable: int
    """Described by another model, and so not matched."""
    stranded: int
    """Of those, the ones that will stay so, since their media has expired."""


@cache
def _counts() -> Executable:
    skipped = and_(improvable_shows(), Show.status == "ready", Show.error.is_not(None))
    kinds = waiting_shows(), skipped, Analysis.regrouped, _OTHER_MODEL, _STRANDED
    counts = select(*(func.count(case((kind, 1))) for kind in kinds)).join_from(Analysis, Show)
    return counts.where(behind_shows())


def measure_upgrade(session: Session) -> UpgradeState:
    return UpgradeState(*session.execute(_counts()).one())
