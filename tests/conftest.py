from concurrent.futures import Future

import pytest
from hypothesis import settings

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

    def __init__(self, log=None):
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
