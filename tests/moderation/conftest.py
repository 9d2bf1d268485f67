from shutil import copytree, ignore_patterns

import pandas as pd
import pytest

import qastack
from qastack.jobs.moderation.training import SAMPLE


@pytest.fixture(scope="session")
def posts():
    return pd.read_csv(SAMPLE / "train.csv"), pd.read_csv(SAMPLE / "test.csv")


@pytest.fixture(scope="session")
def small():
    """A configuration of one model."""
    return {"extends": "fast", "folds": 3, "layer1": {"letters": False, "trees": False}}


@pytest.fixture(scope="session")
def moderated(tmp_path_factory):
    """`fast` on the sample: its work folder, and what training returned."""
    folder = tmp_path_factory.mktemp("moderated") / "work"
    return folder, qastack.moderation.train("sample", work=folder, config="fast")


@pytest.fixture
def work(moderated, tmp_path):
    return copytree(moderated[0], tmp_path / "moved", ignore=ignore_patterns("cache"))
