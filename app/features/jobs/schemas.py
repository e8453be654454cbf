from datetime import datetime
from typing import Annotated

from pydantic import AfterValidator, Field, WithJsonSchema, computed_field

from app.core.schemas import Schema, Worded
from app.jobs.registry import registry
from app.jobs.tables import ACTIVE, JobStatus


def _known_queue(name: str) -> str:
    if name not in registry().queues:
        raise ValueError(f"the queues are {', '.join(registry().queues)}")
    return name


QueueName = Annotated[
    str,
    WithJsonSchema({"type": "string", "enum": list(registry().queues)}),
]

KnownQueue = Annotated[QueueName, AfterValidator(_known_queue)]


class JobOut(Schema):
    id: int
    kind: str
    subject_id: int = Field(description="The show, sample or other thing that the job works on.")
    label: str
    queue: QueueName
    status: JobStatus
    interrupted: bool = Field(description="It is `running`, but its worker has stopped answering.")
    subject_deleted: bool = False
    is_unfinished: bool = Field(exclude=True)
    progress: float
    cause: Worded | None = Field(description="Why it failed, or what it is waiting for.")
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
        return self.is_unfinished and not self.subject_deleted


class Retried(Schema):
    queued: int = Field(description="How many jobs are queued again.")
