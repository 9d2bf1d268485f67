"""What a run tells whoever is watching. This base says nothing."""

import re
from collections.abc import Mapping
from typing import Any


class Progress:
    def say(self, line: str) -> None:
        """Something that the user should know."""

    def finished(self, name: str, seconds: float, facts: Mapping[str, Any]) -> None:
        """A step was computed."""

    def advance(self, share_done: float, seconds_left: float, running: list[str]) -> None:
        """Called about once a second."""


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"


def listed(names: list[str], most: int = 12) -> str:
    return (", ".join(names[:most]) or "nothing") + (f" and {len(names) - most} more" if names[most:] else "")


def one_line(text: str, longest: int = 300) -> str:
    """A user's text, without the control characters that a terminal would obey."""
    shown = " ".join(re.sub(r"[\x00-\x1f\x7f-\x9f]", " ", text).split())
    return shown if len(shown) <= longest else shown[: longest - 3] + "..."
