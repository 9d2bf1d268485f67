import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from qastack.features.core.cleaning import LONGEST_TEXT, _tokens, prepare
from qastack.features.core.texts import Texts


@pytest.mark.parametrize(
    ("text", "clean"),
    [
        ("C, C++ or C#?", "c , c++ or c# ?"),
        ("Is 1.5 less than 15?", "is 1.5 less than 15 ?"),
        ("Rs 1,000 or 2,00,000 or 3,4", "rs 1000 or 200000 or 3,4"),
        ("I can’t, won't and don't", "i can not , will not and do not"),
        ("What's\u00a0 up\n", "what s up"),
        ("Café ＡＢＣ cafe\u0301", "café abc café"),
        ("怎么学Python？", "怎 么 学 python ?"),
        ("كيف اهتم بطفلي؟", "كيف اهتم بطفلي ؟"),
        ("हिन्दी कैसे", "हिन्दी कैसे"),
        ("good👍🏽bad", "good 👍🏽 bad"),
        ("n/a", "n / a"),
        ("  ", ""),
    ],
)
def test_cleaning_keeps_what_tells_questions_apart(text, clean):
    assert prepare(pa.array([text]))["clean"].to_pylist() == [clean]


def test_stems_drop_punctuation_but_not_symbols():
    assert prepare(pa.array(["Running, C++ dogs? 👍"]))["stem"].to_pylist() == ["run c++ dog 👍"]


def test_only_the_start_of_a_huge_text_is_read():
    assert len(prepare(pa.array(["word " * 200_000]))["raw"][0].as_py()) == LONGEST_TEXT


@given(st.lists(st.text(max_size=30), min_size=1, max_size=6))
def test_every_form_of_a_view_has_the_same_tokens(strings):
    texts = Texts(prepare(pa.array(strings)))
    for view in ("cased", "clean", "stem"):
        expected = [text.split(" ") if text else [] for text in texts.strings(view)]
        assert texts.tokens(view).lengths.tolist() == [len(tokens) for tokens in expected]
        assert texts.words(view).to_pylist() == [token for tokens in expected for token in tokens]
        assert texts.characters(view).lengths.tolist() == [len(text) for text in texts.strings(view)]
    assert texts.tokens("cased").lengths.tolist() == texts.tokens("clean").lengths.tolist()


@given(st.lists(st.text("ab1.,?-(/'+", min_size=1, max_size=8), min_size=1, max_size=20))
def test_the_shortcut_for_simple_words_agrees_with_the_general_rule(pieces):
    assert prepare(pa.array(pieces))["cased"].to_pylist() == [_tokens(piece) for piece in pieces]
