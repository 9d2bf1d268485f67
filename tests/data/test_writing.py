import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from qastack.data.frames import as_file
from qastack.data.reader import read_table
from qastack.data.writing import give_back

ADDED = {"score": np.array([0.5, 0.25]), "note": pa.array(["=1+2", "b"])}


@pytest.mark.parametrize("ending", [".csv", ".parquet"])
def test_a_result_can_be_fed_back_again_and_again(ending, save, tmp_path):
    path = save("in.csv", "text,Score,Label,Label\nWhy?,007,a,b\n,-4,c,\n")
    for turn in range(2):
        out = tmp_path / f"{turn}{ending}"
        frame = give_back(path, read_table(path, ["text", "score"]), {"score": ADDED["score"]}, out)
        path = out
    table = read_table(path, ["text", "score"])
    assert table.header == list(frame.columns) == ["text", "given_score", "Label", "Label", "given_score_2", "score"]
    assert [cells[1].as_py() for cells in table.columns] == ["", "-4", "c", "", "0.25", "0.25"]
    assert table.columns[1][0].as_py() == "007"


def test_a_table_without_a_header_gets_one_and_formulas_stay_text(save, tmp_path):
    path = save("in.csv", "Why?,How?\nWho?,When?\n")
    give_back(path, read_table(path), ADDED | {"more": np.array(["@SUM(A1)", "c"])}, tmp_path / "out.csv")
    table = read_table(tmp_path / "out.csv")
    assert table.header == ["column_1", "column_2", "score", "note", "more"]
    assert [cells[0].as_py() for cells in table.columns] == ["Why?", "How?", "0.5", "'=1+2", "'@SUM(A1)"]


def test_parquet_keeps_its_types(tmp_path):
    given = pa.table({"id": [2**60 + 1, None], "blob": [b"\xff", b""], "vector": [[0.5], [1.0]], "tags": [["a"], []]})
    pq.write_table(given, path := tmp_path / "in.parquet")
    frame = give_back(path, read_table(path), ADDED, tmp_path / "out.parquet")
    assert pq.read_table(tmp_path / "out.parquet").select(range(4)).equals(given)
    assert frame["id"][0] == 2**60 + 1


def test_a_frame_keeps_its_columns_types_and_index():
    given = pd.DataFrame({"id": [1, 2], 7: pd.Categorical(["x", "y"]), "SCORE": [3, 4]}, index=[9, 9])
    before = given.copy()
    with as_file(given, "rows") as path:
        frame = give_back(given, read_table(path), ADDED, first=["note"], without=[0])
    assert list(frame.columns) == ["note", 7, "given_score", "score"]
    pd.testing.assert_series_equal(frame[7], given[7])
    assert frame.to_numpy().tolist() == [["=1+2", "x", 3, 0.5], ["b", "y", 4, 0.25]]
    pd.testing.assert_frame_equal(given, before)
