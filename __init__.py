"""Leak-safe, four-layer stacking for duplicate questions and other text pairs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import InputError, RunError

if TYPE_CHECKING:
    from .cli.console import ConsoleProgress
    from .duplicates.auditing import audit
    from .duplicates.results import ModelScore, Result
    from .duplicates.running import run
    from .duplicates.scoring import Score, score
    from .duplicates.status import prune, status
    from .reporting.page import report

__all__ = [
    "ConsoleProgress", "InputError", "ModelScore", "Result", "RunError", "Score",
    "audit", "prune", "report", "run", "score", "status",
]  # fmt: skip

# Loaded on first use, so that `qastack --help` and the workers start quickly.
_HOMES = {
    "ConsoleProgress": "cli.console",
    "ModelScore": "duplicates.results",
    "Result": "duplicates.results",
    "Score": "duplicates.scoring",
    "audit": "duplicates.auditing",
    "prune": "duplicates.status",
    "report": "reporting.page",
    "run": "duplicates.running",
    "score": "duplicates.scoring",
    "status": "duplicates.status",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
