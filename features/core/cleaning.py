"""Splitting texts into tokens, keeping what tells questions apart: C, C++ and C#; 1.5 and 15; accents; emoji."""

import unicodedata

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from Stemmer import Stemmer

from ...data.limits import LONGEST_TEXT
from .jit import jit
from .ragged import utf8_of

_WORD_BYTES = 16
_SPACE = ord(" ")

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(rf"(?V1)\d+(?:[.,:]\d+)+|[\w--[{_UNSPACED}]]+(?:\+\+|#(?!\w))?|\X")
_SUBTLE = r"[^!-~]|['+#_]|\d[.,:]\d|(?i:cannot)"
PUNCTUATION = r"^[\pP\pC]+$"
_THOUSANDS = regex.compile(r"\d{1,3}(?:,\d{2,3})*,\d{3}")
_CONTRACTION = regex.compile(r"(?i)(?:\bcan|\bwon|n)'t\b|\bcannot\b|(?<=\w)'(?:re|ve|ll|m|d|s)\b")
_SPELT_OUT = {
    "can't": "can not", "cannot": "can not", "won't": "will not", "n't": "not", "'re": "are",
    "'ve": "have", "'ll": "will", "'m": "am", "'d": "would", "'s": "s",
}  # fmt: skip


def prepare(texts: pa.Array, longest: int = LONGEST_TEXT) -> pa.Table:
    """Four views of each text. All but `raw` are tokens joined by single spaces.

    `clean` is `cased` in lower case, token for token. `stem` is stemmed and has no punctuation.
    """
    raw = texts.cast(pa.large_string())
    if pc.any(pc.greater(pc.binary_length(raw), longest)).as_py():
        raw = pc.utf8_slice_codeunits(raw, 0, longest)
    # Python sees each distinct stretch between spaces, and each distinct token, once, however often it occurs.
    pieces = pc.utf8_split_whitespace(raw)
    piece_of = pieces.flatten().dictionary_encode()
    cased = _split(piece_of.dictionary)
    clean = pc.utf8_lower(cased)
    tokens = pc.split_pattern(clean, " ")
    token_of = tokens.flatten().dictionary_encode()
    stem = _joined(_stems(token_of.dictionary), token_of.indices, tokens.offsets)
    views = {"cased": cased, "clean": clean, "stem": stem}
    return pa.table(
        {"raw": raw} | {name: _joined(view, piece_of.indices, pieces.offsets) for name, view in views.items()}
    )


def _split(pieces: pa.Array) -> pa.Array:
    """Each piece as tokens with spaces between."""
    subtle = pc.match_substring_regex(pieces, _SUBTLE)
    split = pa.array([_tokens(piece) for piece in pieces.filter(subtle).to_pylist()], pa.large_string())
    # In the rest, each mark is simply a token.
    spaced = pc.replace_substring_regex(pieces, "[[:punct:]]", r" \0 ")
    return pc.replace_with_mask(pc.ascii_trim(pc.replace_substring(spaced, "  ", " "), " "), subtle, split)


def _tokens(piece: str) -> str:
    piece = unicodedata.normalize("NFKC", piece).replace("’", "'")
    if "'" in piece or "cannot" in piece.lower():
        piece = _CONTRACTION.sub(lambda found: " " + _SPELT_OUT.get(found[0].lower(), found[0]), piece)
    tokens = [token for part in piece.split() for token in _TOKEN.findall(part)]
    if "," in piece:
        tokens = [token.replace(",", "") if _THOUSANDS.fullmatch(token) else token for token in tokens]
    return " ".join(tokens)


def _stems(tokens: pa.Array) -> pa.Array:
    """Empty for punctuation."""
    is_punctuation = regex.compile(PUNCTUATION).match
    words = [token if token.isalnum() or not is_punctuation(token) else "" for token in tokens.to_pylist()]
    return pa.array(Stemmer("english", 0).stemWords(words), pa.large_string())


def _joined(parts: pa.Array, indices: pa.Array, offsets: pa.Array) -> pa.Array:
    """For each run of indices, the parts that are not empty, with spaces between."""
    content, starts = utf8_of(parts)
    content, bounds = _join(np.pad(content, (0, _WORD_BYTES)), starts, indices.to_numpy(), offsets.to_numpy())
    return pa.LargeStringArray.from_buffers(len(bounds) - 1, pa.py_buffer(bounds), pa.py_buffer(content))


@jit()
def _join(
    content: np.ndarray, starts: np.ndarray, indices: np.ndarray, runs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    size = len(indices) + _WORD_BYTES
    for part in indices:
        size += starts[part + 1] - starts[part]
    joined, bounds, filled = np.empty(size, np.uint8), np.zeros(len(runs), np.int64), 0
    for run in range(len(runs) - 1):
        for place in range(runs[run], runs[run + 1]):
            start, length = starts[indices[place]], starts[indices[place] + 1] - starts[indices[place]]
            # Copying a fixed amount, to be partly overwritten, spares a mispredicted branch for every word.
            for block in range(0, length, _WORD_BYTES):
                for i in range(_WORD_BYTES):
                    joined[np.uint64(filled + block + i)] = content[np.uint64(start + block + i)]
            joined[filled + length] = _SPACE
            filled += length + (length > 0)
        filled -= filled > bounds[run]
        bounds[run + 1] = filled
    return joined[:filled], bounds
