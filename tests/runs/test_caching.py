import json
import os
import shutil
from pathlib import Path

import pandas as pd
import pytest

import qastack
from qastack.cli.main import main
from qastack.data.sources import Sources

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture
def run(small_stack, tmp_path):
    shutil.copytree(Sources.sample().train.parent, tmp_path / "data")
    return lambda **options: qastack.run(**{"data": "data", "config": small_stack, "out": "out.csv"} | options)


def places(result):
    return {name.partition("/fold")[0] if name.startswith("layer") else name for name in result.computed}


ABOVE_LAYER_2 = {"layer3/lasso", "layer3/ridges", "layer4/blend", "submission"}


def test_a_run_writes_the_test_rows_in_order_and_repeats_from_the_cache(run):
    first = run()
    submission, written = first.submission(), Path("out.csv").read_bytes()
    assert list(submission) == ["test_id", "is_duplicate"]
    assert submission["test_id"].tolist() == pd.read_csv("data/test.csv", dtype=str)["test_id"].tolist()
    assert qastack.score("out.csv", "data/solution.csv").log_loss < 0.5
    assert json.loads(Path("work/scores.json").read_text())["final"]["cv_log_loss"] == first.cv_log_loss
    Path("out.csv").unlink()
    assert run().computed == []
    assert Path("out.csv").read_bytes() == written


def test_two_cold_runs_agree_unless_the_seed_differs(run, small_stack):
    a, b = (run(work=work, out=f"{work}.csv").submission_path.read_bytes() for work in "ab")
    small_stack.write_text("seed = 1\n" + small_stack.read_text())
    assert a == b != run().submission_path.read_bytes()


def test_changing_one_model_refits_only_it_and_what_reads_it(run, small_stack):
    run()
    small_stack.write_text(small_stack.read_text() + "column_share = 0.9\n")
    assert {step.name for step in qastack.status() if step.state == "stale"} == {"layer2/xgboost"} | ABOVE_LAYER_2
    assert places(run()) == {"layer2/xgboost"} | ABOVE_LAYER_2
    assert {step.state for step in qastack.status()} == {"cached"}
    assert qastack.prune() > 0
    assert run().computed == []


def test_an_edit_that_changes_no_output_refits_nothing_above_it(run):
    run()
    with Path("data/train.csv").open("a") as file:
        file.write("\n\n")
    assert set(run().computed) == {"data/rows"}


def test_an_edit_of_the_same_size_and_date_is_noticed(run):
    run()
    train = Path("data/train.csv")
    before = train.stat()
    train.write_text(train.read_text().replace("How", "Why", 1))
    os.utime(train, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "features/overlap" in run().computed


def test_layer_3_is_refitted_with_no_other_flag(run):
    written = run().submission_path.read_bytes()
    Path("out.csv").unlink()
    assert places(qastack.run(layer=3)) == {"layer3/lasso", "layer3/ridges"}
    assert Path("out.csv").read_bytes() == written


def test_a_layer_needs_those_below_it(run, small_stack):
    with pytest.raises(qastack.InputError, match="holds no run yet"):
        qastack.run(layer=3)
    run()
    small_stack.write_text(small_stack.read_text() + "column_share = 0.9\n")
    with pytest.raises(qastack.InputError, match="layer2/xgboost.* is stale"):
        qastack.run(layer=3)
    assert places(qastack.run(layer=2)) >= {"layer2/logistic", "layer2/xgboost", "layer4/blend"}


def test_a_truncated_or_deleted_cache_file_is_rebuilt(run):
    written = run().submission_path.read_bytes()
    os.truncate(next(Path("work/cache/features").glob("overlap-*.parquet")), 100)
    os.truncate(next(Path("work/cache/features").glob("degrees-*.json")), 10)
    next(Path("work/cache/layer1").glob("logistic-*.parquet")).unlink()
    assert set(run().computed) == {"features/overlap", "features/degrees", "layer1/logistic"}
    assert Path("out.csv").read_bytes() == written


@pytest.mark.parametrize("damage", ["{}", "[]", '{"files": {}, "facts": {}, "seconds": 0, "processor_seconds": 0}'])
def test_a_damaged_record_is_no_finished_step(run, damage):
    written = run().submission_path.read_bytes()
    for record in (next(Path("work/cache/features").glob("degrees-*.json")), Path("work/runs/0001/run.json")):
        record.write_text(damage)
    assert run().computed == ["features/degrees"]
    assert Path("out.csv").read_bytes() == written and main(["status"]) == 0


def test_data_frames_give_what_files_give_and_the_folder_can_be_moved(run, small_stack):
    train, test = (pd.read_csv(f"data/{name}.csv", keep_default_na=False) for name in ("train", "test"))
    result = qastack.run(train, test, config=small_stack, work="frames")
    pd.testing.assert_frame_equal(result.submission(), run().submission())
    assert len(result.models[-1].out_of_fold()) == len(train)
    shutil.copytree("frames", "moved", copy_function=shutil.copyfile)
    shutil.rmtree("frames")
    assert places(qastack.run(work="moved", layer=4)) == {"layer4/blend"}


def test_a_failing_model_is_named_and_nothing_finished_is_repeated(run, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr("qastack.models.xgboost_trees.XGBoost.fit", lambda *_: 1 / 0)
        with pytest.raises(qastack.RunError, match="layer2/xgboost/fold0 failed: ZeroDivisionError.*py, line"):
            run()
    unfinished = {"layer2/xgboost", "layer2/logistic", "features/bags", "data/thresholds"} | ABOVE_LAYER_2
    assert {place for place in places(run()) if not place.startswith("text_only")} <= unfinished


def test_a_result_keeps_its_own_submission_after_later_runs(run):
    first = run()
    before = first.submission()
    run(test_prior=0.1)
    qastack.prune()
    pd.testing.assert_frame_equal(first.submission(), before)
    solution = pd.read_csv("data/solution.csv")
    assert qastack.score(before, solution).log_loss < qastack.score("out.csv", solution).log_loss
