"""Downloading a model's files into Hugging Face's cache, with progress, and giving up when nothing arrives."""

import subprocess
import sys
import time
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import IO

from ...steps.progress import Progress

_STALL_SECONDS = 60.0
_REPORT_SECONDS = 5.0
_TIDYING_SECONDS = 2.0


class DownloadError(Exception):
    """Its text is the cause, in a few words."""


def download(model: str, files: list[str], progress: Progress, deadline: float | None) -> None:
    """Files that the model does not have are skipped. `deadline` is a reading of `time.monotonic`."""
    command = [sys.executable, "-P", str(Path(__file__).with_name("fetch.py")), model, *files]
    lines: SimpleQueue[str] = SimpleQueue()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as fetcher:
        reader = Thread(target=_pass_on, args=(fetcher.stdout, lines), daemon=True)
        reader.start()
        try:
            _follow(lines, progress, deadline)
            if fetcher.wait():
                raise DownloadError(f"the download ended with status {fetcher.returncode}")
        finally:
            fetcher.terminate()
            reader.join(_TIDYING_SECONDS)
            fetcher.kill()
            reader.join()


def _pass_on(output: IO[str], lines: SimpleQueue[str]) -> None:
    for line in output:
        lines.put(line)
    lines.put("")


def _follow(lines: SimpleQueue[str], progress: Progress, deadline: float | None) -> None:
    reported = time.monotonic()
    while line := _next_line(lines, deadline):
        if not line[0].isdigit():
            raise DownloadError(line.strip())
        done, total = map(int, line.split())
        if total and time.monotonic() - reported >= _REPORT_SECONDS:
            progress.say(f"  {done / 1e6:.0f} of {total / 1e6:.0f} MB")
            reported = time.monotonic()


def _next_line(lines: SimpleQueue[str], deadline: float | None) -> str:
    left = float("inf") if deadline is None else deadline - time.monotonic()
    if left > 0:
        try:
            return lines.get(timeout=min(left, _STALL_SECONDS))
        except Empty:
            if left > _STALL_SECONDS:
                raise DownloadError(f"nothing arrived for {_STALL_SECONDS:.0f} seconds") from None
    raise DownloadError("the time limit came first")
