"""Fitting one model without one fold, and predicting that fold and the test rows."""

from dataclasses import replace
from typing import Any

import numpy as np

from ..models.learner import Batch, Context, Explained, Learner
from ..steps.code import load
from ..steps.step import Job
from ..steps.tables import read_column, write_whole
from .inputs import Inputs


def fit_fold(job: Job, learner: str, settings: dict[str, Any], fold: int, folds: int) -> dict[str, Any]:
    """`folds` is below the run's number for a model that merges folds."""
    hidden = read_column(job.inputs["folds"], "fold") % folds == fold
    labels = read_column(job.inputs["labels"])[~hidden]
    slices = read_column(job.inputs["folds"], "slice")[~hidden]
    inputs = Inputs(job.inputs_under("features"), job.inputs_under("predictions"), job.inputs["segments"])

    context = Context(job.seed, job.threads, job.inputs_under("file"), job.progress)
    model: Learner = load(learner)(context, **settings) if len(np.unique(labels)) > 1 else _BaseRate()
    model.fit(replace(inputs.train(fold, ~hidden), slices=slices), labels)

    held_out = [model.predict(inputs.train(fold, hidden))] if hidden.any() else [np.empty(0)]
    predictions = np.concatenate(held_out + [model.predict(batch) for batch in inputs.test()])
    if not np.all((predictions >= 0) & (predictions <= 1)):
        raise ValueError("the learner predicted values that are not probabilities")
    write_whole(job.output, {"probability": predictions.astype(np.float32)}, int(hidden.sum()))
    return {"importance": _shares(inputs.origins, model.importances())} if isinstance(model, Explained) else {}


def _shares(origins: list[str], gains: np.ndarray) -> dict[str, float]:
    return {name: float(gains[np.equal(origins, name)].sum() / (gains.sum() or 1)) for name in dict.fromkeys(origins)}


class _BaseRate:
    """All that can be learnt when a rare class falls wholly in the predicted fold."""

    def fit(self, batch: Batch, labels: np.ndarray) -> None:
        self._rate = (labels.sum() + 1) / (len(labels) + 2)

    def predict(self, batch: Batch) -> np.ndarray:
        return np.full(len(batch), self._rate)
