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
    interrupted: bool = Field(description="It is `running`, but its worker has stopped answering.")
    subject_deleted: bool = False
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

    @computed_field(description="The page of the job's subject, unless that has been deleted.")
    def url(self) -> str | None:
        handler = registry().handlers.get(self.kind)
        link = handler.link if handler and not self.subject_deleted else None
        return link and link.format(id=self.subject_id)

    @property
    def can_cancel(self) -> bool:
        handler = registry().handlers.get(self.kind)
        return self.status in ACTIVE and not (handler and handler.is_binding)

    @property
    def can_retry(self) -> bool:
        is_needed = not (self.subject_deleted or (self.cause or "").endswith(NOT_NEEDED))
        return self.status in ("failed", "cancelled") and is_needed


class Retried(Schema):
    queued: int = Field(description="How many jobs are queued again.")
