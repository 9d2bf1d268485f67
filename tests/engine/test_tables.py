import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from qastack.steps.row_tables import RowTable, chunks, write_table


@given(st.integers(1, 9), st.integers(0, 9), st.integers(1, 3), st.integers(1, 7), st.data())
def test_any_rows_read_back_however_the_parts_were_cut(tmp_path_factory, train, test, versions, size, data):
    values, path = np.arange(train * versions + test), tmp_path_factory.mktemp("table") / "t.parquet"
    write_table(path, ({"x": values[span]} for span in chunks(0, len(values), size)), train, versions)
    table, rows = RowTable(path), slice(*sorted(data.draw(st.tuples(*[st.integers(0, train)] * 2))))
    for fold in range(versions):
        assert table.train(fold, rows)["x"].to_pylist() == values[fold * train :][rows].tolist()
    assert table.test()["x"].to_pylist() == values[versions * train :].tolist()
