"""Posts as one bag of terms each, for the quick models that work beside the stack."""

import pyarrow as pa

from ...features.text import bags, letter_grams
from ...models.learner import Batch
from ...stacking.inputs import as_batch, joined
from .posts import Posts, spans_of

QUICK_SETTINGS = {"l2": 0.1, "weighting": "idf"}


def term_batch(table: pa.Table) -> Batch:
    chunks = (Posts.of(table[span]) for span in spans_of(table))
    return joined(
        [as_batch([*bags.apply({}, posts).items(), *letter_grams.apply({}, posts).items()]) for posts in chunks]
    )
