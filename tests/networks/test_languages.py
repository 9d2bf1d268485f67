"""The sentences here are model-written."""

import string

import pyarrow as pa
import pytest

from qastack.configs.pretrained import PretrainedModels
from qastack.features.neural import checkpoint
from qastack.features.neural.languages import MULTILINGUAL, can_read, is_english
from qastack.features.neural.readable import readable_model
from qastack.features.neural.wordpieces import WordPieces
from qastack.steps.progress import Progress

OTHER_SCRIPTS = [
    "Как быстро выучить новый язык программирования?",
    "मैं अपना पासवर्ड कैसे बदल सकता हूँ?",
    "비밀번호를 어떻게 바꿀 수 있나요?",
    "كيف يمكنني تغيير كلمة المرور؟",
    "怎么修改我的密码？",
]
OTHER_LANGUAGES = [
    "Comment changer mon mot de passe ?",
    "Wie kann ich mein Passwort neu setzen?",
    "¿Cómo cambio la clave de mi cuenta?",
    "Bagaimana cara mengganti kata sandi?",
    "Şifremi nasıl değiştirebilirim?",
    "NullPointerException при запуске Gradle build",
]
ENGLISH = [
    "How do I change my password?",
    "Ti.UI.createLabel({el: 1}) crashes: de_DE locale, /usr/lib/un/la",
    "for i in range(n): del x[i]; y = os.path.join(a, b)",
    "Best café in São Paulo or Zürich for José?",
    "What does 谢谢 mean in English, and how is it used?",
    "Sony KDL-40 LA DE 1080p TV",
    "",
]


class Heard(Progress):
    def __init__(self):
        self.lines = []

    def say(self, line):
        self.lines.append(line)


@pytest.mark.parametrize("text", [*OTHER_SCRIPTS, *OTHER_LANGUAGES, *ENGLISH])
def test_english_is_told_from_other_languages(text):
    assert is_english(pa.array([text])) == (text in ENGLISH)


def test_a_few_foreign_texts_do_not_outweigh_the_rest():
    assert is_english(pa.array([ENGLISH[0]] * 19 + OTHER_SCRIPTS[:1]))
    assert not is_english(pa.array([ENGLISH[0], OTHER_SCRIPTS[0]] * 2000))
    assert is_english(pa.array([], pa.string()))


def test_an_english_vocabulary_cannot_read_other_scripts(published):
    pieces = WordPieces(published("cross-encoder/ms-marco-MiniLM-L6-v2"))
    assert [text for text in OTHER_SCRIPTS if can_read(pieces, pa.array([text]))] == []
    assert can_read(pieces, pa.array(ENGLISH))


def test_a_word_must_be_known_beyond_its_letters(own_bert):
    letters = [prefix + letter for letter in string.ascii_lowercase for prefix in ("", "##")]
    (own_bert / "vocab.txt").write_text("\n".join(["[PAD]", "[UNK]", "[CLS]", "[SEP]", "pass", "##word", *letters]))
    assert can_read(WordPieces(own_bert), pa.array(["password"]))
    assert not can_read(WordPieces(own_bert), pa.array(["kennwort"]))


@pytest.mark.parametrize("name", [*PretrainedModels().model_dump().values(), "someone/own-model"])
def test_only_a_default_is_swapped_and_before_any_download(name, files, monkeypatch):
    asked, heard = [], Heard()
    monkeypatch.setattr(checkpoint, "locate", lambda name, *_: asked.append(name) or files["pretrained"])
    assert readable_model(name, pa.array(["w1 w2 w3 w4 w5 w6 w7 да"]), heard) == files["pretrained"]
    is_default = name != "someone/own-model"
    assert asked == [MULTILINGUAL if is_default else name]
    assert any(MULTILINGUAL in line for line in heard.lines) == is_default
