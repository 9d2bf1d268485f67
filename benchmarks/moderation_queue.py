"""How much the verdicts that the queue asks for teach, beside verdicts on random posts.

    python benchmarks/moderation_queue.py FOLDER --examples "a phrase" "another"

FOLDER holds train.csv.gz and test.csv.gz. The training labels stand in for a reviewer. With --validate, a quarter of
the training file takes the test file's place, for choosing settings.
"""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from qastack import moderation
from qastack.jobs.moderation.evaluating import compared

BATCH = 25


def probabilities(table: pd.DataFrame, test: pd.DataFrame, work: str) -> np.ndarray:
    moderation.train(table, work=work, config="fast")
    return moderation.score(test, work=work, no_queue=True)["probability"].to_numpy()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--examples", nargs="+", required=True)
    parser.add_argument("--chosen", type=int, default=2000)
    parser.add_argument("--random", type=int, default=6000)
    parser.add_argument("--draws", type=int, default=2)
    parser.add_argument("--validate", action="store_true")
    options = parser.parse_args()
    train = pd.read_csv(options.folder / "train.csv.gz", keep_default_na=False)
    if options.validate:
        train, test = train[train.index % 4 > 0], train[train.index % 4 == 0]
    else:
        test = pd.read_csv(options.folder / "test.csv.gz", keep_default_na=False)

    is_bad = dict(zip(train["text"].str.strip(), train["label"] == 1, strict=True))
    with TemporaryDirectory() as work:
        moderation.train(train[["text"]], work=work, config="fast", examples=options.examples)
        queue = moderation.ReviewQueue(work)
        for _ in range(options.chosen // BATCH):
            for post in queue.next(BATCH):
                queue.judge(post.key, is_bad[post.text])
        print(f"The queue's {options.chosen:,} posts held {sum(post.bad for post in queue.verdicts()):,} bad ones")
        chosen = probabilities(train[["text"]], test, work)
    for seed in range(options.draws):
        with TemporaryDirectory() as work:
            random = probabilities(train.sample(options.random, random_state=seed), test, work)
        figures = compared(test["label"].to_numpy(), {"chosen": chosen, "random": random}, 0.05)["average precision"]
        print(
            "; ".join(f"{name} {value:.3f} ({low:.3f} to {high:.3f})" for name, (value, low, high) in figures.items())
        )


if __name__ == "__main__":
    main()
