"""The answer ranker's feature families.

A family has `apply(state, candidates, files)`. Its state comes from `fit(candidates)`, or if it reads labels from
`learn(candidates, targets)`, where a hidden label is NaN.
"""

from typing import Literal, NamedTuple


class Family(NamedTuple):
    reads_labels: bool = False
    form: Literal["dense", "sparse", "texts"] = "dense"
    files: tuple[str, ...] = ()
    needs: tuple[str, ...] = ()
    """It is left out unless the table has one of these columns."""


FAMILIES = {
    "similarity": Family(),
    "translation": Family(reads_labels=True),
    "density": Family(),
    "correlation": Family(reads_labels=True),
    "quality": Family(),
    # Candidates that BM25 retrieved are no thread, and each of them is some question's best answer.
    "peers": Family(needs=("label",)),
    "wording": Family(form="sparse", needs=("label",)),
    "position": Family(needs=("position",)),
    "thread": Family(needs=("author",)),
    "author_record": Family(reads_labels=True, needs=("author",)),
    "relevance": Family(files=("pretrained",)),
    "meaning": Family(files=("sentence_encoder",)),
    "sequences": Family(form="texts"),
}


def module_of(name: str) -> str:
    return f"jobs.answers.features.{name}"
