"""A stored model as one small file to hand over: a zipped shelf, without what only training needs."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, is_zipfile

import numpy as np
from safetensors.numpy import load_file, save_file

from ..configs.learners import ModelSettings
from ..models.learner import State
from ..steps.files import digest, replacing
from ..steps.shelf import Shelf, shelve
from .config import WORD_VECTORS
from .task import Task

# Rounding leaves few distinct values, which compress well. Each step is a share of the values' typical size.
_BAG_STEP, _WORD_STEP = 2.0, 0.5
_WORTH_ROUNDING = 2_000_000
_NOT_HANDED_OVER = ("format", "files", "earlier", "trained_on")


def write_archive(task: Task, shelf: Shelf, out: Path) -> None:
    description = {key: value for key, value in shelf.description.items() if key not in _NOT_HANDED_OVER}
    with TemporaryDirectory() as scratch, replacing(out.resolve()) as temporary:
        files = {name: shelf.entry(name) for name in _needed_files(task, shelf)}
        for number, (name, (path, _)) in enumerate(list(files.items())):
            if (shrink := _shrinker(name, description["models"])) and path.stat().st_size > _WORTH_ROUNDING:
                smaller = Path(scratch, str(number))
                save_file(shrink(load_file(path)), smaller)
                files[name] = smaller, digest(smaller)
        folder = Path(scratch, task.shelf)
        shelve(folder, description, files)
        with ZipFile(temporary, "w", ZIP_DEFLATED, compresslevel=6) as archive:
            for file in sorted(folder.rglob("*")):
                archive.write(file, file.relative_to(scratch))


def is_archive(file: Path) -> bool:
    if not is_zipfile(file):
        return False
    with ZipFile(file) as archive:
        return any(re.fullmatch(r"\w+/[0-9a-f]{32}", name) for name in archive.namelist())


def _needed_files(task: Task, shelf: Shelf) -> list[str]:
    """A family has the word vectors in its own state, so their file, which lists the words, is only for networks."""
    learners: list[type[ModelSettings] | None] = [
        task.learners.get(model["learner"]) for model in shelf.description["models"]
    ]
    names = [name for name in shelf.names("") if name.startswith(("model:", "family:", "file:"))]
    if any(learner and WORD_VECTORS in learner.files for learner in learners):
        return names
    return [name for name in names if name != f"file:{WORD_VECTORS}"]


def _shrinker(name: str, models: list[Mapping[str, Any]]) -> Callable[[State], State] | None:
    if name.startswith(tuple(f"model:{model['name']}:" for model in models if _has_mlp(model))):
        return _with_coarse_bags
    return _with_coarse_words if name.startswith("family:") else None


def _has_mlp(model: Mapping[str, Any]) -> bool:
    return model["learner"] == "mlp" or "gate" in model["settings"]


def _with_coarse_bags(state: State) -> State:
    """The many networks that are averaged have errors of their own, which mostly cancel."""
    state = dict(state)
    for key in [key for key in state if key.endswith(".vectors")]:
        scales_key = key.removesuffix("vectors") + "scales"
        vectors = state[key] * state[scales_key][:, None]
        step = max(_BAG_STEP * float(vectors.std()), float(np.abs(vectors).max()) / 127, 1e-20)
        state[key] = np.rint(vectors / step).astype(np.int8)
        state[scales_key] = np.full(len(vectors), step, np.float32)
    return state


def _with_coarse_words(state: State) -> State:
    if "vectors" not in state:
        return state
    # A power of two leaves the last bytes of every value zero.
    step = np.float32(2 ** np.floor(np.log2(_WORD_STEP * state["vectors"].std() + 1e-20)))
    return state | {"vectors": np.rint(state["vectors"] / step) * step}
