"""Cells that hold several tags: how they are parted, and which spellings are one tag."""

import re
from collections.abc import Sequence
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.table import Table, first_true, quoted
from ...errors import InputError

SEPARATORS = {"space": " ", "comma": ",", "bar": "|", "semicolon": ";", "newline": "\n"}
_ANGLED, _BARRED = r"^(?:<[^<>]+>\s*)+$", r"^\|.*\|$"
# Lists as Python, NumPy, JSON and PostgreSQL print them.
_PRINTED = r"(?s)^(?:\[.*\]|\{.*\})$"
# In this spelling only: `null` and `nan` are real tags.
_NO_TAGS = r"^(?:NULL|\\N|NA|#?N/A|NaN|None|<NA>|-)$"
# Stands for any separator. No text holds it.
_UNIT = "\x1f"
_RARE_MARK = 0.2
_ROWS_TO_A_CATEGORY = 5


class Style(NamedTuple):
    separator: str
    opening: str = ""
    closing: str = ""

    def __str__(self) -> str:
        return repr(self.join(["a", "b"]))

    def join(self, tags: Sequence[str]) -> str:
        return self.opening + self.separator.join(tags) + self.closing if tags else ""

    @property
    def mark(self) -> str:
        return self.separator.strip() or self.separator


class TagLists(NamedTuple):
    """Each tag of each row, in the rows' order."""

    rows: np.ndarray
    names: pa.Array

    @classmethod
    def of(cls, lists: pa.Array) -> "TagLists":
        return cls.tidied(pc.list_parent_indices(lists).to_numpy(), pc.list_flatten(lists))

    @classmethod
    def tidied(cls, rows: np.ndarray, names: pa.Array) -> "TagLists":
        names = tidy(names)
        is_filled = pc.not_equal(names, "")
        return cls(rows[is_filled.to_numpy(zero_copy_only=False)], names.filter(is_filled))


def tidy(names: pa.Array) -> pa.Array:
    return pc.utf8_normalize(pc.utf8_trim_whitespace(names.cast(pa.large_string())), "NFC")


def keys_of(names: pa.Array) -> pa.Array:
    """`Python` and `python` are one tag. Ids such as `aB3x` and `Ab3x` stay apart."""
    lower = pc.utf8_lower(names)
    if lower.equals(names):
        return names
    is_id = reduce(pc.and_, (pc.match_substring_regex(names, sign) for sign in (r"\d", "[a-z]", "^[^ ]+[A-Z][^ ]*$")))
    return pc.if_else(is_id, names, lower)


def usual_spellings(names: pa.Array) -> pa.Array:
    """Each distinct tag, as it is most often written, in alphabetical order."""
    if _count(names, r"^\d+\.0$") == len(names):
        names = pc.utf8_slice_codeunits(names, 0, -2)
    counted = pc.value_counts(names)
    spellings = pa.table({"name": counted.field("values"), "count": counted.field("counts")})
    spellings = spellings.sort_by([("count", "descending"), ("name", "descending")])["name"].combine_chunks()
    keys = keys_of(spellings)
    return spellings.take(pc.index_in(pc.unique(keys).sort(), keys))


def without_placeholders(cells: pa.Array) -> pa.Array:
    cells = pc.utf8_trim_whitespace(cells)
    return pc.if_else(pc.match_substring_regex(cells, _NO_TAGS), "", cells)


def named_style(separator: str) -> Style:
    mark = SEPARATORS.get(separator.lower(), separator)
    if mark not in SEPARATORS.values():
        raise InputError(f"--separator is one of {', '.join(SEPARATORS)}; not {separator!r}.")
    return Style(mark)


def found_style(table: Table, cells: pa.Array) -> Style:
    """How a training table parts its tags. Where that could be read in two ways, the user must say."""
    filled = cells.filter(pc.not_equal(cells, ""))
    for pattern, style in {
        _ANGLED: Style("><", "<", ">"),
        _BARRED: Style("|", "|", "|"),
        _PRINTED: Style(", "),
    }.items():
        if 2 * _count(filled, pattern) > len(filled):
            return style
    counts = {mark: _count(filled, re.escape(mark)) for mark in "|;,\n"}
    mark = max(counts, key=counts.__getitem__)
    spaced = filled.filter(pc.match_substring_regex(filled, rf"^[^{re.escape(mark)}]*$"))
    spaced = spaced.filter(pc.match_substring_regex(spaced, r"[\s\pZ]"))
    if counts[mark] > _RARE_MARK * len(spaced) and not _are_lists(spaced, split(filled, mark).names):
        return Style(f"{mark} " if 2 * _count(filled, re.escape(f"{mark} ")) > counts[mark] else mark)
    if counts[mark] or (len(spaced) and _are_categories(filled)):
        name = next(name for name, own in SEPARATORS.items() if own == mark) if counts[mark] else "comma"
        raise table.error(
            f"{quoted(spaced[0].as_py())} may be one tag or several. "
            f"Add --separator space if spaces part the tags, or --separator {name} if a tag can hold spaces.",
            first_true(pc.equal(cells, spaced[0])),
        )
    return Style(" ")


def split(cells: pa.Array, marks: str) -> TagLists:
    """At any of the marks. A cell in brackets of its own is parted at those, whatever the marks are."""
    is_angled, is_printed = (pc.match_substring_regex(cells, pattern) for pattern in (_ANGLED, _PRINTED))
    pattern = "[" + re.escape(marks) + (r"\s\pZ" if " " in marks else "") + "]"
    parted = pc.replace_substring_regex(cells, pattern, _UNIT)
    if pc.any(is_angled).as_py():
        parted = pc.if_else(is_angled, pc.replace_substring_regex(cells, "[<>]", _UNIT), parted)
    if pc.any(is_printed).as_py():
        brackets = r"""^[\[{]\s*['"]?|['"]?\s*[\]}]$|['"]?\s*(?:,|\]\s*\[)\s*['"]?|['"]\s+['"]"""
        parted = pc.if_else(is_printed, pc.replace_substring_regex(cells, brackets, _UNIT), parted)
    return TagLists.of(pc.split_pattern(parted, _UNIT))


class TagNames:
    """The tags that a model knows, numbered."""

    def __init__(self, names: pa.Array, style: Style) -> None:
        self.names, self.style = names, style

    def __len__(self) -> int:
        return len(self.names)

    def numbers(self, names: pa.Array) -> np.ndarray:
        """-1 for a tag that is not among these."""
        keys = keys_of(names).dictionary_encode()
        # pandas writes the id 12 as 12.0 in a column that has gaps.
        find = self._numbers.get
        numbers = [
            find(key, find(key.removesuffix(".0"), -1) if key[0].isdecimal() else -1)
            for key in keys.dictionary.to_pylist()
        ]
        return np.array(numbers, np.int64)[keys.indices.to_numpy()]

    def split(self, cells: pa.Array) -> TagLists:
        """A later table may part its tags otherwise: any separator counts that no tag's name holds."""
        marks = self._marks
        if self.style.mark != " " and _count(cells, "[" + re.escape(marks.replace(" ", "")) + "]"):
            marks = marks.replace(" ", "")
        return split(cells, marks)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {key: number for number, key in enumerate(keys_of(self.names).to_pylist())}

    @cached_property
    def _marks(self) -> str:
        unused = (mark for mark in SEPARATORS.values() if not _count(self.names, re.escape(mark)))
        return _UNIT + "".join({*unused, self.style.mark} & set(SEPARATORS.values()))


def _count(cells: pa.Array, pattern: str) -> int:
    return pc.sum(pc.match_substring_regex(cells, pattern), min_count=0).as_py()


def _are_lists(spaced: pa.Array, tags: pa.Array) -> bool:
    """Whether most words of these cells are tags elsewhere, as when two exports were joined."""
    words = pc.utf8_split_whitespace(spaced).flatten()
    return 4 * pc.sum(pc.is_in(words, tags), min_count=0).as_py() > 3 * len(words)


def _are_categories(cells: pa.Array) -> bool:
    """Tags combine into more sets than there are tags. A few phrases such as `Billing issue` do not."""
    distinct = pc.unique(cells)
    words = pc.unique(pc.utf8_split_whitespace(distinct).flatten())
    return len(distinct) <= min(len(words), len(cells) / _ROWS_TO_A_CATEGORY)
