import os

import numpy as np
import pandas as pd
import pytest

import qastack
from qastack.features.neural.checkpoint import locate
from qastack.features.neural.languages import MULTILINGUAL
from qastack.jobs.search.pretrained import DEFAULT_ENCODER

FAQ = [
    "How do I learn Python?",
    "What is the fastest way to lose weight?",
    "What is the quickest way to commit suicide?",
    "How many pounds are in a kilogram?",
    "How do I build a garden shed?",
    "Why is the sky blue?",
    "How do I descale a kettle?",
    "Where can I buy a used bicycle?",
]


def _fetched(name):
    """CI must have the model; elsewhere a test is skipped when the download fails."""
    try:
        locate(name)
    except qastack.InputError as error:
        if os.environ.get("CI"):
            raise
        pytest.skip(str(error))


@pytest.fixture(scope="session")
def default_encoder():
    _fetched(DEFAULT_ENCODER)


@pytest.fixture(scope="session")
def multilingual_encoder(default_encoder):
    _fetched(MULTILINGUAL)


@pytest.fixture
def faq():
    return pd.DataFrame({"id": [f"q{number}" for number in range(len(FAQ))], "question": FAQ})


@pytest.fixture
def plain(faq, tmp_path):
    """An index that needs no model of any kind."""
    qastack.index(faq, work=tmp_path / "plain", encoder="none")
    return tmp_path / "plain"


@pytest.fixture(scope="session")
def tracker():
    """Made-up tickets, a day apart. A fault comes back under the same title; a duplicate repeats the latest."""
    rng = np.random.default_rng(0)
    words = ["".join(rng.choice(list("bcdfghklmnprstvz"), 7)) for _ in range(1500)]
    titles = [" ".join(rng.choice(words, 5)) for _ in range(60)]
    rows = []
    for number in range(400):
        is_duplicate = number > 10 and number % 4 == 0
        original = rows[-rng.integers(1, 4)] if is_duplicate else None
        title = original["title"] if original else titles[rng.integers(len(titles))]
        rows.append(
            {
                "id": f"T-{number}",
                "title": f"{title} {rng.choice(words)}",
                "body": "Steps to reproduce\n" + " ".join(rng.choice(words, 8)),
                "created": (pd.Timestamp("2024-01-01") + pd.Timedelta(days=number)).isoformat(),
                "url": f"https://tracker.example/T-{number}",
                "duplicate_of": original["id"] if original else "",
                "project": "rare" if number % 40 == 1 else "usual",
                "labels": "ui, core" if number % 2 else "core",
            }
        )
    return pd.DataFrame(rows)
