"""What counting shows of each tag: its mean row, its companions, and how far its name can be trusted."""

from ...steps.step import Call
from . import arrays
from .catalog import MENTIONS
from .clustering import mean_rows
from .matrices import Shortlist, rows_of, where

_MEAN_TERMS, _COMPANIONS = 200, 20


def counts_step(call: Call) -> None:
    terms, labels = arrays.load(call.inputs["features"]), arrays.load(call.inputs["labels"])["labels"]
    rows, means = labels.sum(axis=0), mean_rows(terms["features"], labels)
    together = labels.T.tocsr() @ labels
    together = where(together, rows_of(together) != together.indices)
    companions = Shortlist.of_matrix(together, _COMPANIONS).matrix(len(rows))
    companions.data /= rows[rows_of(companions)] + 1
    counts = {
        "rows": rows,
        "means": Shortlist.of_matrix(means, _MEAN_TERMS).matrix(means.shape[1]),
        "together": together,
        "companions": companions,
    }
    is_tagged = (labels.sum(axis=1) > 0).astype(rows.dtype)
    for kind in set(MENTIONS) & set(terms):
        # A tag without rows is counted like one that is added after training: not at all.
        counts[f"{kind}_rows"] = (is_tagged @ terms[kind]) * (rows > 0)
        counts[f"{kind}_right"] = (terms[kind] * labels).sum(axis=0)
    arrays.save(call.output, counts)
