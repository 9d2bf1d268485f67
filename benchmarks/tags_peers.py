"""Parabel alone beside omikuji and PECOS: the same features, one thread each, one after another.

python benchmarks/tags_peers.py DATA --peer-python PYTHON

DATA is a folder with a train and a test file. PYTHON has omikuji, libpecos, scikit-learn and SciPy 1.13.
Reading the data and compiling are outside the times. The peers run at their defaults.
"""

import argparse
import os
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from scipy import sparse

PARTS = ("train_features", "train_labels", "test_features", "test_labels")


def report(name: str, fit: Callable[[], Any], predict: Callable[[Any], Any], truth: Any) -> None:
    started = time.perf_counter()
    model = fit()
    fitted = time.perf_counter()
    best = predict(model)
    milliseconds = 1000 * (time.perf_counter() - fitted) / truth.shape[0]
    hits = np.array([np.isin(tags, own) for tags, own in zip(best, truth.tolil().rows, strict=True)])
    precision = f"P@1 {100 * hits[:, 0].mean():.2f}, P@5 {100 * hits.mean():.2f}"
    print(f"RESULT {name}: {precision}, training {fitted - started:.2f} s, {milliseconds:.4f} ms a row", flush=True)


def write_matrices(data: Path, folder: Path) -> None:
    from qastack.jobs.tags.matrices import matrix_of
    from qastack.jobs.tags.reading import read_tagged
    from qastack.jobs.tags.sparse_format import feature_weights, weighted
    from qastack.jobs.tags.tag_lists import TagNames
    from qastack.jobs.tags.terms import Vocabulary, wordings
    from qastack.jobs.tags.training import tags_and_labels

    train, test = (read_tagged(next(data.glob(f"{part}.*")), None) for part in ("train", "test"))
    tags, labels = tags_and_labels(train, train.style())
    names = TagNames(tags["name"].combine_chunks(), train.style())
    lists = test.tags(names.split)
    numbers = names.numbers(lists.names)
    truth = matrix_of(lists.rows[numbers >= 0], numbers[numbers >= 0], None, (len(test), len(names)))
    if train.texts is None:
        features = [weighted(one.features, feature_weights(train.features)) for one in (train, test)]
    else:
        vocabulary = Vocabulary.fit(train.texts)
        features = [sparse.vstack(list(map(vocabulary.features, wordings(one.texts)))) for one in (train, test)]
    for name, matrix in zip(PARTS, (features[0], labels, features[1], truth), strict=True):
        sparse.save_npz(folder / name, sparse.csr_matrix(matrix), compressed=False)


def run_own(folder: Path) -> None:
    from qastack.jobs.tags.parabel import Forest

    features, labels, test, truth = (sparse.csr_array(sparse.load_npz(folder / f"{name}.npz")) for name in PARTS)
    Forest.fit(features[:500], labels[:500], 1).search(test[:5], 5)
    for trees in (3, 1):
        fit = partial(Forest.fit, features, labels, trees)
        report(f"qastack, {trees} trees", fit, lambda forest: forest.search(test, 5).tags, truth)


def run_peers(folder: Path) -> None:
    import omikuji
    from pecos.utils.smat_util import sorted_csr
    from pecos.xmc import Indexer, LabelEmbeddingFactory
    from pecos.xmc.xlinear.model import XLinearModel
    from sklearn.datasets import dump_svmlight_file

    features, labels, test, truth = (sparse.load_npz(folder / f"{name}.npz") for name in PARTS)

    def fit_pecos() -> Any:
        tree = Indexer.gen(LabelEmbeddingFactory.create(labels, features, method="pifa", threads=1), threads=1)
        return XLinearModel.train(features, labels, C=tree, threads=1)

    def predict_pecos(_: Any) -> Any:
        return sorted_csr(quick.predict(test, only_topk=5, threads=1)).indices.reshape(-1, 5)

    # PECOS predicts fastest from a model that was loaded for nothing else, so the loading is not timed.
    started = time.perf_counter()
    model = fit_pecos()
    print(f"RESULT PECOS: training {time.perf_counter() - started:.2f} s", flush=True)
    model.save(str(folder / "pecos"))
    quick = XLinearModel.load(str(folder / "pecos"), is_predict_only=True)
    report("PECOS, loaded", lambda: None, predict_pecos, truth)

    with (folder / "train.txt").open("wb") as file:
        file.write(f"{features.shape[0]} {features.shape[1]} {labels.shape[1]}\n".encode())
        dump_svmlight_file(features, labels, file, multilabel=True)
    rows = [list(zip(row.indices.tolist(), row.data.tolist(), strict=True)) for row in test]

    def predict_omikuji(model: Any) -> Any:
        return [[tag for tag, _ in model.predict(row, top_k=5)] for row in rows]

    # omikuji trains only from a file, so its time includes reading that.
    fit = partial(omikuji.Model.train_on_data, str(folder / "train.txt"), n_threads=1)
    report("omikuji", fit, predict_omikuji, truth)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--peer-python")
    parser.add_argument("--run", choices=["own", "peers"], help=argparse.SUPPRESS)
    given = parser.parse_args()
    if given.run:
        return {"own": run_own, "peers": run_peers}[given.run](given.data)
    environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
    with TemporaryDirectory() as folder:
        write_matrices(given.data, Path(folder))
        for python, who in [(sys.executable, "own")] + [(given.peer_python, "peers")] * bool(given.peer_python):
            command = [python, __file__, folder, "--run", who]
            printed = subprocess.run(command, env=environment, capture_output=True, text=True, check=True).stdout
            print(*(line.partition("RESULT ")[2] for line in printed.splitlines() if "RESULT " in line), sep="\n")


if __name__ == "__main__":
    main()
