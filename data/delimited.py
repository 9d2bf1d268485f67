"""CSV, TSV and their kin. CleverCSV picks the separator, and the standard csv module reads strictly."""

import csv
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product
from pathlib import Path
from typing import Any

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from ..errors import InputError
from .grid import Row, table_of_rows
from .header import lone_heading
from .limits import CELL_TOO_LONG, MAX_CELL_CHARACTERS
from .opening import is_full_of_zeros, opened, text_lines
from .table import Table, plain_names

_SEPARATORS = ",\t;|"
_SAMPLE_LINES = 100
_HEADER_LINES = 10
_SAMPLE_LINE_CHARACTERS = 20_000
_PREFIX_CHARACTERS = 300


class _BareQuoteInTsv(InputError):
    """A tab-separated file has a quote mark that CSV's quoting does not allow."""


def read_delimited(path: Path, names: Collection[str]) -> Table:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    try:
        return _read(path, names, quoting=True)
    except _BareQuoteInTsv:
        # Plain TSV has no quoting. One bare quote mark, however far down, shows that this is such a file.
        table = _read(path, names, quoting=False)
        return replace(table, notes=(*table.notes, "quote marks are read as part of the text"))


def _read(path: Path, names: Collection[str], *, quoting: bool) -> Table:
    with opened(path) as (stream, _):
        lines = text_lines(path, stream)
        head = list(islice(lines, _SAMPLE_LINES))
        if head and is_full_of_zeros(head[0]):
            raise InputError(f"{path}, line 1: is full of zero bytes, so the encoding is not UTF-8.")
        sample = [line.replace("\0", "") for line in head if line.strip()]
        separator = "\t" if _is_one_column(head, names) else _separator(sample, names)
        reader = csv.reader(
            chain(head, lines),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE,
            skipinitialspace=_is_padded(sample, separator),
            strict=True,
        )
        rows = _numbered_rows(path, reader, is_tsv=separator == "\t", quoting=quoting)
        return table_of_rows(path, rows, names, spreadsheet=False)


def _separator(sample: list[str], names: Collection[str]) -> str:
    # The detector favours many columns, so texts with the same number of commas can outvote a header or
    # a tab in every line. Those two leave it nothing to decide.
    known = plain_names(names)
    for line, separator in product(sample[:_HEADER_LINES], _SEPARATORS):
        if len(known & plain_names(line[:_PREFIX_CHARACTERS].split(separator))) >= 2:
            return separator
    present = [separator for separator in _SEPARATORS if any(separator in line for line in sample)]
    if not present or all("\t" in line for line in sample):
        return "\t"
    # Left to itself, it would also try apostrophes as quotes and any symbol as an escape.
    dialects = [SimpleDialect(separator, quote, "") for separator in present for quote in ('"', "")]
    # Its parser refuses long cells. A long line is left out, or cut if there is no other.
    short = [line for line in sample if len(line) < _SAMPLE_LINE_CHARACTERS]
    text = "".join(short) or sample[0][:_SAMPLE_LINE_CHARACTERS]
    scores = ConsistencyDetector().compute_consistency_scores(text, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or "\t"


def _is_one_column(lines: list[str], names: Collection[str]) -> bool:
    """A lone heading, over lines that no separator splits throughout. Their commas and semicolons are text."""
    index = lone_heading(lines, plain_names(names))
    if index is None or any(separator in lines[index] for separator in _SEPARATORS):
        return False
    for separator in _SEPARATORS:
        with suppress(csv.Error):
            widths = [len(cells) for cells in csv.reader(lines[index + 1 :], delimiter=separator) if cells]
            if sum(width > 1 for width in widths) > 0.9 * len(widths):
                return False
    return True


def _is_padded(sample: list[str], separator: str) -> bool:
    """Whether separators are followed by a space, as in a typed file. One line alone can mislead."""
    votes = 0
    for line in sample:
        with suppress(csv.Error):
            votes += csv.Sniffer().sniff(line[:_PREFIX_CHARACTERS], separator).skipinitialspace
    return votes > 0.8 * len(sample)


def _numbered_rows(path: Path, reader: Any, *, is_tsv: bool, quoting: bool) -> Iterator[Row]:
    line = 1
    try:
        for cells in reader:
            if is_tsv and reader.line_num > line and _reads_as_whole_rows(cells):
                raise InputError(
                    f"{path}, line {line}: the lines up to {reader.line_num} are either one row with a "
                    "quoted text, or several rows with bare quote marks. Save the file as CSV or Excel."
                )
            yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        cause = (
            f"{CELL_TOO_LONG}, or its opening quote is never closed."
            if "field limit" in str(error)
            else "a quoted text is not closed, or goes on after its closing quote. "
            'Inside quotes, write a quote mark twice ("").'
        )
        kind = _BareQuoteInTsv if is_tsv and quoting else InputError
        raise kind(f"{path}, line {line}: {cause}") from error


def _reads_as_whole_rows(cells: list[str]) -> bool:
    """Whether the lines of one quoted row would make a table without the quoting, too."""
    tab_counts = {line.count("\t") for line in "\t".join(cells).split("\n") if line.strip()}
    return len(tab_counts) == 1 and any("\t" in cell and "\n" in cell for cell in cells)
