import os
import subprocess
import sys

import pytest


@pytest.fixture
def python():
    def run(code, **variables):
        command = [sys.executable, "-c", code]
        return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)

    return run


def test_the_networks_start_whatever_back_end_is_set_and_leave_the_environment_alone(python):
    code = """
import os, numpy, pyarrow, sklearn
before = dict(os.environ)
import qastack.models.networks.esim, qastack.features.neural.onnx_bert
from qastack.features.neural.runtime import start
start(1)
assert dict(os.environ) == before, os.environ.items() ^ before.items()
"""
    done = python(code, KERAS_BACKEND="jax")
    assert done.returncode == 0, done.stderr
    assert "put Keras on TensorFlow in this process, not on jax" in done.stderr


def test_a_keras_that_already_runs_on_another_back_end_is_explained(python):
    # No other back end is installed for the tests, so a stand-in answers for one.
    code = """
import sys, types
backend = types.SimpleNamespace(backend=lambda: "jax")
sys.modules["keras"] = types.SimpleNamespace(ops=None, backend=backend)
import qastack.models.networks.esim
"""
    assert "InputError: qastack's networks need Keras on TensorFlow, and here it already" in python(code).stderr
