from fastapi import APIRouter
from pydantic import Field

from app.dependencies import SessionDep
from app.matching import state
from app.matching.outdated import measure_upgrade
from app.matching.state import MatchingState
from app.schemas import Schema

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
    archive, upgrade = state.get_archive(session), measure_upgrade(session)
    return ArchiveOut(
        engine=archive.engine,
        model=archive.model,
        notice=state.engine_notice(session),
        outdated_shows=upgrade.unsearchable,
        waiting_shows=upgrade.waiting,
        skipped_shows=upgrade.skipped,
        regrouped_shows=upgrade.regrouped,
        matching=state.matching_state(session),
    )


@router.post("/archive/matching", status_code=202)
def match_again(session: SessionDep) -> MatchingState:
    """Decide every segment again from its stored description, as after changing a threshold setting."""
    state.note_change(session)
    return state.matching_state(session)
