"""Writing a table that holds users' texts."""

from collections.abc import Collection, Mapping, Sequence
from itertools import chain, count
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv
import pyarrow.parquet as pq

from ..steps.files import replacing
from .table import Table, plain_name

if TYPE_CHECKING:
    import pandas as pd

Column = pa.Array | pa.ChunkedArray | np.ndarray

ENDINGS = (".csv", ".parquet")
# What a spreadsheet would run or work out. A mention such as "@sam" and a list's dash are left as they are.
_FORMULA = r"^(\s*(?:=|[-+@](?:[^\n]*?(?:\w\(|\|[^\n]*!)|[\d\s.]+[-+*/^][\d\s.]*\d\s*$)))"


def give_back(
    given: "str | Path | pd.DataFrame",
    table: Table,
    added: Mapping[str, Column],
    out: str | Path | None = None,
    *,
    first: Sequence[str] = (),
    without: Collection[int] = (),
) -> "pd.DataFrame":
    """The user's table with the `added` columns after its own, which is also written to `out`.

    `given` is what the user passed, and `table` what was read from it. The added columns named in `first` go in
    front instead. `without` lists the table's columns that an added one stands in for.
    """
    kept = [column for column in _filled_columns(table) if column not in without]
    headings = [table.header[column] if table.header else f"column_{column + 1}" for column in kept]
    last = [name for name in added if name not in first]
    names = [*first, *_giving_way(headings, added), *last]

    def columns(*, typed: bool) -> list[Column]:
        own = [_own_column(table, column, typed) for column in kept]
        return [*(added[name] for name in first), *own, *(added[name] for name in last)]

    if out:
        ending = Path(out).suffix.lower()
        with replacing(Path(out).resolve()) as temporary:
            write_rows(temporary, ending, names, columns(typed=ending == ".parquet"))
    if not isinstance(given, str | Path):
        return _extended_frame(given, added, first, without)
    # Whole numbers with a gap among them would otherwise turn into floats, which round long ids.
    return pa.Table.from_arrays(columns(typed=True), names=names).to_pandas(integer_object_nulls=True)


def write_rows(path: Path, ending: str, names: Sequence[str], columns: Sequence[Column]) -> None:
    """Parquet keeps every text exactly. In CSV, one that would be a formula gets an apostrophe in front."""
    arrays = [pa.array(column, from_pandas=True) if isinstance(column, np.ndarray) else column for column in columns]
    if ending.lower() == ".parquet":
        pq.write_table(pa.Table.from_arrays(arrays, names=list(names)), path)
        return
    inert = pa.Table.from_arrays(list(map(_inert, arrays)), names=_inert(pa.array(names)).to_pylist())
    arrow_csv.write_csv(inert, path)


def _inert(cells: pa.Array | pa.ChunkedArray) -> pa.Array | pa.ChunkedArray:
    if cells.type not in (pa.string(), pa.large_string()):
        return cells
    return pc.replace_substring_regex(cells, _FORMULA, r"'\1", max_replacements=1)


def _filled_columns(table: Table) -> list[int]:
    """All columns with a heading or with any content, however far down."""
    return [
        column
        for column, cells in enumerate(table.columns)
        if (table.header and table.header[column]) or pc.any(pc.not_equal(cells, "")).as_py()
    ]


def _own_column(table: Table, column: int, typed: bool) -> pa.ChunkedArray:
    # The types of JSON's lists and objects are only inferred, and parquet cannot hold all of them.
    if typed and column in table.typed and not table.is_json:
        return table.typed[column]
    return table.columns[column].fill_null("")


def _giving_way(headings: list[str], added: Collection[str]) -> list[str]:
    """A heading that a reader would mistake for an added NAME becomes given_NAME, or else given_NAME_2 and so on."""
    ours = {plain_name(name): name for name in added}
    taken = set(map(plain_name, [*headings, *added]))
    names = []
    for heading in headings:
        if clash := ours.get(plain_name(heading)):
            choices = chain([f"given_{clash}"], (f"given_{clash}_{number}" for number in count(2)))
            heading = next(choice for choice in choices if plain_name(choice) not in taken)
            taken.add(plain_name(heading))
        names.append(heading)
    return names


def _extended_frame(
    frame: "pd.DataFrame", added: Mapping[str, Column], first: Sequence[str], without: Collection[int]
) -> "pd.DataFrame":
    own = frame.iloc[:, [column for column in range(frame.shape[1]) if column not in without]]
    names = _giving_way(list(map(str, own.columns)), added)
    labels = [label if name == str(label) else name for label, name in zip(own.columns, names, strict=True)]
    extended = own.set_axis(labels, axis="columns")
    for name in (*first, *(name for name in added if name not in first)):
        values = added[name]
        position = first.index(name) if name in first else extended.shape[1]
        # An array has no index, so pandas keeps its order.
        extended.insert(position, name, values if isinstance(values, np.ndarray) else values.to_pandas().array)
    return extended
