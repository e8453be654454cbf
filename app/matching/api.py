from fastapi import APIRouter
from pydantic import Field

from app.dependencies import SessionDep
from app.matching import state
from app.matching.state import MatchingState
from app.matching.upgrade import outdated_shows
from app.schemas import Schema

router = APIRouter(tags=["Archive"])


class ArchiveOut(Schema):
    engine: str | None
    model: str | None
    notice: str | None
    outdated_shows: int = Field(
        description="Described by an earlier model, so new speakers are not found in them."
    )
    matching: MatchingState


@router.get("/archive")
def get_archive(session: SessionDep) -> ArchiveOut:
    """The engine in use, and whether matching has caught up with the samples."""
    archive = state.get_archive(session)
    return ArchiveOut(
        engine=archive.engine,
        model=archive.model,
        notice=state.engine_notice(session),
        outdated_shows=outdated_shows(session),
        matching=state.matching_state(session),
    )


@router.post("/archive/matching", status_code=202)
def match_again(session: SessionDep) -> MatchingState:
    """Decide every segment again from its stored description, as after changing a threshold setting."""
    state.note_change(session)
    return state.matching_state(session)
