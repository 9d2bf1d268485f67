"""Fitting one model without one fold, and predicting that fold and the test rows."""

from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np
from safetensors.numpy import save

from ..models.building import Recipe
from ..models.learner import Context, Explained
from ..steps.code import load
from ..steps.row_tables import read_column
from ..steps.step import Call
from .inputs import Inputs
from .predictions import as_predictions, write_predictions


def fit_fold(
    call: Call, learner: str, settings: dict[str, Any], fold: int, folds: int, test: bool, width: int
) -> dict[str, Any]:
    """`folds` is below the run's number for a model that merges folds."""
    hidden = read_column(call.inputs["folds"], "fold") % folds == fold
    labels = read_column(call.inputs["labels"])[~hidden]
    slices = read_column(call.inputs["folds"], "slice")[~hidden]
    groups = read_column(call.inputs["groups"])[: len(hidden)][~hidden] if "groups" in call.inputs else None
    tables = call.inputs_under("features"), call.inputs_under("predictions")
    inputs = Inputs(*tables, call.inputs.get("segments"), call.inputs.get("drift"))

    context = Context(call.seed, call.threads, call.inputs_under("file"), call.progress, width)
    training = replace(inputs.train(fold, ~hidden), slices=slices, groups=groups)
    model = Recipe(load(learner), context, settings).fitted(training, labels)
    del training  # It is as large as all else in this step together.
    if "safetensors" in call.outputs:
        state = {name: np.ascontiguousarray(array) for name, array in model.state().items()}
        call.outputs["safetensors"].write_bytes(save(state))

    batches = chain([inputs.train(fold, hidden)], inputs.test() if test else ())
    parts = [as_predictions(model.predict(batch)) for batch in batches if len(batch)]
    predictions = np.concatenate([np.empty((0, width)), *parts])
    if not np.all((predictions >= 0) & (predictions <= 1)):
        raise ValueError("the learner predicted values that are not probabilities")
    write_predictions(call.output, *np.split(predictions, [hidden.sum()]))
    return {"importance": _shares(inputs.origins, model.importances())} if isinstance(model, Explained) else {}


def _shares(origins: list[str], gains: np.ndarray) -> dict[str, float]:
    return {name: float(gains[np.equal(origins, name)].sum() / (gains.sum() or 1)) for name in dict.fromkeys(origins)}
