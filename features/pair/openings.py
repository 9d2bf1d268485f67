"""Reading a long pair past the opening that its texts share, such as a help desk's standard notice."""

import re
from itertools import takewhile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.limits import LONGEST_TEXT

# An opening of this length fills half of what the features read.
_LONG_OPENING = LONGEST_TEXT // 2
# At most so much of the sentence in which the texts part is kept, as the context of their difference.
_CONTEXT = 200
_WORD = re.compile(r"[^\s。]{1,40}。?|。")
_SENTENCE_END = re.compile(r"[.?!:]\s|[\n。？！]")


def past_shared_openings(texts: pa.Array, first: np.ndarray, second: np.ndarray) -> tuple[np.ndarray, list[pa.Array]]:
    """The pairs of whole `texts` that share a long opening, and what is left of each side there."""
    sizes = pc.binary_length(texts).to_numpy()
    long_rows = np.flatnonzero(np.minimum(sizes[first], sizes[second]) > _LONG_OPENING)
    all_rests = {row: _rests(texts[first[row]].as_py(), texts[second[row]].as_py()) for row in long_rows.tolist()}
    found = {row: rests for row, rests in all_rests.items() if rests}
    sides = [pa.array([rests[side] for rests in found.values()], pa.large_string()) for side in (0, 1)]
    return np.array(list(found), np.int64), sides


def _rests(first: str, second: str) -> tuple[str, str] | None:
    if not (ends := _ends_of_opening(first, second)):
        return None
    rests = [_from_its_sentence(text, end) for text, end in zip((first, second), ends, strict=True)]
    # A form has a standard ending too. By itself a shared ending stays, since it is often the same stack trace.
    if lengths := _ends_of_opening(rests[0][::-1], rests[1][::-1]):
        rests = [_to_its_sentence(text, len(text) - length) for text, length in zip(rests, lengths, strict=True)]
    return rests[0][:LONGEST_TEXT].strip(), rests[1][:LONGEST_TEXT].strip()


def _ends_of_opening(first: str, second: str) -> tuple[int, int] | None:
    """None unless it is long, and is not all of both. Words are compared whatever their case and spacing."""
    words = zip(_WORD.finditer(first), _WORD.finditer(second), strict=False)
    ends = 0, 0
    for one, other in takewhile(lambda pair: pair[0][0].lower() == pair[1][0].lower(), words):
        ends = one.end(), other.end()
    return None if min(ends) < _LONG_OPENING or ends == (len(first), len(second)) else ends


def _to_its_sentence(text: str, place: int) -> str:
    found = _SENTENCE_END.search(text, max(place - 2, 0), place + _CONTEXT)
    return text[: found.end() if found else place + _CONTEXT]


def _from_its_sentence(text: str, place: int) -> str:
    start = place - _CONTEXT
    for found in _SENTENCE_END.finditer(text, start, min(place + 1, len(text) - 1)):
        start = found.end()
    return text[start:]
