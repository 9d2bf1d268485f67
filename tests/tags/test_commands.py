"""The commands and the requests, on the sample."""

import json
import re
import shlex
from pathlib import Path
from shutil import copytree

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from fastapi.testclient import TestClient
from sklearn.feature_extraction.text import HashingVectorizer

from qastack import InputError, tags
from qastack.cli.main import main
from qastack.jobs.tags import routes
from qastack.jobs.tags.reading import SAMPLE, read_tagged
from qastack.jobs.tags.training import tags_and_labels
from qastack.server.app import build_app
from qastack.steps.progress import Progress
from qastack.steps.work import Work

PAGE = (Path(__file__).parents[2] / "docs/tags.md").read_text()
TRAIN, TEST = (pd.read_csv(SAMPLE / name, keep_default_na=False) for name in ("train.csv", "test.csv"))


@pytest.fixture
def fast(tmp_path_factory, in_process):
    """Trained once, for tests that only read it."""
    work = tmp_path_factory.getbasetemp() / "tags-work"
    if not work.exists():
        tags.train("sample", config="fast", work=work)
    return work


@pytest.fixture
def work(fast, in_process):
    return copytree(fast, Path("work"))


def test_the_pages_first_example_runs_and_finds_its_steps_cached(work, capsys):
    for line in re.findall(r"```sh\n(.*?)```", PAGE, re.DOTALL)[0].splitlines():
        assert main(shlex.split(line, comments=True)[1:]) == 0, line
    printed = capsys.readouterr()
    assert "most frequent tags" in printed.out and "tags/" not in printed.err
    exec(re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL)[0], {})


def test_it_beats_the_frequent_tags_with_probabilities_that_hold(fast):
    found = tags.evaluate("sample", work=fast)
    assert found.figures["qastack"]["P@1"][0] > 0.8 > 0.5 > found.figures["most frequent tags"]["P@1"][0]
    assert sum(band.suggestions * abs(band.probability - band.right) for band in found.calibration) < 0.06 * 500


def test_shuffled_tags_give_no_confidence(in_process):
    """If held-out rows leaked into the shortlists, the reranker would trust what the trees have learnt by heart."""
    tags.train(TRAIN[:200].assign(tags=TRAIN["tags"][:200].sample(frac=1, random_state=0).to_numpy()), config="fast")
    tagger = tags.Tagger()
    assert np.mean([own[0].probability for own in tagger.suggest_many(TRAIN["title"][:50].tolist())]) < 0.35


def test_rows_come_back_in_order_and_known_tags_guide_but_are_not_repeated(fast):
    asked = pd.DataFrame(
        {"title": ["Help!", "Help!", "", "When do I prune my roses?"], "tags": ["Taps", "tulips|new", "", ""]}
    )
    found = tags.suggest(asked, work=fast, probabilities=True)
    assert list(found) == ["title", "tags", "suggested_tags", "tag_probabilities"]
    taps, tulips, empty, roses = found["suggested_tags"].str.split()
    assert taps[0] == "plumbing" and "taps" not in taps and tulips[0] == "flowers" and not empty
    assert len(roses) == 5 and set(roses[:3]) == {"roses", "pruning", "flowers"}
    assert [one.tag for one in tags.Tagger(fast).suggest("When do I prune my roses?")] == roses
    assert len(tags.suggest(asked, work=fast, threshold=0.4)["suggested_tags"][3].split()) == 3


def test_the_server_answers_and_takes_up_a_new_tag(work):
    question = {"id": 7, "site": "home", "title": "How do I clean the gutters?", "top": 3}
    with routes.served(Work(work), Progress()) as service:
        client = TestClient(build_app([service], None), base_url="http://127.0.0.1")
        before = client.post("/tags/suggest", json=question).json()
        assert before["id"] == 7 and before["suggested_tags"].split() == [one["tag"] for one in before["suggestions"]]
        assert main(["tags", "add", "sample"]) == 0
        after, warm = client.post("/tags/suggest", json=[question, question | {"tags": ["gutters"]}]).json()
        assert ["gutters" in row["suggested_tags"] for row in (before, after, warm)] == [False, True, False]
        for wrong in ({}, {"titel": "a"}, question | {"top": 0}, []):
            assert client.post("/tags/suggest", json=wrong).status_code == 422
    with pytest.raises(InputError, match="cannot be written in a list"):
        tags.add({"two words": ""})


def test_slice_joins_in_and_the_model_needs_no_cache(in_process, monkeypatch):
    class Encoder:
        def __init__(self, *_, **__):
            pass

        def embed(self, texts):
            return HashingVectorizer(n_features=64).transform(texts.to_pylist()).toarray()

    Path("encoder").mkdir()
    monkeypatch.setattr("qastack.jobs.tags.vectors.Encoder", Encoder)
    monkeypatch.setattr("qastack.jobs.tags.training.readable_model", lambda *_: Path("encoder").absolute())
    trained = tags.train(TRAIN[:300], descriptions="sample")
    assert "Slice" in trained.methods and trained.unseen_tags == 2
    copytree("work/tags", "moved/tags")
    assert tags.evaluate(TEST, work="moved", known=0.5).figures["qastack"]["P@1"][0] > 0.7
    assert "sheds" in dict(tags.Tagger("moved", {"sheds": "Garden sheds"}).suggest("How do I clean sheds?"))


def test_the_sparse_format(in_process, fast):
    rows = [f"{row % 7},{7 + row % 2} {row % 7}:2.5 {7 + row % 2}:1" for row in range(70)]
    Path("rows.txt").write_text("\n".join(["71 9 10", *rows, " 3:1"]))
    assert tags.train("rows.txt", config="parabel").rows == 70
    assert tags.evaluate("rows.txt").figures["qastack"]["P@3"][0] == pytest.approx(2 / 3)
    assert tags.suggest("rows.txt", top=1)["suggested_tags"][70] == "3"
    with pytest.raises(InputError, match="was a table of texts"):
        tags.suggest("rows.txt", work=fast)
    for content, cause in {
        "2 9 10\n1 0:1": "cut short",
        "1 9 10\n10 0:1": "row 1: a label",
        "1 9 10\n1 9:1": "not like",
    }.items():
        Path("rows.txt").write_text(content)
        with pytest.raises(InputError, match=cause):
            tags.evaluate("rows.txt")


def lists_in(path, columns=None):
    given = read_tagged(path, columns)
    names, labels = tags_and_labels(given, given.style())
    return [set(names["name"].filter(pa.array(row > 0)).to_pylist()) for row in labels.toarray()], given.style()


@pytest.mark.parametrize(
    ("written", "again"),
    [
        (" ".join, "a b"),
        (",".join, "a,b"),
        (", ".join, "a, b"),
        ("; ".join, "a; b"),
        ("|".join, "a|b"),
        (lambda own: "".join(f"<{tag}>" for tag in own), "<a><b>"),
        (lambda own: f"|{'|'.join(own)}|" if own else "NULL", "|a|b|"),
        (str, "a, b"),
        (json.dumps, "a, b"),
        (lambda own: str(np.array(own)), "a, b"),
    ],
)
def test_every_way_of_writing_tags_gives_the_same_tags(written, again, tmp_path):
    lists = [["c#", ".net"], ["c++"], [], ["C#", "null", "c++"], ["c#", "aB3", "ab3"]]
    pd.DataFrame({"Title": "How so?", "Tags": map(written, lists)}).to_csv(tmp_path / "q.csv", index=False)
    found, style = lists_in(tmp_path / "q.csv")
    assert found == [{tag.replace("C", "c") for tag in own} for own in lists] and style.join("ab") == again


def test_ids_that_pandas_wrote_as_floats_are_the_same_ids(tmp_path):
    pd.DataFrame({"query": ["red boots", "socks"], "items": [12, None]}).to_csv(tmp_path / "q.csv", index=False)
    assert lists_in(tmp_path / "q.csv", "query,items")[0] == [{"12"}, set()]


def test_tags_with_spaces_stay_whole_in_lists_and_in_jiras_columns(tmp_path):
    issues = [{"title": "It fails", "labels": [{"name": "good first issue"}]}, {"title": "It is slow", "labels": []}]
    (tmp_path / "issues.json").write_text(json.dumps(issues))
    (tmp_path / "jira.csv").write_text("Summary,Labels,Labels\nIt fails,,good first issue\nIt is slow,,\n")
    (tmp_path / "own.csv").write_text("Frage,Thema,Mehr\nIt fails,good first issue,\nIt is slow,,\n")
    for name, columns in (("issues.json", None), ("jira.csv", None), ("own.csv", "title=Frage,tags=Thema+Mehr")):
        assert lists_in(tmp_path / name, columns)[0] == [{"good first issue"}, set()]


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        (TRAIN.assign(tags=["Billing issue", "Login"] * 250), {}, "may be one tag or several"),
        (TRAIN.assign(tags=["a, b", *TRAIN["tags"][1:]]), {}, "--separator space"),
        (TRAIN.assign(tags=[*TRAIN["tags"][:250].str.replace(" ", ","), *TRAIN["tags"][250:]]), {}, "or several"),
        (TRAIN.drop(columns="tags"), {}, "no column of tags"),
        (TRAIN[:20], {}, "at least 50"),
        (TRAIN.assign(tags="one"), {}, "1 different tags"),
        (TRAIN, {"config": "fats"}, "did you mean 'fast'"),
    ],
)
def test_a_table_that_cannot_be_learnt_from_leaves_nothing_behind(table, options, cause, in_process):
    with pytest.raises(InputError, match=cause):
        tags.train(table, **options)
    assert not Path("work").exists()


def test_nothing_is_overwritten_or_measured_on_training_rows(work, capsys):
    TEST.to_csv("mine.csv", index=False)
    assert main(["tags", "suggest", "sample", "--out", "mine.csv"]) == 2
    assert pd.read_csv("mine.csv", keep_default_na=False).equals(TEST)
    assert tags.evaluate(pd.concat([TRAIN, TEST])).rows == len(TEST)
    with pytest.raises(InputError, match="500 rows that were in the training table"):
        tags.evaluate(TRAIN)
