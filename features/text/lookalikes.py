"""Seeing through letters that only look like Latin ones, such as a Cyrillic а in "pаypаl"."""

import unicodedata
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex

_WORD = regex.compile(r"\w+")
_LATIN = regex.compile(r"\p{Latin}")
_FOREIGN = regex.compile(r"(?V1)[\p{Cyrillic}\p{Greek}\p{Armenian}\p{Cherokee}\p{Coptic}\p{Lisu}]")
# Persian, Indic scripts and emoji need these characters, so they count only within a Latin, Cyrillic or Greek word.
_INVISIBLE = regex.compile(r"(?<=[\p{Latin}\p{Cyrillic}\p{Greek}\d])\p{Default_Ignorable_Code_Point}+(?=\w)")
_STYLED = regex.compile(r"[\U0001D400-\U0001D7FFⒶ-ⓩＡ-Ｚａ-ｚ]")
_MARKS = regex.compile(r"(?<=\p{Latin})\p{M}+|[^\p{L}\p{M}\p{N}]")
_SAME_SHAPE = str.maketrans("01i35", "olles")


def undisguised(texts: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """The texts as a reader takes them, and how many characters of each were a disguise."""
    is_odd = pc.invert(pc.string_is_ascii(texts))
    found = [_undisguised(text) for text in texts.filter(is_odd).to_pylist()]
    counts = np.zeros(len(texts))
    if not found:
        return texts, counts
    plain, counts[is_odd.to_numpy(zero_copy_only=False)] = zip(*found, strict=True)
    return pc.replace_with_mask(texts, is_odd, pa.array(plain, texts.type)), counts


def skeletons(names: pa.Array) -> pa.Array:
    """Names that a hasty reader would confuse, such as Admin, Аdmin and ad_m1n, get the same one."""
    return pa.array([_skeleton(name) for name in names.to_pylist()], pa.large_string())


def _undisguised(text: str) -> tuple[str, int]:
    styled = len(_STYLED.findall(text))
    text, invisible = _INVISIBLE.subn("", unicodedata.normalize("NFKC", text))
    if not _FOREIGN.search(text):
        return text, styled + invisible
    plain = _WORD.sub(lambda word: _in_latin(word[0]), text)
    return plain, styled + invisible + sum(before != after for before, after in zip(text, plain, strict=True))


def _in_latin(word: str) -> str:
    """A word in a single script is left alone, and so is one that does not look wholly Latin."""
    if not _LATIN.search(word) or not _FOREIGN.search(word):
        return word
    latin = word.translate(_latin_twins())
    return word if _FOREIGN.search(latin) else latin


def _skeleton(name: str) -> str:
    latin = unicodedata.normalize("NFKD", name).translate(_latin_twins()).lower()
    return _MARKS.sub("", latin).translate(_SAME_SHAPE).replace("rn", "m").replace("vv", "w")


@cache
def _latin_twins() -> dict[int, str]:
    """From Unicode's list of confusable characters (UTS 39)."""
    from confusable_homoglyphs.confusables import confusables_data

    twins = {}
    for letter, others in confusables_data.items():
        shapes = [other["c"] for other in others if regex.fullmatch("[A-Za-z]", other["c"])]
        if shapes and len(letter) == 1 and letter.isalpha() and not letter.isascii():
            # The list gives l for everything that looks like a capital I.
            twins[ord(letter)] = "I" if shapes[0] == "l" and letter.isupper() else shapes[0]
    return twins
