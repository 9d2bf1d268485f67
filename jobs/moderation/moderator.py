"""The stored model, which gives each post a probability and an action."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ...data.texts import as_texts
from ...stacking.explanation import as_text, largest, word_effects
from ...stacking.stored_stack import StoredStack
from ...steps.progress import Progress
from ...steps.threads import each
from .actions import ALLOW, BLOCK, REVIEW, Thresholds
from .policies import Policies
from .post_table import Headings, PostTable
from .posts import NUMBER, Posts, bare_posts, spans_of
from .task import TASK

_WORDS_SHOWN = 5
# Each word that is left out costs a prediction of the whole text.
_LONGEST_EXPLAINED = 3000


class Moderator:
    """Load it once to score many posts."""

    def __init__(self, work: str | Path = "work") -> None:
        self._stack = StoredStack.of(TASK, work)
        self.shelf = self._stack.shelf
        stored = self.shelf.description
        self.headings: Headings = stored["headings"]
        self.thresholds = Thresholds(**stored["thresholds"])
        self._always_known: list[str] = stored["always_known"]
        self._policies = Policies(self.shelf.path("policies"), stored["policies"]) if stored["policies"] else None

    def score(self, texts: Sequence[str], explain: bool = False) -> list[dict]:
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
        added = {"probability": probabilities, "action": actions}
        if self._policies and len(posts):
            shares, names = self._policies.shares(posts), self._policies.names
            added["policy"] = np.where(actions == ALLOW, "", np.array(names)[shares.argmax(axis=1)])
            added |= {f"probability_{name}": probabilities * share for name, share in zip(names, shares.T, strict=True)}
        if explain:
            added["explanation"] = np.array([as_text(words) for words in self.word_effects(posts)], object)
        return added

    def word_effects(self, posts: pa.Table) -> list[dict[str, float]]:
        """The words that moved each post's log odds most, and by how much."""
        posts = self._completed(posts)

        def effects(row: int) -> dict[str, float]:
            def score(texts: pa.Array) -> np.ndarray:
                variants = posts.take(np.full(len(texts), row))
                return self._probabilities(variants.set_column(variants.column_names.index("text"), "text", texts))

            (found,) = word_effects([as_texts([posts["text"][row].as_py()[:_LONGEST_EXPLAINED]])], score)
            return largest(found, _WORDS_SHOWN)

        return list(map(effects, range(len(posts))))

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
