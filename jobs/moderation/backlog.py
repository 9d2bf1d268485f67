"""The training table's posts that have no label, and which of them are most worth one."""

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.texts import as_texts
from ...errors import InputError
from ...models.learner import Batch, Context
from ...models.weighted_bags import WeightedBags
from ...stacking.inputs import joined
from ...steps.files import remove, replacing
from .posts import bare_posts, draws
from .term_batch import QUICK_SETTINGS, term_batch

# Of text, for the posts without a label and for those with one. A proposal takes time in proportion.
_MOST_BYTES = 5_000_000, 1_000_000
# Bad posts are rare, so random posts can stand in for fine ones until reviewers have found this many.
_FEWEST_FINE = 100
_RANDOM_EVERY = 4


def write_backlog(path: Path, posts: pa.Table, labels: np.ndarray) -> None:
    """A random part of the posts. Those with a label come along, for the quick model to learn from."""
    _, rows = np.unique(posts["key"].to_numpy(), return_index=True)
    rows = rows[np.argsort(draws(posts["key"].to_numpy()[rows]))]
    sizes, is_open = pc.binary_length(posts["text"]).to_numpy()[rows], np.isnan(labels[rows])
    if not is_open.any():
        return remove(path)
    filled = np.where(is_open, np.cumsum(sizes * is_open), np.cumsum(sizes * ~is_open)) - sizes
    rows = rows[filled < np.where(is_open, *_MOST_BYTES)]
    with replacing(path) as temporary:
        pq.write_table(posts.take(rows).append_column("label", pa.array(labels[rows])), temporary)


class Backlog:
    def __init__(self, path: Path) -> None:
        try:
            table = pq.read_table(path).combine_chunks()
        except pa.ArrowException:
            raise InputError(f"{path} is damaged. `qastack moderation train` writes it anew.") from None
        self._posts, self._labels = table.drop_columns("label"), table["label"].to_numpy()
        self._keys, self._terms = table["key"].to_numpy(), term_batch(table)

    def post(self, key: int) -> dict[str, Any] | None:
        return next(iter(self._posts.filter(self._keys == key).to_pylist()), None)

    def proposals(self, verdicts: pa.Table | None, examples: list[str], count: int) -> list[dict[str, Any]]:
        """The posts that a quick model, fitted on all that is known now, is least sure of."""
        judged = np.isin(self._keys, verdicts["key"].to_numpy() if verdicts else [])
        is_open, is_known = np.isnan(self._labels) & ~judged, ~np.isnan(self._labels) & ~judged
        waiting = np.flatnonzero(is_open)
        parts = [(self._rows(is_known), self._labels[is_known])]
        if verdicts:
            parts.append((term_batch(verdicts), verdicts["label"].to_numpy()))
        if examples:
            parts.append((term_batch(bare_posts(as_texts(examples))), np.ones(len(examples))))
        fine = sum(np.sum(labels == 0) for _, labels in parts)
        presumed = waiting[::-1][: min(max(_FEWEST_FINE - fine, 0), len(waiting) // 2)]
        parts.append((self._rows(presumed), np.zeros(len(presumed))))
        labels = np.concatenate([labels for _, labels in parts])
        if len(np.unique(labels)) == 2 and len(waiting):
            model = WeightedBags(Context(), **QUICK_SETTINGS)
            model.fit(joined([batch for batch, _ in parts]), labels)
            doubts = np.abs(model.predict(self._terms)[waiting] - 0.5)
            turns = np.argsort(np.argsort(doubts, kind="stable")).astype(float)
            # At first all that is in doubt may be bad, so random posts are mixed in until enough fine ones are known.
            if fine < _FEWEST_FINE:
                turns = np.minimum(turns, _RANDOM_EVERY * np.arange(1, len(turns) + 1) - 0.5)
            waiting = waiting[np.argsort(turns, kind="stable")]
        return self._posts.take(waiting[:count]).to_pylist()

    def _rows(self, rows: np.ndarray) -> Batch:
        assert self._terms.bags is not None
        return Batch(self._terms.dense[rows], self._terms.bags[rows])
