"""Columns of numbers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from .table import Table, first_true, quoted

_DECIMAL = r"^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$"
MISSING = r"^(|n/?a|nan|null|none|#n/a|-)$"
_GROUPED = r"^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$"
_GROUPED_BY_POINTS = r"^[-+]?[1-9]\d{0,2}(\.\d{3})+$"
_CURRENCY = r"(?:[a-z]{0,2}\p{Sc}|usd|eur|gbp|jpy|cny|inr|cad|aud|chf|rs\.?|kr\.?|zł)"
AMOUNT = rf"^[-+]?{_CURRENCY}?\pZ?-?(?:\d[\d.,'\pZ]*|\.\d+)(?:e[-+]?\d+)?{_CURRENCY}?$"


def read_amounts(cells: pa.ChunkedArray) -> np.ndarray:
    """Numbers and prices, such as $1,299.00 or 1.299,00 €, and NaN for anything else.

    Each cell is judged alone, so that a row gets the same value in any table.
    """
    cells = pc.utf8_lower(pc.utf8_normalize(cells, "NFKC"))
    cells = pc.if_else(pc.match_substring_regex(cells, AMOUNT), cells, "")
    is_price = pc.match_substring_regex(cells, _CURRENCY)
    cells = pc.replace_substring_regex(cells, rf"{_CURRENCY}|['\pZ]", "")
    # No price has three decimals, so 1.299 € is over a thousand.
    points_group = pc.or_(
        pc.match_substring_regex(cells, r"\.\d{3}[.,]"),
        pc.and_(is_price, pc.match_substring_regex(cells, _GROUPED_BY_POINTS)),
    )
    commas_group = pc.or_(pc.match_substring_regex(cells, _GROUPED), pc.match_substring_regex(cells, r",.*[.,]"))
    cells = pc.if_else(points_group, pc.replace_substring(cells, ".", ""), cells)
    cells = pc.if_else(commas_group, pc.replace_substring(cells, ",", ""), pc.replace_substring(cells, ",", "."))
    return _floats(cells)


def read_numbers(table: Table, column: int) -> np.ndarray:
    """NaN for an empty cell. Commas part thousands if every one of them could, and are decimal commas if not."""
    cells = pc.utf8_lower(pc.utf8_trim_whitespace(table.values(column)))
    cells = pc.replace_substring_regex(cells, r"\pZ(\d{3})\b", r"\1")
    _check_points(table, column, cells)
    with_commas = cells.filter(pc.match_substring(cells, ","))
    grouped = pc.all(pc.match_substring_regex(with_commas, _GROUPED)).as_py()
    numbers = pc.replace_substring(cells, ",", "" if grouped else ".")
    for word, digit in (("true|yes", "1"), ("false|no", "0")):
        numbers = pc.replace_substring_regex(numbers, f"^({word})$", digit)
    is_number = pc.match_substring_regex(numbers, _DECIMAL)
    if (row := first_true(pc.invert(pc.or_(is_number, pc.match_substring_regex(cells, MISSING))))) is not None:
        raise table.error(f"{quoted(cells[row].as_py())} in column {table.name(column)} is not a number.", row)
    return _floats(numbers)


def _floats(cells: pa.ChunkedArray) -> np.ndarray:
    values = pc.if_else(pc.match_substring_regex(cells, _DECIMAL), cells, "nan").cast(pa.float64()).to_numpy()
    return np.where(np.abs(values) < np.finfo(np.float32).max, values, np.nan)


def _check_points(table: Table, column: int, cells: pa.ChunkedArray) -> None:
    """Among whole numbers, 1.200 may be twelve hundred."""
    has_point, could_group = pc.match_substring(cells, "."), pc.match_substring_regex(cells, _GROUPED_BY_POINTS)
    row = first_true(could_group)
    if row is not None and has_point.equals(could_group) and pc.any(pc.utf8_is_digit(cells)).as_py():
        cause = "may have a decimal point or a thousands separator. Save the column without thousands separators."
        raise table.error(f"{quoted(cells[row].as_py())} in column {table.name(column)} {cause}", row)


def read_probabilities(table: Table, column: int) -> np.ndarray:
    values = read_numbers(table, column)
    if (row := first_true(pa.array(~((values >= 0) & (values <= 1))))) is not None:
        cell = quoted(table.columns[column][row].as_py())
        raise table.error(f"{cell} in column {table.name(column)} is not a probability from 0 to 1.", row)
    return values
