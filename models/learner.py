"""What a learner is given, and what it must do."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol, runtime_checkable

import numpy as np
import pyarrow as pa
from scipy import sparse

State = dict[str, np.ndarray]
"""What a fit learnt, as plain arrays."""


@dataclass(frozen=True)
class Batch:
    """Some rows of a model's inputs."""

    dense: np.ndarray
    """Float32, one row each, NaN where a value is unknown. It may have no columns."""
    bags: sparse.csr_array | None = None
    texts: Mapping[str, pa.Array] = field(default_factory=dict)
    segments: np.ndarray | None = None
    slices: np.ndarray | None = None
    """In training, each row's inner fold. Rows that must not be parted share one."""
    groups: np.ndarray | None = None
    """In training, where rows are ranked against each other, each row's list."""
    offsets: np.ndarray | None = None
    """Behind a gate, the gate's logits. A network learns what to add to them."""

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: np.ndarray) -> "Batch":
        arrays = {name: part[rows] for name, part in vars(self).items() if name != "texts" and part is not None}
        return Batch(**arrays, texts={name: texts.take(rows) for name, texts in self.texts.items()})


@dataclass(frozen=True)
class Context:
    """What the run supplies to one fit, beside the learner's own settings."""

    seed: int = 0
    threads: int = 1
    files: Mapping[str, Path] = field(default_factory=dict)
    """Inputs that have no rows, such as word vectors."""
    progress: Callable[[float], None] = lambda share_done: None
    width: int = 1
    """The columns of a prediction: 1 for a single probability, else one for each class, numbered from 0."""


class Learner(Protocol):
    """Built as `Learner(context, **settings)`, once for each fold."""

    def fit(self, batch: Batch, labels: np.ndarray) -> None: ...

    def predict(self, batch: Batch) -> np.ndarray:
        """Each row's probability, whatever else is in the batch."""
        ...


class Storable(Learner, Protocol):
    def state(self) -> State: ...

    def restore(self, state: State) -> None:
        """Stands in for `fit`, on a learner that was built with the same settings."""
        ...


def nested(prefix: str, state: State) -> State:
    return {f"{prefix}.{name}": array for name, array in state.items()}


def under(prefix: str, state: State) -> State:
    return {name.removeprefix(f"{prefix}."): array for name, array in state.items() if name.startswith(f"{prefix}.")}


@runtime_checkable
class Explained(Protocol):
    def importances(self) -> np.ndarray:
        """What each dense column gained in training."""
        ...
