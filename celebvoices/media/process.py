"""Running ffmpeg: confined to the one file it is given, and never waited on for ever."""

import os
import re
import select
import subprocess
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from errno import ENOSPC
from pathlib import Path
from typing import IO, Any

import ffmpeg

from celebvoices.base.errors import CelebvoicesError, MediaError
from celebvoices.base.messages import Message

type Node = Any  # a stream or an output of ffmpeg-python, which has no types
type Progress = Callable[[float], object]  # takes the seconds done; may raise to cancel

STALL_SECONDS = 120

# Only demuxers that keep to their own file: a playlist named .mp4 would read its neighbours.
CONTAINERS = (
    "aac,ac3,aiff,amr,ape,asf,au,avi,caf,dts,dv,eac3,flac,flv,gxf,h264,hevc,loas,lxf,m4v,matroska,mov,mp3,"
    "mpeg,mpegts,mpegvideo,mxf,nistsphere,nut,ogg,rm,truehd,w64,wav,wtv,wv"
)
CONFINED = {"protocol_whitelist": "file,subfile", "format_whitelist": CONTAINERS}


def url(path: Path) -> str:
    """A spelling of `path` that ffmpeg cannot take for an option or a protocol."""
    return f"file:{path.absolute()}"


def source(path: Path, span: range | None = None, **options: object) -> Node:
    """A file as an input, or a span of its bytes as if that were the whole file."""
    return ffmpeg.input(_input_url(path, span), **{**CONFINED, **options})


def _input_url(path: Path, span: range | None) -> str:
    return f"subfile,,start,{span.start},end,{span.stop},,:{url(path)}" if span else url(path)


def command(*outputs: Node) -> list[str]:
    arguments = ffmpeg.merge_outputs(*outputs).get_args()
    return ["ffmpeg", "-nostdin", "-hide_banner", "-nostats", "-y", "-v", "warning", *arguments]


def ffprobe(path: Path, span: range | None, options: dict[str, object], *show: str) -> list[str]:
    flags = [text for name, value in {**CONFINED, **options}.items() for text in (f"-{name}", str(value))]
    return ["ffprobe", "-v", "warning", *flags, *show, _input_url(path, span)]


class Process:
    """A running ffmpeg or ffprobe. Its log goes to a file, so that a noisy input cannot block it."""

    def __init__(self, child: subprocess.Popen[bytes], log: IO[bytes]) -> None:
        assert child.stdin and child.stdout
        self._child, self._log = child, log
        self._input, self._output = child.stdin, child.stdout

    def read(self, size: int) -> bytes:
        """The next `size` bytes of output; fewer only at its end."""
        parts = []
        while size and (part := self._read_some(size)):
            parts.append(part)
            size -= len(part)
        return b"".join(parts)

    def chunks(self) -> Iterator[bytes]:
        """The output as it comes."""
        while chunk := self._read_some(1 << 16):
            yield chunk

    def write(self, data: bytes) -> None:
        """Feed the input, dropping any output meanwhile; `BrokenPipeError` if the process has ended."""
        os.set_blocking(self._input.fileno(), False)
        rest = memoryview(data)
        while rest:
            ready = _await({self._input: select.POLLOUT, self._output: select.POLLIN})
            if self._output.fileno() in ready:
                self._read_some(1 << 16)
            if self._input.fileno() in ready:
                rest = rest[os.write(self._input.fileno(), rest) :]

    def end_input(self) -> None:
        self._input.close()

    def log(self) -> str:
        """The start and the end of what has been logged so far."""
        file, part = self._log.fileno(), 1 << 15
        tail_start = max(part, os.fstat(file).st_size - part)
        return (os.pread(file, part, 0) + os.pread(file, part, tail_start)).decode(errors="replace")

    def succeeded(self) -> bool:
        """Wait for the end. Being killed or running out of disk says nothing of the file, and raises."""
        status = self._child.wait()
        if os.strerror(ENOSPC) in self.log():
            raise OSError(ENOSPC, os.strerror(ENOSPC))
        if status < 0 or status == 255:
            raise ChildProcessError(f"ffmpeg was stopped by a signal (status {status}).")
        return status == 0

    def check(self, failure: Message) -> None:
        """Wait for the end, and raise `failure` with ffmpeg's reason if it was a bad one."""
        if not self.succeeded():
            lines = [
                line for line in self.log().splitlines() if line.strip() and "Conversion failed" not in line
            ]
            reason = (
                re.sub(r"\[.*? @ 0x\w+\] |(?:subfile,.*)?file:.*: ", "", lines[-1]).strip()
                if lines
                else "no reason given"
            )
            raise MediaError(Message("ffmpeg_failed", cause=failure, reason=reason))

    def _read_some(self, size: int) -> bytes:
        _await({self._output: select.POLLIN})
        return os.read(self._output.fileno(), size)


def _await(events: dict[IO[bytes], int]) -> dict[int, int]:
    poll = select.poll()
    for pipe, event in events.items():
        poll.register(pipe, event)
    if not (ready := poll.poll(STALL_SECONDS * 1000)):
        raise MediaError(Message("ffmpeg_stalled", seconds=STALL_SECONDS))
    return dict(ready)


@contextmanager
def started(arguments: Sequence[str], pipe_bytes: int = -1) -> Iterator[Process]:
    """Start a command, and kill it on leaving if it still runs."""
    with tempfile.TemporaryFile() as log:
        try:
            child = subprocess.Popen(
                arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=log, pipesize=pipe_bytes
            )
        except FileNotFoundError:
            raise CelebvoicesError(Message("program_missing", program=arguments[0])) from None
        with child:
            try:
                yield Process(child, log)
            finally:
                child.kill()


def run(*outputs: Node, failure: Message, progress: Progress = lambda seconds: None) -> None:
    """Run ffmpeg to its end, for as long as it advances."""
    with started([*command(*outputs), "-progress", "pipe:1"]) as process:
        follow(process, progress)
        process.check(failure)


def follow(process: Process, progress: Progress) -> None:
    """Pass on the reports of `-progress pipe:1` until they end."""
    for report in process.chunks():
        if times := re.findall(rb"out_time_us=(\d+)\n", report):
            progress(int(times[-1]) / 1e6)
