"""Measures the guard against contrasts: on model-written pairs, and on real labels from training files.

python benchmarks/contrasts.py written [WORK ...]     each WORK is a trained model, whose predict is measured too
python benchmarks/contrasts.py real DATA
python benchmarks/contrasts.py cost DATA WORK         WORK holds a model trained on the Quora pairs
python benchmarks/contrasts.py speed DATA
"""

import csv
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import pyarrow as pa
from sklearn.metrics import log_loss

import qastack
from qastack.features.pair.contrasts import Contrast, contrasts, guarded, tolerated_kinds
from qastack.jobs.duplicates.model import model_shelf
from qastack.steps.row_tables import read_column
from qastack.steps.work import Work

SAME = ("paraphrase", "typo")
COLUMNS = ["first", "second", "label"]


def sides(pairs: pd.DataFrame) -> tuple[pa.Array, pa.Array]:
    return pa.array(pairs["first"].tolist()), pa.array(pairs["second"].tolist())


def written(*works: str) -> None:
    pairs = pd.read_csv(Path(__file__).with_name("contrast_pairs.csv"))
    joined = pd.DataFrame({"guard alone": contrasts(*sides(pairs)) == 0})
    # All the texts go into one backlog, and a pair is joined if its two texts end in one cluster.
    backlog = pd.DataFrame({"question": pd.concat([pairs["first"], pairs["second"]], ignore_index=True)})
    with TemporaryDirectory() as empty:
        clusters = qastack.dedupe(backlog, work=empty)["cluster"].to_numpy()
    joined["untrained dedupe"] = clusters[: len(pairs)] == clusters[len(pairs) :]
    for work in works:
        model = qastack.Model(work)
        joined[work] = model.predict(pairs["first"], pairs["second"]) >= 0.5
        model.tolerated = None
        joined[f"{work} unguarded"] = model.predict(pairs["first"], pairs["second"]) >= 0.5
    for groups in (pairs["kind"], pairs["kind"].isin(SAME).map({True: "to join", False: "to keep apart"})):
        print(joined.groupby(groups).sum().assign(pairs=groups.value_counts()).to_string(), end="\n\n")


def quora(data: Path) -> pd.DataFrame:
    table = pd.read_csv(data / "quora/train.csv.gz", keep_default_na=False)
    return table[["question1", "question2", "is_duplicate"]].set_axis(COLUMNS, axis=1)


def labelled(data: Path) -> dict[str, pd.DataFrame]:
    mrpc = pd.read_csv(data / "mrpc/msr_paraphrase_train.txt", sep="\t", quoting=csv.QUOTE_NONE)
    lcqmc = pd.read_csv(data / "lcqmc/dev.txt", sep="\t", quoting=csv.QUOTE_NONE, names=COLUMNS)
    products = pd.read_csv(data / "products/abt-buy/train.csv.xz", keep_default_na=False)
    names = [column for column in products if "name" in column]
    tickets = pd.read_csv(data / "tickets/titanium/tickets.csv.xz", keep_default_na=False, dtype=str)
    tickets = tickets.sort_values("created").head(len(tickets) * 7 // 10).set_index("id")
    marked = tickets[tickets["duplicate_of"].isin(tickets.index)]
    whole = tickets["title"] + "\n" + tickets["body"]
    marks = {"first": whole[marked.index].to_numpy(), "second": whole[marked["duplicate_of"]].to_numpy(), "label": 1}
    return {
        "Quora": quora(data),
        "MRPC": mrpc.iloc[:, [3, 4, 0]].set_axis(COLUMNS, axis=1),
        "LCQMC": lcqmc,
        "Abt-Buy names": products[[*names, "label"]].set_axis(COLUMNS, axis=1),
        "Titanium": pd.DataFrame(marks),
    }


def real(data: str) -> None:
    """For each kind: pairs labelled duplicates / pairs flagged. Reworded pairs count only as such."""
    for name, pairs in labelled(Path(data)).items():
        kinds, labels = contrasts(*sides(pairs)), pairs["label"].to_numpy()
        print(f"{name}: {labels.sum():,} / {len(labels):,}; any kind {labels[kinds > 0].sum()} / {(kinds > 0).sum()}")
        is_reworded = kinds & Contrast.REWORDED.value != 0
        for kind in Contrast:
            is_flagged = (kinds & kind.value != 0) & (is_reworded == (kind is Contrast.REWORDED))
            print(f"  {kind.names[0]} {labels[is_flagged].sum()} / {is_flagged.sum()}", end="")
        sample = pairs.sample(min(len(pairs), 50_000), random_state=0)
        duplicates = sample[sample["label"] == 1]
        learnt = [tolerated_kinds(*sides(rows), rows["label"].to_numpy()) for rows in (sample, duplicates)]
        print(f"\n  tolerated: {learnt[0]}; from the duplicates alone: {learnt[1]}", flush=True)


def cost(data: str, work: str) -> None:
    """What the guard does to a stored stack's out-of-fold predictions."""
    pairs = quora(Path(data))
    labels, plain = pairs["label"].to_numpy(), read_column(model_shelf(Work(Path(work))).path("training:predictions"))
    voters = np.random.default_rng(0).permutation(len(pairs))[:50_000]
    tolerated = tolerated_kinds(*sides(pairs.iloc[voters]), labels[voters], plain[voters])
    for name, found in (("plain", plain), (f"guarded, but for {tolerated}", guarded(plain, *sides(pairs), tolerated))):
        print(f"{name}: log loss {log_loss(labels, found):.4f}, accuracy {np.mean((found >= 0.5) == labels):.2%}")


def speed(data: str) -> None:
    first, second = sides(quora(Path(data)).head(52_000))

    def seconds(one: pa.Array, other: pa.Array) -> float:
        start = time.perf_counter()
        contrasts(one, other)
        return time.perf_counter() - start

    print(f"first call {seconds(first[:10], second[:10]) * 1000:.0f} ms")
    print(f"{50_000 / seconds(first[:50_000], second[:50_000]):,.0f} pairs a second")
    tens = [seconds(first[start : start + 10], second[start : start + 10]) for start in range(50_000, 52_000, 10)]
    print(f"ten new pairs: median {np.median(tens) * 1000:.2f} ms")
    for count in (100, 1000, 10_000):
        text = " ".join(first[:count].to_pylist())
        taken = seconds(pa.array([f"Yes. {text} Order 1"]), pa.array([f"{text} Order 2"]))
        print(f"two texts of {len(text):,} characters: {taken * 1000:.0f} ms")


if __name__ == "__main__":
    {"written": written, "real": real, "cost": cost, "speed": speed}[sys.argv[1]](*sys.argv[2:])
