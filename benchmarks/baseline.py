"""The usual public solution's 21 columns, computed its way: row by row, with pandas, fuzzywuzzy and networkx.

fuzzywuzzy runs with its C speed-up, and the substring comes from difflib, which beats the usual `distance`.
"""

import re
from collections import Counter
from difflib import SequenceMatcher

import networkx as nx
import pandas as pd
from fuzzywuzzy import fuzz

from qastack.features.core.texts import STOP_WORDS

STOPS = set(STOP_WORDS.split())
REWRITES = {
    "won't": "will not", "can't": "can not", "cannot": "can not", "n't": " not", "what's": "what is",
    "it's": "it is", "'ve": " have", "i'm": "i am", "'re": " are", "'ll": " will", "%": " percent ",
    "$": " dollar ", "’": "'", ",000": "k",
}  # fmt: skip
TOKEN_COLUMNS = [f"{kind}_{end}" for kind in ("content", "stop", "token") for end in ("min", "max")] + [
    "last_same", "first_same", "length_difference", "length_mean",
]  # fmt: skip


def clean(text: str) -> str:
    text = text.lower()
    for old, new in REWRITES.items():
        text = text.replace(old, new)
    return re.sub(r"\W+", " ", text).strip()


def token_columns(first: str, second: str) -> list[float]:
    a, b = first.split(), second.split()
    if not a or not b:
        return [0.0] * len(TOKEN_COLUMNS)
    values = []
    for left, right in ((set(a) - STOPS, set(b) - STOPS), (set(a) & STOPS, set(b) & STOPS), (set(a), set(b))):
        values += [len(left & right) / (pick(len(left), len(right)) + 1e-4) for pick in (min, max)]
    return [*values, a[-1] == b[-1], a[0] == b[0], abs(len(a) - len(b)), (len(a) + len(b)) / 2]


def substring_share(first: str, second: str) -> float:
    longest = SequenceMatcher(None, first, second, autojunk=False).find_longest_match().size
    return longest / (min(len(first), len(second)) + 1)


def baseline_columns(pairs: pd.DataFrame) -> pd.DataFrame:
    """`pairs` holds question1 and question2, of the training and the test rows."""
    texts = pd.DataFrame({"a": pairs["question1"].apply(clean), "b": pairs["question2"].apply(clean)})
    tokens = texts.apply(lambda row: token_columns(row["a"], row["b"]), axis=1)
    columns = pd.DataFrame(tokens.tolist(), columns=TOKEN_COLUMNS, dtype=float)
    for scorer in (
        fuzz.token_set_ratio,
        fuzz.token_sort_ratio,
        fuzz.QRatio,
        fuzz.partial_ratio,
        substring_share,
    ):
        columns[scorer.__name__] = texts.apply(lambda row, scorer=scorer: scorer(row["a"], row["b"]), axis=1)

    graph = nx.Graph(zip(pairs["question1"], pairs["question2"], strict=True))
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    frequency = Counter(pairs["question1"]) + Counter(pairs["question2"])
    for name, values in (("core", nx.core_number(graph)), ("frequency", frequency)):
        sides = pd.concat([pairs[side].apply(values.get) for side in ("question1", "question2")], axis=1)
        columns[f"{name}_min"], columns[f"{name}_max"] = sides.min(axis=1), sides.max(axis=1)

    def common(row: pd.Series) -> tuple[int, float]:
        a, b = set(graph[row["question1"]]), set(graph[row["question2"]])
        return len(a & b), len(a & b) / max(1, min(len(a), len(b)))

    columns[["common", "common_share"]] = pairs.apply(common, axis=1).tolist()
    return columns
