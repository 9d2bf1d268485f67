"""What a job declares, for the engine to run. Code is named as `module:name` within this package."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..configs.learners import LEARNERS, ModelSettings
from ..configs.loading import load_settings
from ..features.family import Family
from .config import Config
from .plan import Plan

BINARY, MULTICLASS, RANKING = (f"stacking.objectives.{name}" for name in ("binary", "multiclass", "ranking"))
RARE = "stacking.objectives.rare"
STORABLE_LEARNERS = {name: learner for name, learner in LEARNERS.items() if learner.storable}


@dataclass(frozen=True)
class Reader:
    """How the user's files become the training data: parquet files, here called parts.

    Every task has the parts `rows`, `labels` and `sample`, a few of the texts. The engine also knows `texts` (the
    distinct ones), `units` (rows with the same unit share a fold), `groups` (lists to rank within) and `segments`.
    """

    function: str
    """The step that writes the parts. Its facts are fields of `TrainingData`, and any others that the job needs."""
    source: str
    """The `RowSource` that hands the rows to the families."""
    parts: tuple[str, ...]
    """Beside the three that every task has."""
    stored: Mapping[str, str] = field(default_factory=dict)
    """The parts that the stored model keeps, by their names there."""
    files: tuple[str, ...] = ()
    """Those of the request's further files that the step reads too."""


@dataclass(frozen=True)
class Blender:
    """A model above the configured layers. It reads all the predictions of the layer below, and nothing else."""

    name: str
    code: str
    settings: Callable[[Any], dict[str, Any]] = lambda config: {}


@dataclass(frozen=True)
class Task:
    name: str
    read: Reader
    families: Mapping[str, Family]
    objective: str
    top: Sequence[Sequence[Blender]]
    """Layer by layer. The last has one model, whose predictions are the task's."""
    presets: Mapping[str, Path] = field(default_factory=dict)
    folds: str = "stacking.folds:by_unit"
    learners: Mapping[str, type[ModelSettings]] = field(default_factory=lambda: STORABLE_LEARNERS)
    config: type[Config] = Config
    """A subclass adds the job's own settings."""
    plan: type[Plan] = Plan
    """A subclass adds the job's own steps."""
    subsample: str = "stacking.subsample:by_unit"
    """Chooses the audit's rows."""
    is_main: bool = False
    """The main task keeps its files at the top of the work folder, and any other in a folder of its name."""

    @property
    def prefix(self) -> str:
        return "" if self.is_main else f"{self.name}/"

    @property
    def shelf(self) -> str:
        """The stored model's folder, within the work folder."""
        return "model" if self.is_main else self.name

    @property
    def command(self) -> str:
        """What trains it, for messages."""
        return "`qastack run`" if self.is_main else f"`qastack {self.name} train`"

    def load_config(self, source: str | Path | dict[str, Any]) -> Any:
        return load_settings(source, self.config, self.presets, context=self)


LABELLED_TEXTS = Reader("stacking.labelled_texts:read", "features.text.rows:TextSource", ("texts", "units"))
"""A table with the columns `text` and `label`, for the objective MULTICLASS."""
