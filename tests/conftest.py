from concurrent.futures import Future
from shutil import copytree, ignore_patterns
from types import SimpleNamespace

import pandas as pd
import pytest
from hypothesis import settings

import qastack
from qastack.data.sources import Sources
from qastack.steps.worker import perform

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("repeatable")

SMALL_STACK = """
features = ["overlap", "tfidf", "degrees", "label_graph", "weighted_graph", "completed_graph"]
folds = 3
[layer1.logistic]
inputs = ["text", "graph"]
[layer1.lightgbm]
inputs = ["text", "graph", "labels"]
rounds = 40
[layer2.logistic]
inputs = ["layer1", "weighted"]
[layer2.xgboost]
inputs = ["layer1", "labels"]
rounds = 40
"""


class InProcessPool:
    """Saves starting workers, and lets a test plant a fault in the code that the steps run."""

    cores = workers = 1

    def __init__(self, log=None, most_workers=None):
        pass

    def threads_for(self, peers):
        return 1

    def submit(self, order):
        future = Future()
        try:
            future.set_result(perform(order))
        except Exception as error:
            future.set_exception(error)
        return future

    def abandon(self, futures):
        pass

    def close(self):
        pass


@pytest.fixture
def in_process(monkeypatch, tmp_path):
    monkeypatch.setattr("qastack.steps.work.LocalPool", InProcessPool)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def small_stack(tmp_path):
    path = tmp_path / "small.toml"
    path.write_text(SMALL_STACK)
    return path


@pytest.fixture(scope="session")
def trained(tmp_path_factory):
    """A finished run on the sample. Tests take a copy through `work`."""
    folder = tmp_path_factory.mktemp("trained")
    (folder / "small.toml").write_text(SMALL_STACK)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("qastack.steps.work.LocalPool", InProcessPool)
        qastack.run(sample=True, config=folder / "small.toml", work=folder / "work", out=folder / "out.csv")
    return folder / "work"


@pytest.fixture
def work(trained, tmp_path):
    """Moved, and without its cache."""
    return copytree(trained, tmp_path / "moved", ignore=ignore_patterns("cache"))


@pytest.fixture(scope="session")
def sample():
    train, test = (
        pd.read_csv(Sources.sample().train.with_name(n), keep_default_na=False) for n in ("train.csv", "test.csv")
    )
    return SimpleNamespace(train=train, test=test.merge(pd.read_csv(Sources.sample().train.with_name("solution.csv"))))
