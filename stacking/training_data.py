"""The first steps of a run: the user's checked input, and its folds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING, Any

from ..steps.cache import Cache
from ..steps.runner import Runner
from ..steps.step import Output, Source, Step
from .config import Config
from .layers import seed_for
from .request import Request

if TYPE_CHECKING:
    from .task import Task

# The mean length of the texts for which families and learners state their costs.
_SHORT_TEXT_BYTES = 62


@dataclass(frozen=True)
class TrainingData:
    parts: Mapping[str, Source]
    """The reader's, with `folds` and the request's further files."""
    fold_count: int
    test_rows: int = 0
    train_rows: int = 0
    distinct_texts: int = 1
    text_bytes: float = 0
    """The mean length of a text, as far as features read it."""
    classes: list[str] = field(default_factory=list)
    """Their names, if a prediction has a column for each."""
    has: list[str] = field(default_factory=list)
    """Which of the optional columns the table has."""
    understood: list[str] = field(default_factory=list)
    """Lines for the run to print."""
    facts: Mapping[str, Any] = field(default_factory=dict)
    """Whatever else the two steps found."""

    @property
    def steps(self) -> list[Step]:
        return list(dict.fromkeys(part.step for part in self.parts.values() if isinstance(part, Output)))

    @property
    def length(self) -> float:
        """How many times a short text's cost one of these texts has."""
        return max(0.5, self.text_bytes / _SHORT_TEXT_BYTES)


def cached_data(task: "Task", request: Request, config: Config, cache: Cache) -> TrainingData:
    """Its sizes and descriptions are right only once its steps have run."""
    sources = request.sources()
    files = {"train": sources.train} | {f"test:{number}": path for number, path in enumerate(sources.tests)}
    if sources.sample_submission:
        files["ids"] = sources.sample_submission
    files |= {name: file for name, file in request.files.items() if name in task.read.files}
    # A file's ending says how it is read, so the names belong in the key.
    settings = {"names": [path.name for path in sources.files], "columns": request.columns} | config.reading_settings()
    endings = {part: f"{part}.parquet" for part in ("rows", "labels", "sample", *task.read.parts)}
    reading = Step(f"{task.prefix}data/rows", task.read.function, files, settings, tuple(endings.values()))
    parts = {part: reading.output(ending) for part, ending in endings.items()}
    folds = fold_step(task, config, parts)

    found: dict[str, Any] = {"test_rows": len(sources.tests), "fold_count": config.folds}
    if cache.is_finished(folds):
        found = cache.facts(reading) | cache.facts(folds)
        found["understood"] = [*found["understood"], found.pop("explanation")]
    known = {one.name: found.pop(one.name) for one in fields(TrainingData) if one.name in found}
    return TrainingData({**parts, "folds": folds.output(), **request.files}, **known, facts=found)


def fold_step(task: "Task", config: Config, parts: Mapping[str, Source]) -> Step:
    return Step(f"{task.prefix}data/folds", task.folds, parts, config.fold_settings(), seed=seed_for(config.seed))


def checked_data(task: "Task", request: Request, config: Config, runner: Runner) -> TrainingData:
    """Read the files, which is where bad input shows."""
    runner.run(cached_data(task, request, config, runner.cache).steps)
    return cached_data(task, request, config, runner.cache)
