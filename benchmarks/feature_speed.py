"""qastack's feature families beside the per-row baseline, on one core, in one run.

python benchmarks/feature_speed.py QUORA_FOLDER
"""

import sys
import time
from concurrent.futures import Future
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
from baseline import baseline_columns

from qastack.configs.loading import load_config
from qastack.data.pairs import Pairs
from qastack.data.sources import Sources
from qastack.duplicates.base import checked_base
from qastack.duplicates.plan import Plan
from qastack.features.catalog import FAMILIES
from qastack.steps.cache import Cache, Record
from qastack.steps.progress import Progress
from qastack.steps.runner import Runner
from qastack.steps.worker import Order, perform

COVERING_THE_21 = ["overlap", "fuzzy", "degrees"]
TRAINED = ["topics", "word2vec", "sent2vec", "doc2vec", "sentences"]


class ThisProcess:
    cores = workers = 1

    def submit(self, order: Order) -> Future[Record]:
        future: Future[Record] = Future()
        future.set_result(perform(order))
        return future


def family_seconds(sources: Sources) -> dict[str, float]:
    """Each includes reading its inputs and writing its parquet file."""
    config = load_config("fast")
    # The weighted families need some layer 1 model. Its time is not a feature's.
    cheap = config.layer1["lightgbm"].model_copy(update={"inputs": ["overlap"], "rounds": 10})
    config = config.model_copy(update={"layer1": {"lightgbm": cheap}})
    with TemporaryDirectory() as scratch:
        runner = Runner(Cache(Path(scratch)), ThisProcess(), Progress())
        plan = Plan(config, checked_base(runner, sources, None, config), {})
        steps = {name: plan.family(name) for name in FAMILIES if name not in TRAINED}
        runner.run(steps.values())
        steps["cleaning"] = steps["overlap"].inputs["prepared"].step
        return {name: runner.cache.seconds(step) for name, step in steps.items()}


def main(folder: Path) -> None:
    sources = Sources.in_folder(folder)
    family_seconds(Sources.sample())  # Loads the libraries and the compiled kernels.
    seconds = family_seconds(sources)
    pairs = pd.concat(
        [pd.read_csv(path, keep_default_na=False) for path in (sources.train, sources.tests[0])],
        ignore_index=True,
    )
    started = time.perf_counter()
    Pairs.from_texts(pa.array(pairs["question1"]), pa.array(pairs["question2"]))
    seconds["interning"] = time.perf_counter() - started
    started = time.perf_counter()
    baseline_columns(pairs)
    baseline = time.perf_counter() - started

    for name, spent in seconds.items():
        print(f"{name:18}{spent:7.2f} s")
    same = sum(seconds[name] for name in ["interning", "cleaning", *COVERING_THE_21])
    print(f"baseline's 21 columns on {len(pairs):,} pairs: {baseline:.1f} s")
    print(f"the families that cover them: {same:.1f} s, {baseline / same:.1f} times as fast")
    print(f"all untrained families: {sum(seconds.values()):.1f} s, {sum(seconds.values()) / baseline:.2f} of its time")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
