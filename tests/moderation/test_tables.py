"""What is read from a user's table."""

import numpy as np
import pytest

from qastack import InputError
from qastack.jobs.moderation.post_table import read_posts


@pytest.fixture
def read(tmp_path):
    def from_lines(content, columns=None):
        (tmp_path / "posts.csv").write_text(content.replace("|", "\n") + "\n", encoding="utf-8")
        return read_posts(tmp_path / "posts.csv", columns)

    return from_lines


@pytest.mark.parametrize(
    ("content", "columns", "bad", "policies"),
    [
        ("text,label|a,1|b,0|c,", None, [1, 0, np.nan], []),
        ("Label,Message|spam,a|ham,b|Spam ,c|Ham.,d|ｈａｍ,e", None, [1, 0, 1, 0, 0], []),
        ("text,label|a,not spam|b,spam|c,not reviewed", None, [0, 1, np.nan], []),
        ("text,label|a,ok|b,not a question|c,non-English", None, [0, 1, 1], ["non-english", "not a question"]),
        ("text,label|a,ok|b,spam; abuse|c,abuse", None, [0, 1, 1], ["abuse", "spam"]),
        ("text,spam,toxic|a,0,0|b,1,1|c,,1|d,,", None, [0, 1, 1, np.nan], ["spam", "toxic"]),
        ("text,rude,ad|a,no,no|b,yes,no", "label=rude+ad", [0, 1], ["rude", "ad"]),
        ("text,approved|a,1|b,0", "label=approved,fine=1", [0, 1], []),
        ("text,label|a,0|b,1|c,2", "fine=2", [1, 1, 0], ["0", "1"]),
        ("ham,see you at noon|spam,win a prize now|ham,on my way", None, [0, 1, 0], []),
    ],
)
def test_labels(read, content, columns, bad, policies):
    labels = read(content, columns).labels
    assert np.array_equal(labels.bad, bad, equal_nan=True) and list(labels.policies) == policies


@pytest.mark.parametrize(
    ("content", "columns", "cause"),
    [
        ("text,label|a,1|b,0|c,maybe", None, "line 4"),
        ("text,label|a,0|b,0.7", None, "fine post"),
        ("text,label|a,spam|b,abuse", None, "fine=LABEL"),
        ("text,spam,verified|a,1,0|b,0,1", None, "which columns are policies"),
        ("text,label,created|a,1,2026-01-01|b,0,soon", None, "line 3"),
        ("text,label|,1|,0", None, "no text in any row"),
        ("text,label|a,1", "writer=text", "ROLE=COLUMN"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, content, columns, cause):
    with pytest.raises(InputError, match=cause):
        read(content, columns)


def test_numbers_known_only_in_hindsight_are_left_out_unless_named(read):
    rows = "|".join(f"{row},a,b,{row % 2},{row % 3},{row % 5},{row % 2 * 7 + row / 100}" for row in range(20))
    content = f"id,title,body,label,karma,downvotes,level|{rows}"
    given = read(content)
    assert given.headings["numbers"] == ["karma"] and "level is left out" in given.understood
    assert given.posts["text"][0].as_py() == "a\nb"
    assert read(content, "numbers=level+downvotes").headings["numbers"] == ["level", "downvotes"]


def test_a_username_is_an_author_beside_a_text_and_an_account_beside_a_profile(read):
    assert read("username,text,label|sam,hi,0").headings["author"] == ["username"]
    accounts = read("username,bio,label|sam,I cook,0").posts
    assert (accounts["name"][0].as_py(), accounts["text"][0].as_py()) == ("sam", "sam\nI cook")


@pytest.mark.parametrize(("heading", "bad"), [("approved", [0, 1]), ("Is_OK", [0, 1]), ("spam", [1, 0])])
def test_yes_marks_a_fine_post_under_a_heading_that_means_fine(read, heading, bad):
    assert read(f"text,{heading}\nHello,yes\nBuy now,no\n", f"text,{heading}").labels.bad.tolist() == bad
