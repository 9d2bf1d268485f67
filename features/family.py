"""A feature family: a module that gives some columns, and what it reads. The engine derives the rest."""

from dataclasses import dataclass
from typing import Literal

GROUPS = ("features", "text", "graph", "labels", "weighted")
"""The words that stand for several families among a model's inputs."""


@dataclass(frozen=True)
class Family:
    """The module has `apply(state, rows)`, which gives named columns, and perhaps `fit(rows)`, which gives the state.

    One that reads labels has `fit(rows, labels)`, in which a hidden label is NaN. It is fitted anew for each fold.
    """

    module: str
    reads: Literal["text", "graph", "labels"] = "text"
    cost: float = 5
    """Microseconds for each row of short texts."""
    columns: int = 10
    """About how many dense ones it gives, to project the models' time."""
    views: tuple[str, ...] = ()
    """The prepared forms of the texts that it needs."""
    size: float = 30
    """Bytes on disk for each row."""
    form: Literal["dense", "sparse", "texts"] = "dense"
    files: tuple[str, ...] = ()
    """The word vectors and pretrained models that it needs."""
    settings: str | None = None
    """The section of the configuration that `fit` is given."""
    needs: tuple[str, ...] = ()
    """It is left out unless the user's input has all of these."""
    instead: "Family | None" = None
    """Takes this family's place where the input has what it needs."""
    parts: tuple[str, ...] = ()
    """The parts of the training data that it reads, beyond the rows themselves."""
    builder: str | None = None
    """The step that computes it, if it has no `apply` because it reads a whole graph. It cannot then be stored."""
    weighted: bool = False
    """Whether it also reads layer 1's predictions, and so serves layer 2 only."""

    @property
    def per_fold(self) -> bool:
        return self.weighted or self.reads == "labels"

    @property
    def groups(self) -> tuple[str, ...]:
        """Bags and texts are in none: a model must name them."""
        if self.form != "dense":
            return ()
        return ("weighted",) if self.weighted else (self.reads, "features")
