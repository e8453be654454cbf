"""`site`: what the banners of every page say about the installation."""

from sqlalchemy import select

from app.database import transaction
from app.jobs.models import Job, Queue
from app.jobs.presence import abandoned_queues, with_work
from app.jobs.runner import WAITING_FOR_NETWORK
from app.matching.models import Archive
from app.matching.state import UPGRADE
from app.settings import get_settings

_NEXT = select(Job.cause).filter_by(status="queued", queue="analysis").order_by(Job.priority, Job.id).limit(1)
_STATE = select(select(Archive.engine).scalar_subquery(), _NEXT.scalar_subquery())


class Site:
    @property
    def upgrade_command(self) -> str:
        return f"{UPGRADE} --demo" if self.demo else UPGRADE

    @property
    def demo(self) -> bool:
        return get_settings().demo

    def has_worker(self, queue: Queue) -> bool:
        with transaction() as session:
            return queue not in abandoned_queues(session)

    def halted_queues(self) -> list[Queue]:
        """Those in which jobs wait for want of a worker."""
        with transaction() as session:
            return with_work(session, abandoned_queues(session))

    def state(self) -> tuple[str | None, str | None]:
        """The engine, and why a network is missing. The next analysis knows that, wherever workers run."""
        with transaction() as session:
            engine, cause = session.connection().execute(_STATE).one()
        is_missing = cause and cause.startswith(WAITING_FOR_NETWORK)
        return engine, cause.removeprefix(WAITING_FOR_NETWORK) if is_missing else None


functions = {"site": Site()}
