"""Recording what made each stage's results, so that those which are out of date are one query."""

from sqlalchemy import ColumnElement, Select, delete, insert, literal, select
from sqlalchemy.orm import Session

from app.archive.tables.shows import Show, StageResult


def record_results(session: Session, stage: str, recipe: str, shows: ColumnElement[bool]) -> None:
    theirs = select(Show.id).where(shows)
    earlier = delete(StageResult).filter_by(stage=stage).where(StageResult.show_id.in_(theirs))
    session.execute(earlier, execution_options={"synchronize_session": False})
    results = theirs.add_columns(literal(stage), literal(recipe))
    session.execute(insert(StageResult).from_select(["show_id", "stage", "recipe"], results))


def made_otherwise(stage: str, recipe: str) -> Select[int]:
    """The ids of the shows whose result has another recipe. One from before 0.3.0 has none."""
    return select(StageResult.show_id).filter_by(stage=stage).where(StageResult.recipe != recipe)


def is_made_otherwise(session: Session, show_id: int, stage: str, recipe: str) -> bool:
    return session.scalar(made_otherwise(stage, recipe).filter_by(show_id=show_id)) is not None
