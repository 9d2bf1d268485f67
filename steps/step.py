"""A unit of cached work, described without importing the code that does it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple


@dataclass(frozen=True, eq=False)
class Step:
    name: str
    """Unique in a run. It is also the outputs' place in the cache, as in `features/overlap`."""
    function: str
    """`module:name` within this package, called as `name(call, **settings)`. It may return JSON facts."""
    inputs: Mapping[str, "Source"] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    outputs: tuple[str, ...] = ("parquet",)
    """The endings of the files that it writes."""
    loads: tuple[str, ...] = ()
    """Code that the function loads by name, which its imports therefore do not show."""
    seed: int = 0
    cost: float = 0.1
    """Expected core-seconds. This and the next two guide scheduling, and are no part of the key."""
    size: float = 0
    """Expected bytes of output."""
    peers: int | None = None
    """How many such steps share the machine's cores. None means that it uses one core."""

    def output(self, ending: str | None = None) -> "Output":
        return Output(self, ending or self.outputs[0])

    @property
    def parents(self) -> list["Step"]:
        return [source.step for source in self.inputs.values() if isinstance(source, Output)]


class Output(NamedTuple):
    step: Step
    ending: str


Source = Output | Path


@dataclass(frozen=True)
class Call:
    """What a step's function is handed."""

    inputs: Mapping[str, Path]
    outputs: Mapping[str, Path]
    seed: int
    threads: int
    progress: Callable[[float], None]

    @property
    def output(self) -> Path:
        return next(iter(self.outputs.values()))

    def inputs_under(self, prefix: str) -> dict[str, Path]:
        """The inputs named `prefix:name`, by name."""
        start = f"{prefix}:"
        return {key.removeprefix(start): path for key, path in self.inputs.items() if key.startswith(start)}


def with_ancestors(targets: Iterable[Step]) -> list[Step]:
    """The targets and all that they read, each after its parents."""
    ordered: dict[Step, None] = {}

    def visit(step: Step) -> None:
        if step not in ordered:
            for parent in step.parents:
                visit(parent)
            ordered[step] = None

    for target in targets:
        visit(target)
    return list(ordered)
