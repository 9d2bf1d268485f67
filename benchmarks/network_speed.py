"""Pairs a second of each network, beside the usual way to run the same network.

    python benchmarks/network_speed.py TRAIN_CSV [--networks esim ...] [--peer-python PYTHON]

TRAIN_CSV has Quora's columns. PYTHON is an interpreter with sentence-transformers[train]; without it the
cross-encoder is timed alone. Every contender has its own process, one thread, and the same rows and batch
size. The clock is processor time, so other work on the machine matters little. Training is timed from its
second epoch and prediction on a second call, which leaves out compiling.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
import pandas as pd

MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
WORD_NETWORKS = ("siamese", "decomposable_attention", "esim")
PLAIN_TOKENS, DIMENSIONS = 40, 300
WORD_BATCH, CROSS_BATCH = 128, 64


def read_pairs(path: Path, rows: int) -> pd.DataFrame:
    table = pd.read_csv(path, keep_default_na=False, nrows=rows)
    pairs = pd.DataFrame({"text1": table.question1, "text2": table.question2, "label": table.is_duplicate})
    for side in "12":
        pairs[f"clean{side}"] = [" ".join(re.findall(r"\w+|[^\w\s]", t.lower())) for t in pairs[f"text{side}"]]
    return pairs


def random_vectors(pairs: pd.DataFrame) -> tuple[list[str], np.ndarray]:
    words = sorted({word for text in (*pairs.clean1, *pairs.clean2) for word in text.split()})
    return words, np.random.default_rng(0).standard_normal((len(words), DIMENSIONS), np.float32)


def warm_seconds(work: Callable[[], object]) -> float:
    work()
    began = process_time()
    work()
    return process_time() - began


def word_settings(network: str) -> Any:
    from qastack.configs import networks

    kinds = networks.SiameseSettings, networks.DecomposableAttentionSettings, networks.ESIMSettings
    return kinds[WORD_NETWORKS.index(network)](epochs=2, batch_size=WORD_BATCH)


def time_qastack(network: str, pairs: pd.DataFrame, scratch: Path) -> tuple[float, float]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    from qastack.configs.networks import CrossEncoderSettings
    from qastack.features.neural.checkpoint import locate
    from qastack.models.learner import Batch, Context
    from qastack.models.networks import cross_encoder, decomposable_attention, esim, plan, siamese

    # Time what a large data set gets, without running one.
    plan.FEW_ROWS = 0
    if network == "cross_encoder":
        kind, settings = cross_encoder.CrossEncoder, CrossEncoderSettings(epochs=2, batch_size=CROSS_BATCH)
        files = {"pretrained": locate(MODEL)}
    else:
        kinds = siamese.Siamese, decomposable_attention.DecomposableAttention, esim.ESIM
        kind, settings = kinds[WORD_NETWORKS.index(network)], word_settings(network)
        words, vectors = random_vectors(pairs)
        files = {"word_vectors": scratch / "vectors.parquet"}
        column = pa.FixedSizeListArray.from_arrays(pa.array(vectors.ravel()), DIMENSIONS)
        pq.write_table(pa.table({"word": words, "vector": column}), files["word_vectors"])
    texts = {name: pa.array(pairs[name].tolist(), pa.large_string()) for name in pairs if name != "label"}
    batch = Batch(np.zeros((len(pairs), 0), np.float32), texts=texts)
    marks: list[tuple[float, float]] = []
    context = Context(files=files, progress=lambda done: marks.append((done, process_time())))
    learner = kind(context, **settings.model_dump())
    learner.fit(batch, pairs.label.to_numpy())
    (first, began), *_, (last, ended) = [mark for mark in marks if mark[0] >= 0.5]
    return (ended - began) / (2 * (last - first)), warm_seconds(lambda: learner.predict(batch))


def plain_network(network: str, vectors: np.ndarray, units: int) -> Any:
    """The same layers and sizes, from Keras's own parts."""
    import keras
    from keras import layers, ops

    def bilstm() -> Any:
        return layers.Bidirectional(layers.LSTM(units // 2, return_sequences=True))

    def contrasts(keys: list[Any], values: list[Any]) -> list[Any]:
        aligned = [layers.Attention()([keys[side], values[1 - side], keys[1 - side]]) for side in (0, 1)]
        return [ops.concatenate([v, a, v - a, v * a], axis=-1) for v, a in zip(values, aligned, strict=True)]

    def both(layer: Any, texts: list[Any]) -> list[Any]:
        return [layer(text) for text in texts]

    inputs = [keras.Input((PLAIN_TOKENS,), dtype="int32") for _ in range(2)]
    texts = both(layers.Embedding(*vectors.shape, weights=[vectors], trainable=False), inputs)
    texts = both(layers.Dense(units), texts)
    if network == "siamese":
        first, second = (ops.max(text, axis=1) for text in both(bilstm(), texts))
    elif network == "decomposable_attention":
        texts = both(layers.Dense(units, "relu"), contrasts(both(layers.Dense(units, "relu"), texts), texts))
        first, second = (ops.sum(text, axis=1) for text in both(layers.Dense(units, "relu"), texts))
    else:
        texts = both(bilstm(), texts)
        texts = both(bilstm(), both(layers.Dense(units, "relu"), contrasts(texts, texts)))
        first, second = (ops.concatenate([ops.mean(t, axis=1), ops.max(t, axis=1)], axis=1) for t in texts)
    summary = ops.concatenate([first + second, ops.abs(first - second), first * second], axis=1)
    return keras.Model(inputs, layers.Dense(1, "sigmoid")(layers.Dense(2 * units, "relu")(summary)))


def time_plain_keras(network: str, pairs: pd.DataFrame) -> tuple[float, float]:
    import keras
    import tensorflow as tf

    tf.config.threading.set_intra_op_parallelism_threads(1)
    tf.config.threading.set_inter_op_parallelism_threads(1)
    words, vectors = random_vectors(pairs)
    ids = {word: number for number, word in enumerate(words)}
    inputs = [
        keras.utils.pad_sequences([[ids[word] for word in text.split()] for text in texts], PLAIN_TOKENS)
        for texts in (pairs.clean1, pairs.clean2)
    ]
    model = plain_network(network, vectors, word_settings(network).units)
    model.compile("adam", "binary_crossentropy")
    return (
        warm_seconds(lambda: model.fit(inputs, pairs.label.to_numpy(), batch_size=WORD_BATCH, verbose=0)),
        warm_seconds(lambda: model.predict(inputs, batch_size=WORD_BATCH, verbose=0)),
    )


def time_sentence_transformers(pairs: pd.DataFrame, scratch: Path) -> tuple[float, float]:
    import torch  # pyright: ignore[reportMissingImports]
    from datasets import Dataset  # pyright: ignore[reportMissingImports]
    from sentence_transformers import cross_encoder as peer  # pyright: ignore[reportMissingImports]
    from transformers import TrainerCallback  # pyright: ignore[reportMissingImports]

    marks = []

    class Clock(TrainerCallback):
        def on_step_end(self, *_: object, **__: object) -> None:
            marks.append(process_time())

    torch.set_num_threads(1)
    model = peer.CrossEncoder(MODEL)
    # It compiles nothing and is slow, so a few steps after the first are enough.
    arguments = peer.CrossEncoderTrainingArguments(
        str(scratch), max_steps=9, per_device_train_batch_size=CROSS_BATCH, save_strategy="no"
    )
    rows = Dataset.from_pandas(pairs[["text1", "text2", "label"]].astype({"label": float}))
    peer.CrossEncoderTrainer(model, arguments, rows, callbacks=[Clock()]).train()
    texts = list(zip(pairs.text1, pairs.text2, strict=True))
    began = process_time()
    model.predict(texts, batch_size=CROSS_BATCH)
    return np.diff(marks).mean() * len(pairs) / CROSS_BATCH, process_time() - began


def measure(options: argparse.Namespace) -> list[float]:
    network = options.networks[0]
    pairs = read_pairs(options.data, options.cross_rows if network == "cross_encoder" else options.word_rows)
    with tempfile.TemporaryDirectory() as scratch:
        if options.contender == "qastack":
            seconds = time_qastack(network, pairs, Path(scratch))
        elif network == "cross_encoder":
            seconds = time_sentence_transformers(pairs, Path(scratch))
        else:
            seconds = time_plain_keras(network, pairs)
    return [len(pairs) / taken for taken in seconds]


def in_own_process(python: str, network: str, contender: str) -> list[float]:
    command = [python, __file__, *sys.argv[1:], "--contender", contender, "--networks", network]
    environment = os.environ | dict.fromkeys(("OMP_NUM_THREADS", "RAYON_NUM_THREADS"), "1")
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def main() -> None:
    networks = [*WORD_NETWORKS, "cross_encoder"]
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--networks", nargs="+", choices=networks, default=networks)
    parser.add_argument("--peer-python")
    parser.add_argument("--word-rows", type=int, default=8192)
    parser.add_argument("--cross-rows", type=int, default=2048)
    parser.add_argument("--contender", choices=("qastack", "peer"), help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.contender:
        print(json.dumps(measure(options)))
        return
    for network in options.networks:
        ours = in_own_process(sys.executable, network, "qastack")
        python = options.peer_python if network == "cross_encoder" else sys.executable
        theirs = in_own_process(python, network, "peer") if python else None
        for number, task in enumerate(("training", "predicting")):
            against = f", peer {theirs[number]:.0f}: {ours[number] / theirs[number]:.1f}x" if theirs else ""
            print(f"{network} {task}: {ours[number]:.0f} pairs/s{against}", flush=True)


if __name__ == "__main__":
    main()
