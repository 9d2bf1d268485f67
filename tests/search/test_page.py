"""The pages in a real browser, against the real application on loopback."""

import asyncio
import os
import shutil
import socket
import threading
from contextlib import contextmanager
from dataclasses import replace

import pytest
import uvicorn
from fastapi import APIRouter
from fastapi.responses import JSONResponse
from fastapi.testclient import TestClient
from selenium import webdriver
from selenium.common import TimeoutException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

import qastack
from qastack.jobs.search import printing
from qastack.jobs.search.routes import served
from qastack.jobs.service import Page, Service
from qastack.server.app import build_app
from qastack.steps.progress import Progress
from qastack.steps.work import Work

pytestmark = pytest.mark.skipif(
    not shutil.which("chromedriver") and not os.environ.get("CI"), reason="needs chromedriver"
)

EXPORT = "Export to PDF drops the images"
KETTLE = "How do I descale a kettle?"
ARABIC = "كيف أتعلم لغة Python بسرعة؟"
MARKUP = 'Why does <b id=planted onclick="x">this</b> break?'
TOKEN = "sésame 密码 voilà"
QUEUE = "review-duplicates"
RECORDS = {
    "e1": {
        "question": EXPORT,
        "body": "The file is bare.",
        "created": "2026-02-01",
        "url": "https://tracker.example/e1",
        "fields": {"project": "app", "labels": ["ui", "pdf"]},
    },
    "e2": {"question": EXPORT, "body": "The file is bare!", "created": "2026-02-03", "fields": {"project": "site"}},
    "e3": {"question": "Export to PDF drops the fonts of a slide", "created": "2026-02-05"},
    "sky": {"question": "Why is the sky blue?"},
    "a1": {"question": ARABIC, "body": "أريد كتابا " + "x" * 300, "fields": {"القسم": "برمجة"}},
    "a2": {"question": ARABIC, "body": "أريد كتابا " + "x" * 300 + "."},
    "<i>1": {"question": MARKUP, "body": MARKUP, "url": "javascript:alert(1)", "fields": {"<i>name": "<i>value"}},
    "<i>2": {"question": MARKUP, "body": f"{MARKUP}.", "url": "data:text/html,<i>"},
}


class Site:
    """A server on one port, which a test can stop, make hang or fail, or give another application."""

    def __init__(self):
        self.app, self.port, self.server = None, 0, None
        self.hanging, self.failing = set(), set()

    async def __call__(self, scope, receive, send):
        while scope["path"] in self.hanging:
            await asyncio.sleep(0.01)
        is_failing = scope["path"] in self.failing
        await (JSONResponse({"detail": "The disk is full."}, 503) if is_failing else self.app)(scope, receive, send)

    def start(self):
        listener = socket.create_server(("127.0.0.1", self.port))
        self.port = listener.getsockname()[1]
        self.server = uvicorn.Server(uvicorn.Config(self, lifespan="off", log_config=None))
        self.thread = threading.Thread(target=self.server.run, args=([listener],), daemon=True)
        self.thread.start()

    def stop(self):
        self.hanging.clear()
        self.server.should_exit = True
        self.thread.join()

    @contextmanager
    def stopped(self):
        self.stop()
        try:
            yield
        finally:
            self.start()


class Tab:
    """What a person sees and does."""

    def __init__(self, browser, site):
        self.browser, self.site = browser, site

    def open(self, address=""):
        self.browser.get(f"http://127.0.0.1:{self.site.port}/{address}")

    def find(self, selector):
        return self.browser.find_element("css selector", selector)

    def each(self, selector, expression="one.innerText"):
        script = f"return [...document.querySelectorAll(arguments[0])].map((one) => {expression})"
        return self.browser.execute_script(script, selector)

    def ids(self, within):
        return self.each(f"{within} .post > dl > :first-child dd")

    def press(self, *keys):
        ActionChains(self.browser).send_keys(*keys).perform()

    def paste(self, text):
        self.browser.execute_cdp_cmd("Input.insertText", {"text": text})

    def ask(self, text):
        self.each("#question", "[one.focus(), one.select()]")
        self.paste(text)

    def wait(self, look, expected):
        try:
            WebDriverWait(self.browser, 30, 0.02).until(lambda _: look() == expected)
        except TimeoutException:
            assert look() == expected

    def sees(self, selector, text):
        self.wait(lambda: self.each(selector), [text])

    def lists(self, within, ids):
        self.wait(lambda: sorted(self.ids(within)), sorted(ids))


@pytest.fixture(scope="module")
def browser():
    options = webdriver.ChromeOptions()
    options.binary_location = shutil.which("chromium")
    flags = "--headless --disable-gpu --disable-background-networking --disable-component-update --no-proxy-server"
    # With this cache, Back would bring the old page back whole and test nothing.
    flags += " --disable-features=BackForwardCache --window-size=1000,800 --lang=en-US"
    for flag in flags.split() + ["--no-sandbox"] * (os.geteuid() == 0):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(shutil.which("chromedriver"))) as browser:
        yield browser


@pytest.fixture(scope="module")
def site():
    site = Site()
    site.start()
    yield site
    site.stop()


@contextmanager
def indexed(work, records):
    with qastack.Index(work, encoder="none") as index:
        for id, record in records.items():
            index.put(id, **record)
        with served(Work(work), Progress()) as service:
            yield index, service


@pytest.fixture(scope="module")
def tickets(tmp_path_factory):
    with indexed(tmp_path_factory.mktemp("page") / "work", RECORDS) as both:
        yield both


@pytest.fixture
def index(tickets):
    return tickets[0]


@pytest.fixture
def service(tickets):
    return tickets[1]


@pytest.fixture
def tab(browser, site, index, service):
    site.app = build_app([service], None)
    yield Tab(browser, site)
    site.hanging.clear()
    site.failing.clear()
    browser.execute_script("sessionStorage.clear()")
    for first, second, _ in index.verdicts():
        index.judge(first, second, None)
    assert not [entry for entry in browser.get_log("browser") if entry["source"] in ("javascript", "security")]


def test_the_page_lists_what_plain_search_prints_with_links_dates_and_fields(tab, index, capsys):
    printing.search(index.search(EXPORT))
    printed = [
        [(line.split()[0], line.split("[")[1].split("]")[0]) for line in part.splitlines() if "%" in line]
        for part in capsys.readouterr().out.split("Related:")
    ]
    assert all(printed) and sum(map(len, printed)) < len(RECORDS)
    tab.open()
    tab.press(EXPORT)

    def shown():
        return [list(zip(tab.each(f"{kind} li > b"), tab.ids(kind), strict=False)) for kind in ("#likely", "#related")]

    tab.wait(shown, printed)
    assert tab.each("#results a", "[one.innerText, one.href]") == [[EXPORT, "https://tracker.example/e1"]]
    assert tab.each("li:has(a) dd") == ["e1", "2026-02-01", "app", "ui, pdf"]
    tab.ask("Do quokkas hum?")
    tab.sees("#status", "No likely duplicate.")
    assert not tab.ids("#results")


def test_a_body_and_filters_by_keyboard_alone(tab):
    tab.open()
    tab.wait(lambda: len(tab.each("select")), 4)
    tab.press(Keys.TAB, Keys.ENTER, Keys.TAB)
    tab.paste(EXPORT)
    tab.lists("#results", ["e1", "e2", "e3"])
    tab.press(Keys.TAB, Keys.ENTER, Keys.TAB, "02042026")
    tab.lists("#results", ["e1", "e2"])
    while "project" not in tab.each("label:focus-within bdi"):
        tab.press(Keys.TAB)
        assert tab.each("#filters:focus-within")
    tab.press("s")
    tab.lists("#results", ["e2"])
    tab.press(Keys.TAB, Keys.DOWN)
    tab.sees("#status", "There is no question to compare with: none passes the filters.")
    tab.press(Keys.TAB, Keys.ENTER)
    tab.lists("#results", ["e1", "e2", "e3"])


def test_markup_stays_text_and_only_web_addresses_become_links(tab):
    for address, within in (("", "#results"), (QUEUE, "#item")):
        tab.open(address)
        if not address:
            tab.ask(MARKUP)
        tab.lists(within, ["<i>1", "<i>2"])
        shown = tab.find(within).text
        assert all(text in shown for text in (MARKUP, "javascript:alert(1)", "data:text/html", "<i>name", "<i>value"))
        assert not tab.each(f"#planted, i, {within} a")


def test_a_wrong_token_is_refused_and_a_non_ascii_one_opens_every_page(tab, site, service):
    site.app = build_app([service], TOKEN)
    tab.open()
    tab.sees("#trouble", "This server needs its token.")
    tab.press("sesame", Keys.ENTER)
    tab.sees("#trouble", "The server refused that token.")
    tab.paste(TOKEN)
    tab.press(Keys.ENTER, "Why is the sky blue?")
    tab.lists("#likely", ["sky"])
    assert not tab.find("#trouble").text and not tab.find("#unlock").is_displayed()
    tab.find("nav a:not([aria-current])").click()
    tab.lists("#item", ["<i>1", "<i>2"])


def test_the_page_recovers_when_the_server_returns(tab, site):
    tab.open()
    with site.stopped():
        tab.ask(EXPORT)
        tab.sees("#trouble", "The server cannot be reached. Trying again…")
    tab.lists("#likely", ["e1", "e2"])
    tab.sees("#trouble", "")


def test_a_query_that_is_given_up_is_no_longer_said_to_be_retried(tab, site):
    tab.open()
    site.failing.add("/search")
    tab.ask(EXPORT)
    tab.sees("#trouble", "The server failed: The disk is full. Trying again…")
    tab.each("#question", "one.select()")
    tab.press(Keys.BACKSPACE)
    tab.sees("#trouble", "")


def test_the_last_questions_verdict_goes_while_a_request_hangs(tab, site):
    tab.open()
    tab.ask(EXPORT)
    tab.lists("#likely", ["e1", "e2"])
    site.hanging.add("/search")
    tab.ask("Why is the sky blue?")
    assert tab.find("#status").text == "Searching…"
    tab.lists("#results", [])
    site.hanging.clear()
    tab.lists("#likely", ["sky"])


def test_back_brings_the_query_its_filters_and_its_matches_back(tab):
    tab.open()
    tab.ask(EXPORT)
    tab.find("#filters summary").click()
    tab.wait(lambda: len(tab.each("select")), 4)
    Select(tab.find("select:has([value=site])")).select_by_value("site")
    tab.lists("#results", ["e2"])
    tab.open("health")
    tab.browser.back()
    tab.lists("#results", ["e2"])
    tab.wait(lambda: tab.each("#question, select:has([value=site])", "one.value"), [EXPORT, "site"])


def test_an_empty_index_says_so_and_a_full_list_is_not_taken_for_the_count(tab, site, tmp_path):
    with indexed(tmp_path / "work", {}) as (index, service):
        site.app = build_app([service], None)
        tab.open(QUEUE)
        tab.sees("#note", "Nothing waits for a verdict.")
        tab.open()
        tab.ask(KETTLE)
        tab.sees("#status", "There is no question to compare with: the index is empty.")
        index.add([KETTLE] * 13, range(13))
        tab.press(" ")
        tab.sees("#status", "At least 10 likely duplicates.")
        tab.find("#more").send_keys(Keys.ENTER)
        tab.sees("#status", "13 likely duplicates.")
        assert len(tab.ids("#likely")) == 13 and tab.each("li:nth-child(11):focus")


def test_a_refused_search_shows_its_cause(tab):
    tab.open()
    tab.each("#question", "one.value = 'a '.repeat(50_000)")
    tab.find("#question").send_keys("a")
    tab.wait(lambda: "100000 characters" in tab.find("#status").text, True)


def test_the_queue_stores_skips_and_undoes_by_keyboard(tab, index):
    tab.open(QUEUE)
    tab.lists("#item", ["<i>1", "<i>2"])
    (left, top), (right, other_top) = tab.each("#item section", "[one.offsetLeft, one.offsetTop]")
    assert left < right and top == other_top
    tab.press("d")
    tab.lists("#item", ["a1", "a2"])
    assert index.verdicts() == [("<i>1", "<i>2", True)]
    tab.press("N")
    tab.sees("#status", "Stored: Not a duplicate. Verdicts: 2.")
    assert index.verdicts()[1:] == [("a1", "a2", False)]
    tab.press("su")
    tab.sees("#status", "Taken back: Skip. Verdicts: 2.")
    tab.press("u")
    tab.lists("#item", ["a1", "a2"])
    assert index.verdicts() == [("<i>1", "<i>2", True)]
    tab.press("s" * len(RECORDS))
    tab.wait(lambda: tab.find("#note").text.startswith("Nothing is left but what you skipped"), True)
    tab.find("#again").send_keys(Keys.ENTER)
    tab.lists("#item", ["a1", "a2"])


def test_held_and_modified_keys_decide_nothing_and_an_arabic_keyboard_works(tab, index):
    tab.open(QUEUE)
    tab.lists("#item", ["<i>1", "<i>2"])
    control = 2
    for event in ({"key": "n", "autoRepeat": True}, {"key": "n", "modifiers": control}, {"key": "ي", "code": "KeyD"}):
        tab.browser.execute_cdp_cmd("Input.dispatchKeyEvent", {"type": "keyDown", "code": "KeyN"} | event)
    tab.lists("#item", ["a1", "a2"])
    assert index.verdicts() == [("<i>1", "<i>2", True)]


def test_a_verdict_outlasts_a_failing_and_a_stopped_server(tab, site, index):
    tab.open(QUEUE)
    tab.lists("#item", ["<i>1", "<i>2"])
    site.failing.add("/verdicts")
    tab.press("d")
    tab.sees("#trouble", "The server failed: The disk is full. Trying again…")
    with site.stopped():
        tab.sees("#trouble", "The server cannot be reached. Trying again…")
        tab.press("nsu")
        assert tab.find("#status").text.startswith("Not stored yet: Duplicate.")
        assert tab.ids("#item") == ["<i>2", "<i>1"] and not index.verdicts()
        site.failing.clear()
    tab.lists("#item", ["a1", "a2"])
    assert index.verdicts() == [("<i>1", "<i>2", True)]


def test_a_refused_verdict_says_so_and_keeps_its_pair_on_show(tab, index):
    tab.open(QUEUE)
    tab.lists("#item", ["<i>1", "<i>2"])
    index.delete("<i>2")
    try:
        tab.press("d")
        tab.sees("#status", "Not stored: Duplicate. No question has the id '<i>2'.")
        assert tab.ids("#item") == ["<i>2", "<i>1"]
    finally:
        index.put("<i>2", **RECORDS["<i>2"])


OTHER_QUEUE = """
import { reviewQueue } from "../frame/queue.js";
import { request } from "../frame/requests.js";

reviewQueue({
  verdicts: [{ key: "k", label: "Keep", value: "keep" }],
  load: (after) => request("posts", { query: { after } }),
  show: (post) => ({ note: "One post.", posts: [post] }),
  store: ({ id }, verdict) => request("posts", { body: { [id]: verdict } }),
});
"""


def test_another_job_fills_the_queue_from_its_own_routes_in_batches(tab, site, tmp_path):
    routes, stored = APIRouter(), {}

    @routes.get("/posts")
    def posts(after: int = 0):
        items = [{"id": f"p{after}", "body": "Buy now"}] if after % 2 else []
        return {"items": items, "next": after + 1 if after < 11 else None}

    @routes.post("/posts")
    def store(verdict: dict):
        stored.update(verdict)

    (tmp_path / "posts.js").write_text(OTHER_QUEUE)
    page = Page("review-posts", "Review posts", "Keep it?", tmp_path / "posts.js")
    site.app = build_app([Service(routes, "posts", pages=[page])], None)
    tab.open()
    for number in range(1, 12, 2):
        tab.lists("#item", [f"p{number}"])
        tab.press("k")
    tab.sees("#note", "Nothing waits for a verdict.")
    assert stored == {f"p{number}": "keep" for number in range(1, 12, 2)}


def test_right_to_left_and_unbroken_text_fit_a_phone(tab):
    phone = {"width": 360, "height": 700, "deviceScaleFactor": 1, "mobile": False}
    tab.browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", phone)
    try:
        for address, within in (("", "#results"), (QUEUE, "#item")):
            tab.open(address)
            if address:
                tab.lists(within, ["<i>1", "<i>2"])
                tab.press("s")
            else:
                tab.ask(ARABIC)
            tab.lists(within, ["a1", "a2"])
            tab.each("details", "one.open = true")
            assert set(tab.each(f"{within} :is(h3, .body)", "getComputedStyle(one).direction")) == {"rtl"}
            assert max(tab.each("html, .body", "one.scrollWidth - one.clientWidth")) == 0
    finally:
        tab.browser.execute_cdp_cmd("Emulation.clearDeviceMetricsOverride", {})


def test_only_the_empty_pages_need_no_token_and_they_allow_nothing_inline(service):
    client = TestClient(build_app([service], TOKEN))
    for address in ("/", f"/{QUEUE}", "/scripts/index.js", "/frame/queue.js", "/frame/frame.css"):
        policy = client.get(address).raise_for_status().headers["content-security-policy"]
        assert policy.startswith("default-src 'none'") and "unsafe" not in policy
    assert {client.get(address).status_code for address in ("/review", "/fields", "/frame/__init__.py")} == {401}
    without_pages = TestClient(build_app([replace(service, pages=())], None), base_url="http://localhost")
    assert without_pages.get("/").status_code == 404
