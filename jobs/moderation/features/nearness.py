"""How much of a post was posted before: by anyone, as spam is, or by someone else, as plagiarism is."""

import numpy as np
import pyarrow as pa

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ....features.text.near_copies import indexed, likeness, sketches_of
from ..posts import Posts, spans_of


def fit(history: pa.Table) -> State:
    chunks = (Posts.of(history[span]) for span in spans_of(history))
    sketches, authors = zip(*((_sketches(posts), _authors(posts)) for posts in chunks), strict=True)
    index = indexed(np.concatenate(sketches), history["created"].to_numpy())
    return index | {"keys": history["key"].to_numpy(), "authors": np.concatenate(authors)}


def apply(state: State, posts: Posts) -> Numbers:
    sketches, created = _sketches(posts), posts.column("created")
    return {
        "to_any_post": likeness(state, state["keys"], sketches, posts.column("key"), created),
        "to_another_author": likeness(state, state["authors"], sketches, _authors(posts), created),
    }


def _sketches(posts: Posts) -> np.ndarray:
    return sketches_of(posts.texts.array("clean"))


def _authors(posts: Posts) -> np.ndarray:
    """A post without an author is taken to have one of its own."""
    return np.where(posts.authors == 0, posts.column("key"), posts.authors.view(np.int64))
