"""The main job on real speech, through a real server and its workers."""

import shutil
import subprocess

import pytest

from tests.processes import wait_until

MINUTES = 3


@pytest.fixture(scope="module")
def studio(shared, tmp_path_factory):
    """A show's opening as an MP4, the samples of those enrolled who speak in it, and their true turns."""
    folder, suite = tmp_path_factory.mktemp("studio"), shared / "corpus/studio"
    sound = min((suite / "shows").glob("*.opus"))
    picture = ["-f", "lavfi", "-i", "color=navy:size=160x90:rate=2"]
    output = ["-t", str(MINUTES * 60), "-preset", "ultrafast", "-pix_fmt", "yuv420p", folder / "show.mp4"]
    subprocess.run(["ffmpeg", "-v", "error", *picture, "-i", sound, *output], check=True)
    turns = {}
    for line in sound.with_suffix(".rttm").read_text().splitlines():
        _, _, _, start, duration, _, _, name, *_ = line.split()
        name = name.replace("_", " ")
        if float(start) < MINUTES * 60 - 5 and (suite / "speakers" / name).is_dir():
            shutil.copytree(suite / "speakers" / name, folder / "speakers" / name, dirs_exist_ok=True)
            turns.setdefault(name, []).append((float(start), float(start) + float(duration)))
    return folder, turns


def test_an_uploaded_show_gives_playable_segments_the_same_as_scan(studio, shared, start_server):
    folder, turns = studio
    with start_server(models=shared / "models") as server:
        api, speakers = server.api, {}
        for name in turns:
            speakers[name] = api.post("/api/v1/speakers", json={"name": name}).json()["id"]
            for sample in sorted((folder / "speakers" / name).iterdir()):
                sent = api.post(
                    f"/api/v1/speakers/{speakers[name]}/samples", files={"file": sample.read_bytes()}
                )
                assert sent.status_code == 202
        show = api.post("/api/v1/shows", files={"file": ("show.mp4", (folder / "show.mp4").read_bytes())})
        url = f"/api/v1/shows/{show.json()['id']}"
        wait_until(lambda: api.get(url).json()["status"] in ("ready", "failed"))
        assert api.get(url).json()["error"] is None

        found = {
            name: api.get(f"/api/v1/speakers/{id}/segments").json()["items"] for name, id in speakers.items()
        }
        for name, segments in found.items():
            for segment in segments:
                middle = (segment["start"] + segment["end"]) / 2
                assert any(start <= middle <= end for start, end in turns[name]), (name, segment)
                assert set(segment["scores"]) == {"gmm_ubm", "svm_gsv", "combined", "voiceprint"}
        spoken = sum(min(end, MINUTES * 60) - start for spans in turns.values() for start, end in spans)
        named = [segment for segments in found.values() for segment in segments]
        assert sum(segment["duration"] for segment in named) > 0.7 * spoken

        def first_bytes():
            part = api.get(named[0]["media_url"], headers={"Range": "bytes=0-99"})
            return part.status_code == 206 and part.content

        assert wait_until(first_bytes)[4:8] == b"ftyp"
        timeline = api.get(f"{url}/segments").json()["items"]
        server.run("scan", folder / "show.mp4", "--speakers", folder / "speakers", "--out", folder / "out")

    scanned = [line.split() for line in (folder / "out/show.rttm").read_text().splitlines()]
    assert sorted(
        (s["start"], s["duration"], s["speaker_name"] if s["status"] == "named" else "") for s in timeline
    ) == sorted(
        (float(line[3]), float(line[4]), "" if line[7].startswith("unknown-") else line[7].replace("_", " "))
        for line in scanned
    )
