import subprocess
import sys

import numpy as np
import pytest

from qastack.configs.networks import CrossEncoderSettings, ESIMSettings
from qastack.features.neural import device
from qastack.features.neural.batching import kept_pieces
from qastack.models.networks.projection import project_cross_encoder, project_word_network


def test_the_longer_text_is_cut_first():
    firsts, seconds = [2, 30, 30, 4], [30, 3, 30, 5]
    assert kept_pieces(np.array(firsts + seconds), 15).tolist() == [2, 9, 6, 4, 10, 3, 6, 5]


def test_limits_follow_the_texts_and_time_follows_the_rows(files, as_batch):
    texts = as_batch([("w1 " * 11 + "w2", "w3")] * 99 + [("w1 " * 200 + "w2", "")]).texts
    for project, settings, which in (
        (project_word_network, ESIMSettings(), "esim"),
        (project_cross_encoder, CrossEncoderSettings(), files["pretrained"]),
    ):
        small, large = (project(texts, rows, rows, settings.model_dump(), which) for rows in (100, 100_000))
        assert (small.token_limit, small.cut_share) == (16, 1 / 200)
        assert small.fit_seconds < large.fit_seconds
        assert small.predict_seconds < large.predict_seconds


def test_planning_does_not_load_tensorflow():
    modules = "qastack.models.networks.projection, qastack.features.sentence_embeddings"
    code = f"import sys, {modules}; sys.exit('tensorflow' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("seen", "usable", "ending"),
    [(None, False, ")"), ("T4", True, "GPU (T4)"), ("T4", False, "cannot use the T4: install qastack[gpu]")],
)
def test_the_device_is_described(monkeypatch, seen, usable, ending):
    monkeypatch.setattr(device, "seen_gpu", lambda: seen)
    monkeypatch.setattr(device, "has_usable_gpu", lambda: usable)
    assert device.describe_device().startswith("GPU" if usable else "CPU")
    assert device.describe_device().endswith(ending)


def test_one_text_costs_less_than_two(files, as_batch):
    text = "w1 " * 12 + "w2"
    for project, settings, which in (
        (project_word_network, ESIMSettings(), "esim"),
        (project_cross_encoder, CrossEncoderSettings(), files["pretrained"]),
    ):
        one, two = (
            project(as_batch([row] * 9).texts, 1000, 1000, settings.model_dump(), which)
            for row in ((text,), (text,) * 2)
        )
        assert (one.token_limit, one.cut_share) == (16, 0)
        assert one.fit_seconds < two.fit_seconds
