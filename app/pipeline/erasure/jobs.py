from app.core.audit import audit
from app.core.errors import Conflict
from app.jobs import Run, handler
from app.pipeline.erasure import JOB
from app.pipeline.queues import MATCHING
from celebvoices.base.messages import Message
lazy from app.pipeline.erasure.service import erase_descriptions


@handler(
    JOB,
    queue=MATCHING,
    title="Erase a deleted speaker's descriptions",
    retry_seconds=(5, 300),
    is_binding=True,
)
def erase(run: Run) -> None:
    """The payload gives, for each analysis, the positions of the speaker's segments."""
    obstacles = []
    for done, (analysis_id, positions) in enumerate(run.payload.items()):
        run.progress(done / len(run.payload))
        try:
            erase_descriptions(run, int(analysis_id), positions)
        except Conflict as error:  # one lost description must not shield the others
            obstacles.append(error)
    if obstacles:
        raise obstacles[0]
    with run.publish() as session:
        audit(session, "speaker.erase", run.subject_id, Message("erased"))
