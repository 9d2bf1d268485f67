"""The first steps of a run: the checked input and its folds."""

from dataclasses import dataclass, field
from typing import Any

from ...configs.schema import Config
from ...data.sources import Sources
from ...stacking.layers import seed_for
from ...steps.cache import Cache
from ...steps.runner import Runner
from ...steps.step import Output, Source, Step

_PARTS = ("texts", "blank", "pairs", "labels", "ids", "train_ids", "numbers", "units")


@dataclass(frozen=True)
class Base:
    texts: Output
    blank: Source
    pairs: Source
    labels: Source
    ids: Source
    train_ids: Source
    numbers: Source
    units: Source
    folds: Output
    fold_count: int
    test_rows: int
    train_rows: int = 0
    distinct_texts: int = 1
    text_bytes: float = 0
    """The mean length of a text, as far as features read it."""
    text_headings: list[list[str]] = field(default_factory=list)
    test_columns: list[str] = field(default_factory=list)
    connected: bool = False
    """Whether the folds keep connected questions together."""
    understood: list[str] = field(default_factory=list)


def cached_base(cache: Cache, sources: Sources, columns: str | None, config: Config) -> Base:
    """Its sizes and descriptions are right only once its steps have run."""
    inputs = {"train": sources.train} | {f"test:{number}": path for number, path in enumerate(sources.tests)}
    inputs |= {"ids": sources.sample_submission} if sources.sample_submission else {}
    own = config.own
    settings = {"names": [path.name for path in sources.files], "columns": columns}
    settings |= {"numbers": own.columns, "units": own.folds or own.groups}
    endings = tuple(f"{part}.parquet" for part in _PARTS)
    reading = Step("data/pairs", "jobs.duplicates.reading:read", inputs, settings, endings)
    parts: dict[str, Any] = dict(zip(_PARTS, map(reading.output, endings), strict=True))
    folds = Step(
        "data/folds",
        f"jobs.duplicates.{'own_folds:adopt' if own.folds else 'own_folds:by_group' if own.groups else 'folds:assign'}",
        {name: parts[name] for name in ("pairs", "blank", "labels", "units")},
        {} if own.folds else {"folds": config.folds},
        seed=seed_for(config.seed),
    )
    facts: dict[str, Any] = {"test_rows": len(sources.tests), "fold_count": config.folds}
    if cache.is_finished(folds):
        facts = cache.facts(reading) | cache.facts(folds)
        facts["understood"] = [*facts["understood"], facts.pop("explanation")]
    return Base(**parts, folds=folds.output(), **facts)


def checked_base(runner: Runner, sources: Sources, columns: str | None, config: Config) -> Base:
    """Read the files, which is where bad input shows."""
    runner.run([cached_base(runner.cache, sources, columns, config).folds.step])
    return cached_base(runner.cache, sources, columns, config)
