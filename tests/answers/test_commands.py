import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import qastack
from qastack import answers
from qastack.cli.main import main
from qastack.jobs.answers import building
from qastack.steps.row_tables import RowTable, read_column, write_whole
from qastack.steps.step import Call

pytestmark = pytest.mark.usefixtures("in_process")


def threads(count, seed):
    """The good answer shares no more words with its question than the others do. It holds a word's translation."""
    rng, rows = np.random.default_rng(seed), []
    for number in range(count):
        topics = rng.permutation(12)[:4]
        for place, topic in enumerate(topics):
            answer = f"item{number % 10} wants cure{topic} " + " ".join(f"pad{n}" for n in rng.integers(40, size=3))
            rows.append((f"Why has item{number % 10} ailment{topics[0]} case{seed}x{number}?", answer, int(not place)))
    table = pd.DataFrame(rows, columns=["Question", "Answer", "Label"])
    return table.assign(author=rng.integers(9, size=len(rows)), position=rng.integers(9, size=len(rows)))


def test_judged_answers_are_learnt_ranked_and_explained_whatever_the_files_order(capsys):
    threads(100, 0).to_csv("train.csv", index=False)
    assert main(["answers", "train", "train.csv", "--config", "fast"]) == 0
    shutil.rmtree("work/cache")
    test = threads(30, 1).sample(frac=1, random_state=0)
    (figures,) = (found.figures for found in answers.evaluate(test))
    assert figures["qastack"]["P@1"][0] > 0.9 and figures["BM25"]["P@1"][0] == pytest.approx(0.25)
    assert list(figures) == ["qastack", "BM25", "posting order", "gain over BM25"]

    test.assign(score="007").to_csv("test.csv", sep="\t", index=False)
    assert main(["answers", "rank", "test.csv", "--out", "ranked.csv", "--explain"]) == 0
    ranked = pd.read_csv("ranked.csv", dtype={"given_score": str})
    pd.testing.assert_frame_equal(ranked[list(test)], test.reset_index(drop=True))
    assert list(ranked)[-4:] == ["given_score", "score", "rank", "explanation"] and ranked["given_score"][0] == "007"
    assert (ranked["rank"] == ranked.groupby("Question")["score"].rank(ascending=False)).all()
    assert ranked.query("Label == 1")["explanation"].str.match(r"(translation|correlation) \+").mean() > 0.8
    np.testing.assert_allclose(answers.rank(test[::-1])["score"][::-1], ranked["score"], rtol=1e-5)
    assert qastack.prune() == 0 and len(answers.Ranker().score("Why?", ["", "So."])) == 2


def test_best_answers_alone_get_their_negatives_from_bm25(capsys):
    best = threads(120, 0).query("Label == 1")[["Question", "Answer"]]
    assert answers.train(best, config="fast")[-1].cv_mrr > 0.5
    assert main(["answers", "ask", "Why has item3 ailment5?", "--json", "--top", "3"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert len(found) == 3 and found[0]["score"] >= found[2]["score"] and "item3" in found[0]["answer"]
    assert answers.ask("zeppelins") == []
    assert [hit.answer for hit in answers.ask("a zeppelin", answers=pd.DataFrame({"answer": ["Zeppelins", "x"]}))] == [
        "Zeppelins"
    ]
    (measured,) = answers.evaluate(threads(20, 1).query("Label == 1")[["Question", "Answer"]])
    assert "among BM25's top 15 of 140" in measured.subject


def test_votes_and_a_corpus_are_learnt_from():
    table = threads(60, 0).assign(votes=lambda rows: rows["Label"] * 40 + rows["author"] - 2).drop(columns="Label")
    Path("log.txt").write_text("".join(f"ailment{topic} cure{topic}\n" for topic in [*range(12)] * 2))
    Path("mine.toml").write_text('features = ["correlation"]\n[layer1.lambdamart]\ninputs = ["features"]\n')
    assert answers.train(table, config="mine.toml", corpus="log.txt")[-1].cv_map > 0.95


@pytest.mark.parametrize("family", ["translation", "correlation", "author_record"])
def test_a_row_sees_neither_its_own_folds_labels_nor_the_predicted_folds(family, tmp_path):
    Path("mine.toml").write_text('folds = 3\nfeatures = ["quality"]\n[layer1.pairwise]\ninputs = ["features"]\n')
    answers.train(threads(60, 0), config="mine.toml")
    inputs = {part: next(Path("work/cache/answers").glob(f"*.{part}.parquet")) for part in ("rows", "labels", "folds")}
    labels, folds = read_column(inputs["labels"]), read_column(inputs["folds"], "fold")
    write_whole(tmp_path / "flipped", {"label": np.where(folds == 0, 1 - labels, labels)}, len(labels))
    tables = []
    for name, source in (("before", inputs["labels"]), ("after", tmp_path / "flipped")):
        call = Call(inputs | {"labels": source}, {"parquet": Path(name), "safetensors": Path("state")}, 0, 1, float)
        building.from_labels(call, f"jobs.answers.features.{family}", 3)
        tables.append([RowTable(Path(name)).train(fold).to_pandas().fillna(-9) for fold in range(3)])
    changed = [set(folds[(before != after).any(axis=1)]) for before, after in zip(*tables, strict=True)]
    assert changed == [set(), {1, 2}, {1, 2}]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda rows: rows[:20], "too few questions"),
        (lambda rows: rows.assign(Label=0), "too few questions"),
        (lambda rows: rows.assign(Label="fine"), "'fine' in column Label is not a number"),
        (lambda rows: rows.drop(columns="Label"), "no label column"),
        (lambda rows: rows.drop(columns="Answer"), "cannot tell which columns"),
        (lambda rows: rows.assign(Question=rows["Question"].where(rows["Label"] == 1)), "the question is empty"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(qastack.InputError, match=message):
        answers.train(change(threads(30, 0)), config="fast")
    with pytest.raises(qastack.InputError, match="qastack answers train"):
        answers.ask("Why?")
