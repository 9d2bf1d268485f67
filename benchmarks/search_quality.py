"""Misses and false alarms of the search on the Quora questions, beside BM25.

python benchmarks/search_quality.py DATA_FOLDER WORK_FOLDER [QUERIES] [ENCODER]

The work folder holds a run on the data. ENCODER is none by default, since the default encoder has seen these pairs.

Indexes every distinct question, and asks the first question of each public duplicate pair, leaving its own entry out.
A hit is its partner, or a question that known duplicates link to it, in the top 10. For false alarms the whole
cluster is left out. The data has unlabelled duplicates, so some false alarms of every system are none.
"""

import sys
from pathlib import Path

import bm25s
import networkx as nx
import numpy as np
import pandas as pd
from Stemmer import Stemmer

import qastack
from qastack.data.sources import Sources
from qastack.jobs.search.question import LIKELY

TOP, DEPTH = 10, 200


def load(data: Path) -> tuple[pd.Index, pd.DataFrame, list[set[int]]]:
    """The questions; the queries, and whether training has seen either question; each query's cluster."""
    sources, sides = Sources.in_folder(data), ["question1", "question2"]
    train, test = (pd.read_csv(path, keep_default_na=False) for path in (sources.train, sources.tests[0]))
    questions = pd.Index(pd.concat([table[side].str.strip() for table in (train, test) for side in sides]).unique())
    questions = questions.drop("", errors="ignore")
    for table in (train, test):
        table[sides] = np.column_stack([questions.get_indexer(table[side].str.strip()) for side in sides])
    public = test.merge(pd.read_csv(data / "solution.csv")).query("is_duplicate == 1 and question1 != question2")
    links = nx.Graph(pd.concat([train.query("is_duplicate == 1"), public])[sides].to_numpy().tolist())
    cluster_of = {member: cluster for cluster in nx.connected_components(links) for member in cluster}
    queries = public.assign(unseen=~public[sides].isin(train[sides].to_numpy().ravel()).any(axis=1))
    queries = queries.sample(frac=1, random_state=0)
    return questions, queries, [cluster_of[query] for query in queries["question1"]]


def by_bm25(questions: pd.Index, asked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    def tokens(texts: pd.Index) -> list[list[str]]:
        return bm25s.tokenize(list(texts), stemmer=Stemmer("english"), return_ids=False, show_progress=False)

    index = bm25s.BM25(backend="numba")
    index.index(tokens(questions), show_progress=False)
    return index.retrieve([words or [""] for words in tokens(questions[asked])], k=DEPTH, show_progress=False)


def judged(found: tuple, asked: np.ndarray, clusters: list[set[int]]) -> pd.DataFrame:
    """For each query: the best score of a hit, and that of a question outside its cluster."""
    rows = []
    for keys, scores, query, cluster in zip(*found, asked, clusters, strict=False):
        others = [(key, score) for key, score in zip(keys, scores, strict=True) if key != query]
        hit = max((score for key, score in others[:TOP] if key in cluster), default=-np.inf)
        rows.append((hit, max((score for key, score in others if key not in cluster), default=-np.inf)))
    return pd.DataFrame(rows, columns=["hit", "alarm"])


def main(data: Path, work: Path, most: int | None, encoder: str) -> None:
    questions, queries, clusters = load(data)
    asked, unseen = queries["question1"].to_numpy()[:most], queries["unseen"].to_numpy()[:most]
    index = qastack.Index(work, encoder=encoder, progress=qastack.ConsoleProgress())
    index.add(list(questions), range(len(questions)))

    # One more than ten, for the query's own entry. A cluster that fills them all is searched again, deeper.
    matches = [index.search(questions[query], TOP + 1) for query in asked]
    ours = judged(_unzipped(matches), asked, clusters)
    for row in np.flatnonzero(np.isinf(ours["alarm"])):
        deeper = judged(_unzipped([index.search(questions[asked[row]], 100)]), asked[row:], clusters[row:])
        ours.loc[row, "alarm"] = deeper["alarm"][0]
    systems = {"qastack": ours, "BM25": judged(by_bm25(questions, asked), asked, clusters)}

    shown = [(questions[query], m) for query, found in zip(asked, matches, strict=True) for m in found[1:]]
    predicted = qastack.Model(work).predict([text for text, _ in shown], [match.question for _, match in shown])
    is_likely = np.array([match.probability >= LIKELY for _, match in shown])
    print(f"Of {len(shown):,} matches, likely only in the search: {np.sum(is_likely & (predicted < LIKELY)):,}")
    print(f"  likely only in predict: {np.sum(~is_likely & (predicted >= LIKELY)):,}")
    for name, kept in (("all", np.ones(len(asked), bool)), ("unseen in training", unseen)):
        recalls = np.array([0.5, np.mean(ours["hit"][kept] >= LIKELY)])
        print(f"{kept.sum():,} queries, {name}: misses; false alarms at 50% recall, and at qastack's {recalls[1]:.1%}")
        for system, found in systems.items():
            thresholds = np.quantile(found["hit"][kept], 1 - recalls, method="higher")
            shares = [np.isinf(found["hit"][kept]).mean(), *(np.mean(found["alarm"][kept] >= t) for t in thresholds)]
            print(f"  {system:8}", *(f"{share:8.2%}" for share in shares))


def _unzipped(matches: list[list[qastack.Match]]) -> tuple[list, list]:
    return [[int(m.id) for m in found] for found in matches], [[m.probability for m in found] for found in matches]


if __name__ == "__main__":
    main(
        Path(sys.argv[1]), Path(sys.argv[2]), int(sys.argv[3]) if sys.argv[3:] else None, (sys.argv[4:] or ["none"])[0]
    )
