"""Training and predicting on generated data with as many rows as labels, through the sparse format.

python benchmarks/tags_scale.py WORK LABELS [--config parabel]

Labels come in topics of 50, and topics in fields of 50. A row has its own label, and two more of its topic, whose
first few are the likeliest. It has 12 words of its labels, 4 of its topic, 2 of its field and 6 common ones.
"""

import argparse
import threading
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from scipy import sparse
from sklearn.datasets import dump_svmlight_file

from qastack import tags
from qastack.features.core.ragged import mix
from qastack.jobs.tags.matrices import Matrix, matrix_of
from qastack.jobs.tags.metrics import hits_of
from qastack.jobs.tags.sparse_format import read_sparse

WORDS, GROUP, TEST_ROWS = 500_000, 50, 10_000


def write_rows(path: Path, first_labels: np.ndarray, count: int, random: np.random.Generator) -> None:
    rows, topics = len(first_labels), first_labels[:, None] // GROUP
    labels = np.hstack([first_labels[:, None], topics * GROUP + (GROUP * random.random((rows, 2)) ** 3).astype(int)])

    def words(owners: np.ndarray, kind: int, each: int, choices: int) -> np.ndarray:
        picks = np.repeat(owners, each, axis=1) * choices + random.integers(
            choices, size=(rows, owners.shape[1] * each)
        )
        return (mix(picks.astype(np.uint64), kind << 40) >> np.uint64(32)).astype(np.int64) % WORDS

    common = (WORDS ** random.random((rows, 6))).astype(int) - 1
    terms = np.hstack([words(labels, 1, 4, 6), words(topics, 2, 4, 12), words(topics // GROUP, 3, 2, 12), common])
    features, labels = (
        sparse.csr_matrix(matrix_of(np.repeat(np.arange(rows), own.shape[1]), own.ravel(), None, (rows, width)))
        for own, width in ((terms, WORDS), (labels, count))
    )
    with path.open("wb") as file:
        file.write(f"{rows} {WORDS} {count}\n".encode())
        dump_svmlight_file(features, labels, file, multilabel=True)


def watch_memory(peak: list[int]) -> None:
    """Of this process and its workers together."""
    while True:
        with suppress(psutil.Error):
            family = [psutil.Process(), *psutil.Process().children(recursive=True)]
            peak[0] = max(peak[0], sum(process.memory_info().rss for process in family))
        time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("labels", type=int, help="a multiple of 50")
    parser.add_argument("--config", default="standard")
    parser.add_argument("--predict-only", action="store_true", help="time the model that WORK already holds")
    given, random, peak = parser.parse_args(), np.random.default_rng(0), [0]
    train, test = given.work / "train.txt", given.work / "test.txt"
    if not given.predict_only:
        given.work.mkdir(parents=True, exist_ok=True)
        write_rows(train, random.permutation(given.labels), given.labels, random)
        write_rows(test, random.integers(given.labels, size=TEST_ROWS), given.labels, random)
        threading.Thread(target=watch_memory, args=(peak,), daemon=True).start()
        started, used = time.perf_counter(), sum(psutil.Process().cpu_times()[:4])
        tags.train(train, work=given.work, config=given.config)
        used = sum(psutil.Process().cpu_times()[:4]) - used
        print(f"training {time.perf_counter() - started:.0f} s, {used:.0f} core-seconds, {peak[0] / 1e9:.1f} GB")

    tagger, (features, truth) = tags.Tagger(given.work), read_sparse(test)
    none = Matrix(truth.shape, dtype=np.float32)
    tagger.shortlist(features[:10], none[:10], 5)
    started = time.process_time()
    best = tagger.shortlist(features, none, 5)
    milliseconds = 1000 * (time.process_time() - started) / TEST_ROWS
    hits = hits_of(best.tags, truth)
    print(f"predicting {milliseconds:.3f} core-ms a row; P@1 {hits[:, 0].mean():.1%}, P@5 {hits.mean():.1%}")


if __name__ == "__main__":
    main()
