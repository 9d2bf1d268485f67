"""What a job declares, for the command line and the server to mount.

Code is named as `module:name` within this package, so that declaring it loads none of it.
"""

from collections.abc import Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class Command:
    function: str
    """The public Python function. Its docstring is the help, and the parameters listed under `Args:` are the options.

    An entry reads `name (PLACEHOLDER): help`. Options that many commands share, such as `work`, need none.
    """
    show: str | None = None
    """Prints the function's result, and may return an exit status.

    It is also given the options that its other parameters name, and may add options of its own under `Args:`.
    """
    required: tuple[str, ...] = ()
    """Options that Python may leave out, but the command line may not."""


@dataclass(frozen=True)
class Job:
    name: str
    summary: str
    commands: Mapping[str, Command]
    """By the words that follow `qastack`. Commands of two words start with the job's name."""
    routes: str | None = None
    """A module with `is_trained(work)`, and `served(work, progress)`, a context manager that gives a `Service`."""
    task: str | None = None
    """The `Task`, for a job that the stacking engine trains."""
