"""What a run can say about a network before it starts. Nothing here loads TensorFlow."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from ...features.core.sampling import sample_rows
from ...features.neural.batching import kept_pieces, row_lengths
from ...features.neural.checkpoint import read_architecture, runs_on_torch
from ...features.neural.device import has_bfloat16, has_int8
from ...features.neural.wordpieces import WordPieces
from . import plan
from .rows import side_by_side, sides_of
from .words import split_words

_SAMPLE_ROWS = 20_000
# Multiply-adds a second of one Zen 5 core, over whole steps: in low precision, and in float32.
_BERT_RATES, _WORD_RATES = (150e9, 75e9), (80e9, 35e9)
# On a processor PyTorch takes about twice as long, and compiles nothing.
_TORCH_SLOWDOWN = 2
# A word's multiply-adds in squares of the width, and the seconds that compiling one shape takes.
_WORD_COSTS = {"siamese": (6.0, 2.0), "decomposable_attention": (6.0, 1.5), "esim": (16.0, 3.5)}
# What a word costs beside those: its vector's projection, the activations and the update.
_WORD_OVERHEAD = 80_000


@dataclass(frozen=True)
class Projection:
    """For one fold. The seconds are those of one processor core, and rough."""

    token_limit: int
    cut_share: float
    """The share of texts that lose tokens to the limit."""
    epochs: float
    fit_seconds: float
    predict_seconds: float


def _sample(texts: Mapping[str, pa.Array], form: str) -> pa.Array:
    count = len(texts[f"{form}1"])
    rows = sample_rows(count, _SAMPLE_ROWS)
    return pa.concat_arrays([side.take(rows) for side in side_by_side(texts, form, sides_of(texts, form))])


def project_cross_encoder(
    texts: Mapping[str, pa.Array], fit_rows: int, predict_rows: int, settings: Mapping[str, Any], folder: Path
) -> Projection:
    """`texts` are a batch's, of any number of training rows; `settings` are the learner's."""
    sides = sides_of(texts, "text")
    lengths = WordPieces(folder).encode(_sample(texts, "text")).lengths
    limit = plan.piece_limit(lengths, settings["max_tokens"], folder, sides)
    kept = kept_pieces(lengths, limit, sides)
    epochs = settings["epochs"] or plan.cross_encoder_epochs(fit_rows)
    shape = read_architecture(folder)
    layers = min(settings["layers"] or shape.layers, shape.layers)
    per_block = 2 * shape.hidden * (2 * shape.hidden + shape.intermediate + limit)
    per_token = (layers - 1) * per_block + 2 * shape.hidden**2
    low_precision = settings["precision"] != "float32" and (has_bfloat16() or has_int8())
    forward = float(row_lengths(kept, sides).mean()) * per_token / _BERT_RATES[not low_precision]
    compiled_layers = layers
    if runs_on_torch(folder):
        forward, compiled_layers = forward * _TORCH_SLOWDOWN, 0
    return Projection(
        token_limit=limit,
        cut_share=float(np.mean(kept < lengths)),
        epochs=epochs,
        fit_seconds=1.8 * compiled_layers + 3 * forward * fit_rows * epochs,
        predict_seconds=0.35 * compiled_layers * len(plan.piece_widths(limit, fit_rows)) + 0.8 * forward * predict_rows,
    )


def project_word_network(
    texts: Mapping[str, pa.Array], fit_rows: int, predict_rows: int, settings: Mapping[str, Any], kind: str
) -> Projection:
    """As for the cross-encoder. `kind` is the name of the network's module."""
    _, lengths = split_words(_sample(texts, "clean"))
    limit = plan.word_limit(lengths, settings["max_tokens"])
    epochs = settings["epochs"] or plan.word_epochs(fit_rows)
    widths = plan.word_widths(limit, fit_rows)
    sides = sides_of(texts, "clean")
    words = sides * plan.mean_width(np.minimum(lengths, limit).reshape(sides, -1).max(axis=0), widths)
    squares, per_shape = _WORD_COSTS[kind]
    compiles = plan.repays_compiling(fit_rows)
    low_precision = compiles and settings["precision"] != "float32" and has_bfloat16()
    overhead = _WORD_OVERHEAD * settings["units"] / 128
    forward = words * (squares * settings["units"] ** 2 + overhead) / _WORD_RATES[not low_precision]
    starting = per_shape * (len(widths) if compiles else 0.2)
    return Projection(
        token_limit=limit,
        cut_share=float(np.mean(lengths > limit)),
        epochs=epochs,
        fit_seconds=starting + 3 * forward * fit_rows * epochs,
        predict_seconds=starting / 2 + forward * predict_rows,
    )
