"""`site`: what the banners of every page say about the installation."""

from sqlalchemy import select

from app.database import transaction
from app.jobs.models import Job
from app.jobs.runner import WAITING_FOR_NETWORK
from app.matching.state import UPGRADE, get_archive
from app.settings import get_settings


class Site:
    @property
    def upgrade_command(self) -> str:
        return f"{UPGRADE} --demo" if self.demo else UPGRADE

    @property
    def demo(self) -> bool:
        return get_settings().demo

    @property
    def engine(self) -> str | None:
        with transaction() as session:
            return get_archive(session).engine

    @property
    def network_problem(self) -> str | None:
        """Asked of the next analysis, since the workers may be on other machines."""
        waiting = select(Job.cause).filter_by(status="queued", queue="analysis")
        with transaction() as session:
            cause = session.scalar(waiting.order_by(Job.priority, Job.id).limit(1)) or ""
        return cause.removeprefix(WAITING_FOR_NETWORK) if cause.startswith(WAITING_FOR_NETWORK) else None


functions = {"site": Site()}
