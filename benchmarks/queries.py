"""Times every page and query on a large archive, through a real server: alone, then under load.

    python -m benchmarks.queries DATA [--database-url URL]

DATA is a data folder that holds the generated archive. The load test uploads a show, and deletes it again.
A report asked for twice reuses its sums until a show changes, so read its "first" column too.
"""

import os
import random
import tempfile
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from typing import Annotated, Any

import ffmpeg
import httpx
import numpy as np
import psutil
import typer

from app.demo import SUITE
from app.settings import Settings
from tests.processes import Server, wait_until

API = "/api/v1"
ALONE_TARGET_MS, LOADED_TARGET_MS = 100, 300
Timings = dict[str, list[float]]


def get(client: httpx.Client, url: str) -> Any:
    return client.get(url).raise_for_status().json()


def last_cursor(client: httpx.Client, url: str) -> str:
    """The cursor of a list's last page of 100, found by walking there."""
    for limit in (1000, 100):
        url = str(httpx.URL(url).copy_set_param("limit", limit))
        while following := get(client, url)["next"]:
            url = following
    return httpx.URL(url).params.get("cursor", "")


def requests(client: httpx.Client) -> dict[str, str]:
    """What to time, by name. Each list is asked about the archive's largest speaker, voice and year."""
    speaker = max(get(client, f"{API}/speakers?limit=1000")["items"], key=lambda each: each["segment_count"])[
        "id"
    ]
    show = get(client, f"{API}/shows?status=ready&limit=50")["items"][-1]
    segment = get(client, f"{API}/speakers/{speaker}/segments?limit=1")["items"][0]["id"]
    voice, group = (get(client, f"{API}/{kind}")["items"][0]["id"] for kind in ("voices", "groups"))
    day = date.fromisoformat(show["aired_at"][:10])
    year = f"from={day - timedelta(364)}&to={day}&zone=Europe/Lisbon"
    last = last_cursor(client, f"{API}/speakers/{speaker}/segments")
    rare = f"channel={show['channel']}&min_confidence=0.99&min_duration=25"
    feed = client.post(f"{API}/speakers/{speaker}/feeds").raise_for_status().json()["url"]

    both = {
        "speakers": ("/speakers", "/speakers"),
        "speakers, searched": ("/speakers?q=an", "/speakers?q=an"),
        "shows": ("/shows", "/shows"),
        "shows, searched in vain": ("/shows?q=zzz", "/shows?q=zzz"),
        "a show's segments": (f"/shows/{show['id']}", f"/shows/{show['id']}/segments"),
        "review queue": ("/review", "/segments?status=suggested"),
        "precision": ("/review/precision", "/reviews/precision"),
        "unknown voices": ("/voices", "/voices"),
        "an unknown voice": (f"/voices/{voice}", f"/voices/{voice}/segments"),
        "samples": (f"/speakers/{speaker}/samples", f"/speakers/{speaker}/samples"),
        "jobs": ("/jobs", "/jobs"),
        "audit log": ("/audit", "/audit"),
        "alerts": ("/alerts", "/alerts/deliveries"),
        "a year's counted segments": (f"/reports/segments?{year}", f"/reports/segments?{year}"),
    }
    for name, query in (("first page", ""), ("last page", f"cursor={last}"), ("filtered", rare)):
        both[f"busiest speaker, {name}"] = (
            f"/speakers/{speaker}?{query}",
            f"/speakers/{speaker}/segments?{query}",
        )
    breakdowns = {by: f"by={by}" for by in ("speaker", "group", "channel", "day", "band")}
    breakdowns |= {"group and channel": "by=group&by=channel", "one group's speakers": f"group_id={group}"}
    for name, query in breakdowns.items():
        both[f"a year by {name}"] = f"/reports?{query}&{year}", f"/reports/speaking-time?{query}&{year}"
    return {
        "page: home": "/",
        "page: daily report": f"/reports/daily?day={day}",
        "page: clip": f"/segments/{segment}/clip",
        **{f"page: {name}": page for name, (page, _) in both.items()},
        **{f"API: {name}": API + query for name, (_, query) in both.items()},
        "API: a show": f"{API}/shows/{show['id']}",
        "API: a show as RTTM": f"{API}/shows/{show['id']}/export.rttm",
        "API: all segments": f"{API}/segments",
        "API: all time as CSV": f"{API}/reports/speaking-time.csv",
        "feed": httpx.URL(feed).path,
        "metrics": "/metrics",
    }


def timed(client: httpx.Client, url: str) -> float:
    """Milliseconds to the last byte; infinite for an error."""
    start = time.perf_counter()
    try:
        client.get(url).raise_for_status()
    except httpx.HTTPError:
        return np.inf
    return (time.perf_counter() - start) * 1000


def p95(timings: list[float]) -> float:
    return float(np.percentile(timings, 95, method="nearest"))


def web_processes(server: Server) -> list[psutil.Process]:
    return [
        child for child in psutil.Process(server.process.pid).children() if "app.server" in child.cmdline()
    ]


def alone(server: Server, urls: dict[str, str], repeats: int) -> bool:
    print(f"{'one client, ms':48}{'first':>8}{'median':>8}{'p95':>8}{'web CPU':>9}")
    web, worst = web_processes(server), 0.0
    for name, url in urls.items():
        first = timed(server.api, url)
        cpu = sum(sum(each.cpu_times()[:2]) for each in web)
        timings = [timed(server.api, url) for _ in range(repeats if first < 5000 else 2)]
        cpu_ms = (sum(sum(each.cpu_times()[:2]) for each in web) - cpu) * 1000 / len(timings)
        worst = max(worst, p95(timings))
        flag = "  over" if p95(timings) > ALONE_TARGET_MS else ""
        print(
            f"{name:48}{first:8.0f}{np.median(timings):8.0f}{p95(timings):8.0f}{cpu_ms:9.0f}{flag}",
            flush=True,
        )
    print(f"Worst p95: {worst:.0f} ms (target {ALONE_TARGET_MS})\n")
    return worst <= ALONE_TARGET_MS


def an_hours_show(folder: Path) -> Path:
    """The demo's show, looped. Its title makes its bytes new, so that it is really analysed."""
    looped = ffmpeg.input(str(SUITE / "shows/evening-news.mp4"), stream_loop=-1)
    path = folder / "load.mp4"
    looped.output(str(path), t=3600, c="copy", metadata=f"title={os.urandom(8).hex()}").run(quiet=True)
    return path


def loaded(server: Server, urls: dict[str, str], clients: int, pause_seconds: float, seconds: float) -> bool:
    """Clients ask for everything at random for as long as the analysis lasts, or `seconds` at most."""
    with tempfile.TemporaryDirectory() as folder, an_hours_show(Path(folder)).open("rb") as file:
        accepted = server.api.post(f"{API}/shows", files={"file": file}).raise_for_status()
    show = f"{API}/shows/{accepted.json()['id']}"
    timings: Timings = defaultdict(list)

    def browse(seed: int) -> None:
        chance = random.Random(seed)
        with httpx.Client(
            base_url=server.url, headers=server.api.headers, timeout=30, verify=False
        ) as client:
            while time.monotonic() < deadline:
                time.sleep(chance.uniform(0, 2 * pause_seconds))
                name = chance.choice(list(urls))
                timings[name].append(timed(client, urls[name]))

    try:
        wait_until(lambda: get(server.api, show)["status"] != "queued", 60)
        start = time.monotonic()
        deadline = start + seconds
        with ThreadPoolExecutor(clients) as pool:
            browsing = pool.map(browse, range(clients))
            while time.monotonic() < deadline and get(server.api, show)["status"] == "analysing":
                time.sleep(0.5)
            deadline = time.monotonic()
            list(browsing)
        if error := get(server.api, show)["error"]:
            raise SystemExit(f"The show was not analysed: {error}")
    finally:
        server.api.delete(show)
    every = [timing for some in timings.values() for timing in some]
    errors = every.count(np.inf)
    print(
        f"{clients} clients pausing {pause_seconds:g} s, during an analysis: {len(every)} requests in "
        f"{deadline - start:.0f} s, median {np.median(every):.0f} ms, p95 {p95(every):.0f} ms "
        f"(target {LOADED_TARGET_MS}), {errors} errors"
    )
    for name in sorted(timings, key=lambda name: -np.median(timings[name]))[:3]:
        print(f"  {name}: median {np.median(timings[name]):.0f} ms")
    return p95(every) <= LOADED_TARGET_MS and not errors


def main(
    data: Path,
    database_url: str = "",
    models: Annotated[str, typer.Option(envvar="CELEBVOICES_MODELS")] = "",
    only: Annotated[str, typer.Option(help="Time only the requests with this in their name.")] = "",
    repeats: int = 20,
    clients: Annotated[int, typer.Option(help="0 skips the load test.")] = 20,
    load_seconds: float = 30,
) -> None:
    settings = {
        "data": data.resolve(),
        "web_processes": (processes := Settings().web_processes),
        "database_url": database_url,
        "models": models and Path(models).resolve(),
    }
    with Server(*(() if clients else ("--no-worker",)), **settings) as server:
        urls = {name: url for name, url in requests(server.api).items() if only in name}
        wait_until(lambda: len(web_processes(server)) == processes)
        if clients:
            server.wait_for_jobs()
        met = [alone(server, urls, repeats)]
        # People pause between pages; programs do not.
        met += [loaded(server, urls, clients, pause, load_seconds) for pause in (1, 0) if clients]
    raise typer.Exit(0 if all(met) else 1)


if __name__ == "__main__":
    typer.run(main)
