"""Commands that run the service."""

import os
import socket
from typing import Annotated

import typer

from celebvoices.base.errors import CelebvoicesError
lazy from app.demo.service import load_demo
lazy from app.jobs.models import QUEUES
lazy from app.jobs.presence import expect_worker
lazy from app.jobs.workers import require_local_worker, worker_processes
lazy from app.migrate import migrate
lazy from app.operations import startup
lazy from app.requirements import ffmpeg_problem, system_problem
lazy from app.settings import Settings, get_settings
lazy from app.supervisor import Child, Supervisor

commands = typer.Typer()
Demo = Annotated[bool, typer.Option("--demo", help="Use the demo, which has a data folder of its own.")]


def override(**values: object) -> Settings:
    """Change settings for this process and for those it starts."""
    os.environ.update({f"CELEBVOICES_{name.upper()}": str(v) for name, v in values.items() if v is not None})
    get_settings.cache_clear()
    return get_settings()


def choose_archive(demo: bool) -> None:
    """The demo touches nothing of the real archive: not its database, broker or watched folder."""
    if demo:
        data = override().folder("demo")
        override(demo=True, data=data, database_url="", broker_url="", watch_folder="", retention_days="")


def _warn(problem: str | None) -> None:
    if problem:
        typer.echo(f"Warning: {problem}", err=True)


def _listen(host: str, port: int) -> socket.socket:
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "unknown host"
        raise CelebvoicesError(f"Cannot listen on {host}:{port}: {cause}. Try --port or --host.") from error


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
        startup.announce_service()
        if worker:
            expect_worker()
        if demo:
            load_demo()
        for child in worker_processes() if worker else []:
            supervisor.start(child)
        supervisor.wait()


@commands.command("worker")
def work(
    queue: Annotated[
        list[str] | None,
        typer.Option(help="Serve only this queue: analysis, samples, matching, playback, clips or alerts."),
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Only tell whether one runs on this machine.")
    ] = False,
) -> None:
    """Run a worker alone. Any number may share a database, a broker and the data folder."""
    queues = [name.strip() for names in queue or QUEUES for name in names.split(",")]
    if unknown := set(queues) - set(QUEUES):
        raise CelebvoicesError(f"There is no queue {unknown.pop()!r}. The queues are {', '.join(QUEUES)}.")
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
