"""Frozen reports: a copy of the selected segments, names and groups, which nothing later can change."""

from zoneinfo import ZoneInfo

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from app.archive.counting.counted import counted_shows
from app.archive.counting.packing import totals_of
from app.archive.counting.sources import RULE, Roster
from app.core.audit import actor_name, audit
from app.core.errors import Invalid
from app.core.paging import Page, Paging, paginate
from app.features.reports.coverage import coverage
from app.features.reports.schemas import Freezing, FrozenOut
from app.features.reports.sources import get_frozen, open_source
from app.features.reports.tables import FrozenReport, FrozenSheet
from app.features.reports.totals import time_of


def freeze(session: Session, wanted: Freezing, zone: ZoneInfo) -> FrozenReport:
    if wanted.frozen:
        raise Invalid("This report is frozen already.", field="frozen")
    source = open_source(session, wanted, zone)
    report = FrozenReport(title=wanted.title, created_by=actor_name(session), confirmed_ms=0, automatic_ms=0)
    report.rule = RULE
    report.selection = (
        source.selection.filters()
        | wanted.model_dump(include={"by"}, exclude_defaults=True)
        | {"bands": wanted.bands}
    )
    covered = coverage(session, source)
    report.coverage = covered.model_dump(mode="json")
    sheets, heard = [], set()
    for counted_show in counted_shows(session, source, source.count.show_ids):
        totals = totals_of(counted_show.segments, counted_show.sheet.aired_at)
        report.confirmed_ms += int(totals["confirmed_ms"].sum())
        report.automatic_ms += int(totals["automatic_ms"].sum())
        heard.update(totals["speaker"].tolist())
        sheets.append(
            counted_show.sheet._asdict()
            | {"segments": counted_show.segments.tobytes(), "totals": totals.tobytes()}
        )
    concerned = heard | {speaker.id for speaker in covered.speakers_without_sample}
    report.roster = Roster(
        speakers={
            id_: name
            for id_, name in source.roster.speakers.items()
            if id_ in heard or id_ == wanted.speaker_id
        },
        groups=source.roster.groups,
        spells=[spell for spell in source.roster.spells if spell.speaker_id in concerned],
    ).model_dump(mode="json")
    session.add(report)
    session.flush()
    if sheets:
        session.connection().execute(insert(FrozenSheet).values(report_id=report.id), sheets)
    audit(session, "report.freeze", report.id, report.title)
    return report


def delete(session: Session, report_id: int) -> None:
    report = get_frozen(session, report_id)
    audit(session, "report.delete", report.id, report.title)
    session.delete(report)


def summary(report: FrozenReport) -> FrozenOut:
    return FrozenOut(
        id=report.id,
        title=report.title,
        created_at=report.created_at,
        created_by=report.created_by,
        selection=report.selection,
        total=time_of(report.confirmed_ms, report.automatic_ms),
        url=f"/api/v1/reports/speaking-time?{report.query}",
    )


def listing(session: Session, paging: Paging) -> Page[FrozenReport]:
    return paginate(session, select(FrozenReport), paging, FrozenReport.id, descending=True)
