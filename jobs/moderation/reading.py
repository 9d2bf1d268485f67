"""The step that reads the training table and the reviewers' verdicts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ...data.limits import MIN_TRAINING_ROWS
from ...features.text.lookalikes import undisguised
from ...features.text.near_copies import copy_groups
from ...stacking.parts import describe_texts, write_part, write_rows
from ...steps.step import Call
from .policies import POLICY
from .post_table import PostTable, read_posts
from .posts import LONGEST_POST, NUMBER, draws, texts_of

FEWEST_OF_A_KIND = 10
NEEDED = f"Training needs {MIN_TRAINING_ROWS} judged posts, with {FEWEST_OF_A_KIND} bad and {FEWEST_OF_A_KIND} fine"
_UNJUDGED_SAMPLE = 3000


@dataclass(frozen=True)
class Evidence:
    """The table's posts, followed by the others that reviewers judged."""

    posts: pa.Table
    labels: np.ndarray
    from_table: int

    @classmethod
    def of(cls, given: PostTable, verdicts: pa.Table | None) -> "Evidence":
        """A verdict on one of the table's posts replaces its label."""
        posts, labels = given.posts, given.labels.bad
        if verdicts is None:
            return cls(posts, labels, len(posts))
        overruling = verdicts["label"].take(pc.index_in(posts["key"], verdicts["key"])).to_numpy()
        others = verdicts.filter(pc.invert(pc.is_in(verdicts["key"], posts["key"])))
        # Verdicts on posts say nothing of accounts, nor the other way round.
        others = others.filter(pc.equal(pc.not_equal(others["name"], ""), bool(given.headings["name"])))
        labels = np.r_[np.where(np.isnan(overruling), labels, overruling), others["label"].to_numpy()]
        both = pa.concat_tables([posts, others], promote_options="default").select(posts.column_names)
        return cls(both, labels, len(posts))

    @property
    def counts(self) -> tuple[int, int]:
        """Of the bad and of the fine posts."""
        return int(np.sum(self.labels == 1)), int(np.sum(self.labels == 0))

    @property
    def is_enough(self) -> bool:
        return sum(self.counts) >= MIN_TRAINING_ROWS and min(self.counts) >= FEWEST_OF_A_KIND

    def __str__(self) -> str:
        (bad, fine), unjudged = self.counts, np.isnan(self.labels).sum()
        return f"{bad:,} bad and {fine:,} fine" + f", and {unjudged:,} not judged yet" * bool(unjudged)


def read(call: Call, names: list[str], columns: str | None, held_out: float) -> dict[str, Any]:
    given = read_posts(call.inputs["train"], columns)
    evidence = Evidence.of(given, pq.read_table(call.inputs["verdicts"]) if "verdicts" in call.inputs else None)
    posts, labels = evidence.posts, evidence.labels
    units = copy_groups(undisguised(texts_of(posts))[0])
    kept = ~_set_aside(posts, units, held_out)
    # In the order of their keys, so that the order of the file's rows changes nothing.
    order = np.lexsort((labels, posts["key"].to_numpy()))
    order = order[kept[order]]
    if not (left := Evidence(posts, labels[order], 0)).is_enough:
        raise given.table.error(f"has {left}{' once a part is held out' * bool(held_out)}. {NEEDED}.")

    judged, unjudged = order[~np.isnan(labels[order])], order[np.isnan(labels[order])]
    # The thresholds must suit all the table's posts, so a sample stands in for those without a label.
    sample = unjudged[np.argsort(draws(posts["key"].to_numpy()[unjudged]))[:_UNJUDGED_SAMPLE]]
    stands_for = np.r_[judged < evidence.from_table, np.full(len(sample), len(unjudged) / max(len(sample), 1))]
    write_rows(
        call,
        len(judged),
        rows=_columns(posts.take(np.r_[judged, sample])),
        weights={"stands_for": stands_for},
        labels={"label": labels[judged].astype(np.int8)},
        units={"unit": _in_order_of_appearance(units[judged])},
    )
    _, first_rows = np.unique(posts["key"].to_numpy()[order], return_index=True)
    write_part(call, "history", _columns(posts.take(order[first_rows])))
    policies = given.labels.policies
    named = order[order < evidence.from_table]
    named = named[(labels[named] == 1) & (given.labels.bad[named] == 1)] if policies else named[:0]
    breaches = {POLICY + name: breaks[named] for name, breaks in policies.items()}
    write_part(call, "breaches", _columns(posts.take(named)) | breaches)

    numbers = [name for name in posts.column_names if name.startswith(NUMBER)]
    has = [role for role in ("name", "author", "created", "numbers") if given.headings[role]]
    return describe_texts(call, texts_of(posts.take(judged)), LONGEST_POST) | {
        "train_rows": len(judged),
        "test_rows": len(sample),
        "has": has,
        "understood": [given.understood, f"{left}{'; policies: ' * bool(policies)}{', '.join(policies)}"],
        "headings": given.headings,
        "policies": list(policies),
        "longest_blocked": _longest_blocked(texts_of(posts.take(judged))),
        "always_known": [name for name in numbers if not np.isnan(given.posts[name].to_numpy()).any()],
    }


def _longest_blocked(texts: pa.Array) -> int:
    """Twice the length of a long training post. Far beyond that, a score may rise with length alone."""
    return max(500, int(2 * np.quantile(pc.utf8_length(texts).to_numpy(), 0.99)))


def _set_aside(posts: pa.Table, units: np.ndarray, share: float) -> np.ndarray:
    """The latest posts. Without dates, random ones together with their near copies."""
    created = posts["created"].to_numpy()
    if share and not np.isnan(created).all():
        return created > np.nanquantile(created, 1 - share)
    lot_of_unit = np.ones(units.max() + 1)
    np.minimum.at(lot_of_unit, units, draws(posts["key"].to_numpy()))
    # The least of several draws is small, so it is drawn from again.
    return draws(lot_of_unit.view(np.int64))[units] < share


def _in_order_of_appearance(units: np.ndarray) -> np.ndarray:
    return pa.array(units).dictionary_encode().indices.to_numpy()


def _columns(table: pa.Table) -> dict[str, pa.Array]:
    return dict(zip(table.column_names, table.columns, strict=True))
