"""A work folder that write_format_1.py stored with the first release opens, and predicts what it did then."""

import json
import tarfile
from pathlib import Path
from shutil import copytree

import numpy as np
import pandas as pd
import pytest

import qastack
from qastack.cli.main import main

pytestmark = pytest.mark.usefixtures("in_process")


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("format_1")
    with tarfile.open(Path(__file__).with_name("format_1.tar.xz")) as archive:
        archive.extractall(folder)
    return folder / "work"


@pytest.fixture
def expected(unpacked, tmp_path):
    return json.loads((copytree(unpacked, tmp_path / "work") / "expected.json").read_text())


def test_the_model_with_its_networks_predicts_the_same(expected):
    found = qastack.Model().predict(*zip(*expected["pairs"], strict=True))
    np.testing.assert_allclose(found, expected["probabilities"], atol=1e-4)


def test_the_answer_ranker_ranks_the_same(expected):
    before = pd.DataFrame(expected["threads"])
    ranked = qastack.answers.rank(before[["question", "answer"]])
    np.testing.assert_allclose(ranked["score"], before["score"], atol=1e-5)
    assert ranked["rank"].tolist() == before["rank"].tolist()


def test_the_index_holds_every_question(expected):
    questions = expected["questions"] | {"late": "Which zeppelin hangar is the tallest?"}
    with qastack.Index() as index:
        assert len(index) == len(questions)
        for id, text in list(questions.items())[::-10]:
            assert (id, text) in [(match.id, match.question) for match in index.search(text)]


def test_the_history_goes_on_and_the_model_can_be_brought_back(expected, small_stack, capsys):
    Path("work/small.toml").write_text(small_stack.read_text())
    assert main(["status"]) == 0
    said = capsys.readouterr().out
    assert "Run 0002 against run 0001" in said and "on average" in said and "stored" in said
    assert qastack.run(layer=1).record.name == "0003"
    qastack.prune(), qastack.restore()
    assert (
        qastack.Model().cv_log_loss
        == json.loads(Path("work/runs/0002/run.json").read_text())["scores"]["text_only"]["cv_log_loss"]
    )
    assert len(qastack.answers.ask(expected["threads"]["question"][0])) > 0
