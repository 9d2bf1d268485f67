"""qastack's feature families beside the per-row baseline, in one run.

python benchmarks/feature_speed.py QUORA_FOLDER

Both sides start from texts in memory. qastack's side runs on its usual workers, and includes reading each step's
inputs and writing its parquet file. Its short time is the median of five runs, the first of which loads the libraries.
"""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import pandas as pd
import pyarrow as pa
from baseline import baseline_columns

from qastack.data.pairs import Pairs
from qastack.data.sources import Sources
from qastack.features.catalog import PAIR_FAMILIES
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.request import Request
from qastack.stacking.run import planned
from qastack.steps.progress import Progress
from qastack.steps.work import Work

COVERING_THE_21 = ["overlap", "fuzzy", "fuzzy_tokens", "degrees"]
UNTRAINED = [name for name in PAIR_FAMILIES if name not in ("topics", "word2vec", "sent2vec", "doc2vec", "sentences")]


def seconds(action: Callable[[], object]) -> float:
    started = time.perf_counter()
    action()
    return time.perf_counter() - started


def main(folder: Path) -> None:
    sources, config = Sources.in_folder(folder), TASK.load_config("fast")
    # The weighted families need some layer 1 model. Its time is no feature's, and is left out.
    cheap = config.layer1["lightgbm"].model_copy(update={"inputs": ["overlap"], "rounds": 10})
    config = config.model_copy(update={"layer1": {"lightgbm": cheap}})
    pairs = pd.concat([pd.read_csv(path, keep_default_na=False) for path in sources.files], ignore_index=True)
    baseline = seconds(lambda: baseline_columns(pairs))
    print(f"the baseline's 21 columns, on {len(pairs):,} pairs: {baseline:.1f} s")

    sides = [pa.array(pairs[side]) for side in ("question1", "question2")]
    interning = seconds(lambda: Pairs.from_texts(*sides))
    with TemporaryDirectory() as scratch, Work(Path(scratch)).runner(Progress()) as runner:
        plan = planned(TASK, Request(data=folder), config, runner)
        prepared = plan.families.step("overlap").inputs["prepared"].step
        for title, names, repeats in (
            ("the families that cover them", COVERING_THE_21, 5),
            ("all untrained", UNTRAINED, 1),
        ):
            steps = [prepared, *map(plan.families.step, names)]
            if names is UNTRAINED:
                runner.run([plan.families.step("weighted_graph").inputs["weights"].step])
            walls = [interning + seconds(lambda steps=steps: runner.run(steps, redo=steps)) for _ in range(repeats)]
            wall, core = median(walls), interning + sum(map(runner.cache.seconds, steps))
            print(
                f"{title}: {wall:.1f} s on {runner.pool.cores} cores ({min(walls):.1f} to {max(walls):.1f}), "
                f"{baseline / wall:.1f} times as fast; {core:.1f} core-seconds, {baseline / core:.1f} times"
            )
        for step in steps:
            print(f"  {step.name:28}{runner.cache.seconds(step):6.2f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
