"""Write the two tables that a tabular peer is given: the baseline's 21 columns, and qastack's own features.

python benchmarks/peer_tables.py DATA_FOLDER WORK_FOLDER OUT_FOLDER

The work folder holds a finished run. Each table has the training rows, then the public test rows.
"""

import sys
from pathlib import Path

import pandas as pd
from baseline import baseline_columns

import qastack
from qastack.data.sources import Sources


def main(data: Path, work: Path, out: Path) -> None:
    sources = Sources.in_folder(data)
    train, test = (pd.read_csv(path, keep_default_na=False) for path in (sources.train, sources.tests[0]))
    public = test[["test_id"]].merge(pd.read_csv(data / "solution.csv"), how="left")["is_duplicate"]
    pairs = pd.concat([train, test.assign(is_duplicate=public)], ignore_index=True)
    out.mkdir(parents=True, exist_ok=True)
    own = qastack.run(work=work, only="features").features().reset_index(drop=True)
    for name, columns in (("own", own), ("baseline", baseline_columns(pairs))):
        table = columns.assign(label=pairs["is_duplicate"], public=pairs.index >= len(train))
        table.dropna(subset="label").to_parquet(out / f"{name}.parquet", index=False)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
