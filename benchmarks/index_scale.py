"""Time `qastack index` and `dedupe` at two sizes each, of which one is ten times the other.

python benchmarks/index_scale.py DATA_FOLDER WORK_FOLDER

The work folder's search has been trained, as by search_quality.py. Its index is left alone. No pretrained encoder
is used.
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from search_quality import load
from whole_run import timed


def main(data: Path, trained: Path) -> None:
    questions = pd.DataFrame({"question": load(data)[0]}).sample(frac=1, random_state=0).rename_axis("id")
    for command, share in (("index", 0.1), ("index", 1), ("dedupe", 0.01), ("dedupe", 0.1)):
        with TemporaryDirectory() as scratch:
            work, table, count = Path(scratch, "work"), Path(scratch, "questions.csv"), round(share * len(questions))
            shutil.copytree(trained, work, ignore=shutil.ignore_patterns("cache", "index.*", "*.sqlite*"))
            questions[:count].to_csv(table)
            out = ["--out", Path(scratch, "clusters.csv")] if command == "dedupe" else []
            timed(f"{command}, {count:,} questions", command, table, "--work", work, "--encoder", "none", *out)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
