"""The Extreme Classification Repository's format.

The first line gives the numbers of rows, features and labels. Each other line is like `3,17 0:0.5 42:1`.
"""

import io
import re
from itertools import chain
from pathlib import Path

import numpy as np

from ...data.limits import check_size
from ...data.opening import opened
from ...errors import InputError
from .matrices import Matrix, matrix_of, rows_of, scale_to_unit

MOST_TAGS, _MOST_FEATURES = 10_000_000, 50_000_000
_SIZES = re.compile(rb"(?:\xef\xbb\xbf)?\s*(\d+)[ \t]+(\d+)[ \t]+(\d+)\s*")


def is_sparse_format(path: Path) -> bool:
    with opened(path) as (stream, _):
        return bool(_SIZES.fullmatch(stream.read(100).split(b"\n")[0]))


def read_sparse(path: Path) -> tuple[Matrix, Matrix]:
    """The features and the labels."""
    from sklearn.datasets import load_svmlight_file

    with opened(path) as (stream, _):
        content = io.BufferedReader(stream)  # pyright: ignore
        count, width, tags = map(int, re.findall(rb"\d+", content.readline()))
        check_size(path, rows=count)
        if not (count and 0 < width <= _MOST_FEATURES and 0 < tags <= MOST_TAGS):
            raise InputError(
                f"{path}, line 1: needs some rows, 1 to {_MOST_FEATURES:,} features and 1 to {MOST_TAGS:,} labels."
            )
        try:
            read, lists = load_svmlight_file(
                content, n_features=width, dtype=np.float32, multilabel=True, zero_based=True
            )
        except (ValueError, OverflowError) as error:
            raise InputError(f"{path}: a row is not like `3,17 0:0.5 42:1`, with rising features: {error}") from None
    if len(lists) != count:
        raise InputError(f"{path}: has {len(lists):,} rows, but its first line says {count:,}. Is it cut short?")
    rows = np.repeat(np.arange(count), list(map(len, lists)))
    labels = np.fromiter(chain.from_iterable(lists), float, len(rows))
    features = matrix_of(rows_of(read), read.indices, read.data, (count, width))
    if (wrong := rows[(labels != np.floor(labels)) | (labels < 0) | (labels >= tags)]).size:
        raise InputError(f"{path}, row {wrong[0] + 1}: a label is no whole number from 0 to {tags - 1}.")
    if (wrong := rows_of(features)[~np.isfinite(features.data)]).size:
        raise InputError(f"{path}, row {wrong[0] + 1}: a value is no finite number.")
    return features, matrix_of(rows, labels, None, (count, tags))


def feature_weights(features: Matrix) -> np.ndarray:
    """Inverse document frequencies for counts. Other values are taken to be weighted already."""
    if np.any(features.data != np.rint(features.data)):
        return np.ones(features.shape[1], np.float32)
    rows = np.bincount(features.indices, minlength=features.shape[1])
    return (1 + np.log((1 + features.shape[0]) / (1 + rows))).astype(np.float32)


def weighted(features: Matrix, weights: np.ndarray) -> Matrix:
    """In rows of length 1."""
    values = features.data * weights[features.indices]
    return scale_to_unit(Matrix((values, features.indices, features.indptr), features.shape))
