"""A sparse bag of the text's runs of letters, which survive misspelling and need no spaces between words."""

import pyarrow as pa
import pyarrow.compute as pc

from ...steps.row_tables import Columns
from ..core.hashed_bags import hashed_bags
from ..core.ragged import Ragged
from ..core.texts import State, Texts
from .rows import SingleTexts

_SIZES = (3, 4, 5)


def apply(state: State, rows: SingleTexts) -> Columns:
    letters = letters_of(rows.texts.array("clean"))
    return {"runs": hashed_bags([[letters.ngrams(size)] for size in _SIZES])}


def letters_of(texts: pa.Array) -> Ragged:
    """With a space at either end, so that the first and the last word have edges like any other."""
    nothing, space = (pa.scalar(text, texts.type) for text in ("", " "))
    padded = pc.binary_join_element_wise(nothing, texts, nothing, space)
    return Texts(pa.table({"padded": padded})).characters("padded")
