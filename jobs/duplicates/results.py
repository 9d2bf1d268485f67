"""What a run, or a look at its work folder, gives back."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...errors import InputError
from ...stacking.layers import Fitted
from ...steps.cache import Cache
from ...steps.history import SUBMISSION

if TYPE_CHECKING:
    import numpy as np
    from pandas import DataFrame

    from ...steps.row_tables import RowTable


@dataclass(frozen=True)
class ModelScore:
    """Of a model's out-of-fold predictions."""

    layer: int
    name: str
    cv_log_loss: float
    cv_accuracy: float
    cv_f1: float
    cv_auc: float
    fold_log_losses: list[float] = field(repr=False)
    seconds: float
    """Summed over its folds."""
    file: Path = field(repr=False)

    @classmethod
    def of(cls, model: Fitted, cache: Cache) -> "ModelScore":
        seconds = sum(map(cache.seconds, model.folds))
        return cls(
            model.layer,
            model.name,
            **cache.facts(model.step),
            seconds=seconds,
            file=cache.path(model.step.output()),
        )

    def figures(self) -> dict[str, Any]:
        return {key: value for key, value in vars(self).items() if key != "file"}

    def out_of_fold(self) -> "np.ndarray":
        """A probability for each training row, in the file's order."""
        return self._table().train().column(0).to_numpy()

    def test_predictions(self) -> "np.ndarray":
        return self._table().test().column(0).to_numpy()

    def _table(self) -> "RowTable":
        from ...steps.row_tables import RowTable

        if not self.file.exists():
            raise InputError(f"The predictions of {self.name} are no longer in the cache. Run it again.")
        return RowTable(self.file)


@dataclass(frozen=True)
class Threshold:
    """Calling a pair a duplicate from this probability up gives this precision and recall, out of fold."""

    precision: float
    threshold: float | None
    """None if no threshold reaches the precision."""
    recall: float


@dataclass(frozen=True)
class Result:
    cv_log_loss: float
    """The final blend's, or without a test file the text-only stack's."""
    submission_path: Path | None
    """None without a test file, and with `cv_only`."""
    work: Path
    record: Path
    """This run's own folder under `runs`, which later runs leave alone."""
    models: list[ModelScore] = field(repr=False)
    """In layer order, ending with the final blend."""
    text_only: ModelScore = field(repr=False)
    """The stored model, which `predict` uses."""
    thresholds: list[Threshold] = field(repr=False)
    computed: list[str] = field(repr=False)
    """The steps that were not taken from the cache."""

    def submission(self) -> "DataFrame":
        import pandas as pd

        if self.submission_path is None:
            raise InputError("This run predicted no test file, so it has no submission.")
        return pd.read_csv(self.record / SUBMISSION, converters={0: str})

    def scores(self) -> "DataFrame":
        import pandas as pd

        return pd.DataFrame([model.figures() for model in self.models]).drop(columns="fold_log_losses")
