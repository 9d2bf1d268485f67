"""Precision of each preset, what the warm start gains, and the recall of tags that training never saw.

python benchmarks/tags_precision.py DATA WORK [--config standard fast parabel] [--warm] [--unseen]

DATA is a folder with a train and a test file, and perhaps tag_descriptions.csv.gz.
"""

import argparse
import resource
from pathlib import Path

import pandas as pd

from qastack import tags


def processor_seconds() -> float:
    return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))


def show(name: str, found: tags.Evaluation) -> None:
    for method, figures in found.figures.items():
        print(name, method, *(f"{metric} {100 * share:.2f}" for metric, (share, _) in figures.items()), sep="; ")
    gaps = sum(band.suggestions * abs(band.probability - band.right) for band in found.calibration)
    error = gaps / sum(band.suggestions for band in found.calibration)
    margin = found.figures["qastack"]["P@1"][1]
    print(f"{name}; {found.rows} rows; P@1 within {100 * margin:.1f}; calibration error {100 * error:.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--config", nargs="+", default=["parabel", "fast", "standard"])
    parser.add_argument("--warm", action="store_true", help="for the last preset, on 2,000 test rows")
    parser.add_argument("--unseen", action="store_true", help="for the last preset")
    given = parser.parse_args()
    (train,), (test,) = (given.data.glob(f"{part}.*") for part in ("train", "test"))
    descriptions = next(given.data.glob("tag_descriptions.*"), None)
    for config in given.config:
        started = processor_seconds()
        tags.train(train, work=given.work, config=config, descriptions=None if config == "parabel" else descriptions)
        print(f"{config}; the steps that were not cached took {processor_seconds() - started:.0f} core-seconds")
        show(config, tags.evaluate(test, work=given.work))
    if not (given.warm or given.unseen):
        return
    rows = pd.read_csv(test, keep_default_na=False)
    for share in (0.2, 0.4, 0.6, 0.8) if given.warm else ():
        show(f"{share:.0%} known", tags.evaluate(rows[:2000], work=given.work, known=share))
    if given.unseen:
        print(tags.add(dict.fromkeys(rows["tags"].str.split().explode(), ""), work=given.work), "tags added by name")
        found = tags.evaluate(test, work=given.work)
        show("with new tags", found)
        print("recall at 5 of unseen tags, and its margin:", found.unseen_recall)


if __name__ == "__main__":
    main()
