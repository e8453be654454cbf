"""Speak script.toml with synthetic voices, and write the demo's suite. Run by scripts/make-demo."""

import json
import shutil
import subprocess
import tempfile
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

import drawing
import numpy as np
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from piper import PiperVoice

type Sound = NDArray[np.float32]
type Turn = tuple[str, float, float]

RATE = 22_050
FRAME_RATE = 10
SUITE = Path(__file__).parents[2] / "app/features/demo/suite"
SCRIPT = tomllib.loads(Path(__file__).with_name("script.toml").read_text())
RAW = ["-f", "f32le", "-ar", str(RATE), "-ac", "1"]
MARK = ["-metadata", "comment=Synthetic voices and invented people, made by scripts/make-demo"]


def ffmpeg(*arguments: str | Path, feed: bytes = b"") -> bytes:
    command = ["ffmpeg", "-v", "error", "-y", *map(str, arguments)]
    return subprocess.run(command, input=feed, stdout=subprocess.PIPE, check=True).stdout


@cache
def piper_voice(name: str) -> PiperVoice:
    network, config = (hf_hub_download("rhasspy/piper-voices", name + end) for end in (".onnx", ".onnx.json"))
    return PiperVoice.load(network, config)


def silence(seconds: float) -> Sound:
    return np.zeros(round(seconds * RATE), np.float32)


def speak(name: str, text: str) -> Sound:
    """At a common level, and trimmed, so that the truth's times are those of the speech."""
    maker, voice = SCRIPT["people"][name]["voice"].split(":")
    if maker == "piper":
        sentences = piper_voice(voice).synthesize(text)
        sound = np.concatenate(
            [part for each in sentences for part in (each.audio_float_array, silence(0.15))]
        )
    else:
        spoken = ffmpeg("-f", "lavfi", "-i", f"flite=voice={voice}:text='{text}'", *RAW, "-")
        sound = np.frombuffer(spoken, np.float32)
    if pitch := SCRIPT["people"][name].get("pitch"):
        sound = filtered(sound, f"asetrate={RATE * pitch:.0f},aresample={RATE},atempo={1 / pitch}")
    sound = sound * (0.07 / sound.std())
    loud = np.flatnonzero(np.abs(sound) > 0.02)
    return sound[loud[0] : loud[-1]]


def filtered(sound: Sound, filters: str) -> Sound:
    return np.frombuffer(ffmpeg(*RAW, "-i", "-", "-af", filters, *RAW, "-", feed=sound.tobytes()), np.float32)


def fit(sound: Sound, seconds: float) -> Sound:
    return filtered(sound, f"atempo={len(sound) / RATE / seconds},apad,atrim=0:{seconds}")


def jingle() -> Sound:
    """Three seconds of bells: a rising arpeggio into a chord."""
    time = np.arange(3 * RATE) / RATE
    sound = np.zeros_like(time)
    for start, semitone in [(0, 0), (0.2, 4), (0.4, 7), (0.6, 12), (1, 7), (1.2, 0), (1.2, 12), (1.2, 16)]:
        age = np.maximum(time - start, 0)
        for harmonic in (1, 2, 4):
            pitch = 392 * 2 ** (semitone / 12) * harmonic
            sound += np.sin(2 * np.pi * pitch * age) * np.exp(-2.5 * age * harmonic) / harmonic
    return (0.09 * sound).astype(np.float32)


def with_room_tone(sound: Sound) -> bytes:
    return (sound + np.random.default_rng(0).normal(0, 4e-4, len(sound))).astype(np.float32).tobytes()


def write_opus(sound: Sound, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    ffmpeg(*RAW, "-i", "-", "-b:a", "40k", *MARK, path, feed=with_room_tone(sound))


def write_video(sound: Sound, turns: list[Turn], headline: str, path: Path) -> None:
    @cache
    def picture(name: str | None, mouth: int) -> bytes:
        if name is None:
            return drawing.title_card("Evening News").tobytes()
        return drawing.scene(name, SCRIPT["people"][name], headline, mouth).tobytes()

    with tempfile.TemporaryDirectory() as scratch:
        audio, frames = Path(scratch, "audio"), Path(scratch, "frames")
        audio.write_bytes(with_room_tone(sound))
        with frames.open("wb") as file:
            for number, first in enumerate(range(0, len(sound), RATE // FRAME_RATE)):
                now = number / FRAME_RATE
                name = next((name for name, start, end in turns if start - 0.4 <= now < end + 0.4), None)
                level = sound[first : first + RATE // FRAME_RATE].std()
                file.write(picture(name, int(level > 0.03) + int(level > 0.08)))
        size = "{}x{}".format(*drawing.SIZE)
        raw_video = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", size, "-r", str(FRAME_RATE)]
        codecs = ["-pix_fmt", "yuv420p", "-crf", "25", "-g", "40", "-b:a", "64k", "-movflags", "+faststart"]
        ffmpeg(*raw_video, "-i", frames, *RAW, "-i", audio, *codecs, *MARK, path)


def write_show(show: dict[str, Any]) -> None:
    parts, turns = [jingle(), silence(0.4)], []
    for name, seconds, text in show["turns"]:
        start = sum(map(len, parts)) / RATE
        parts += [speech := fit(speak(name, text), seconds), silence(0.7)]
        turns.append((name, start, start + len(speech) / RATE))
    path = SUITE / "shows" / show["file"]
    if "headline" in show:
        write_video(np.concatenate([*parts, jingle()]), turns, show["headline"], path)
    else:
        write_opus(np.concatenate(parts), path)
    with path.with_suffix(".rttm").open("w") as truth:
        for name, start, end in turns:
            label = name.replace(" ", "_") if "samples" in SCRIPT["people"][name] else "stranger"
            truth.write(f"SPEAKER {path.stem} 1 {start:.3f} {end - start:.3f} <NA> <NA> {label} <NA> <NA>\n")


def main() -> None:
    for folder in ("speakers", "shows", "photos"):
        shutil.rmtree(SUITE / folder, ignore_errors=True)
        (SUITE / folder).mkdir(parents=True)
    cast = {name: person for name, person in SCRIPT["people"].items() if "samples" in person}
    for name, person in cast.items():
        drawing.portrait(person["look"]).save(SUITE / "photos" / f"{name}.jpg", quality=88)
        for number, text in enumerate(person["samples"], 1):
            write_opus(speak(name, text), SUITE / "speakers" / name / f"sample-{number}.opus")
    details = {name: {"role": person["role"], "group": person.get("group")} for name, person in cast.items()}
    (SUITE / "cast.json").write_text(json.dumps(details, indent=2) + "\n")
    for show in SCRIPT["shows"]:
        write_show(show)


if __name__ == "__main__":
    main()
