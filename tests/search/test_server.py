"""A real server on loopback."""

import os
import re
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

import qastack

QUESTION = "Which zeppelin hangar in Narnia is the tallest?"


@contextmanager
def serving(work, stop=signal.SIGKILL, **environment):
    command = [Path(sys.executable).with_name("qastack"), "serve", "--work", work, "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, env=os.environ | environment) as server:
        try:
            address = next(found[0] for line in server.stderr if (found := re.search(r"http://\S+", line)))
            with httpx.Client(base_url=address, trust_env=False, timeout=60) as client:
                yield client
        finally:
            server.send_signal(stop)


@pytest.fixture(scope="module")
def client(trained, tmp_path_factory):
    work = shutil.copytree(trained, tmp_path_factory.mktemp("served") / "work")
    qastack.Index(work, encoder="none").close()
    with serving(work) as client:
        yield client


def test_writes_from_many_clients_show_at_once_and_survive_a_kill(tmp_path):
    def write(number):
        text = f"Is the number {number * 7919} lucky for a zeppelin?"
        assert client.put(f"/questions/a/{number}", json={"question": text}).status_code == 201
        assert client.get("/search", params={"q": text}).json()[0]["id"] == f"a/{number}"
        assert number % 2 or client.delete(f"/questions/a/{number}").is_success

    work, expected = tmp_path / "work", {f"a/{number}" for number in range(1, 40, 2)}
    qastack.Index(work, encoder="none").close()
    with serving(work) as client, ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(40)))
        served = client.post("/search", json={"q": "zeppelin", "top": 100}).json()
        assert ids_in_a_copy(work, tmp_path / "beside") == expected
    assert {match["id"] for match in served} == expected == ids_in_a_copy(work, tmp_path / "after")


def ids_in_a_copy(work, other):
    (other / "search").mkdir(parents=True)
    shutil.copy(work / "search/questions.sqlite", other / "search")
    return {match.id for match in qastack.search("zeppelin", work=other, top=100)}


def test_records_filters_and_the_review_queue(client):
    record = {"question": "Export drops images", "body": "The PDF is bare.", "url": "https://tracker.example/1"}
    for id, day, project in (("r1", 1, "app"), ("r2", 2, "app"), ("r3", 3, "site")):
        sent = record | {"created": f"2026-02-0{day}", "fields": {"project": project, "labels": ["ui", "pdf"]}}
        assert client.put(f"/questions/{id}", json=sent | {"body": f"{record['body']}{'.' * day}"}).status_code == 201
    first = {"id": "r1", "created": "2026-02-01T00:00:00Z", "fields": {"project": "app", "labels": "ui, pdf"}}
    assert client.get("/questions/r1").json() == record | first | {"body": "The PDF is bare.."}
    assert client.get("/fields").json() == {"labels": {"pdf": 3, "ui": 3}, "project": {"app": 2, "site": 1}}
    asked = {"q": "export", "where": {"project": "app"}, "before": "2026-02-02"}
    (match,) = client.post("/search", json=asked).json()
    assert match.items() >= {**first, "url": record["url"]}.items()
    assert client.get("/search", params=asked | {"where": ["project=app", "labels=ui"]}).json() == [match]

    def queue(**parameters):
        answer = client.get("/review", params={"where": "labels=pdf"} | parameters).json()
        return [(pair["question"]["id"], pair["match"]["id"]) for pair in answer["pairs"]], answer["next"]

    (newest,), after = queue(top=1)
    assert newest[0] == "r3" and queue(after=after) == ([("r2", "r1")], None)
    verdict = {"first": "r1", "second": "r2", "duplicate": False}
    assert client.post("/verdicts", json=verdict).json() == verdict
    assert client.get("/verdicts").json() == [verdict] and queue(after=after) == ([], None)
    client.post("/verdicts", json=verdict | {"duplicate": None})
    assert client.get("/verdicts").json() == [] and queue(after=after) == ([("r2", "r1")], None)


def test_a_folder_with_nothing_in_it_is_served_as_an_empty_index(default_encoder, tmp_path):
    with serving(tmp_path / "new") as client:
        assert client.get("/search", params={"q": QUESTION}).json() == []
        client.put("/questions/1", json={"question": "How do I learn Python?"})
        assert client.get("/search", params={"q": "Best way to study Python"}).json()[0]["probability"] >= 0.5


def test_predict_gives_the_stored_models_probabilities(client, trained):
    pairs = [[QUESTION, "Why?"], {"question1": QUESTION, "question2": QUESTION}]
    expected = qastack.Model(trained).predict([QUESTION] * 2, ["Why?", QUESTION])
    assert client.post("/predict", json={"pairs": pairs}).json() == {"probabilities": expected.tolist()}
    assert {"/search", "/predict", "/questions/{id}", "/health"} <= client.get("/openapi.json").json()["paths"].keys()


JSON = {"content-type": "application/json"}


@pytest.mark.parametrize(
    ("request_line", "sent", "status", "cause"),
    [
        ("GET /search", {}, 422, "query.q"),
        ("GET /search?q=+", {}, 422, "empty"),
        ("GET /search?q=a&project=X", {}, 422, "unknown query parameter 'project'"),
        ("GET /search?q=a&q=b", {}, 422, "more than once"),
        ("POST /predict?top=3", {"json": {"pairs": []}}, 422, "unknown query parameter 'top'"),
        ("POST /predict", {"json": {"pairs": [["a"]]}}, 422, "a pair is a list of two texts"),
        ("GET /search?q=a&top=101", {}, 422, "100"),
        ("POST /search", {"content": "{", "headers": JSON}, 422, "JSON"),
        ("POST /search", {"content": '{"q": "\\ud800"}', "headers": JSON}, 422, "nicode"),
        ("POST /search", {"json": {"q": "a" * 100_001}}, 422, "100000"),
        ("POST /predict", {"json": {"pairs": [["a", "b"]] * 1001}}, 422, "1000"),
        ("POST /predict", {"content": " " * 2_000_001, "headers": JSON}, 413, "larger"),
        ("POST /search", {"content": '{"q": "a"}', "headers": {"content-type": "text/plain"}}, 415, "JSON"),
        (
            "PUT /questions/1",
            {"json": {"question": "a"}, "headers": {"origin": "http://other.test"}},
            403,
            "another site",
        ),
        ("GET /health", {"headers": {"host": "other.test"}}, 403, "localhost"),
        ("PUT /questions/", {"json": {"question": "a"}}, 422, "id is empty"),
        ("GET /questions/absent", {}, 404, "no question"),
        ("GET /search?q=a&where=project", {}, 422, "NAME=VALUE"),
        ("GET /search?q=a&before=soon", {}, 422, "not a date"),
        ("PUT /questions/1", {"json": {"question": "a", "created": "soon"}}, 422, "not a date"),
        ("POST /verdicts", {"json": {"first": "x", "second": "y", "duplicate": True}}, 422, "No question has the id"),
        ("POST /verdicts", {"json": {"first": "x", "second": "x", "duplicate": True}}, 422, "two different"),
        ("DELETE /questions/absent", {}, 404, "no question"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, request_line, sent, status, cause):
    response = client.request(*request_line.split(), **sent)
    assert response.status_code == status and cause in response.json()["detail"]


def test_a_token_guards_reads_and_writes_and_is_needed_beyond_loopback(plain, monkeypatch, tmp_path):
    monkeypatch.delenv("QASTACK_TOKEN", raising=False)
    with pytest.raises(qastack.InputError, match="needs a token"):
        qastack.serve(plain, host="0.0.0.0")
    with serving(plain, signal.SIGTERM, QASTACK_TOKEN="sesame") as client:
        for given, statuses in (("", {401}), ("Bearer sesam", {401}), ("Bearer sesame", {200, 201})):
            client.headers["authorization"] = given
            responses = client.get("/search?q=a"), client.put("/questions/1", json={"question": "a"})
            assert {response.status_code for response in responses} == statuses
    assert "1" in ids_in_a_copy(plain, tmp_path / "after")
