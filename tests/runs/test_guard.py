"""The stored model's guard against contrasts, and training on duplicates only."""

import json
from itertools import product

import networkx as nx
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import log_loss

import qastack
from qastack.data.pairs import Pairs
from qastack.errors import InputError
from qastack.features.pair.negatives import duplicate_sets, mine_negatives
from qastack.stacking.stored_stack import StoredStack
from qastack.steps.row_tables import read_column

pytestmark = pytest.mark.usefixtures("in_process")

VERBS = ["reset", "export", "rename", "share", "print", "archive"]
THINGS = ["invoice", "calendar", "password", "album", "playlist", "mailbox"]
WORDINGS = ["How do I {} my {}?", "What is the way to {} a {}?", "Steps to {} the {}"]
# Each set of three wordings is a chain of two rows.
CHAINS = pd.DataFrame(
    [
        (WORDINGS[link].format(*topic), WORDINGS[link + 1].format(*topic))
        for topic in product(VERBS, THINGS)
        for link in (0, 1)
    ],
    columns=["anchor", "positive"],
)


def test_predict_holds_contrasts_apart_unless_the_model_was_stored_without_a_guard(work, monkeypatch):
    monkeypatch.setattr(StoredStack, "predict", lambda stack, pairs: np.full((2, 1), 0.9, np.float32))
    first, second = ["Is it safe?", "How do I fix it?"], ["Is it not safe?", "How can I repair it?"]
    assert (qastack.Model(work).predict(first, second) > 0.5).tolist() == [False, True]
    manifest = json.loads((work / "model/manifest.json").read_text())
    del manifest["tolerated"]
    (work / "model/manifest.json").write_text(json.dumps(manifest))
    assert qastack.Model(work).predict(first, second) == pytest.approx([0.9, 0.9])


def test_the_printed_score_is_that_of_the_guarded_model_and_labels_can_lift_the_guard(small_stack, sample):
    rows = [(f"Spare part {host}", f"Spare part {host}+", 1) for host in range(60)]
    rows += [(f"Is the {thing} shared?", f"Is the {thing} not shared?", 1) for thing in THINGS[:3]]
    columns = ["question1", "question2", "is_duplicate"]
    table = pd.concat([sample.train[columns], pd.DataFrame(rows, columns=columns)])
    result, model = qastack.run(table, config=small_stack), qastack.Model()
    assert "symbol" in model.tolerated and "negation" not in model.tolerated
    assert model.predict(["Spare part 77"], ["Spare part 77+"])[0] > 0.5
    guarded = result.text_only.out_of_fold()
    assert guarded[-3:].max() < 0.5
    assert model.cv_log_loss == result.cv_log_loss == pytest.approx(log_loss(table["is_duplicate"], guarded), abs=1e-4)


def test_mined_pairs_are_distinct_often_hard_and_never_linked_by_a_chain_or_a_copy():
    table = pd.concat([CHAINS, pd.DataFrame({"anchor": ["HOW DO I RESET MY INVOICE"], "positive": ["Redo a bill"]})])
    pairs = Pairs.from_texts(pa.array(table["anchor"]), pa.array(table["positive"]))
    mined = mine_negatives(
        pairs.texts, pairs.first, pairs.second, duplicate_sets(pairs.texts, pairs.first, pairs.second)
    )
    found = list(zip(*(pairs.texts.take(side).to_pylist() for side in mined[:2]), strict=True))
    links = nx.Graph([*table.to_numpy().tolist(), ("HOW DO I RESET MY INVOICE", "How do I reset my invoice?")])
    assert len(table) < len(found) == len(set(found))
    assert not any(nx.has_path(links, *pair) for pair in found)
    # Of pairs drawn by chance, 2 in 7 would share their verb or their thing.
    assert np.mean([any(word in one and word in other for word in VERBS + THINGS) for one, other in found]) > 0.55


def test_duplicates_only_train_without_the_graph_and_with_each_chain_in_one_fold(small_stack):
    test = pd.DataFrame({"anchor": ["How do I print my album?"] * 2})
    test["positive"] = ["What is the way to print a album?", "What is the way to reset a mailbox?"]
    result = qastack.run(CHAINS, test, config=small_stack)
    plan = result.plan
    assert any("Mined" in line for line in plan.notices())
    assert {family.reads for family in plan.config.families.values()} == {"text"}
    folds = read_column(plan.cache.path(plan.data.parts["folds"]), "fold")[: len(CHAINS)]
    assert (folds[::2] == folds[1::2]).all() and len(set(folds)) > 1
    same, different = result.submission().iloc[:, 1]
    assert same > 0.5 > different


def test_duplicates_that_all_chain_together_are_refused(small_stack):
    with pytest.raises(InputError, match="chain together into 1 set"):
        qastack.run(CHAINS.assign(positive="How do I do it?"), config=small_stack)
