"""What pairs gain from their fields: F1 through `predict`, beside the same preset on the names alone.

python benchmarks/fields.py TRAIN TEST PRESET WORK_FOLDER

Both tables have `label`, `left_name`, `right_name` and further fields.
"""

import sys
import time
from pathlib import Path

import pandas as pd
from sklearn.metrics import f1_score

import qastack


def main(train: str, test: str, preset: str, work: str) -> None:
    labels = pd.read_csv(test)["label"]
    for name, columns in (("fields", None), ("names", "left_name,right_name,label")):
        started, folder = time.perf_counter(), Path(work, name)
        qastack.run(train, config=preset, work=folder, columns=columns)
        seconds = time.perf_counter() - started
        found = qastack.predict(test, work=folder)["is_duplicate"] > 0.5
        print(f"{name}: F1 {f1_score(labels, found):.1%}, trained in {seconds:.0f} s")


if __name__ == "__main__":
    main(*sys.argv[1:])
