"""What the parts' `jobs.py` modules declare: queues, handlers, periodic work and work at a worker's start."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cache

from sqlalchemy.orm import Session

from app.core.database import Base
from app.core.parts import load_tables, part_modules
from celebvoices.base.messages import Message
lazy from app.jobs.run import Run

type Work = Callable[[Run], None]
type Chore = Callable[[], None]
type FailureHook = Callable[[Session, int, Message], None]
type CancelHook = Callable[[Session, int], bool]
type RequeueHook = Callable[[Session, int], None]


@dataclass(frozen=True)
class Queue:
    name: str
    process: str = "general"
    """Queues with the same share a process. A crash there does not delay the others."""
    niceness: int = 10
    """Pages go ahead of background work. On an idle machine this costs nothing."""
    is_private: bool = False
    """Its jobs reach outside the service. Only administrators see them, and each is retried on its own."""


@dataclass(frozen=True)
class Handler:
    work: Work
    queue: Queue
    title: str
    link: str | None
    subject: type[Base] | None
    on_failure: FailureHook | None
    on_requeue: RequeueHook | None
    retry_seconds: Sequence[float]
    on_cancel: CancelHook | None
    is_binding: bool


@dataclass
class Registry:
    queues: dict[str, Queue] = field(default_factory=dict)
    handlers: dict[str, Handler] = field(default_factory=dict)
    periodic: list[tuple[Chore, float]] = field(default_factory=list)
    on_start: list[tuple[Chore, Queue]] = field(default_factory=list)


_registry = Registry()


@cache
def registry() -> Registry:
    load_tables()
    list(part_modules("jobs"))
    return _registry


def handler(
    kind: str,
    *,
    queue: Queue,
    title: str,
    link: str | None = None,
    subject: type[Base] | None = None,
    on_failure: FailureHook | None = None,
    on_requeue: RequeueHook | None = None,
    retry_seconds: Sequence[float] = (),
    on_cancel: CancelHook | None = None,
    is_binding: bool = False,
) -> Callable[[Work], Work]:
    """Declare the function that does jobs of this kind. It may be run again after a crash.

    `title` and `link`, which may hold the subject's `{id}`, are for the jobs page. `subject` is its table.
    `on_failure(session, subject_id, cause)` is called when a job fails for good or a person cancels it, and
    `on_requeue(session, subject_id)` when it goes back to the queue. A job that raises is tried again after
    each of `retry_seconds`, and then fails.

    `on_cancel(session, subject_id)` may put the subject back as it was, and says whether it did: then nothing
    has failed, and nothing is left to retry. A binding job cannot be cancelled, and is retried until done.
    """

    def register(work: Work) -> Work:
        _registry.queues[queue.name] = queue
        _registry.handlers[kind] = Handler(
            work, queue, title, link, subject, on_failure, on_requeue, retry_seconds, on_cancel, is_binding
        )
        return work

    return register


def periodic(seconds: float) -> Callable[[Chore], Chore]:
    """Have one of the workers call this function at that interval."""

    def register(chore: Chore) -> Chore:
        _registry.periodic.append((chore, seconds))
        return chore

    return register


def on_start(queue: Queue) -> Callable[[Chore], Chore]:
    """Have each worker process that serves `queue` call this function before its first job."""

    def register(chore: Chore) -> Chore:
        _registry.on_start.append((chore, queue))
        return chore

    return register
