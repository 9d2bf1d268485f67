"""`qastack tags evaluate`."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow as pa

from ...data.flags import as_flag
from ...data.frames import as_file
from ...errors import InputError
from ...steps.progress import Progress
from .matrices import NO_TAG, Matrix, Shortlist, matrix_of, without
from .metrics import TOP, Estimate, hits_of, inverse_propensities, measure, recall_among
from .reading import Tagged, read_tagged, sample_or, text_hashes
from .tag_lists import keys_of
from .tagger import Tagger
from .warm_start import revealed

if TYPE_CHECKING:
    from pandas import DataFrame

_BANDS = (0, 0.1, 0.3, 0.5, 0.7, 0.9, 1)


@dataclass(frozen=True)
class Band:
    """The suggestions whose probability lies in one range."""

    low: float
    high: float
    suggestions: int
    probability: float
    right: float


@dataclass(frozen=True)
class Evaluation:
    rows: int
    figures: dict[str, dict[str, Estimate]]
    """By method, then by metric."""
    calibration: list[Band]
    unknown_share: float
    """Of the rows' tags, those that the model does not have. They count as missed."""
    unseen_recall: Estimate | None
    """Within the first five, of the tags that the model has, but that no training row had."""


def evaluate(
    file: "str | Path | DataFrame",
    *,
    work: str | Path = "work",
    known: float | None = None,
    columns: str | Sequence[str | int] | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Measure the suggestions beside the most frequent tags.

    Gives P@1, 3 and 5, nDCG and propensity-scored precision, with 95% intervals. Questions that were in the
    training table are left out.

    Args:
        file: a table like the training table, best of all with later questions
        known (SHARE): reveal this share of each row's tags, and measure how well the others are found
        columns (ROLE=COLUMN): for title, body or tags, where the headings differ from the training table's
    """
    if known is not None and not 0 < known < 1:
        raise InputError(f"--known is a share between 0 and 1, as 0.4 is for 40%; not {known}.")
    progress, tagger = progress or Progress(), Tagger(work)
    with as_file(sample_or(file, "test"), "questions") as path:
        given = read_tagged(path, as_flag(columns), tagger.shelf.description["columns"])
    given.require_tags()
    rows, truth = tagger.rows_of(given), _truth(given, tagger)
    progress.say(given.understood)
    kept = _fit_to_measure(given, tagger, np.diff(truth.indptr), 2 if known else 1, progress)
    rows, truth = rows[kept] if isinstance(rows, Matrix) else rows.take(kept), truth[kept]
    shown = Matrix(truth.shape, dtype=np.float32)
    if known:
        shown, truth = revealed(truth, np.random.default_rng(0), known)
    shown = shown[:, : len(tagger.names)]

    tag_rows = np.pad(tagger.seen["rows"], (0, truth.shape[1] - len(tagger.seen["rows"])))
    length = TOP + int(np.diff(shown.indptr).max())
    methods = {"qastack": tagger.shortlist(rows, shown, TOP, progress)}
    if known:
        cold = tagger.shortlist(rows, Matrix(shown.shape, dtype=np.float32), length, progress)
        methods["by the text alone"] = without(cold, shown, TOP)
    frequent = Shortlist.of_dense(tagger.seen["rows"][None], length)
    methods["most frequent tags"] = without(Shortlist(*(np.repeat(own, len(kept), 0) for own in frequent)), shown, TOP)

    worth = inverse_propensities(tag_rows, tagger.shelf.description["rows"])
    is_known = np.arange(truth.shape[1]) < len(tagger.names)
    is_unseen = is_known & (tag_rows == 0)
    return Evaluation(
        len(kept),
        {name: measure(best.tags, truth, worth) for name, best in methods.items()},
        _calibration(methods["qastack"], truth),
        float(np.mean(~is_known[truth.indices])),
        recall_among(methods["qastack"].tags, truth, is_unseen) if is_unseen[truth.indices].any() else None,
    )


def _truth(given: Tagged, tagger: Tagger) -> Matrix:
    """Tags that the model does not have get columns after its own."""
    lists = given.tags(tagger.names.split)
    numbers = tagger.names.numbers(lists.names)
    others = keys_of(lists.names.filter(pa.array(numbers < 0))).dictionary_encode()
    numbers[numbers < 0] = len(tagger.names) + others.indices.to_numpy()
    return matrix_of(lists.rows, numbers, None, (len(given), len(tagger.names) + len(others.dictionary)))


def _fit_to_measure(given: Tagged, tagger: Tagger, tags: np.ndarray, fewest: int, progress: Progress) -> np.ndarray:
    faults = {
        "have no text": ~given.has_content(),
        f"have {'no tag' if fewest == 1 else 'under two tags'}": tags < fewest,
    }
    if given.texts is not None:
        faults["were in the training table"] = np.isin(text_hashes(given.texts), tagger.seen["hashes"])
    causes = " and ".join(f"{rows.sum():,} rows that {fault}" for fault, rows in faults.items() if rows.any())
    kept = np.flatnonzero(~np.any(list(faults.values()), axis=0))
    if not len(kept):
        raise given.table.error(f"has nothing to measure on, only {causes}. Keep some tagged rows out of training.")
    if causes:
        progress.say(f"Left out {causes}")
    return kept


def _calibration(best: Shortlist, truth: Matrix) -> list[Band]:
    hits, bands = hits_of(best.tags, truth), []
    for low, high in zip(_BANDS, _BANDS[1:], strict=False):
        if (within := (best.tags != NO_TAG) & (best.scores > low) & (best.scores <= high)).any():
            bands.append(
                Band(low, high, int(within.sum()), float(best.scores[within].mean()), float(hits[within].mean()))
            )
    return bands
