"""Progress on standard error: a live line on a terminal, plain lines anywhere else."""

import re
import shutil
import sys
import time
from collections.abc import Mapping
from typing import Any

from ..stacking.objectives import headline
from ..steps.progress import Progress, duration

_SECONDS_BETWEEN_PLAIN_LINES = 30
_BAR = 20
_CLEAR_LINE = "\r\x1b[K"


class ConsoleProgress(Progress):
    def __init__(self, steps: bool = True) -> None:
        self._steps = steps
        self._live = sys.stderr.isatty()
        self._last_line = time.monotonic()
        self._outlook = ""

    def say(self, line: str) -> None:
        self._print(line)
        self._outlook = ""

    def finished(self, name: str, seconds: float, facts: Mapping[str, Any]) -> None:
        if self._steps and not re.search(r"/fold\d+$", name):
            result = f"cv {score}" if (score := headline(facts)) else duration(seconds)
            self._print(f"  {name:32} {result:20} {'' if self._live else self._outlook}".rstrip())

    def advance(self, share_done: float, seconds_left: float, running: list[str]) -> None:
        self._outlook = (
            f"{share_done:4.0%}, about {duration(seconds_left)} left" if share_done and seconds_left >= 1 else ""
        )
        doing = f"{self._outlook}  {', '.join(running)}"
        if self._live:
            line = f"[{'#' * round(share_done * _BAR):{_BAR}}] {doing}"
            print(
                _CLEAR_LINE + line[: shutil.get_terminal_size().columns - 1],
                end="",
                file=sys.stderr,
                flush=True,
            )
        elif time.monotonic() - self._last_line > _SECONDS_BETWEEN_PLAIN_LINES:
            self._print(f"  {doing}")

    def _print(self, line: str) -> None:
        self.close()
        print(line, file=sys.stderr, flush=True)
        self._last_line = time.monotonic()

    def close(self) -> None:
        if self._live:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
