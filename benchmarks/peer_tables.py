"""Write the two tables that a tabular peer is given: the baseline's 21 columns, and qastack's own features.

python benchmarks/peer_tables.py DATA_FOLDER WORK_FOLDER OUT_FOLDER

The work folder holds a finished run. Each table has the training rows, then the public test rows.
"""

import sys
from pathlib import Path

import pandas as pd
from baseline import baseline_columns

from qastack.data.sources import Sources
from qastack.features.catalog import PAIR_FAMILIES
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.status import last_plan
from qastack.steps.row_tables import RowTable, read_column
from qastack.steps.step import with_ancestors
from qastack.steps.work import Work


def own_columns(work: Work) -> pd.DataFrame:
    """All dense families but those that need layer 1. A training row gets its label columns out of fold."""
    plan, cache = last_plan(TASK, work), work.cache
    for step in with_ancestors(plan.families.steps.values()):
        cache.record(step)
    fold_of_row = read_column(cache.path(plan.data.parts["folds"]), "fold")
    parts = []
    for name, step in plan.families.steps.items():
        if PAIR_FAMILIES[name].form == "dense" and not PAIR_FAMILIES[name].weighted:
            table = RowTable(cache.path(step.output()))
            own_fold = [table.train(fold).to_pandas()[fold_of_row == fold] for fold in range(plan.config.folds)]
            rows = [pd.concat(own_fold).sort_index(), table.test().to_pandas()]
            parts.append(pd.concat(rows, ignore_index=True).add_prefix(f"{name}_"))
    return pd.concat(parts, axis=1)


def main(data: Path, work: Path, out: Path) -> None:
    sources = Sources.in_folder(data)
    train, test = (pd.read_csv(path, keep_default_na=False) for path in (sources.train, sources.tests[0]))
    public = test[["test_id"]].merge(pd.read_csv(data / "solution.csv"), how="left")["is_duplicate"]
    pairs = pd.concat([train, test.assign(is_duplicate=public)], ignore_index=True)
    out.mkdir(parents=True, exist_ok=True)
    for name, columns in (("own", own_columns(Work(work))), ("baseline", baseline_columns(pairs))):
        table = columns.assign(label=pairs["is_duplicate"], public=pairs.index >= len(train))
        table.dropna(subset="label").to_parquet(out / f"{name}.parquet", index=False)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:4]))
