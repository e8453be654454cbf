"""One recording, rewritten in the forms that broadcasters have. Every form keeps the master's times."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.signal import correlate

# The master's picture tells the time: it brightens steadily, and starts again every 4 seconds.
PICTURE_PERIOD = 4
_PICTURE = f"color=s=16x16:r=25,geq='16+219*mod(T,{PICTURE_PERIOD})/{PICTURE_PERIOD}':128:128,scale=96:64"
_H264 = "-c:v libx264 -preset veryfast -g 25"
_MPEG2 = "-c:v mpeg2video -q:v 2 -bf 2"
_INTERLACED = f"{_MPEG2} -flags +ilme+ildct -vf setfield=tff"
_AAC = "-c:a aac -aac_coder fast"
_EMPTY_FIRST = "-filter_complex [0:a]volume=0[empty] -map 0:v -map [empty] -map 0:a"

_OTHER_SOUND_FIRST = "-filter_complex [0:a]areverse[other] -map 0:v -map [other] -map 0:a -c:v copy"
_MULTIPLEX = (
    "-filter_complex [0:v]negate,setpts=PTS+7/TB[v];[0:a]volume=0,asetpts=PTS+7/TB[a] -fps_mode passthrough "
    "-map [v] -map [a] -map 0:v -map 0:a -program title=Off:st=0:st=1 -program title=News:st=2:st=3"
)
# Each microphone also hears the other speaker, faintly.
_MICROPHONES = (
    "-filter_complex \"[0:a]volume=0.02:enable='gte(t,10)'[a];[0:a]volume=0.02:enable='lt(t,10)'[b]\" "
    "-map 0:v -map [a] -map [b]"
)
_TONE = "sine=1000:r=48000,volume=4[tone]"


def ffmpeg(*parts):
    """Run ffmpeg and return its output. A string holds several arguments; a path is one."""
    words = [word for part in parts for word in (shlex.split(part) if isinstance(part, str) else [part])]
    return subprocess.run(["ffmpeg", "-v", "error", "-y", *words], stdout=subprocess.PIPE, check=True).stdout


def make_master(sound: Path, seconds: float, target: Path) -> Path:
    options = (
        f'-f lavfi -i "{_PICTURE}" -map 1:v -map 0:a -t {seconds} {_H264} -c:a pcm_s16le -ar 48000 -ac 1'
    )
    ffmpeg("-i", sound, options, target)
    return target


def plain_sound(path):
    """16 kHz samples, back to back whatever their timestamps: as Chromium plays them."""
    return np.frombuffer(ffmpeg("-i", path, "-f f32le -ar 16000 -"), np.float32)


def sound_time(sound, original, second):
    """When a second of the original is heard in `sound`, and at what relative level."""
    piece = original[second * 16000 : (second + 1) * 16000]
    match = np.abs(correlate(sound, piece, "valid")) / (piece @ piece)
    return match.argmax() / 16000, match.max()


def picture_time(path, seconds=0):
    """The time that the master's picture tells at this moment of a file."""
    seek = f"-ss {seconds}" if seconds else ""
    [brightness] = ffmpeg(seek, "-i", path, "-frames:v 1 -s 1x1 -pix_fmt gray -f rawvideo -")
    return brightness / 255 * PICTURE_PERIOD


@dataclass(frozen=True)
class Form:
    filename: str
    options: str
    silent: tuple[float, float] | None = None
    """A stretch whose audio packets are missing."""
    jump: float | None = None
    """From 8 seconds on it is a second recording, appended, whose timestamps start here."""
    then: str = ""
    """Further options of that second recording."""
    joined: bool = False
    """From 8 seconds on it is a second recording, appended, as if neither knew of the other."""
    stale_header: bool = False
    """Its header was last written at 8 seconds."""

    @property
    def has_picture(self):
        return "-vn" not in self.options and "attached_pic" not in self.options

    def write(self, master: Path, folder: Path) -> Path:
        target, options = folder / self.filename, self.options
        if self.silent:
            options += " -af \"aselect='not(between(t,{},{}))'\"".format(*self.silent)
        if self.joined or self.jump is not None:
            offset = "" if self.jump is None else f"-output_ts_offset {self.jump}"
            ffmpeg("-t 8 -i", master, options, target)
            first = target.read_bytes()
            ffmpeg("-ss 8 -i", master, options, self.then, offset, target)
            target.write_bytes(first + target.read_bytes())
        elif self.stale_header:
            ffmpeg("-t 8 -i", master, options, target)
            target.write_bytes(target.read_bytes() + ffmpeg("-ss 8 -i", master, options, "-f s16le -"))
        else:
            ffmpeg("-i", master, options, target)
        return target


FORMS = [
    Form("plain.mp4", f"-c:v copy {_AAC} -ac 2"),
    Form("prores.mov", "-c:v prores_ks -profile:v 0 -c:a pcm_s24le"),
    Form("hevc-ac3-5.1.mkv", "-c:v libx265 -preset ultrafast -x265-params log-level=none -c:a ac3 -ac 6"),
    Form("ten-bit.mkv", f"{_H264} -pix_fmt yuv422p10le -c:a flac"),
    Form("vp8.webm", "-c:v libvpx -deadline realtime -c:a libopus -compression_level 0"),
    Form("interlaced.ts", f"{_INTERLACED} -c:a mp2 -ac 2"),
    Form("interlaced.mpg", f"{_INTERLACED} -c:a ac3 -f vob"),
    Form("empty-first-track.mxf", f"{_EMPTY_FIRST} {_INTERLACED} -c:a pcm_s24le"),
    Form("xvid.avi", "-c:v mpeg4 -q:v 2 -c:a libmp3lame"),
    Form("h264.avi", f"{_H264} -c:a pcm_s16le"),
    Form("windows.wmv", "-c:v wmv2 -q:v 2 -c:a wmav2 -ar 44100"),
    Form(
        "cover-art.mp3", "-filter_complex color=d=0.04[art] -map 0:a -map [art] -disposition:v attached_pic"
    ),
    Form("telephone.wav", "-vn -ar 8000 -c:a pcm_mulaw"),
    Form("sixteen-channels.wav", "-vn -ar 16000 -af pan=16c|c11=c0"),
    Form("lossless.flac", "-vn -ar 96000"),
    Form("radio.m4a", f"-vn {_AAC}"),
    Form("vorbis.ogg", "-vn -c:a libvorbis"),
    Form("really-matroska.MP3", "-c copy -f matroska"),
    Form("really-mp3.jpg", "-vn -f mp3"),
    Form("-i concat:é 'ü\" 100%d [1];$(x)\n.MP4", f"-c:v copy {_AAC}"),
    Form("opposite-phase.mp4", f"-c:v copy -af pan=stereo|c0=c0|c1=-1*c0 {_AAC}"),
    Form("dead-left.mp4", f"-c:v copy -af pan=stereo|c1=c0 {_AAC}"),
    Form("late-audio.mp4", f"-c:v copy {_AAC}", silent=(-1, 2.5)),
    Form("late-audio.mkv", f"-c:v copy {_AAC}", silent=(-1, 9)),
    Form("late-audio.ts", f"-c:v copy {_AAC}", silent=(-1, 9)),
    Form("gap.mkv", f"-c:v copy {_AAC}", silent=(6, 7.5)),
    Form("gap.ts", "-c:v copy -c:a ac3 -pes_payload_size 0", silent=(6, 7.5)),
    Form("long-gap.ts", "-c:v copy -c:a ac3 -pes_payload_size 0", silent=(5, 17)),
    Form("jump-forward.ts", f"{_H264} {_AAC}", jump=5000),
    Form("jump-past-a-day.ts", f"{_MPEG2} -c:a mp2", jump=90000),
    Form("jump-back.ts", f"{_MPEG2} -c:a mp2", jump=0),
    Form("stereo-then-5.1.ts", f"{_H264} -c:a ac3 -ac 2", jump=8, then="-ac 6"),
    Form("pid-change.ts", f"{_H264} -c:a mp2", jump=8, then="-mpegts_start_pid 0x200 -s 64x48"),
    Form("codec-change.ts", f"{_MPEG2} -c:a mp2", jump=8, then="-c:a ac3 -mpegts_flags system_b"),
    Form(
        "programme-change.m2ts",
        f"{_MPEG2} -c:a ac3",
        joined=True,
        then="-mpegts_service_id 7 -c:a pcm_bluray",
    ),
    Form("two-programmes.ts", f"{_MULTIPLEX} {_MPEG2} -c:a mp2"),
    Form("narration-first.ts", f"{_OTHER_SOUND_FIRST} -c:a mp2 -metadata:s:a:0 language=nar"),
    Form("default-second.mkv", f"{_OTHER_SOUND_FIRST} -c:a flac -disposition:a:0 0 -disposition:a:1 default"),
    Form("track-each.mov", f"{_MICROPHONES} -c:v copy -c:a pcm_s16le"),
    Form("tone-left.wav", f"-vn -filter_complex {_TONE};[tone][0:a]join"),
    Form(
        "tone-first.mka",
        f"-vn -filter_complex {_TONE};[tone][0:a]join,pan=mono|c0=c0[t] -map [t] -map 0:a -c:a flac",
    ),
    Form("rate-change.aac", f"-vn {_AAC}", joined=True, then="-ar 22050"),
    Form("rate-change.ts", f"{_H264} {_AAC} -ar 32000", jump=8, then="-ar 48000"),
    Form("stale-header.wav", "-vn", stale_header=True),
    Form("joined.webm", "-vn -c:a libopus -compression_level 0", joined=True),
    Form("chained.ogg", "-vn -c:a libvorbis", joined=True, then="-ar 22050 -ac 2"),
    Form("joined.mp3", "-vn", joined=True, then="-ar 22050"),
    Form("joined.flv", f"{_H264} {_AAC}", joined=True),
    Form("joined.mp4", f"{_H264} {_AAC}", joined=True),
]
