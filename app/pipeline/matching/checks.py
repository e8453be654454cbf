from sqlalchemy import func, select

from app.archive.shows.results import made_otherwise
from app.archive.tables.archive import get_archive
from app.core.database import transaction
from app.core.findings import Findings
from app.core.formatting import plural
from app.pipeline.engine.choice import engine_options
from app.pipeline.matching import JOB
from celebvoices.matching.decision import decision_recipe


def check_matching() -> Findings:
    with transaction() as session:
        others = made_otherwise(JOB, decision_recipe(engine_options(get_archive(session))))
        count = session.scalar(select(func.count()).select_from(others.subquery()))
    if count:
        yield (
            "warning",
            f"{plural(count, 'show was', 'shows were')} matched under other thresholds or weights. "
            "POST /api/v1/archive/matching decides the archive again.",
        )


CHECKS = {"matching": check_matching}
