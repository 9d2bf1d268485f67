"""What shows in a text without reading it: its length, capitals, digits, marks and negations."""

import numpy as np
import pyarrow.compute as pc

from ..core.columns import Numbers
from ..core.texts import State, Texts
from .rows import SingleTexts

_NEGATIONS = "not no never nor neither none nothing nobody without"


def apply(state: State, rows: SingleTexts) -> Numbers:
    return counts_of(rows.texts)


def counts_of(texts: Texts) -> Numbers:
    raw, tokens, characters = texts.array("raw"), texts.tokens("clean"), texts.characters("raw")
    points = characters.values.view(np.int64)
    present = np.flatnonzero(np.bincount(points))
    counts = {"characters": characters.lengths, "words": texts.tokens("stem").lengths}
    for name, test in {
        "capitals": str.isupper,
        "digits": str.isdigit,
        "question_marks": "?？؟".__contains__,
    }.items():
        passes = np.zeros(present.max(initial=0) + 1, bool)
        passes[present] = [test(chr(point)) for point in present]
        counts[name] = characters.sum(passes[points])
    return counts | {
        "math_tags": pc.count_substring(raw, "[math]").to_numpy(),
        "negations": tokens.sum(tokens.among(_NEGATIONS)),
    }
