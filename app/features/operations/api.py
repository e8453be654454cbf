from fastapi import APIRouter
from pydantic import Field

from app.archive.descriptions.changes import note_change
from app.archive.descriptions.outdated import measure_upgrade
from app.archive.tables import archive as tables
from app.core.schemas import Schema
from app.pipeline.engine.choice import engine_notice
from app.pipeline.matching.progress import MatchingState, matching_state
from app.web.dependencies import SessionDep

router = APIRouter(tags=["Archive"])


class ArchiveOut(Schema):
    engine: str | None
    model: str | None
    notice: str | None
    outdated_shows: int = Field(
        description="Described by an earlier model, so new speakers are not found in them."
    )
    waiting_shows: int = Field(description="An upgrade has yet to analyse them again. They stay `ready`.")
    skipped_shows: int = Field(
        description="Their upgrade failed or was cancelled; each one's `error` says why."
    )
    regrouped_shows: int = Field(
        description="Upgraded from their stored descriptions, as their media is gone or has changed."
    )
    matching: MatchingState


@router.get("/archive")
def get_archive(session: SessionDep) -> ArchiveOut:
    """The engine in use, what an upgrade has left to do, and whether matching has caught up."""
    archive, upgrade = tables.get_archive(session), measure_upgrade(session)
    return ArchiveOut(
        engine=archive.engine,
        model=archive.model,
        notice=engine_notice(session),
        outdated_shows=upgrade.unsearchable,
        waiting_shows=upgrade.waiting,
        skipped_shows=upgrade.skipped,
        regrouped_shows=upgrade.regrouped,
        matching=matching_state(session),
    )


@router.post("/archive/matching", status_code=202)
def match_again(session: SessionDep) -> MatchingState:
    """Decide every segment again from its stored description, as after changing a threshold setting."""
    note_change(session)
    return matching_state(session)
