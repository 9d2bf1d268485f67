"""Train the answer ranker, and measure it on a test file; with --gains, also what each family is worth.

python benchmarks/answer_ranking.py FOLDER PRESET WORK_FOLDER [--gains]

The folder holds train.csv.gz and test.csv.gz. If it has dev.csv.gz, that is trained on too.
"""

import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd

from qastack import answers
from qastack.jobs.answers import printing
from qastack.jobs.answers.task import TASK


def gains(train: Path, preset: str, work: Path) -> None:
    """The fall in cross-validated MAP without a family, for the blend of a pairwise model and LightGBM."""

    def score(features: list[str]) -> float:
        models = "".join(f'[layer1.{name}]\ninputs = ["features"]\n' for name in ("pairwise", "lightgbm"))
        (work / "gains.toml").write_text(f"features = {features}\n{models}column_share = 0.2\nrounds = 150")
        return answers.train(train, work=work, config=work / "gains.toml")[-1].cv_map

    named = TASK.load_config(preset).features
    has = set(pd.read_csv(train, nrows=1))
    features = [name for name in named if set(TASK.families[name].needs) <= has]
    whole = score(features)
    for name in features:
        print(f"{name:14} {whole - score([other for other in features if other != name]):+.3f}")


def main(folder: Path, preset: str, work: Path) -> None:
    work.mkdir(exist_ok=True)
    files = [file for name in ("train", "dev") if (file := folder / f"{name}.csv.gz").exists()]
    train = work / "train.csv"
    pd.concat(pd.read_csv(file, keep_default_na=False) for file in files).to_csv(train, index=False)
    if "--gains" in sys.argv:
        gains(train, preset, work)
    started = time.perf_counter()
    print(*answers.train(train, work=work, config=preset), sep="\n")
    print(f"trained in {time.perf_counter() - started:.0f} s")
    printing.evaluate(answers.evaluate(folder / "test.csv.gz", work=work))

    ranker, test, times = answers.Ranker(work), pd.read_csv(folder / "test.csv.gz", keep_default_na=False), []
    for row in range(0, 15 * (40 if preset == "fast" else 0), 15):
        started = time.perf_counter()
        ranker.score(test["question"][row], test["answer"][row : row + 15].tolist())
        times.append(1000 * (time.perf_counter() - started))
    if times:
        print("15 candidates, ms at the 50th and 95th percentile:", np.percentile(times[1:], [50, 95]).round(1))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
