import csv

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from qastack.data.scored import read_scored
from qastack.data.submission import write_submission
from qastack.errors import InputError

HEADER = "test_id,is_duplicate\n"
names = st.text(st.sampled_from('07e ,"\n\ré'), min_size=1, max_size=5)


@settings(derandomize=True, database=None, deadline=None)
@given(id_column=names, rows=st.lists(st.tuples(names, st.floats(0, 1)), max_size=5))
def test_the_csv_module_reads_back_what_is_written(tmp_path_factory, id_column, rows):
    path = tmp_path_factory.getbasetemp() / "submission.csv"
    ids = pa.array([name for name, _ in rows], pa.large_string())
    write_submission(path, id_column, ids, np.array([probability for _, probability in rows]))
    with path.open(encoding="utf-8", newline="") as file:
        header, *written = csv.reader(file)
    assert header == [id_column, "is_duplicate"]
    assert [(name, float(probability)) for name, probability in written] == rows


def test_plain_ids_get_no_quotes(tmp_path):
    write_submission(tmp_path / "out.csv", "test_id", pa.array(["007", "1e5"]), np.float32([0.1, 1]))
    assert (tmp_path / "out.csv").read_text() == HEADER + "007,0.1\n1e5,1\n"


@pytest.mark.parametrize(
    ("submission", "solution"),
    [
        (HEADER + "0,0.75\n1,0.5\n2,2.5e-1\n", "test_id,is_duplicate,Usage\n2,0,Public\n0,1,Private\n"),
        ("Vorgang;p\nb;0,75\na;0,25\n", "Vorgang;text;gleich\na;x;no\nb;y;yes\n"),
        (HEADER + "1,0.75\n0,0.25\n", "a a\tb b\t0\nc c\td d\t1\n"),
    ],
)
def test_rows_are_matched_by_id(submission, solution, save):
    labels, probabilities = read_scored(save("submission.csv", submission), save("solution.csv", solution))
    assert (labels.tolist(), probabilities.tolist()) == ([0, 1], [0.25, 0.75])


@pytest.mark.parametrize(
    ("submission", "solution", "message"),
    [
        ("0,0.5\n", "0,0\n1,1\n", "lacks 1 of the 2 ids in solution.csv. The first is '1', from line 3"),
        ("0,0.5\n0,0.5\n", "0,0\n", "submission.csv, line 3: the id '0' is repeated"),
        ("0,0.5\n", "0,0\n0,1\n", "solution.csv, line 3: the id '0' is repeated"),
        ("0,1.5\n", "0,0\n", "line 2: '1.5' in column is_duplicate is not a probability"),
        ("0,nan\n", "0,0\n", "line 2: 'nan' .* not a probability"),
        ("0,\n", "0,0\n", "line 2: '' .* not a probability"),
        ("0,1\n", "0,0.5\n", "solution.csv, line 2: the label .* is '0.5'"),
    ],
)
def test_bad_scoring_input(submission, solution, message, save):
    with pytest.raises(InputError, match=message):
        read_scored(save("submission.csv", HEADER + submission), save("solution.csv", HEADER + solution))


def test_a_partial_solution_needs_ids(save):
    with pytest.raises(InputError, match="has no id column, and 1 rows against the submission's 2"):
        read_scored(save("submission.csv", HEADER + "0,0.5\n1,0.5\n"), save("solution.csv", "label\n1\n"))
