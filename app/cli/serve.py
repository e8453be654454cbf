"""Commands that run the service."""

import os
import socket
from typing import Annotated

import typer

from app.archive.events import ServiceStarted
from app.core.command_line import Demo, choose_archive, override
from celebvoices.base.errors import CelebvoicesError
lazy from app.core.database import transaction
lazy from app.core.events import announce
lazy from app.core.migrate import migrate
lazy from app.core.requirements import ffmpeg_problem, system_problem
lazy from app.core.settings import get_settings
lazy from app.core.supervisor import Child, Supervisor
lazy from app.jobs.presence import expect_worker
lazy from app.jobs.registry import registry
lazy from app.jobs.workers import require_local_worker, worker_processes

commands = typer.Typer()


def _warn(problem: str | None) -> None:
    if problem:
        typer.echo(f"Warning: {problem}", err=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise CelebvoicesError(f"Cannot listen on {host}:{port}: {cause}. Try --port or --host.") from error


def _greet() -> None:
    settings = get_settings()
    migrate()
    with transaction() as session:
        notices = announce(session, ServiceStarted())
    print(
        f"Celebrity Voices is at {settings.base_url}",
        f"Data: {settings.data}",
        *notices,
        sep="\n",
        flush=True,
    )


@commands.command()
def serve(
    demo: Demo = False,
    host: Annotated[str | None, typer.Option(help="The address to listen on.  [default: 127.0.0.1]")] = None,
    port: Annotated[int | None, typer.Option(min=0, max=65535, help="The port.  [default: 8000]")] = None,
    worker: Annotated[bool, typer.Option(help="Whether to start a worker too.")] = True,
) -> None:
    """Serve the pages and the API, with a worker. The data is in CELEBVOICES_DATA."""
    _warn(system_problem())
    choose_archive(demo)
    settings = override(host=host, port=port)
    with _listen(settings.host, settings.port) as listener, Supervisor() as supervisor:
        settings = override(port=listener.getsockname()[1])
        settings.remember_address()
        descriptor = listener.fileno()
        web = Child("app.server", str(descriptor), descriptors=[descriptor], grace_seconds=4)
        for number in range(settings.web_processes):
            # One after another, so that the first page comes soonest.
            supervisor.start(web, delay_seconds=5 * number)

        _warn(ffmpeg_problem())
        _greet()
        if worker:
            expect_worker()
        for child in worker_processes() if worker else []:
            supervisor.start(child)
        supervisor.wait()


@commands.command("worker")
def work(
    queue: Annotated[
        list[str] | None,
        typer.Option(
            help="Serve only this queue: analysis, samples, matching, playback, words, clips or alerts."
        ),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only tell whether one runs on this machine.")
    ] = False,
) -> None:
    """Run a worker alone. Any number may share a database, a broker and the data folder."""
    known = registry().queues
    queues = [name.strip() for names in queue or known for name in names.split(",")]
    if unknown := set(queues) - set(known):
        raise CelebvoicesError(f"There is no queue {unknown.pop()!r}. The queues are {', '.join(known)}.")
    if check:
        require_local_worker()
        return
    _warn(system_problem())
    _warn(ffmpeg_problem())
    with Supervisor() as supervisor:
        migrate()
        for child in worker_processes(queues):
            supervisor.start(child)
        typer.echo(f"Working on: {', '.join(queues)}")
        supervisor.wait()
