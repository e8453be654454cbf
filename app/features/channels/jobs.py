from app.features.channels.merging import JOB, move_some_shows
from app.jobs import Run, handler
from app.pipeline.queues import MATCHING
from app.pipeline.writing import locked_archive


@handler(
    JOB, queue=MATCHING, title="Merge a channel", link="/channels", retry_seconds=(5, 300), is_binding=True
)
def merge(run: Run) -> None:
    is_done = False
    while not is_done:
        with locked_archive(run) as (session, _):
            is_done = move_some_shows(session, run.subject_id)
