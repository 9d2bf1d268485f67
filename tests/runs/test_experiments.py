"""The prior shift, grids, and the record of runs."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import logit
from scipy.stats import ttest_rel

import qastack
from qastack.cli.main import main
from qastack.jobs.duplicates.prior import chosen_prior
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.prior import shift
from qastack.steps.history import History

pytestmark = pytest.mark.usefixtures("in_process")


def test_the_prior_shifts_only_the_submission(small_stack):
    plain = qastack.run(sample=True, config=small_stack)
    before = logit(plain.submission()["is_duplicate"])
    shifted = qastack.run(sample=True, config=small_stack, test_prior=0.1)
    assert (shifted.computed, shifted.cv_log_loss) == (["submission"], plain.cv_log_loss)
    np.testing.assert_allclose(
        logit(shifted.submission()["is_duplicate"]) - before, logit(0.1) - logit(0.377), atol=0.01
    )
    assert "submission" not in qastack.run(layer=4).computed
    np.testing.assert_allclose(logit(qastack.run(layer=4, test_prior="none").submission()["is_duplicate"]), before)


def test_each_perimeter_is_shifted_from_its_own_share_even_if_it_is_empty():
    labels, segments = np.tile([0, 1, 0, 0, 0, 1], 1000), np.tile([0, 0, 1, 1, 1, 1], 1000)
    found = shift(np.array([0.5, 0.25, 1 / 3]), np.arange(3), labels, segments, [0.1, 0.2, 0.3])
    np.testing.assert_allclose(found, [0.1, 0.2, 0.3], atol=1e-3)


@pytest.mark.parametrize(
    ("given", "rows", "columns", "expected"),
    [
        (None, 2_345_796, "test_id question1 question2", [0.174]),
        ("none", 2_345_796, "test_id question1 question2", []),
        ("0.3", 2_345_796, "test_id question1 question2", [0.3]),
        (None, 2_345_795, "test_id question1 question2", []),
        (None, 2_345_796, "id title1 title2", []),
    ],
)
def test_only_kaggles_test_file_is_shifted_by_default(given, rows, columns, expected):
    shares, line = chosen_prior(given, columns.split(), rows)
    assert (shares, bool(line)) == (expected, bool(expected))


@pytest.mark.parametrize("prior", ["17.4", "0", "0.1,0.2", "nan", "most"])
def test_a_bad_prior_is_refused_before_any_work(prior):
    with pytest.raises(qastack.InputError, match="--test-prior takes"):
        qastack.run(sample=True, test_prior=prior)
    assert not Path("work").exists()


def test_a_wider_grid_fits_only_its_new_models(small_stack):
    grid = small_stack.read_text() + "[layer2.logistic.grid]\nlearner = ['logistic', 'sgd']\nl2 = [{}]\n"
    small_stack.write_text(grid.format("0.5"))
    qastack.run(sample=True, config=small_stack)
    small_stack.write_text(grid.format("0.5, 9"))
    computed = qastack.run(sample=True, config=small_stack).computed
    assert {name.split("/")[1] for name in computed if name.startswith("layer2")} == {
        "logistic_logistic_l29",
        "logistic_sgd_l29",
    }


def test_winner_has_the_winners_scale():
    config = TASK.load_config("winner").leaving_out()
    assert (len(config.layer1), len(config.layer2)) == (300, 150)


def test_status_compares_the_last_two_distinct_runs(small_stack, capsys):
    first = qastack.run(sample=True, config=small_stack).submission_path.read_bytes()
    qastack.run(layer=3)
    small_stack.write_text(small_stack.read_text().replace('"overlap", "tfidf"', '"places"'))
    qastack.run(sample=True, config=small_stack)
    assert sorted(path.name for path in Path("work/runs").iterdir()) == ["0001", "0002"]
    assert Path("work/runs/0001/submission.csv").read_bytes() == first
    assert json.loads(Path("work/runs/0001/run.json").read_text())["config"]["layer1"]["lightgbm"]["rounds"] == 40
    main(["status"])
    assert "worse, beyond noise" in capsys.readouterr().out
    small_stack.write_text("seed = 1\n" + small_stack.read_text())
    qastack.run(sample=True, config=small_stack)
    main(["status"])
    assert "cannot be compared" in capsys.readouterr().out


def test_the_verdict_is_scipys_paired_t_test(tmp_path):
    history, verdicts = History(tmp_path), []
    runs = np.random.default_rng(0).normal(np.arange(30)[:, None] * 2, 1, (30, 5))
    for before, after in zip(runs, runs[1:], strict=False):
        for losses in (before, after):
            history.keep({}, {"final": {"fold_log_losses": losses.tolist()}}, "folds", None)
        verdicts.append(history.compare_last_two().beyond_noise)
        assert verdicts[-1] == (ttest_rel(before, after).pvalue < 0.05)
    assert set(verdicts) == {True, False}
