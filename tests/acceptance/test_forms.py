"""One real show in every form gives the same speakers at the same times, and plays in Chromium."""

import shutil
import statistics
import subprocess

import pytest
from playwright.sync_api import sync_playwright

from tests.processes import wait_until
from tests.recordings import FORMS, PICTURE_PERIOD, make_master

SECONDS = 240
# Some forms lack stretches of sound before this.
WHOLE_FROM = 20

PLAY = """async ([url, start]) => {
  const video = Object.assign(document.createElement("video"), {src: url, currentTime: start});
  const audio = new AudioContext(), meter = audio.createAnalyser(), wave = new Float32Array(2048);
  audio.createMediaElementSource(video).connect(meter).connect(audio.destination);
  await video.play();
  let loudest = 0;
  while (video.currentTime < start + 1.5) {
    await new Promise((resume) => setTimeout(resume, 30));
    meter.getFloatTimeDomainData(wave);
    loudest = Math.max(loudest, ...wave);
  }
  video.pause();
  video.currentTime = start;
  await new Promise((resume) => video.addEventListener("seeked", resume));
  const canvas = document.createElement("canvas").getContext("2d");
  canvas.drawImage(video, 0, 0, 8, 8);
  await audio.close();
  return {loudest, width: video.videoWidth, brightness: canvas.getImageData(4, 4, 1, 1).data[1] / 255};
}"""


@pytest.fixture(scope="module")
def server(start_server, shared):
    with start_server(models=shared / "models") as server:
        server.run("import", "--speakers", shared / "corpus/studio/speakers")
        server.wait_for_jobs()
        yield server


@pytest.fixture(scope="module")
def page(server):
    with sync_playwright() as playwright:
        autoplay = ["--autoplay-policy=no-user-gesture-required"]
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=autoplay)
        page = browser.new_page(extra_http_headers=dict(server.api.headers))
        page.goto(f"{server.url}/healthz")
        yield page


@pytest.fixture(scope="module")
def master(shared, tmp_path_factory):
    source = shared / "corpus/studio/shows/studio-1.opus"
    return make_master(source, SECONDS, tmp_path_factory.mktemp("master") / "master.mov")


def analyse(server, path, since=WHOLE_FROM):
    """The show, and its named segments."""
    with path.open("rb") as file:
        url = f"/api/v1/shows/{server.api.post('/api/v1/shows', files={'file': file}).json()['id']}"
    wait_until(lambda: server.api.get(url).json()["status"] in ("ready", "failed"))
    show = server.api.get(url).json()
    assert (show["status"], show["notes"]) == ("ready", [])
    segments = server.api.get("/api/v1/segments", params={"show_id": show["id"]}).json()["items"]
    return show, [segment for segment in segments if segment["end"] > since]


def named_time(segments, since=WHOLE_FROM):
    """Who is named in each hundredth of a second."""
    return {
        (segment["speaker_id"], tick)
        for segment in segments
        for tick in range(round(max(segment["start"], since) * 100), round(segment["end"] * 100))
    }


@pytest.fixture(scope="module")
def expected(server, master):
    segments = analyse(server, master)[1]
    assert len({segment["speaker_id"] for segment in segments}) >= 3
    return segments


@pytest.fixture(scope="module")
def truth(server, shared):
    ids = {each["name"]: each["id"] for each in server.api.get("/api/v1/speakers").json()["items"]}
    turns = map(str.split, (shared / "corpus/studio/shows/studio-1.rttm").read_text().splitlines())
    return named_time(
        {
            "speaker_id": ids.get(name.replace("_", " ")),
            "start": float(start),
            "end": float(start) + float(length),
        }
        for _, _, _, start, length, _, _, name, *_ in turns
    )


@pytest.mark.parametrize("form", FORMS, ids=lambda form: form.filename)
def test_a_form_gives_the_same_segments_and_plays(form, server, page, master, expected, truth, tmp_path):
    show, found = analyse(server, form.write(master, tmp_path))

    longest = max(found, key=lambda each: each["duration"])
    moment = (longest["start"] // PICTURE_PERIOD + 1) * PICTURE_PERIOD + 2
    seen = page.evaluate(PLAY, [show["media_url"], moment])
    assert seen["loudest"] > 0.01
    assert (seen["width"] > 0) == form.has_picture
    if form.has_picture:
        assert seen["brightness"] * PICTURE_PERIOD == pytest.approx(2, abs=0.15)

    ours, theirs = named_time(found), named_time(expected)
    # A codec can tip a doubtful turn into being named. That is no disagreement if the name is right.
    agreement = len(ours & theirs) / len(theirs | (ours - truth))
    shift = statistics.median(
        min((each[edge] - wanted[edge] for each in found), key=abs)
        for wanted in expected
        for edge in ("start", "end")
    )
    print(f"{form.filename!r}: named time agrees for {agreement:.1%}; boundaries move by {shift:+.3f} s")
    assert abs(shift) < 0.1
    assert {speaker for speaker, _ in ours} <= {speaker for speaker, _ in truth}
    assert {speaker for speaker, _ in ours} >= {speaker for speaker, _ in theirs}
    assert agreement > 0.85
    # A turn of a few seconds can also tip the other way. It must then await review under the same name.
    doubted = server.api.get("/api/v1/segments", params={"show_id": show["id"], "status": "suggested"})
    assert len((ours | named_time(doubted.json()["items"])) & theirs) / len(theirs | (ours - truth)) > 0.95


def test_the_shared_awkward_recordings_give_the_clean_files_names(server, shared, tmp_path):
    subprocess.run([shared / "awkward-recordings", tmp_path], check=True)
    found = {path.name: named_time(analyse(server, path, 0)[1], 0) for path in sorted(tmp_path.iterdir())}
    clean = found.pop("clean.mp4")
    agreement = {name: round(len(own & clean) / len(own | clean), 3) for name, own in found.items()}
    print(agreement)
    assert len(agreement) == 9
    assert min(agreement.values()) >= 0.9, agreement
