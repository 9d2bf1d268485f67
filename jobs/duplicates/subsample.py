"""The audit's rows: a smaller copy of the training pairs that keeps their graph, with a quarter as a test file."""

from dataclasses import replace

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from ...features.core.graph import Graph
from ...features.core.triangles import all_triangles
from ...stacking.request import Request
from ...stacking.subsample import QUARTERS, Subsample, set_aside, whole_units
from ...stacking.training_data import checked_data
from ...steps.row_tables import read_column
from ...steps.runner import Runner
from .folds import connected_groups, touching
from .plan import PairPlan

_MOST_TEST_PAIRS_A_ROW = 4


def by_component(whole: PairPlan, most: int, runner: Runner) -> Subsample:
    paths = {name: whole.cache.path(part) for name, part in whole.data.parts.items()}
    graph, labels = Graph.read(paths["rows"], paths["blank"]), read_column(paths["labels"])
    components = connected_groups(graph, max(QUARTERS, QUARTERS * len(labels) // most))
    rows = whole_units(components, most)
    kept, real = graph.pair_of_row[rows], graph.pair_of_row[graph.train_rows :]
    if whole.data.facts.get("connected"):
        # The rows set aside share no questions with the rest, like the real test rows.
        units, real = components[rows], real[:0]
    else:
        # Real test pairs that touch these rows come along unlabelled, since a leak can pass through their edges.
        units, real = kept, real[touching(graph, real, kept)][: _MOST_TEST_PAIRS_A_ROW * len(rows)]
    aside, texts = set_aside(units, labels[rows]), pq.read_table(paths["texts"]).column(0)

    def table(pairs: np.ndarray, **columns: np.ndarray) -> pa.Table:
        sides = {"question1": texts.take(graph.first[pairs]), "question2": texts.take(graph.second[pairs])}
        return pa.table(sides | columns)

    train, test = runner.cache.folder / "train.parquet", runner.cache.folder / "test.parquet"
    pq.write_table(table(kept[~aside], is_duplicate=labels[rows[~aside]]), train)
    pq.write_table(table(np.r_[kept[aside], real], test_id=np.arange(aside.sum() + len(real))), test)
    request, config = Request(train=train, test=test), whole.config.without_own_data()
    data = checked_data(whole.task, request, config, runner)
    plan = replace(whole, request=request, config=config, data=data, cache=runner.cache)
    order = np.argsort(aside, kind="stable")
    return Subsample(plan, labels[rows][order], units[order], _exposed_rows(plan, labels[rows[~aside]]))


def _exposed_rows(plan: PairPlan, labels: np.ndarray) -> set[int]:
    """For each label, the rows with the most triangles, the most neighbours and the most repeats."""
    graph = Graph.read(*(plan.cache.path(plan.data.parts[name]) for name in ("rows", "blank")))
    train = graph.pair_of_row[: graph.train_rows]
    ties = all_triangles(graph).known, graph.degrees[graph.first], np.bincount(train, minlength=len(graph))
    return {int(np.where(labels == label, tie[train], -1).argmax()) for tie in ties for label in (0, 1)}
