import numpy as np
import pandas as pd
import pytest

import qastack
from qastack.data.sources import Sources
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.status import last_plan
from qastack.steps.row_tables import read_column
from qastack.steps.work import Work

pytestmark = pytest.mark.usefixtures("in_process")
SAMPLE = pd.read_csv(Sources.sample().train, keep_default_na=False)[["question1", "question2", "is_duplicate"]]
POSITIVE, NEGATIVE = SAMPLE[SAMPLE["is_duplicate"] == 1], SAMPLE[SAMPLE["is_duplicate"] == 0]

TABLES = {
    "fifty rows": SAMPLE[:50],
    "two positives": pd.concat([POSITIVE[:2], NEGATIVE[:48]]),
    "one percent positives": pd.concat([POSITIVE[:10], NEGATIVE[:990]]),
    "self pairs": pd.concat([SAMPLE[:100], POSITIVE[:30].assign(question2=POSITIVE["question1"][:30])]),
    "one hub": SAMPLE[:200].assign(question1="Why?"),
    "blank texts": pd.concat(
        [
            SAMPLE[:100],
            SAMPLE[100:130].assign(question1=""),
            SAMPLE[130:133].assign(question1=" ", question2=""),
        ]
    ),
    "a huge cell": pd.concat([SAMPLE[:100], SAMPLE[:1].assign(question1="long text " * 100_000)]),
}


@pytest.mark.parametrize("name", TABLES)
def test_odd_tables_give_sound_probabilities(name):
    train = TABLES[name]
    result = qastack.run(train, train.iloc[:1, :2], config="fast")
    share = train["is_duplicate"].mean()
    assert result.cv_log_loss < 0.1 - share * np.log(share) - (1 - share) * np.log(1 - share)
    assert 0 < result.submission()["is_duplicate"].item() < 1


def test_repeats_share_a_fold_whatever_their_order_and_label(small_stack, tmp_path):
    swapped = SAMPLE[:300].rename(columns={"question1": "question2", "question2": "question1"})
    train = pd.concat([SAMPLE[:300], swapped.assign(is_duplicate=1 - swapped["is_duplicate"])])
    qastack.run(train, SAMPLE.iloc[:300, :2], config=small_stack)
    work = Work(tmp_path / "work")
    slices = read_column(work.cache.path(last_plan(TASK, work).data.parts["folds"]), "slice")
    assert np.array_equal(slices[:300], slices[300:])


def test_without_a_test_file_a_run_only_cross_validates(small_stack):
    result = qastack.run(SAMPLE, config=small_stack)
    assert result.submission_path is None
    assert result.cv_log_loss < 0.6


def test_labels_in_the_test_file_are_not_read(small_stack):
    test = SAMPLE[2000:]
    first, second = (
        qastack.run(SAMPLE[:2000], table, config=small_stack).submission()
        for table in (test, test.assign(is_duplicate=1 - test["is_duplicate"]))
    )
    pd.testing.assert_frame_equal(first, second)


@pytest.mark.parametrize("alike", [True, False])
def test_a_run_says_when_the_test_pairs_are_unlike_the_training_pairs(small_stack, capsys, alike):
    test = (SAMPLE if alike else POSITIVE).loc[2000:]
    qastack.run(SAMPLE[:2000], test, config=small_stack, columns=[1, 2, 3], progress=qastack.ConsoleProgress())
    assert ("unlike the training pairs" not in capsys.readouterr().err) == alike


@pytest.mark.parametrize("given", [{"train": [("a", "b", 1)]}, {"config": ["fast"]}, {"layer": "3"}])
def test_an_argument_of_the_wrong_type_is_an_input_error(given):
    with pytest.raises(qastack.InputError, match=", not "):
        qastack.run(**given)
