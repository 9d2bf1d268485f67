"""Describing a finished run's stored models, and putting them on the work folder's shelf."""

from contextlib import suppress
from typing import Any

from ..errors import InputError
from ..steps.cache import Cache
from ..steps.shelf import Shelf, shelve
from ..steps.step import Output, Source
from ..steps.work import Work
from .layers import Fitted
from .plan import Plan


def store(plan: Plan, work: Work) -> None:
    extras, files = plan.shelf_extras()
    files |= {name: plan.data.parts[part] for name, part in plan.task.read.stored.items()}
    description = {
        "models": [_entry(model, plan.cache, files) for model in plan.stored],
        "trained_on": _training_table(plan),
        "trained_with": plan.data.has,
        "classes": plan.data.classes,
        **extras,
    }
    entries = {name: plan.cache.entry(source) for name, source in files.items()}
    shelve(work.folder / plan.task.shelf, description, entries, keep_earlier=True)


def what_is_replaced(plan: Plan, work: Work) -> str | None:
    """A line for the user, if the work folder serves a model that was trained on other data."""
    with suppress(InputError):
        before = Shelf(work.folder / plan.task.shelf, "").description.get("trained_on")
        if before != _training_table(plan):
            command = "qastack restore" if plan.task.is_main else f"qastack restore --job {plan.task.name}"
            which = f", trained on {origin(before)}" if before else ""
            return f"This run replaces the stored model{which}. `{command}` brings that one back"
    return None


def origin(trained_on: dict[str, Any] | None) -> str:
    return f"{trained_on['rows']:,} rows of {trained_on['file']}" if trained_on else "earlier data"


def _training_table(plan: Plan) -> dict[str, Any]:
    table = plan.request.sources().train
    content = [plan.cache.content(table), plan.request.columns]
    return {"file": table.name, "rows": plan.data.train_rows, "content": content}


def _entry(model: Fitted, cache: Cache, files: dict[str, Source]) -> dict[str, Any]:
    """Also adds the model's files to `files`."""
    import pyarrow.parquet as pq

    predictions, columns = [], {}
    for key, source in model.folds[0].inputs.items():
        kind, _, name = key.partition(":")
        if kind == "file":
            files[key] = source
        elif kind == "predictions" and isinstance(source, Output):
            predictions.append(source.step.name)
        elif kind == "features" and isinstance(source, Output):
            columns[name] = pq.ParquetFile(cache.path(source)).schema_arrow.names
            files[f"family:{name}"] = source.step.output("safetensors")
            files |= {key: file for key, file in source.step.inputs.items() if key.startswith("file:")}
    for fold, step in enumerate(model.folds):
        files[f"model:{model.step.name}:{fold}"] = step.output("safetensors")
    entry = {"name": model.step.name, "learner": model.learner, "settings": model.folds[0].settings["settings"]}
    return entry | {"predictions": predictions, "columns": columns}
