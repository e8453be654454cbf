"""An archive of real speech that the browser tests share, and what they do again and again."""

import subprocess
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from tests.processes import Server, wait_until

TODAY = datetime.now(UTC).date()
ZONE = "Europe/Lisbon"
AWKWARD = "=1+1 <b>Zé</b>"
NAMES = {"Reader 908": AWKWARD, "Reader 260": "António Sócrates"} | {
    reader: reader for reader in ("Reader 1580", "Reader 6930")
}
# The two shows have the same presenter, who is not enrolled.
SHOWS = {"studio-1": ("One", 310), "studio-4": ("Two", 290)}
PRESENTER = "stranger-ls-4507"


def days_ago(days):
    return TODAY - timedelta(days)


def as_video(audio, target, *cut):
    """An MP4 of the recording, with a plain picture; `cut` holds ffmpeg's -ss and -t."""
    picture = ["-f", "lavfi", "-i", "color=navy:size=160x90:rate=2"]
    codecs = ["-c:v", "libx264", "-preset", "ultrafast", "-g", "10", "-c:a", "aac", "-aac_coder", "fast"]
    sound = [*map(str, cut), "-i", audio]
    subprocess.run(
        ["ffmpeg", "-v", "error", *sound, *picture, *codecs, "-ar", "16000", "-shortest", target], check=True
    )
    return target


@dataclass
class Newsroom:
    server: Server
    studio: Path

    def call(self, method, path, **arguments):
        answer = self.server.api.request(method, f"/api/v1{path}", **arguments)
        assert answer.is_success, answer.text
        return answer.json() if answer.content else None

    def items(self, path, **parameters):
        return self.call("GET", path, params={"limit": 1000} | parameters)["items"]

    def samples(self, reader):
        return sorted((self.studio / "speakers" / reader).iterdir())

    def fill(self, folder):
        self.speakers, self.shows = {}, {}
        for reader, name in NAMES.items():
            self.speakers[reader] = self.call("POST", "/speakers", json={"name": name})["id"]
            for sample in self.samples(reader):
                self.call(
                    "POST", f"/speakers/{self.speakers[reader]}/samples", files={"file": sample.read_bytes()}
                )
        for stem, (channel, seconds) in SHOWS.items():
            video = as_video(self.studio / "shows" / f"{stem}.opus", folder / f"{stem}.mp4", "-t", seconds)
            details = {"channel": channel, "aired_at": f"{days_ago(10)}T20:00", "zone": ZONE}
            files = {"file": (video.name, video.read_bytes())}
            self.shows[stem] = self.call("POST", "/shows", data=details, files=files)["id"]
        self.server.wait_for_jobs()
        assert [job["cause"] for job in self.items("/jobs", status="failed")] == []

    def true_speaker(self, stem, seconds):
        """Who the corpus says is speaking then."""
        turns = [line.split() for line in (self.studio / "shows" / f"{stem}.rttm").read_text().splitlines()]
        speaking = [turn[7] for turn in turns if 0 <= seconds - float(turn[3]) < float(turn[4])]
        return speaking[0].replace("_", " ") if speaking else None

    def doubt_everything(self, doubt=True):
        """With a threshold that nothing reaches, every name becomes a suggestion."""
        self.call("PUT", "/reviews/threshold", json={"named_confidence": 1 if doubt else None})
        self.server.wait_for_jobs()


def player_state(page):
    return page.locator("video").evaluate("v => ({at: v.currentTime, paused: v.paused, width: v.videoWidth})")


def wait_until_playing(page, start, end):
    """Until the player has got a little way into that stretch, having begun at its start."""
    wait_until(lambda: any(start + 0.1 < at < end for at in page.evaluate("heard.splice(0)")), 90)
    played = "v => [...Array(v.played.length).keys()].map(i => [v.played.start(i), v.played.end(i)])"
    assert any(first <= start + 0.1 < last for first, last in page.locator("video").evaluate(played))


def wait_until_stopped_at(page, end):
    wait_until(lambda: player_state(page)["paused"], 90)
    assert player_state(page)["at"] == pytest.approx(end, abs=0.5)


def pick(page, typed):
    """Take the first choice in the dialog that asks for a speaker."""
    page.get_by_role("searchbox", name="Type a name").fill(typed)
    page.keyboard.press("Enter")
