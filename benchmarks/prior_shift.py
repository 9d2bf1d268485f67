"""The gain of --test-prior on the public rows, with their duplicates thinned to Kaggle's 17.4%.

python benchmarks/prior_shift.py QUORA_FOLDER WORK_FOLDER

The work folder holds a finished run on those pairs.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import qastack
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.request import Request
from qastack.steps.work import Work

SHARE = 0.174


def main(data: Path, work: Path) -> None:
    solution = pd.read_csv(data / "solution.csv")
    others, duplicates = (solution[solution["is_duplicate"] == label] for label in (0, 1))
    thinned = pd.concat([others, duplicates.sample(round(len(others) * SHARE / (1 - SHARE)), random_state=0)])
    config = Request.last_in(TASK, Work(work)).config
    with TemporaryDirectory() as scratch:
        thinned.to_csv(Path(scratch, "solution.csv"), index=False)
        for prior in (SHARE, "none"):
            qastack.run(data=data, config=config, work=work, out=Path(scratch, "out.csv"), test_prior=prior)
            found = qastack.score(Path(scratch, "out.csv"), Path(scratch, "solution.csv"))
            print(f"--test-prior {prior}: log loss {found.log_loss:.4f} on {found.rows:,} rows")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
