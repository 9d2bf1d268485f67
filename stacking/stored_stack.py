"""A stack's fitted models on a shelf, and predicting new rows with them."""

import zlib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from zipfile import BadZipFile, ZipFile

import numpy as np
from safetensors.numpy import load_file

from ..data.limits import check_size
from ..errors import InputError
from ..features.core.columns import as_stored
from ..features.family import Family
from ..models.building import Recipe
from ..models.learner import Batch, Context
from ..steps.code import load
from ..steps.files import digest
from ..steps.quiet import quietly
from ..steps.row_tables import Columns
from ..steps.shelf import Shelf
from ..steps.work import Work
from .inputs import as_batch
from .predictions import as_predictions, mean_of_folds
from .task import Task


class StoredModel:
    """The mean of a model's folds."""

    def __init__(self, shelf: Shelf, entry: Mapping[str, Any], code: str, context: Context) -> None:
        self.name: str = entry["name"]
        self.predictions: list[str] = entry["predictions"]
        self.columns: dict[str, list[str]] = entry["columns"]
        with quietly():
            recipe = Recipe(load(code), context, entry["settings"])
        states = (load_file(shelf.path(f"model:{self.name}:{fold}")) for fold in shelf.names(f"model:{self.name}:"))
        self._folds = [recipe.restored(state) for state in states]

    def batch(self, features: Mapping[str, Columns], below: Mapping[str, np.ndarray]) -> Batch:
        """Columns are taken by name, so a family may gain some after the model was fitted."""
        columns: list[tuple[str, Any]] = []
        for family, names in self.columns.items():
            if lost := set(names) - features[family].keys():
                raise InputError(
                    f"The stored model reads '{lost.pop()}', which '{family}' no longer gives. Retrain it."
                )
            columns += [(name, features[family][name]) for name in names]
        return as_batch(columns, [below[name] for name in self.predictions])

    def predict(self, features: Mapping[str, Columns], below: Mapping[str, np.ndarray]) -> np.ndarray:
        batch = self.batch(features, below)
        return mean_of_folds([as_predictions(fold.predict(batch)) for fold in self._folds])


class StoredStack:
    def __init__(self, shelf: Shelf, families: Mapping[str, Family], learners: Mapping[str, str], threads: int) -> None:
        """`families` and `learners` give the code by its name: a shelf never says what code to load."""
        self.shelf = shelf
        self.classes: list[str] = shelf.description.get("classes", [])
        self.files = {name: shelf.path(f"file:{name}") for name in shelf.names("file:")}
        self._families = {
            name: (load(families[name].module), load_file(shelf.path(f"family:{name}")))
            for name in shelf.names("family:")
        }
        context = Context(threads=threads, files=self.files, width=len(self.classes) or 1)
        entries = shelf.description["models"]
        self.models = [StoredModel(shelf, entry, learners[entry["learner"]], context) for entry in entries]

    @classmethod
    def of(cls, task: Task, work: str | Path, threads: int = 1) -> "StoredStack":
        learners = {name: learner.code for name, learner in task.learners.items() if learner.storable}
        learners |= {blender.name: blender.code for layer in task.top for blender in layer}
        return cls(shelf_of(task, work), task.families, learners, threads)

    def features(self, rows: Any) -> dict[str, Columns]:
        """`rows` are what the task's families read."""
        return {name: as_stored(family.apply(state, rows)) for name, (family, state) in self._families.items()}

    def predictions(self, features: Mapping[str, Columns]) -> dict[str, np.ndarray]:
        """Each model's, ending with the top one's."""
        found: dict[str, np.ndarray] = {}
        for model in self.models:
            found[model.name] = model.predict(features, found)
        return found

    def predict(self, rows: Any) -> np.ndarray:
        """A row of probabilities for each row."""
        return self.predictions(self.features(rows))[self.models[-1].name]


def shelf_of(task: Task, work: str | Path) -> Shelf:
    """`work` may also be a file that `export-model` wrote."""
    place = Work(Path(work))
    place.check_format()
    return Shelf(_folder_of(place) / task.shelf, f"Train one with {task.command}.", place.folder)


def has_stored_model(task: Task, work: Work) -> bool:
    return Shelf.exists(_folder_of(work) / task.shelf)


def _folder_of(work: Work) -> Path:
    return Path(_unpacked(work.folder, digest(work.folder)).name) if work.folder.is_file() else work.folder


@cache
def _unpacked(file: Path, content: str) -> TemporaryDirectory[str]:
    """The folder lasts as long as this process. `content` tells one version of the file from another."""
    folder = TemporaryDirectory()
    try:
        with ZipFile(file) as archive:
            check_size(file, size=sum(member.file_size for member in archive.infolist()))
            archive.extractall(folder.name)
    except (BadZipFile, EOFError, zlib.error) as error:
        raise InputError(
            f"{file} is no work folder, nor a model that `qastack export-model` wrote ({error})."
        ) from None
    return folder
