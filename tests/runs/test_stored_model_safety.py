"""What replaces the stored model, and what does not."""

from pathlib import Path

import pytest

import qastack
from qastack.cli.main import main

pytestmark = pytest.mark.usefixtures("in_process")
QUICK = 'features = ["overlap"]\nfolds = 2\nlayer1.logistic.inputs = ["text"]\nlayer2.logistic.inputs = ["layer1"]\n'


@pytest.fixture
def run(tmp_path):
    def fitted(table, seed=0, **options):
        Path("quick.toml").write_text(f"seed = {seed}\n{QUICK}")
        return qastack.run(table, config="quick.toml", progress=qastack.ConsoleProgress(), **options).cv_log_loss

    return fitted


def test_an_experiment_changes_nothing_that_is_served(run, sample):
    run(sample.train[:300])
    before = {path: path.read_bytes() for path in Path("work/model").iterdir()}
    run(sample.train[300:360], cv_only=True)
    qastack.run(layer=3)
    assert {path: path.read_bytes() for path in Path("work/model").iterdir()} == before


def test_a_run_on_other_data_says_so_and_can_be_undone_after_further_runs(run, sample, capsys):
    good = run(sample.train[:300])
    with pytest.raises(qastack.InputError, match="no earlier model"):
        qastack.restore()
    run(sample.train[:300])
    assert "replaces" not in capsys.readouterr().err
    wrong = [run(sample.train[300:360], seed) for seed in range(3)]
    assert capsys.readouterr().err.count("replaces the stored model, trained on 300 rows") == 1
    qastack.prune()
    served = []
    for _ in range(3):
        assert main(["restore"]) == 0
        served.append(qastack.Model().cv_log_loss)
    assert served == [wrong[1], good, wrong[2]]
