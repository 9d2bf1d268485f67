"""The stored model, which gives each post a probability and an action."""

import re
from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from joblib import cpu_count

from ...data.texts import as_texts
from ...stacking.explanation import as_text, largest, word_effects
from ...stacking.stored_stack import StoredStack
from ...steps.progress import Progress
from ...steps.row_tables import chunks
from ...steps.threads import each
from .actions import ALLOW, BLOCK, REVIEW, Thresholds
from .policies import Policies
from .post_table import Headings, PostTable
from .posts import NUMBER, Posts, bare_posts, spans_of, texts_of
from .task import TASK

_WORDS_SHOWN = 5
_EXPLAINED_AT_ONCE = 500
# Each word that is left out costs a prediction, so only about 40 words are tried.
_PASSAGE = re.compile(r".{1,250}(?:\s|$)|.{250}", re.DOTALL)


class Moderator:
    """Load it once to score many posts."""

    def __init__(self, work: str | Path = "work") -> None:
        self._stack = StoredStack.of(TASK, work)
        self.shelf = self._stack.shelf
        stored = self.shelf.description
        self.headings: Headings = stored["headings"]
        self.thresholds = Thresholds(**stored["thresholds"])
        self._always_known: list[str] = stored["always_known"]
        self._longest_blocked: int = stored["longest_blocked"]
        self._policies = Policies(self.shelf.path("policies"), stored["policies"]) if stored["policies"] else None

    def score(self, texts: Sequence[str], explain: bool = False) -> list[dict[str, Any]]:
        """For posts of which only the text is known: what `score` would add to each one's row."""
        added = {
            name: values.tolist() for name, values in self.added_columns(bare_posts(as_texts(texts)), explain).items()
        }
        return [dict(zip(added, values, strict=True)) for values in zip(*added.values(), strict=True)]

    def added_columns(self, posts: pa.Table, explain: bool = False) -> dict[str, np.ndarray]:
        posts = self._completed(posts)
        probabilities = self._probabilities(posts)
        actions = self.thresholds.actions(probabilities)
        # The promised precision was never measured on posts that lack one of these numbers.
        for name in self._always_known:
            actions[np.isnan(posts[name].to_numpy()) & (actions == BLOCK)] = REVIEW
        # Nor was it on posts that are far longer than the training posts.
        is_long = pc.utf8_length(texts_of(posts)).to_numpy() > self._longest_blocked
        actions[is_long & (actions == BLOCK)] = REVIEW
        added = {"probability": probabilities, "action": actions}
        if self._policies and len(posts):
            shares, names = self._policies.shares(posts), self._policies.names
            added["policy"] = np.where(actions == ALLOW, "", np.array(names)[shares.argmax(axis=1)])
            added |= {f"probability_{name}": probabilities * share for name, share in zip(names, shares.T, strict=True)}
        if explain:
            added["explanation"] = np.array([as_text(words) for words in self.word_effects(posts)], object)
        return added

    def word_effects(self, posts: pa.Table) -> list[dict[str, float]]:
        """The words that moved each post's log odds most, and by how much. In a long post, in its worst passage."""
        return [words for span in chunks(0, len(posts), _EXPLAINED_AT_ONCE) for words in self._effects(posts[span])]

    def _effects(self, posts: pa.Table) -> list[dict[str, float]]:
        posts = self._completed(posts)

        def score(rows: np.ndarray, texts: pa.Array) -> np.ndarray:
            return self._probabilities(posts.drop_columns("text").take(rows).append_column("text", texts))

        passages = [_PASSAGE.findall(text) or [""] for text in texts_of(posts).to_pylist()]
        counts = list(map(len, passages))
        scores = score(np.repeat(np.arange(len(posts)), counts), as_texts(chain(*passages)))
        of_posts = np.split(scores, np.cumsum(counts)[:-1])
        worst = as_texts(own[found.argmax()] for own, found in zip(passages, of_posts, strict=True))
        return [largest(found, _WORDS_SHOWN) for found in word_effects([worst], score)]

    def say_what_is_lacking(self, given: PostTable, progress: Progress) -> None:
        lacking = [role for role in ("name", "title", "author") if self.headings[role] and not given.headings[role]]
        lacking += [name for name in self.headings["numbers"] if NUMBER + name not in given.posts.column_names]
        if lacking:
            progress.say(f"The model was trained with {', '.join(lacking)}, which this table lacks")
        if not set(self._always_known) <= set(given.posts.column_names):
            progress.say("Without its numbers, a post is held for review rather than blocked")

    def _completed(self, posts: pa.Table) -> pa.Table:
        """A post without a date is being posted now, after all that training saw."""
        columns = dict(zip(posts.column_names, posts.columns, strict=True))
        unknown = {NUMBER + name: np.full(len(posts), np.nan) for name in self.headings["numbers"]}
        return pa.table(unknown | columns | {"created": np.nan_to_num(posts["created"].to_numpy(), nan=np.inf)})

    def _probabilities(self, posts: pa.Table) -> np.ndarray:
        def predict(span: slice) -> np.ndarray:
            return self._stack.predict(Posts.of(posts[span], self._stack.files))[:, 0]

        return np.concatenate([np.empty(0, np.float32), *each(predict, spans_of(posts), cpu_count())])
