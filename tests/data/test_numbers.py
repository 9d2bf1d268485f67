import numpy as np
import pyarrow as pa
import pytest

from qastack import InputError
from qastack.data.numbers import read_amounts, read_numbers
from qastack.data.reader import read_table


def numbers(tmp_path, cells):
    (tmp_path / "t.csv").write_text("id;votes\n" + "".join(f"{row};{cell}\n" for row, cell in enumerate(cells)))
    return read_numbers(read_table(tmp_path / "t.csv", ["id", "votes"]), 1)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,200", "3", "-1,000,000.5"], [1200, 3, -1_000_000.5]),
        (["1,200", "0,5", "N/A"], [1.2, 0.5, np.nan]),
        (["1\xa0200", "1 000 000", "Yes", ""], [1200, 1e6, 1, np.nan]),
        (["1.200", "0.5", "3", "1e2"], [1.2, 0.5, 3, 100]),
    ],
)
def test_numbers_are_read_as_they_were_meant(tmp_path, cells, expected):
    np.testing.assert_array_equal(numbers(tmp_path, cells), expected)


def test_a_point_that_may_part_thousands_is_refused(tmp_path):
    with pytest.raises(InputError, match="line 3: '1.200' in column votes may have a decimal point"):
        numbers(tmp_path, ["7", "1.200"])


def test_amounts():
    cells = [
        "$1,299.00",
        "1.299,00 €",
        "1 299",
        "1.299 €",
        "USD 1299",
        "CHF 1'299.00",
        "1299.0",
        "US$ 1,299",
        "1.299e3",
    ]
    assert read_amounts(pa.chunked_array([cells])).tolist() == [1299] * len(cells)
    others = read_amounts(pa.chunked_array([["1.299", "12,5", "-$5", "₹1,29,900", "", "call us", "5 for $3"]]))
    np.testing.assert_array_equal(others, [1.299, 12.5, -5, 129900, np.nan, np.nan, np.nan])
