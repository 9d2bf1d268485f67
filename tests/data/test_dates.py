from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest

from qastack.data.dates import parse_date, read_dates
from qastack.data.reader import read_table
from qastack.errors import InputError

START = datetime(2026, 2, 3, 9, 15, tzinfo=UTC)
MOMENTS = [START + timedelta(minutes=7919 * step) for step in range(40)]


@pytest.fixture
def dates_of(save):
    def dates_of(cells):
        return read_dates(read_table(save("a.csv", [("id", "at"), *enumerate(cells)]), ["id", "at"]), 1)

    return dates_of


@pytest.mark.parametrize(
    "form",
    [
        *("%Y-%m-%dT%H:%M:%SZ", "%Y-%m-%d %H:%M", "%Y-%m-%dT%H:%M:%S.%f%z", "%Y/%m/%d %I:%M %p", "%Y-%m-%d %H:%M UTC"),
        *("%d/%b/%y %I:%M %p", "%d/%m/%Y %H:%M", "%m/%d/%y %I:%M:%S %p", "%d.%m.%Y %H:%M", "%B %d, %Y at %I:%M%p"),
        *("%a, %d %b %Y %H:%M:%S %z", "%a %b %d %H:%M:%S %Y", "%a %b %d %Y %H:%M:%S GMT%z", "%Y%m%dT%H%M%SZ"),
    ],
)
def test_what_strftime_writes_comes_back(form, dates_of):
    zone = timezone(timedelta(hours=5.5)) if "%z" in form else UTC
    seconds = dates_of([moment.astimezone(zone).strftime(form) for moment in MOMENTS] + ["", "NULL"])
    np.testing.assert_array_equal(seconds, [moment.timestamp() for moment in MOMENTS] + [np.nan] * 2)


def test_one_column_may_mix_forms(dates_of):
    cells = ["2026-02-03T10:15+01:00", "2026-02-03 09:15", "1770110100", "1770110100000", "46056.385416666664"]
    cells += ["3 Feb 2026 4:15 EST", "03.02.2026 09:15", "Feb 3, 2026, 9:15\u202fAM"]
    assert dates_of(cells).tolist() == [START.timestamp()] * len(cells)


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["02/02/2026", "03/02/2026"], "line 3: '03/02/2026' in column at may start with the day or with the month"),
        (["13/02/2026", "02/13/2026"], "line 3: .* in another order than '13/02/2026'"),
        (["2026-02-03", "soon"], "line 3: 'soon' in column at is not a date"),
    ],
)
def test_bad_columns(cells, message, dates_of):
    with pytest.raises(InputError, match=message):
        dates_of(cells)


@pytest.mark.parametrize("text", ["2026-02-03", "20260203", "3 February 2026", " 03/Feb/26 ", "46056"])
def test_one_date(text):
    assert parse_date(text) == datetime(2026, 2, 3, tzinfo=UTC).timestamp()


@pytest.mark.parametrize(
    "text",
    ["", "now", "12", "3 February", "9:15 AM", "2026-02-30", "2026-13-02", "3/2/2026", "1e999", "\ud83d"],
    ids=ascii,
)
def test_no_date(text):
    with pytest.raises(InputError):
        parse_date(text)
