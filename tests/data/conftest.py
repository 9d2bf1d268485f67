import csv
import io

import pytest

from qastack.data.dataset import read_dataset
from qastack.data.sources import Sources


@pytest.fixture
def rows():
    """Sixty pairs, each with its two texts in byte order, as Pairs returns them."""
    return [(f"Are {n} cafés open, or not?", f"Where is 咖啡 number {n}?", int(n % 3 == 0)) for n in range(60)]


@pytest.fixture(scope="session")
def as_csv():
    def as_csv(rows, **dialect):
        text = io.StringIO()
        csv.writer(text, **{"lineterminator": "\n", **dialect}).writerows(rows)
        return text.getvalue()

    return as_csv


@pytest.fixture
def save(tmp_path, as_csv):
    def save(name, content):
        if isinstance(content, list):
            content = as_csv(content)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return save


@pytest.fixture
def train(save, rows):
    return save("train.csv", [("question1", "question2", "is_duplicate"), *rows])


@pytest.fixture(scope="session")
def read_rows():
    """The training rows as (text, text, label), then the test rows as (text, text, id)."""

    def read_rows(train, test=None, columns=None):
        dataset = read_dataset(Sources.of_files(train, test), columns)
        texts = dataset.pairs.texts.to_pylist()
        thirds = dataset.labels.tolist() + dataset.test_ids.to_pylist()
        triples = zip(dataset.pairs.first, dataset.pairs.second, thirds, strict=True)
        return [(texts[first], texts[second], third) for first, second, third in triples]

    return read_rows
