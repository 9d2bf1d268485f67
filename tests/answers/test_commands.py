import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from fastapi.testclient import TestClient

import qastack
from qastack import answers
from qastack.cli.main import main
from qastack.features.builders import from_labels
from qastack.jobs.answers import routes
from qastack.jobs.answers.task import TASK
from qastack.server.app import build_app
from qastack.stacking.status import last_plan
from qastack.steps.progress import Progress
from qastack.steps.row_tables import RowTable, read_column, write_whole
from qastack.steps.step import Call
from qastack.steps.work import Work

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
    assert qastack.prune() == 0 and {step.state for step in qastack.status()} == {"cached"}
    assert main(["status"]) == 0 and "answers/top/blend" in capsys.readouterr().out
    assert "item" in qastack.report().read_text()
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
    assert answers.evaluate("ranked.csv")[0].figures == figures
    assert len(answers.Ranker().score("Why?", ["", "So."])) == 2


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
    plan = last_plan(TASK, Work(Path("work")))
    inputs = {part: plan.cache.path(plan.data.parts[part]) for part in ("rows", "labels", "folds")}
    labels, folds = read_column(inputs["labels"]), read_column(inputs["folds"], "fold")
    write_whole(tmp_path / "flipped", {"label": np.where(folds == 0, 1 - labels, labels)}, len(labels))
    tables = []
    for name, source in (("before", inputs["labels"]), ("after", tmp_path / "flipped")):
        call = Call(inputs | {"labels": source}, {"parquet": Path(name), "safetensors": Path("state")}, 0, 1, float)
        from_labels.build(call, TASK.families[family].module, TASK.read.source, [], {}, 3)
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


QUICK = 'folds = 3\nfeatures = ["quality", "correlation"]\n[layer1.pairwise]\ninputs = ["features"]\n'


def test_a_column_named_score_is_still_the_label_after_ranking():
    Path("mine.toml").write_text(QUICK)
    table = threads(40, 0).rename(columns={"Label": "Score"})
    answers.train(table, config="mine.toml")
    ranked = answers.rank(table, out="ranked.csv")
    assert [name for name in ranked if "score" in name.lower()] == ["given_score", "score"]
    assert answers.evaluate("ranked.csv") == answers.evaluate(table)


@pytest.mark.parametrize("planted", [False, True])
def test_the_audit_finds_a_family_that_sees_its_own_labels(planted, monkeypatch):
    Path("mine.toml").write_text(QUICK.replace("correlation", "author_record"))
    answers.train(threads(200, 0).assign(author=range(800)), config="mine.toml")
    if planted:
        monkeypatch.setattr(from_labels, "_hiding", lambda labels, hidden: labels)
    leaks = {verdict.check for verdict in qastack.audit() if verdict.leak}
    assert leaks == ({"flip", "shuffle", "holdout"} if planted else set())


def test_a_run_and_a_ranker_share_a_folder_and_each_keeps_its_cache(small_stack):
    Path("mine.toml").write_text(
        QUICK + '[layer1.spare]\nlearner = "mlp"\ninputs = ["quality"]\nstands_in_for = "pairwise"'
    )
    qastack.run(sample=True, config=small_stack)
    for limit in (None, "10m"):
        assert [model.name for model in answers.train(threads(40, 0), config="mine.toml", time_limit=limit)] == [
            "pairwise",
            "blend",
        ]
    assert qastack.prune() == 0
    assert {step.name.startswith("answers/") for step in qastack.status() if step.state == "cached"} == {True, False}
    assert {step.state for step in qastack.status(job="answers")} == {"cached"}
    assert Path("work/answers/runs/0001/run.json").exists()
    Path("mine.toml").write_text("vectors.dimensions = 8\n" + QUICK)
    with pytest.raises(qastack.InputError, match="nothing in answers reads word vectors"):
        answers.train(threads(40, 0), config="mine.toml")


def test_the_server_ranks_answers_with_no_other_job_trained():
    Path("mine.toml").write_text(QUICK)
    answers.train(threads(40, 0), config="mine.toml")
    table = threads(3, 1).drop(columns="Label").rename(columns=str.lower)
    rows = table.to_dict("records")
    with routes.served(Work(Path("work")), Progress()) as service:
        client = TestClient(build_app([service], None), "http://localhost")
        expected = answers.rank(table, explain=True).to_dict("records")
        assert client.post("/answers/rank", json={"rows": rows, "explain": True}).json() == expected
        assert [row["rank"] for row in client.post("/answers/rank", json=rows).json()] == [r["rank"] for r in expected]
        refusal = client.post("/answers/rank", json=[rows[0], {"question": " ", "answer": "So."}])
        assert refusal.status_code == 422 and "item 1: the question is empty" in refusal.json()["detail"]
