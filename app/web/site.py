"""`site`: what the banners of every page say about the installation."""

from sqlalchemy import select

from app.archive.tables.archive import UPGRADE, Archive
from app.archive.words.choice import archive_choice
from app.core.database import transaction
from app.core.parts import installed_parts
from app.core.settings import get_settings
from app.jobs.presence import abandoned_queues, with_work
from app.jobs.tables import ACTIVE, Job
from celebvoices.words import DOWNLOAD_BYTES

_NEXT = select(Job.cause).filter_by(status="queued", queue="analysis").order_by(Job.priority, Job.id).limit(1)
_STATE = select(select(Archive.engine).scalar_subquery(), _NEXT.scalar_subquery())
_PREPARING = (
    select(Job.status, Job.progress, Job.cause)
    .filter_by(kind="prepare_words", subject_id=0)
    .where(Job.status.in_(ACTIVE))
    .limit(1)
)


class Site:
    @property
    def upgrade_command(self) -> str:
        return f"{UPGRADE} --demo" if self.demo else UPGRADE

    @property
    def demo(self) -> bool:
        return get_settings().demo

    def has(self, feature: str) -> bool:
        """Pages link to no feature that has been taken out."""
        return any(part.package == f"features.{feature}" for part in installed_parts())

    def has_worker(self, queue: str) -> bool:
        with transaction() as session:
            return queue not in abandoned_queues(session)

    def halted_queues(self) -> list[str]:
        """Those in which jobs wait for want of a worker."""
        with transaction() as session:
            return with_work(session, abandoned_queues(session))

    def words_choice(self) -> str:
        with transaction() as session:
            return archive_choice(session)

    def network_news(self) -> str | None:
        """How far the word network is, or why it cannot be had."""
        with transaction() as session:
            job = session.connection().execute(_PREPARING).first()
        if job and job.status == "running":
            return f"Preparing the word network ({DOWNLOAD_BYTES / 1e9:.1f} GB): {job.progress:.0%}."
        return str(job.cause) if job and job.cause else None

    def state(self) -> tuple[str | None, object]:
        """The engine, and why a network is missing. The next analysis knows that, wherever workers run."""
        with transaction() as session:
            engine, cause = session.connection().execute(_STATE).one()
        return engine, cause.values["cause"] if cause and cause.code == "waiting_for_network" else None
