"""Whole numbers that an .xlsx sheet shows with leading zeros, as 007 or T-007. Calamine gives no number formats."""

import io
import posixpath
import re
from contextlib import suppress
from functools import cache
from typing import Any
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import BadZipFile, ZipFile

# A format's parts: a colour, a locale or padding; quoted or escaped text; any other character.
_PART = re.compile(r'\[[^]]*]|_.|"([^"]*)"|\\(.)|(.)')

_Pattern = list[str | None]
"""Fixed texts, and None for each digit."""


def show_leading_zeros(workbook: bytes, sheet_name: str, values: list[list[Any]]) -> None:
    """Replaces such numbers in `values` with their texts. Only a workbook with such a format is read a second time."""
    # A workbook need not have styles, and an old .xls file may go by the new ending.
    with (
        suppress(KeyError, BadZipFile, ElementTree.ParseError, expat.ExpatError),
        ZipFile(io.BytesIO(workbook)) as parts,
    ):
        if not (patterns := _patterns_by_style(parts)):
            return

        def visit(tag: str, attributes: dict[str, str]) -> None:
            if (pattern := patterns.get(attributes.get("s", ""))) and tag.endswith("c") and "r" in attributes:
                _show(values, attributes["r"], pattern)

        parser = expat.ParserCreate()
        parser.StartElementHandler = visit
        with parts.open(_sheet_part(parts, sheet_name)) as sheet:
            parser.ParseFile(sheet)


def _patterns_by_style(parts: ZipFile) -> dict[str, _Pattern]:
    styles = ElementTree.fromstring(parts.read("xl/styles.xml"))
    codes = {one.get("numFmtId"): one.get("formatCode", "") for one in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = [codes.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return {str(style): pattern for style, code in enumerate(used) if (pattern := _pattern(code))}


def _pattern(code: str) -> _Pattern | None:
    """None unless the format holds only digits' places and fixed text, and is padded or starts with a letter."""
    pattern: _Pattern = []
    for quoted, escaped, plain in _PART.findall(re.sub("General$|#+$", "0", code.split(";")[0])):
        if plain and plain not in "0-/() ":
            return None
        pattern.append(None if plain == "0" else quoted + escaped + plain)
    # As in T-7. A prefix such as "$" or "EUR " belongs to an amount.
    is_coded = None in pattern and re.fullmatch(r"[^\W\d]+[-_#/]?", "".join(filter(None, pattern))) and pattern[0]
    return pattern if pattern.count(None) > 1 or is_coded else None


def _sheet_part(parts: ZipFile, name: str) -> str:
    sheets = ElementTree.fromstring(parts.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet")
    links = {sheet.get("name"): value for sheet in sheets for key, value in sheet.items() if key.endswith("}id")}
    relations = ElementTree.fromstring(parts.read("xl/_rels/workbook.xml.rels"))
    targets = {relation.get("Id"): relation.get("Target", "") for relation in relations}
    return posixpath.normpath(posixpath.join("/xl", targets[links[name]])).lstrip("/")


def _show(values: list[list[Any]], reference: str, pattern: _Pattern) -> None:
    letters = reference.rstrip("0123456789")
    # A cell that has a format but no content may lie outside the values.
    with suppress(IndexError, ValueError):
        row, column = values[int(reference[len(letters) :]) - 1], _column_index(letters)
        number = row[column]
        if type(number) in (int, float) and number >= 0 and float(number).is_integer():
            row[column] = _filled_in(pattern, int(number))


@cache
def _column_index(letters: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def _filled_in(pattern: _Pattern, number: int) -> str:
    """The first place takes all digits that the format has no room for."""
    places = pattern.count(None)
    digits = str(number).zfill(places)
    first = len(digits) - places + 1
    pieces = iter([digits[:first], *digits[first:]])
    return "".join(next(pieces) if part is None else part for part in pattern)
