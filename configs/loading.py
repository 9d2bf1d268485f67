"""Reading a preset, or a user's TOML file that extends one."""

import tomllib
from collections.abc import Mapping
from copy import deepcopy
from pathlib import Path
from typing import Any, TypeVar

from pydantic import ValidationError

from ..errors import InputError
from .own import anchored_plugin
from .strict import Strict, unknown

Settings = TypeVar("Settings", bound=Strict)
Presets = Mapping[str, Path]


def presets_in(folder: Path) -> Presets:
    return {path.stem: path for path in sorted(folder.glob("*.toml"))}


PRESETS = presets_in(Path(__file__).parent)


def load_settings(
    source: str | Path | dict[str, Any], schema: type[Settings], presets: Presets, context: object
) -> Settings:
    if isinstance(source, dict):
        settings, source = _extended(deepcopy(source), "config", Path(), presets, ()), "config"
    else:
        settings = _read(source, Path(), presets, ())
    try:
        return schema.model_validate(settings, context=context)
    except ValidationError as error:
        first = error.errors()[0]
        place = ".".join(map(str, first["loc"]))
        message = first["msg"].removeprefix("Value error, ")
        if first["type"] == "missing":
            is_top_level = len(first["loc"]) == 1
            message = 'is missing. To start from a preset, add extends = "fast"' if is_top_level else "is missing"
        elif first["type"] == "too_short":
            message = "needs at least one entry"
        elif isinstance(first["input"], list) and len(first["loc"]) == 3 and first["type"] != "value_error":
            message += ". To try several values, put the list in the model's `grid` table"
        raise InputError(f"{source}: {place + ': ' if place else ''}{message}") from None


def locate_config(source: str | Path, beside: Path, presets: Presets) -> Path:
    path = presets.get(str(source)) or (beside / Path(source).expanduser()).resolve()
    if not path.is_file():
        raise InputError(f"{source}: no such file, and an {unknown('preset', str(source), list(presets))}")
    return path


def _read(source: str | Path, beside: Path, presets: Presets, extending: tuple[Path, ...]) -> dict[str, Any]:
    path = locate_config(source, beside, presets)
    if path in extending:
        raise InputError(f"{path}: extends itself.")
    try:
        settings = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise InputError(f"{path}: cannot be read as TOML in UTF-8: {error}") from None
    anchor_paths(settings, path.parent)
    return _extended(settings, path, path.parent, presets, (*extending, path))


def _extended(
    settings: dict[str, Any], name: str | Path, folder: Path, presets: Presets, extending: tuple[Path, ...]
) -> dict[str, Any]:
    if "extends" not in settings:
        return settings
    base = _read(str(settings.pop("extends")), folder, presets, extending)
    for layer in ("layer1", "layer2"):
        for key, model in settings[layer].items() if isinstance(settings.get(layer), dict) else ():
            if model is False and key not in base.get(layer, ()):
                raise InputError(f"{name}: {layer}: {unknown('model', key, list(base.get(layer, ())))}")
    return _merged(base, settings)


def anchor_paths(settings: dict[str, Any], folder: Path) -> None:
    """Paths in a file count from that file. A pretrained model that is no folder there is a name on the hub."""
    match settings:
        case {"own": {"features": dict(features)}}:
            features.update({name: anchored_plugin(reference, folder) for name, reference in features.items()})
    layers = [settings[layer] for layer in ("layer1", "layer2") if isinstance(settings.get(layer), dict)]
    for model in (model for layer in layers for model in layer.values() if isinstance(model, dict)):
        if isinstance(model.get("file"), str):
            model["file"] = str(folder / Path(model["file"]).expanduser())
        if "estimator" in model:
            model["estimator"] = anchored_plugin(model["estimator"], folder)
    match settings:
        case {"pretrained": dict(pretrained)}:
            for key, value in pretrained.items():
                match value:
                    case {"file": str(file)}:
                        value["file"] = str(folder / Path(file).expanduser())
                    case str() if (folder / value).is_dir():
                        settings["pretrained"][key] = str(folder / value)


def _merged(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A model that changes its learner to an estimator keeps none of the old learner's settings."""
    merged = dict(base)
    for key, value in changes.items():
        are_tables = isinstance(value, dict) and isinstance(base.get(key), dict)
        if are_tables and ("estimator" not in value or "estimator" in base[key]):
            value = _merged(base[key], value)
        elif are_tables:
            value = {name: base[key][name] for name in ("inputs", "folds") if name in base[key]} | value
        merged[key] = value
    return merged
