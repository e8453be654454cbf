from app.jobs import on_start, periodic
from app.pipeline.queues import ANALYSIS, MATCHING, SAMPLES
from app.pipeline.upgrade.service import follow_release, notice_returned_media


@on_start(ANALYSIS)
@on_start(MATCHING)
@on_start(SAMPLES)
def upgrade_at_start() -> None:
    follow_release()


@periodic(60)
def keep_upgrading() -> None:
    notice_returned_media()
    follow_release()
