"""The requests, and the queue's page in a real browser."""

import os
import shutil
import socket
from threading import Thread

import pytest
import uvicorn
from fastapi.testclient import TestClient
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

from qastack import moderation
from qastack.jobs.moderation.actions import Thresholds
from qastack.jobs.moderation.routes import served
from qastack.server.app import build_app
from qastack.steps.progress import Progress
from qastack.steps.work import Work


@pytest.fixture
def app(work):
    with served(Work(work), Progress()) as service:
        yield build_app([service], None)


@pytest.fixture
def client(app):
    return TestClient(app, base_url="http://localhost")


def test_requests_give_the_commands_rows_and_fill_the_queue(client, work, posts):
    rows = posts[1].to_dict("records")
    expected = moderation.score(posts[1], work=work, no_queue=True).to_dict("records")
    assert client.post("/moderation/score", json={"rows": rows, "queue": False}).json() == expected
    assert client.get("/moderation/queue").json()["posts"] == []
    alone = client.post("/moderation/score", json=rows[1] | {"explain": True}).json()
    assert alone["probability"] == pytest.approx(expected[1]["probability"], rel=1e-4) and alone["explanation"]

    client.post("/moderation/score", json=rows)
    page, seen = {"next": ""}, []
    while page["next"] is not None:
        page = client.get("/moderation/queue", params={"top": 4, "after": page["next"]}).json()
        seen += [post["key"] for post in page["posts"]]
    assert len(seen) == len(set(seen)) == page["waiting"] > 4


@pytest.mark.parametrize(
    ("path", "body", "cause"),
    [
        ("score", {"txet": "Hello"}, "no `text`"),
        ("score", [{"text": "a"}, {"author": "b"}], "no `text`"),
        ("score", {"text": "a", "created": "soon"}, "soon"),
        ("score", {"text": ["a"]}, "text"),
        ("score", [], "at least 1"),
        ("verdicts", {"key": "12", "bad": True}, "No post"),
        ("verdicts", {"key": "12", "bad": "yes"}, "boolean"),
    ],
)
def test_a_bad_request_is_refused_with_its_cause(client, path, body, cause):
    response = client.post(f"/moderation/{path}", json=body)
    assert response.status_code == 422 and cause in response.json()["detail"]


@pytest.fixture
def address(app):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(app, log_level="error"))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.mark.skipif(not shutil.which("chromedriver") and not os.environ.get("CI"), reason="needs chromedriver")
def test_the_page_decides_by_keyboard_with_undo_and_markup_stays_text(address, work, posts):
    marked = posts[1].assign(text=posts[1]["text"] + " <b id=planted>x</b>", author="<i>me")
    moderation.score(marked, work=work)
    queue = moderation.ReviewQueue(work)
    first, second = queue.next(2)
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "--headless --disable-gpu --disable-background-networking --disable-component-update --no-proxy-server"
    for flag in flags.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:

        def press(key, then_shows):
            browser.find_element("tag name", "body").send_keys(key)
            WebDriverWait(browser, 60, 0.05).until(lambda _: then_shows.text in browser.find_element("id", "item").text)
            return [(post.key, post.bad) for post in queue.verdicts()]

        browser.get(address)
        assert press("x", first) == []
        assert "<i>me" in browser.find_element("id", "item").text
        assert not browser.find_elements("css selector", "#planted, #item i")
        assert press("b", second) == [(first.key, True)]
        assert press("u", first) == []
        assert press("f", second) == [(first.key, False)]


def test_rows_that_name_their_text_differently_are_refused(client):
    answer = client.post("/moderation/score", json=[{"text": "Hello"}, {"body": "Win a prize"}])
    assert answer.status_code == 422 and "same key" in answer.json()["detail"]


def test_a_post_far_longer_than_the_training_posts_is_never_blocked(work):
    moderator = moderation.Moderator(work)
    moderator.thresholds, moderator._always_known = Thresholds(review=0, block=0), []
    assert [post["action"] for post in moderator.score(["Hello. ", "Hello. " * 1000])] == ["block", "review"]
