"""How the author's earlier posts were judged."""

import numpy as np

from ....features.core.columns import Numbers
from ....features.core.ragged import look_up
from ....features.core.texts import State
from ..posts import Posts

# An author starts with this many imagined posts, of which the usual share is bad.
_PRIOR_POSTS = 2


def fit(posts: Posts, labels: np.ndarray) -> State:
    known = ~np.isnan(labels) & (posts.authors != 0) & np.isfinite(posts.column("created"))
    authors, author = np.unique(posts.authors[known], return_inverse=True)
    times, time = np.unique(posts.column("created")[known], return_inverse=True)
    # One number sorts the posts by author, and each author's by date.
    places = author * (len(times) + 1) + time
    order = np.argsort(places, kind="stable")
    bad_so_far = np.r_[0, np.cumsum(labels[known][order])]
    return {"authors": authors, "times": times, "places": places[order], "bad_so_far": bad_so_far}


def apply(state: State, posts: Posts) -> Numbers:
    created, bad_so_far = posts.column("created"), state["bad_so_far"]
    first_place = look_up(state["authors"], posts.authors) * (len(state["times"]) + 1)
    start = np.searchsorted(state["places"], first_place)
    stop = np.searchsorted(state["places"], first_place + np.searchsorted(state["times"], created))
    stop = np.where(np.isnan(created), start, stop)
    judged, bad = stop - start, bad_so_far[stop] - bad_so_far[start]
    # Rounded, so that it does not tell which labels were hidden.
    usual = round(bad_so_far[-1] / max(len(state["places"]), 1), 2)
    return {
        "bad_excess": (bad - usual * judged) / (judged + _PRIOR_POSTS),
        "fine_posts": np.log1p(judged - bad),
    }
