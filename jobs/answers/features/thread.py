"""Who wrote the answer: the asker, a returning voice, someone whom the asker then answered."""

import numpy as np

from ....features.core.columns import Numbers
from ....features.core.texts import State
from ..candidates import Candidates


def apply(state: State, candidates: Candidates) -> Numbers:
    lists, positions = candidates.lists, candidates.numbers("position")
    author, asker = candidates.people("author"), candidates.people("asker")
    is_named, is_placed = author != 0, ~np.isnan(positions)
    by_asker = np.where(is_named & (asker != 0), author == asker, np.nan)
    _, voice, posts = np.unique(author + lists.rows.astype(np.uint64), return_inverse=True, return_counts=True)
    first_post, last_post = np.full(len(posts), np.inf), np.full(len(posts), -np.inf)
    np.fmin.at(first_post, voice, positions)
    np.fmax.at(last_post, voice, positions)

    order = np.lexsort((positions, lists.rows))
    follows = lists.rows[order][1:] == lists.rows[order][:-1]
    next_by_asker, after_asker = np.zeros((2, len(order)))
    next_by_asker[order[:-1]], after_asker[order[1:]] = by_asker[order[1:]] * follows, by_asker[order[:-1]] * follows
    known = np.where(is_named & is_placed, 1, np.nan)
    return {
        "by_asker": by_asker,
        "posts": np.where(is_named, posts[voice], np.nan),
        "has_posted": known * (positions > first_post[voice]),
        "posts_again": known * (positions < last_post[voice]),
        "next_by_asker": known * next_by_asker,
        "after_asker": known * after_asker,
        "asker_posts": lists.sum(np.nan_to_num(by_asker))[lists.rows],
    }
