"""CSV, TSV and their kin. CleverCSV picks the separator, and the standard csv module reads strictly."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

from clevercsv.consistency import ConsistencyDetector
from clevercsv.dialect import SimpleDialect

from ..errors import InputError
from .grid import Row, table_of_rows
from .limits import CELL_TOO_LONG, MAX_CELL_CHARACTERS
from .opening import opened, text_lines
from .table import Table

_SEPARATORS = ",\t;|"
_SAMPLE_LINES = 100
_SAMPLE_LINE_CHARACTERS = 5000


class _BareQuoteInTsv(InputError):
    """A tab-separated file has a quote mark that CSV's quoting does not allow."""


def read_delimited(path: Path, names: Iterable[str]) -> Table:
    try:
        return _read(path, names, quoting=True)
    except _BareQuoteInTsv:
        # Plain TSV has no quoting. One bare quote mark, however far down, shows that this is such a file.
        table = _read(path, names, quoting=False)
        return replace(table, notes=(*table.notes, "quote marks are read as part of the text"))


def _read(path: Path, names: Iterable[str], *, quoting: bool) -> Table:
    with opened(path) as (stream, _):
        lines = text_lines(path, stream)
        head = list(islice(lines, _SAMPLE_LINES))
        if head and "\0" in head[0]:
            raise InputError(f"{path}, line 1: holds zero bytes, so the encoding is not UTF-8.")
        rows = _rows(path, chain(head, lines), _separator(head), quoting)
        return table_of_rows(path, rows, names, spreadsheet=False)


def _separator(head: list[str]) -> str:
    sample = "".join(line for line in head if line.strip() and len(line) < _SAMPLE_LINE_CHARACTERS)
    # Left to itself, the detector would also try apostrophes as quotes and any symbol as an escape.
    dialects = [
        SimpleDialect(separator, quote, "")
        for separator in _SEPARATORS
        for quote in ('"', "")
        if any(separator in line for line in head)
    ]
    if not dialects:
        return "\t"
    scores = ConsistencyDetector().compute_consistency_scores(sample, dialects)
    return max(dialects, key=lambda dialect: scores[dialect].Q or 0).delimiter or "\t"


def _rows(path: Path, lines: Iterator[str], separator: str, quoting: bool) -> Iterator[Row]:
    # The limit is the whole process's, so it is only ever raised.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_CELL_CHARACTERS))
    reader = csv.reader(
        lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if quoting else csv.QUOTE_NONE, strict=True
    )
    line = 1
    try:
        for cells in reader:
            if separator == "\t" and reader.line_num > line and _reads_as_whole_rows(cells):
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
        kind = _BareQuoteInTsv if separator == "\t" and quoting else InputError
        raise kind(f"{path}, line {line}: {cause}") from error


def _reads_as_whole_rows(cells: list[str]) -> bool:
    """Whether the lines of one quoted row would make a table without the quoting, too."""
    tab_counts = {line.count("\t") for line in "\t".join(cells).split("\n") if line.strip()}
    return len(tab_counts) == 1 and any("\t" in cell and "\n" in cell for cell in cells)
