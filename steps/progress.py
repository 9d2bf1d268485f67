"""What a run tells whoever is watching. This base says nothing."""


class Progress:
    def say(self, line: str) -> None:
        """Something that the user should know."""

    def finished(self, name: str, seconds: float, log_loss: float | None) -> None:
        """A step was computed."""

    def advance(self, share_done: float, seconds_left: float, running: list[str]) -> None:
        """Called about once a second."""


def duration(seconds: float) -> str:
    if seconds < 100:
        return f"{seconds:.1f} s" if seconds < 10 else f"{seconds:.0f} s"
    return f"{seconds / 60:.0f} min" if seconds < 6000 else f"{seconds / 3600:.1f} h"
