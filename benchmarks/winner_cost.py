"""Project `winner`'s cost on all the pairs; run it whole on a few in two folds, then without networks in its six.

python benchmarks/winner_cost.py DATA_FOLDER WORK_FOLDER
"""

import sys
import time
from pathlib import Path

import pandas as pd

import qastack
from qastack.data.sources import Sources
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.request import Request
from qastack.stacking.run import planned
from qastack.steps.progress import Progress
from qastack.steps.step import with_ancestors
from qastack.steps.work import Work

NETWORKS = ("word_network", "cross_encoder", "siamese", "decomposable_attention", "esim")


def run(train: pd.DataFrame, test: pd.DataFrame, changes: str, work: Path) -> None:
    (work / "changed.toml").write_text(f'extends = "winner"\n{changes}')
    started = time.perf_counter()
    result = qastack.run(train, test, config=work / "changed.toml", work=work, out=work / "out.csv")
    print(result.scores().groupby("layer")["cv_log_loss"].agg(["count", "min", "median", "max"]))
    print(f"{len(result.computed):,} steps in {time.perf_counter() - started:.0f} s")


def main(data: Path, work: Path) -> None:
    sources, config = Sources.in_folder(data), TASK.load_config("winner")
    with Work(work).runner(Progress()) as runner:
        plan = planned(TASK, Request(data=data), config, runner)
    steps = with_ancestors(plan.targets())
    networks = sum(step.cost for step in steps if step.name.rpartition("/")[0] in plan.projections)
    hours, size = sum(step.cost for step in steps) / 3600, sum(step.size for step in steps) / 1e9
    print(f"projected: {len(steps):,} steps, {hours:.0f} core-hours, {networks / 3600:.0f} in networks; {size:.0f} GB")

    pairs = pd.read_csv(sources.train, nrows=1700)
    halved = pairs.assign(half=pairs.index % 2)
    run(halved[:400], halved[400:500], 'own.folds = "half"', work)
    run(pairs[:1500], pairs[1500:], "stored = []\n" + "".join(f"layer1.{name} = false\n" for name in NETWORKS), work)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
