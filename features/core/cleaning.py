"""Splitting texts into tokens, keeping what tells questions apart: C, C++ and C#; 1.5 and 15; accents; emoji."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from Stemmer import Stemmer

# Edit distances are quadratic in length, so features read only this much of a text.
LONGEST_TEXT = 2000

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(rf"(?V1)\d+(?:[.,:]\d+)+|[\w--[{_UNSPACED}]]+(?:\+\+|#(?!\w))?|\X")
_PUNCTUATION = regex.compile(r"[\p{P}\p{C}]+")
_THOUSANDS = regex.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}")
_CONTRACTION = regex.compile(r"(?i)(?:\bcan|\bwon|n)'t\b|\bcannot\b|(?<=\w)'(?:re|ve|ll|m|d|s)\b")
_SPELT_OUT = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "n't": "not", "'re": "are",
    "'ve": "have", "'ll": "will", "'m": "am", "'d": "would", "'s": "s",
}  # fmt: skip


def prepare(texts: pa.Array) -> pa.Table:
    """Four views of each text. All but `raw` are tokens joined by single spaces.

    `clean` is `cased` in lower case, token for token. `stem` is stemmed and has no punctuation.
    """
    raw = pc.utf8_slice_codeunits(texts.cast(pa.large_string()), 0, LONGEST_TEXT)
    pieces = pc.utf8_split_whitespace(raw)
    # Python sees each distinct stretch between spaces once, however often it occurs.
    encoded = pieces.flatten().dictionary_encode()
    cased = [_tokens(piece) for piece in encoded.dictionary.to_pylist()]
    clean = [piece.lower() for piece in cased]
    stemmer = Stemmer("english", 0)
    stem = [" ".join(stemmer.stemWords(_without_punctuation(piece))) for piece in clean]
    offsets, indices = pieces.offsets.to_numpy(), encoded.indices.to_numpy()
    views = {"cased": cased, "clean": clean, "stem": stem}
    return pa.table({"raw": raw} | {name: _rejoin(view, indices, offsets) for name, view in views.items()})


def _tokens(piece: str) -> str:
    if piece.isascii() and piece.isalnum() and not piece.endswith("annot"):
        return piece
    piece = unicodedata.normalize("NFKC", piece).replace("’", "'")
    piece = _CONTRACTION.sub(lambda found: " " + _SPELT_OUT.get(found[0].lower(), found[0]), piece)
    tokens = (token for part in piece.split() for token in _TOKEN.findall(part))
    return " ".join(t.replace(",", "") if "," in t and _THOUSANDS.fullmatch(t) else t for t in tokens)


def _without_punctuation(piece: str) -> list[str]:
    return [token for token in piece.split() if token.isalnum() or not _PUNCTUATION.fullmatch(token)]


def _rejoin(pieces: list[str], indices: np.ndarray, offsets: np.ndarray) -> pa.Array:
    strings = pa.array(pieces, pa.large_string())
    kept = (pc.binary_length(strings).to_numpy() > 0)[indices]
    lists = pa.LargeListArray.from_arrays(np.r_[0, np.cumsum(kept)][offsets], strings.take(indices[kept]))
    return pc.binary_join(lists, pa.scalar(" ", pa.large_string()))
