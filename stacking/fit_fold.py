"""Fitting one model without one fold, and predicting that fold and the test rows."""

from dataclasses import replace
from typing import Any

import numpy as np
from safetensors.numpy import save

from ..models.learner import Context, Explained
from ..steps.code import load
from ..steps.row_tables import read_column, write_whole
from ..steps.step import Call
from .base_rate import BaseRate
from .inputs import Inputs


def fit_fold(call: Call, learner: str, settings: dict[str, Any], fold: int, folds: int, test: bool) -> dict[str, Any]:
    """`folds` is below the run's number for a model that merges folds."""
    hidden = read_column(call.inputs["folds"], "fold") % folds == fold
    labels = read_column(call.inputs["labels"])[~hidden]
    slices = read_column(call.inputs["folds"], "slice")[~hidden]
    groups = read_column(call.inputs["groups"])[: len(hidden)][~hidden] if "groups" in call.inputs else None
    tables = call.inputs_under("features"), call.inputs_under("predictions")
    inputs = Inputs(*tables, call.inputs["segments"], call.inputs.get("drift"))

    context = Context(call.seed, call.threads, call.inputs_under("file"), call.progress)
    model: Any = load(learner)(context, **settings) if len(np.unique(labels)) > 1 else BaseRate()
    model.fit(replace(inputs.train(fold, ~hidden), slices=slices, groups=groups), labels)
    if "safetensors" in call.outputs:
        state = {name: np.ascontiguousarray(array) for name, array in model.state().items()}
        call.outputs["safetensors"].write_bytes(save(state))

    held_out = [model.predict(inputs.train(fold, hidden))] if hidden.any() else [np.empty(0)]
    predictions = np.concatenate(held_out + [model.predict(batch) for batch in (inputs.test() if test else ())])
    if not np.all((predictions >= 0) & (predictions <= 1)):
        raise ValueError("the learner predicted values that are not probabilities")
    write_whole(call.output, {"probability": predictions.astype(np.float32)}, int(hidden.sum()))
    return {"importance": _shares(inputs.origins, model.importances())} if isinstance(model, Explained) else {}


def _shares(origins: list[str], gains: np.ndarray) -> dict[str, float]:
    return {name: float(gains[np.equal(origins, name)].sum() / (gains.sum() or 1)) for name in dict.fromkeys(origins)}
