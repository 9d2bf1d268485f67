"""The first steps of a run: the checked input and its folds."""

from dataclasses import dataclass

from ..configs.schema import Config
from ..data.sources import Sources
from ..stacking.layers import seed_for
from ..steps.cache import Cache
from ..steps.runner import Runner
from ..steps.step import Output, Source, Step

PARTS = ("texts.parquet", "blank.parquet", "pairs.parquet", "labels.parquet", "ids.parquet")


@dataclass(frozen=True)
class Base:
    texts: Output
    blank: Source
    pairs: Source
    labels: Source
    ids: Source
    folds: Output
    train_rows: int
    test_rows: int
    test_columns: list[str]
    connected: bool
    """Whether the folds keep connected questions together."""
    understood: list[str]


def cached_base(cache: Cache, sources: Sources, columns: str | None, config: Config) -> Base:
    """Its sizes and descriptions are right only once its steps have run."""
    inputs = {"train": sources.train} | {f"test:{number}": path for number, path in enumerate(sources.tests)}
    inputs |= {"ids": sources.sample_submission} if sources.sample_submission else {}
    settings = {"names": [path.name for path in sources.files], "columns": columns}
    reading = Step("data/pairs", "duplicates.reading:read", inputs, settings, PARTS)
    texts, blank, pairs, labels, ids = (reading.output(part) for part in PARTS)
    folds = Step(
        "data/folds",
        "duplicates.folds:assign",
        {"pairs": pairs, "blank": blank, "labels": labels},
        {"folds": config.folds},
        seed=seed_for(config.seed),
    )
    facts = {"train_rows": 0, "test_rows": len(sources.tests), "test_columns": [], "connected": False, "understood": []}
    if cache.record(reading) and cache.record(folds):
        facts = cache.facts(reading) | {"connected": cache.facts(folds)["connected"]}
        facts["understood"] = [*facts["understood"], cache.facts(folds)["explanation"]]
    return Base(texts, blank, pairs, labels, ids, folds.output(), **facts)


def checked_base(runner: Runner, sources: Sources, columns: str | None, config: Config) -> Base:
    """Read the files, which is where bad input shows."""
    runner.run([cached_base(runner.cache, sources, columns, config).folds.step])
    return cached_base(runner.cache, sources, columns, config)
