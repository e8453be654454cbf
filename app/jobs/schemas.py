from datetime import datetime

from pydantic import Field, computed_field

from app.jobs.models import ACTIVE, JobStatus, Queue
from app.jobs.registry import registry
from app.jobs.service import NOT_NEEDED
from app.schemas import Schema


class JobOut(Schema):
    id: int
    kind: str
    subject_id: int = Field(description="The show, sample or other thing that the job works on.")
    label: str
    queue: Queue
    status: JobStatus
    progress: float
    cause: str | None = Field(description="Why it failed, or what it is waiting for.")
    attempt: int = Field(description="How often a worker has taken it up.")
    created_at: datetime
    due_at: datetime
    started_at: datetime | None
    finished_at: datetime | None

    @computed_field
    def title(self) -> str:
        handler = registry().handlers.get(self.kind)
        return handler.title if handler else self.kind

    @computed_field(description="The page of the job's subject.")
    def url(self) -> str | None:
        handler = registry().handlers.get(self.kind)
        return handler.link.format(id=self.subject_id) if handler and handler.link else None

    @property
    def can_cancel(self) -> bool:
        return self.status in ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.status in ("failed", "cancelled") and self.cause != NOT_NEEDED
