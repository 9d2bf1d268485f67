"""Dates and times as people and programs write them, as seconds since 1970. A time with no zone counts as UTC."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from dateutil import parser

from ..errors import InputError
from .numbers import MISSING
from .table import Table, first_true, quoted

_EXAMPLE = "2026-02-03 or 2026-02-03 09:15"
_NUMBER = r"^\d+(\.\d+)?([eE]\+?\d+)?$"
_YEAR_FIRST = r"^(19|20|21)\d\d(\D|$|\d{4}(T|$))"
_DAY_AND_MONTH = r"^\D*(?P<first>\d\d?)(?P<mark>[./ -]) ?(?P<second>\d\d?)[./ -] ?\d{2,4}\b"
_CLOCK = (
    r"(?P<clock>\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:[\s\pZ]*[AaPp]\.?[Mm]\b\.?)?"
    r"(?:\s*(?:Z|[A-Z]{1,3}[TC])\b)?(?:\s*[-+]\d\d?(?::?\d\d)?\b)?)"
)
# The zones of email's date format, and Central Europe's. Most other abbreviations have several meanings.
_ZONE_HOURS = {"EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "UTC": 0, "GMT": 0}
_DAY_SECONDS = 86_400
_EXCEL_DAY_OF_1970 = 25_569


class _UnclearOrder(Exception):
    def __init__(self, cause: str, row: int) -> None:
        self.cause, self.row = cause, row


def read_dates(table: Table, column: int, *, lenient: bool = False) -> np.ndarray:
    """NaN for an empty cell. A cell that is no date is an error, or NaN too if `lenient`."""
    cells = pc.utf8_trim_whitespace(table.values(column).combine_chunks())
    try:
        seconds = _seconds(cells)
    except _UnclearOrder as unclear:
        cell = quoted(cells[unclear.row].as_py())
        raise table.error(f"{cell} in column {table.name(column)} {unclear.cause}", unclear.row) from None
    unread = np.isnan(seconds) & ~_matching(pc.utf8_lower(cells), MISSING)
    if unread.any() and not lenient:
        row = int(unread.argmax())
        cell = quoted(cells[row].as_py())
        raise table.error(f"{cell} in column {table.name(column)} is not a date, such as {_EXAMPLE}.", row)
    return seconds


def parse_date(text: str) -> float:
    text = text.strip()
    try:
        (seconds,) = _seconds(pa.array([text.encode(errors="replace")], pa.large_string()))
    except _UnclearOrder as unclear:
        raise InputError(f"{quoted(text)} {unclear.cause}") from None
    if np.isnan(seconds):
        raise InputError(f"{quoted(text)} is not a date, such as {_EXAMPLE}.")
    return float(seconds)


def _seconds(cells: pa.Array) -> np.ndarray:
    """NaN for whatever is no date."""
    seconds = np.full(len(cells), np.nan)
    is_year_first, is_number = _matching(cells, _YEAR_FIRST), _matching(cells, _NUMBER)
    if is_year_first.any():
        seconds[is_year_first] = _iso_seconds(cells.filter(is_year_first))
    is_count = is_number & ~is_year_first
    seconds[is_count] = _counted_seconds(cells.filter(is_count).cast(pa.float64()).to_numpy())
    is_left = np.isnan(seconds) & ~is_number & _matching(cells, r"^\D*\d") & _matching(cells, r"^.{6,80}$")
    if is_left.any():
        seconds[is_left] = _written_seconds(cells.filter(is_left), _has_day_first(cells))
    return seconds


def _iso_seconds(cells: pa.Array) -> np.ndarray:
    import pandas as pd

    moments = pd.to_datetime(cells.to_pandas(), format="ISO8601", utc=True, errors="coerce")
    return (moments - pd.Timestamp(0, unit="s", tz=UTC)).dt.total_seconds().to_numpy()


def _counted_seconds(counts: np.ndarray) -> np.ndarray:
    """For dates of our time, a count's size shows its unit: Excel's days, or seconds down to nanoseconds."""
    seconds = np.where((counts >= 20_000) & (counts < 80_000), (counts - _EXCEL_DAY_OF_1970) * _DAY_SECONDS, np.nan)
    seconds = seconds.round(3)
    for per_second in (1, 1e3, 1e6, 1e9):
        scaled = counts / per_second
        seconds = np.where((scaled >= 1e8) & (scaled < 1e10), scaled, seconds)
    return seconds


def _has_day_first(cells: pa.Array) -> bool:
    """Whether dates such as 03/02/2026 start with the day. A number above 12 anywhere in the column settles it."""
    parts = pc.extract_regex(cells, _DAY_AND_MONTH)
    first, second = (pc.struct_field(parts, name).cast(pa.int8()) for name in ("first", "second"))
    day_first_row, month_first_row = (first_true(pc.greater(number, 12)) for number in (first, second))
    if day_first_row is not None and month_first_row is not None:
        earlier, later = sorted([day_first_row, month_first_row])
        if earlier != later:
            raise _UnclearOrder(f"has day and month in another order than {quoted(cells[earlier].as_py())}.", later)
    if day_first_row is not None or month_first_row is not None:
        return day_first_row is not None
    # No country puts the month first in a date with points.
    is_unclear = pc.and_(pc.not_equal(first, second), pc.not_equal(pc.struct_field(parts, "mark"), "."))
    if (row := first_true(is_unclear)) is not None:
        raise _UnclearOrder(f"may start with the day or with the month. Put the year first, as in {_EXAMPLE}.", row)
    return True


def _written_seconds(cells: pa.Array, day_first: bool) -> np.ndarray:
    """Days and times of day are parsed apart, since even a million rows hold few distinct ones of either."""
    # dateutil takes GMT+2 for two hours behind Greenwich, as POSIX does and people do not.
    cells = pc.replace_substring_regex(cells, r"(?:GMT|UTC)([-+]\d)", r"\1")
    clocks = pc.struct_field(pc.extract_regex(cells, _CLOCK), "clock").fill_null("0:00")
    days = pc.replace_substring_regex(cells, f"T?{_CLOCK}", " ", max_replacements=1)
    return _each_distinct(days, lambda day: _midnight(day, day_first)) + _each_distinct(clocks, _since_midnight)


def _midnight(day: str, day_first: bool) -> float:
    day_first = day_first and bool(re.match(_DAY_AND_MONTH, day))
    # dateutil fills in what a text lacks, so two different defaults show whether it has a year and a month.
    one, other = (
        parser.parse(day, default=default, dayfirst=day_first, ignoretz=True)
        for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))
    )
    return one.replace(tzinfo=UTC).timestamp() if one == other else np.nan


def _since_midnight(clock: str) -> float:
    clock = " ".join(clock.split())
    return parser.parse(clock, default=datetime(1970, 1, 1), tzinfos=_zone_seconds).timestamp()


def _zone_seconds(name: str | None, offset: int | None) -> int:
    return offset if offset is not None else _ZONE_HOURS[name or "UTC"] * 3600


def _each_distinct(texts: pa.Array, parse: Callable[[str], float]) -> np.ndarray:
    encoded = texts.dictionary_encode()
    parsed = np.full(len(encoded.dictionary), np.nan)
    for index, text in enumerate(encoded.dictionary.to_pylist()):
        with suppress(ValueError, ArithmeticError, KeyError):
            parsed[index] = parse(text)
    return parsed[encoded.indices.to_numpy()]


def _matching(cells: pa.Array, pattern: str) -> np.ndarray:
    return pc.match_substring_regex(cells, pattern).to_numpy(zero_copy_only=False)
