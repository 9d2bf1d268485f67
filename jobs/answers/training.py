"""`qastack answers train`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pyarrow.parquet as pq

from ...data.flags import as_flag
from ...data.frames import as_file
from ...data.sources import existing_file
from ...errors import InputError
from ...stacking.layers import Fitted, ModelPlan, Rows, fit, predictions_of, seed_for
from ...stacking.storing import shelf_entries
from ...steps.progress import Progress
from ...steps.shelf import shelve
from ...steps.step import Source, Step
from ...steps.work import Work
from .catalog import FAMILIES, module_of
from .config import BLEND, CODE, Config, load_config

if TYPE_CHECKING:
    from pandas import DataFrame

_PARTS: tuple[str, ...] = ("rows", "answers", "labels", "groups", "segments", "folds")


@dataclass(frozen=True)
class Trained:
    """A model's out-of-fold scores, over the questions that have a right answer."""

    name: str
    cv_precision_at_1: float
    cv_mrr: float
    cv_map: float
    cv_ndcg: float
    seconds: float


def train(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    config: str | Path = "standard",
    columns: str | Sequence[str | int] | None = None,
    corpus: str | Path | None = None,
    progress: Progress | None = None,
) -> list[Trained]:
    """Learn from rows of question and answer.

    Args:
        file: a table with a question and an answer in each row
        columns (QUESTION,ANSWER[,LABEL]): names, or positions from 1, where they are not obvious
        config (PRESET|FILE): fast, standard, best, or a TOML file that extends one
        corpus (FILE): texts or a query log, to learn which words go together
    """
    place, settings, progress = Work(Path(work)), load_config(config), progress or Progress()
    corpus = existing_file(corpus) if corpus else None
    with as_file(file, "answers") as path, place.runner(progress) as runner:
        given = {"name": path.name, "columns": as_flag(columns), "folds": settings.folds}
        endings, seed = tuple(f"{part}.parquet" for part in _PARTS), seed_for(settings.seed)
        reading = Step("answers/data", "jobs.answers.reading:read", {"train": path}, given, endings, seed=seed)
        runner.run([reading])
        facts, parts = place.cache.facts(reading), dict(zip(_PARTS, map(reading.output, endings), strict=True))
        for line in facts["understood"]:
            progress.say(line)
        pretrained = _pretrained(settings, place.cache.path(parts["answers"]), progress)
        models = _models(settings, parts, facts, pretrained, corpus)
        runner.run(model.step for model in models)

        entries, files = shelf_entries(models, place.cache)
        files["collection"] = place.cache.entry(parts["answers"])
        shelve(place.answers, {"models": entries, "trained_with": facts["has"]}, files)
        seconds = {model: sum(map(place.cache.seconds, model.folds)) for model in models}
        return [Trained(model.name, **place.cache.facts(model.step), seconds=seconds[model]) for model in models]


def _pretrained(config: Config, answers: Path, progress: Progress) -> dict[str, Path]:
    families = [FAMILIES[name] for model in config.layer1.values() for name in config.families_of(model)]
    needed = {file for part in (*families, *config.layer1.values()) for file in part.files}
    if not needed:
        return {}
    from ...features.neural.readable import readable_model

    texts = pq.read_table(answers).column(0).combine_chunks()
    folders = {
        file: readable_model(name, texts, progress) for file, name in config.pretrained.named_for(needed).items()
    }
    return {file: folder for file, folder in folders.items() if folder}


def _models(
    config: Config, parts: dict[str, Any], facts: dict[str, Any], files: dict[str, Path], corpus: Path | None
) -> dict[Fitted, str]:
    """Each with its learner's name. What the table or the pretrained model cannot serve is left out."""
    metric, count = "jobs.answers.metrics:cross_validated", facts["rows"]
    rows = Rows(
        parts["labels"], parts["folds"], parts["segments"], count, config.folds, config.seed, metric, parts["groups"]
    )
    families = {
        name: _family(name, parts, config.folds, files, corpus, count).output()
        for name, family in FAMILIES.items()
        if (not family.needs or set(family.needs) & set(facts["has"])) and set(family.files) <= files.keys()
    }
    models = {}
    for name, model in config.layer1.items():
        features: dict[str, Source] = {key: families[key] for key in config.families_of(model) if key in families}
        lacks_its_bag = "wording" in model.inputs and "wording" not in features
        if features and not lacks_its_bag and set(model.files) <= files.keys():
            own, cost = {file: files[file] for file in model.files}, count * (0.01 if model.files else 1e-4)
            one = ModelPlan(
                name,
                model.code,
                model.learner_settings(),
                features,
                {},
                own,
                model.folds,
                model.seed,
                cost,
                stored=True,
            )
            models[fit(one, 1, rows, f"answers/{name}")] = model.learner
    if not models:
        raise InputError("None of the configuration's models has inputs that this table can give.")
    blend = ModelPlan(
        BLEND, CODE[BLEND], {"penalty": config.blend_penalty}, predictions=predictions_of(list(models)), stored=True
    )
    return models | {fit(blend, 2, rows, f"answers/top/{BLEND}"): BLEND}


def _family(
    name: str, parts: dict[str, Any], folds: int, files: dict[str, Path], corpus: Path | None, rows: int
) -> Step:
    family, module = FAMILIES[name], module_of(name)
    builder, settings = "from_text", {"module": module}
    inputs = {"rows": parts["rows"]} | {f"file:{file}": files[file] for file in family.files}
    if name == "correlation" and corpus:
        inputs["corpus"], settings["corpus"] = corpus, corpus.name
    elif family.reads_labels:
        builder, settings = "from_labels", settings | {"folds": folds}
        inputs |= {"labels": parts["labels"], "folds": parts["folds"]}
    return Step(
        f"answers/features/{name}",
        f"jobs.answers.building:{builder}",
        inputs,
        settings,
        ("parquet", "safetensors"),
        loads=(module,),
        cost=0.3 + rows * (5e-3 if family.files else 3e-4 if family.reads_labels else 3e-5),
        peers=1 if family.files else None,
    )
