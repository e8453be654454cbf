"""Every page and query on a generated archive, through a real server: alone, then under load."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import date, timedelta
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote

import httpx
import numpy as np
import psutil

from app.core.settings import Settings
from benchmarks.calls import API, call, send
from benchmarks.figures import report
from benchmarks.generated_words import vocabulary
from tests.processes import Server, wait_until

REPEATS, CLIENTS, LOAD_SECONDS = 20, 20, 20


def last_cursor(server: Server, path: str) -> str:
    """The cursor of a list's last page of 100, found by walking there."""
    cursor = ""
    for limit in (1000, 100):
        while following := call(server, "GET", path, params={"limit": limit, "cursor": cursor})["next"]:
            cursor = httpx.URL(following).params["cursor"]
    return cursor


def requests(server: Server) -> dict[str, str]:
    """What to time, by name. Each list is asked about the archive's largest speaker, voice and year."""

    def items(path: str) -> Any:
        return call(server, "GET", path)["items"]

    speaker = max(items("/speakers?limit=1000"), key=lambda each: each["segment_count"])["id"]
    show = items("/shows?status=ready&limit=50")[-1]
    segment = items(f"/speakers/{speaker}/segments?limit=1")[0]["id"]
    voice, group = (items(path)[0]["id"] for path in ("/voices", "/groups"))
    day = date.fromisoformat(show["aired_at"][:10])
    year = f"from={day - timedelta(364)}&to={day}&zone=Europe/Lisbon"
    last = last_cursor(server, f"/speakers/{speaker}/segments")
    rare = f"channel={quote(show['channel'])}&min_confidence=0.99&min_duration=25"
    feed = call(server, "POST", f"/speakers/{speaker}/feeds")["url"]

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
    word = vocabulary()  # the first is in most sentences, number 1,000 in 1 of 700, and the last in 40 in all
    searches = {
        "the commonest word": f"q={word[0]}",
        **{f"word {rank:,}": f"q={word[rank - 1]}" for rank in (100, 1000, 10_000, 200_000)},
        "no such word": "q=zzz",
        "two words": f"q={word[50]}+{word[400]}",
        "a phrase": f"q=%22{word[20]}+{word[300]}%22",
        "a phrase of common words": f"q=%22{word[0]}+{word[1]}+{word[2]}%22",
        "a prefix": f"q={word[500]}*",
        "OR and exclusion": f"q={word[700]}+OR+{word[9000]}+-{word[0]}",
        "a speaker's word": f"q={word[1000]}&speaker_id={speaker}",
        "a group's word": f"q={word[1000]}&group_id={group}",
        "a word on an old day": f"q={word[100]}&from={day - timedelta(200)}&to={day - timedelta(200)}",
        "a word on a channel in a year": f"q={word[1000]}&channel={quote(show['channel'])}&{year}",
    }
    both |= {f"search, {name}": (f"/quotes?{query}", f"/quotes?{query}") for name, query in searches.items()}
    both["a transcript"] = f"/shows/{show['id']}/transcript", f"/shows/{show['id']}/transcript.srt"
    return {
        **{f"count: {name}": f"/quotes/chart?{query}" for name, query in searches.items()},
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


def connect(server: Server) -> closing[HTTPConnection]:
    """The standard library's client, which takes least of the two cores away from the server."""
    return closing(HTTPConnection(server.url.removeprefix("http://"), timeout=30))


def timed(server: Server, client: HTTPConnection, url: str) -> float:
    """Milliseconds to the last byte; infinite for an error."""
    start = time.perf_counter()
    try:
        client.request(
            "GET", url, headers={"Authorization": f"Bearer {server.token}", "Accept-Encoding": "gzip"}
        )
        (response := client.getresponse()).read()
    except OSError, HTTPException:
        client.close()
        return np.inf
    return (time.perf_counter() - start) * 1000 if response.status == 200 else np.inf


def p95(timings: list[float]) -> float:
    return float(np.percentile(timings, 95, method="nearest"))


def _alone(server: Server, urls: dict[str, str]) -> None:
    print(f"  {'one client, ms':52}{'first':>8}{'median':>8}{'p95':>8}")
    firsts, worst = [], 0.0
    for name, url in urls.items():
        with connect(server) as client:
            timings = [timed(server, client, url) for _ in range(REPEATS)]
        print(f"  {name:52}{timings[0]:8.0f}{np.median(timings):8.0f}{p95(timings):8.0f}", flush=True)
        firsts.append(timings[0])
        worst = max(worst, p95(timings))
    report("the slowest page or query, p95", worst, "ms", at_most=100)
    report("the slowest first request", max(firsts), "ms")


def _loaded(server: Server, urls: dict[str, str], recording: Path, pause_seconds: float) -> None:
    """Clients ask for everything at random while a show is analysed, which is then deleted."""
    show = f"/shows/{send(server, '/shows', recording)['id']}"
    timings: list[float] = []

    def browse(seed: int) -> None:
        chance = random.Random(seed)
        with connect(server) as client:
            while time.monotonic() < deadline:
                time.sleep(chance.uniform(0, 2 * pause_seconds))
                timings.append(timed(server, client, chance.choice(list(urls.values()))))

    try:
        wait_until(lambda: call(server, "GET", show)["progress"], 60)
        deadline = time.monotonic() + LOAD_SECONDS
        with ThreadPoolExecutor(CLIENTS) as pool:
            list(pool.map(browse, range(CLIENTS)))
        if (status := call(server, "GET", show)["status"]) != "analysing":
            print(f"  The show was {status} before the clients had finished.")
    finally:
        call(server, "DELETE", show)
        server.wait_for_jobs()
    clients = (
        f"{CLIENTS} clients pausing {pause_seconds:g} s, {len(timings) / LOAD_SECONDS:.0f} requests a second"
    )
    report(f"{clients}, p95", p95(timings), "ms", at_most=300)
    report("  errors", timings.count(np.inf), "", at_most=0)


def run(settings: dict[str, object], work: Path, loaded: bool) -> None:
    processes = Settings().web_processes
    with Server(web_processes=processes, **settings) as server:
        urls, supervisor = requests(server), psutil.Process(server.process.pid)
        wait_until(lambda: sum("app.server" in each.cmdline() for each in supervisor.children()) == processes)
        server.wait_for_jobs()
        wait_until(lambda: psutil.cpu_percent(1) < 20)
        _alone(server, urls)
        # People pause between pages; programs do not.
        for pause_seconds in (1, 0) if loaded else ():
            _loaded(server, urls, work / "hour.mp4", pause_seconds)
