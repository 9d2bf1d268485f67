"""A configuration that is given as a dict, made into the plain data that a TOML file would hold."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ..errors import InputError
from ..steps.given_objects import reference_to

_LAYERS = ("layer1", "layer2")


def as_plain_settings(given: Mapping[str, Any]) -> dict[str, Any]:
    """Functions and estimators become references. An estimator alone stands for a model that reads every feature."""
    settings = dict(given)
    for layer in _LAYERS:
        if isinstance(settings.get(layer), Mapping):
            inputs = ["features"] if layer == "layer1" else ["layer1", "features"]
            settings[layer] = {name: _as_model(model, inputs) for name, model in settings[layer].items()}
    return _plain(settings, ())


def _as_model(model: Any, usual_inputs: list[str]) -> Any:
    if hasattr(model, "fit"):
        return {"learner": "estimator", "estimator": model, "inputs": usual_inputs}
    if isinstance(model, Mapping) and "estimator" in model:
        return {"learner": "estimator", "inputs": usual_inputs, **model}
    return model


def _plain(value: Any, keys: tuple[str, ...]) -> Any:
    takes_code = keys[:-1] == ("own", "features") or keys[2:] == ("estimator",)
    if takes_code and not isinstance(value, str):
        if not callable(value) and not hasattr(value, "fit"):
            raise InputError(f"config: {'.'.join(keys)} is a function or an estimator, not {value!r}.")
        return reference_to(value)
    if isinstance(value, Mapping):
        return {str(key): _plain(inner, (*keys, str(key))) for key, inner in value.items()}
    if isinstance(value, list | tuple | range):
        return [_plain(inner, keys) for inner in value]
    if isinstance(value, Path):
        return str(value)
    if as_list := getattr(value, "tolist", None):
        return _plain(as_list(), keys)
    if not isinstance(value, str | int | float | None):
        raise InputError(
            f"config: {'.'.join(keys)} is a number, a text, a list or a dict, not {value!r}. "
            "Objects go under own.features, or as a model's estimator."
        )
    return value
