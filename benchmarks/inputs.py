"""The recordings that are timed, made from a suite's shows."""

from pathlib import Path

import ffmpeg


def make_inputs(suite: Path, work: Path) -> None:
    """hour.mp4 is H.264 with stereo AAC at 48 kHz; clip.mp4 is its first 30 s.

    broadcast.ts has its first 5 minutes under interlaced MPEG-2. hour.wav and start.wav are for the peer.
    """
    if (work / "broadcast.ts").exists():
        return
    work.mkdir(parents=True, exist_ok=True)

    def write(name: str, *streams: object, **options: object) -> None:
        ffmpeg.output(*streams, str(work / name), **options).run(quiet=True, overwrite_output=True)

    def looped(name: str) -> ffmpeg.Stream:
        return ffmpeg.input(str(work / name), stream_loop=-1)

    shows = [ffmpeg.input(str(path)).audio for path in sorted(suite.glob("shows/*.opus"))]
    write(
        "sound.m4a", ffmpeg.concat(*shows, v=0, a=1), ac=2, ar=48_000, aac_coder="fast", audio_bitrate="128k"
    )
    write("picture.mp4", ffmpeg.input("testsrc2=s=640x360:r=25:d=10", f="lavfi"), video_bitrate="600k")
    write("hour.mp4", looped("picture.mp4").video, looped("sound.m4a").audio, t=3600, c="copy")
    hour = ffmpeg.input(str(work / "hour.mp4"))
    write("clip.mp4", hour, t=30, c="copy")
    write("hour.wav", hour.audio, ac=1, ar=16_000)
    write("start.wav", hour.audio, t=30, ac=1, ar=16_000)
    interlaced = {"vcodec": "mpeg2video", "flags": "+ilme+ildct", "vf": "setfield=tff", "video_bitrate": "4M"}
    write("picture.mkv", ffmpeg.input("testsrc2=s=720x576:r=25:d=10", f="lavfi"), **interlaced)
    write("broadcast.ts", looped("picture.mkv").video, hour.audio, t=300, vcodec="copy", acodec="mp2")
