"""qastack's feature families beside the per-row baseline, in one run.

python benchmarks/feature_speed.py QUORA_FOLDER

Both sides start from texts in memory, with their libraries loaded. qastack's side runs on its usual workers, and
its time includes reading each step's inputs and writing its parquet file.
"""

import sys
import time
from collections.abc import Callable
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
from qastack.steps.progress import Progress
from qastack.steps.step import with_ancestors
from qastack.steps.work import Work

COVERING_THE_21 = ["overlap", "fuzzy", "fuzzy_tokens", "degrees"]
UNTRAINED = [name for name in FAMILIES if name not in ("topics", "word2vec", "sent2vec", "doc2vec", "sentences")]


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def main(folder: Path) -> None:
    sources, config = Sources.in_folder(folder), load_config("fast")
    # The weighted families need some layer 1 model. Its time is no feature's, and is left out.
    cheap = config.layer1["lightgbm"].model_copy(update={"inputs": ["overlap"], "rounds": 10})
    config = config.model_copy(update={"layer1": {"lightgbm": cheap}})
    pairs = pd.concat([pd.read_csv(path, keep_default_na=False) for path in sources.files], ignore_index=True)
    baseline = seconds(lambda: baseline_columns(pairs))
    print(f"the baseline's 21 columns, on {len(pairs):,} pairs: {baseline:.1f} s")

    wall = core = seconds(lambda: Pairs.from_texts(pa.array(pairs["question1"]), pa.array(pairs["question2"])))
    with TemporaryDirectory() as scratch, Work(Path(scratch)).runner(Progress()) as runner:
        small, plan = (
            Plan(config, checked_base(runner, given, None, config), {}) for given in (Sources.sample(), sources)
        )
        counted = set()
        for title, names in (("the families that cover them", COVERING_THE_21), ("all untrained families", UNTRAINED)):
            if names is UNTRAINED:
                runner.run([plan.family("weighted_graph").inputs["weights"].step])
            for _ in range(3):  # Each worker loads the libraries and the compiled kernels.
                warm_up = [small.family(name) for name in names]
                runner.run(warm_up, redo=with_ancestors(warm_up))
            steps = [plan.family(name) for name in names]
            wall += seconds(lambda steps=steps: runner.run(steps))
            new = {*steps, plan.family("overlap").inputs["prepared"].step} - counted
            core += sum(map(runner.cache.seconds, new))
            counted |= new
            print(
                f"{title}: {wall:.1f} s on {runner.pool.cores} cores, {baseline / wall:.1f} times as fast; "
                f"{core:.1f} core-seconds, {baseline / core:.1f} times"
            )
        for step in sorted(counted, key=lambda step: step.name):
            print(f"  {step.name:28}{runner.cache.seconds(step):6.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
