"""Which pretrained model suits some texts."""

import unicodedata
from typing import TYPE_CHECKING

import numpy as np
import regex

from ...steps.progress import Progress

if TYPE_CHECKING:
    import pyarrow as pa

    from .wordpieces import WordPieces

MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
ENGLISH_DEFAULTS = (
    "cross-encoder/ms-marco-MiniLM-L6-v2",
    "intfloat/e5-base-v2",
    "intfloat/e5-small-v2",
    "sentence-transformers/all-MiniLM-L6-v2",
)

_SAMPLE_TEXTS, _SAMPLE_CHARACTERS = 1000, 400
# The share of texts, or of words, in another language from which an English model does worse than a multilingual one.
_MOST_FOREIGN = 0.2
_MOST_UNKNOWN = 0.2
# A word with this many pieces to a letter is spelt out, not known.
_SPELT_OUT = 0.85

# Scripts without spaces count a word for each character. A run that touches a digit, `_` or `/` is code, not a word.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}"
_WORD = regex.compile(rf"[{_UNSPACED}]|(?<![\w/.=<$@#({{-])[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]++(?![\d_/=(])", regex.V1)
_ENGLISH = frozenset(
    regex.findall(
        r"\w+",
        """the of and to is are was were be it that this with for on at by from not what how why which who when where
        does did can should would you your my have has there they we or but if about""",
    )
)
# Common words of other languages in the Latin script, less those that English or code also uses.
# A word with an accent counts anyway, which covers Turkish, Vietnamese, Czech and the like.
_OTHER = frozenset(
    regex.findall(
        r"\w+",
        """le la les un une des du de et est je ne pas que qui quoi pour dans sur avec mon ma mes ce cette il elle vous
        nous au aux peut pourquoi quel quelle faire
        der das den dem ein eine einen und ist nicht ich wie warum wo kann mit von zu auf bei mein meine sich wird
        werden sind nach oder wenn aus kein keine im
        el los las una es en por para como se mi su al puedo cual lo
        uma um da dos na em meu minha posso qual ao
        di che non gli della sono posso cosa nel
        het een niet ik hoe waarom wat mijn voor zijn met worden kan
        och att inte jag hur det som og ikke jeg hvordan af av
        nie jak jest czy dla od
        bir ve bu ile nedir
        ja ei ole miten miksi voi
        yang dan tidak saya apa bagaimana untuk dengan ini dari ke cara dapat""",
    )
)


def suitable_model(name: str, texts: "pa.Array", progress: Progress) -> str:
    """`name`, or the multilingual model if `name` is an English default and the texts are not English."""
    if name not in ENGLISH_DEFAULTS or is_english(texts):
        return name
    progress.say(f"The texts are not all in English, so {MULTILINGUAL} takes the place of {name}")
    return MULTILINGUAL


def is_english(texts: "pa.Array") -> bool:
    """Texts that show no language, such as code or product names, count as English. No model is needed."""
    worded = [words for text in _sample(texts) if (words := _WORD.findall(text))]
    return sum(map(_is_foreign, worded)) <= _MOST_FOREIGN * len(worded)


def _is_foreign(words: list[str]) -> bool:
    english = sum(word.lower() in _ENGLISH for word in words)
    foreign = sum(map(_is_foreign_word, words))
    return foreign > english and foreign >= len(words) / 8


def _is_foreign_word(word: str) -> bool:
    if word.isascii():
        return word.lower() in _OTHER and not word.isupper()
    # English texts name José and Zürich too.
    return not (word.istitle() and regex.match(r"\p{Latin}", word))


def can_read(pieces: "WordPieces", texts: "pa.Array") -> bool:
    """Whether a model's vocabulary has pieces for the words of these texts, beyond their single letters."""
    import pyarrow as pa

    sample = _sample(texts)
    if np.mean(pieces.encode(pa.array(sample, pa.large_string())).ids == pieces.unknown) >= _MOST_UNKNOWN:
        return False
    words = [word for text in sample for word in _WORD.findall(text)]
    # Decomposed, a Korean syllable is its two or three letters.
    letters = np.array([sum(map(str.isalpha, unicodedata.normalize("NFD", word))) for word in words])
    encoded = pieces.encode(pa.array(words, pa.large_string()))
    is_unread = (encoded.lengths >= _SPELT_OUT * letters) | (encoded.ids[encoded.starts] == pieces.unknown)
    is_long = letters >= 4
    return bool(np.sum(is_long & is_unread) <= np.sum(is_long) / 2)


def _sample(texts: "pa.Array") -> list[str]:
    # At random, since a fixed stride could meet only one language of a table in which they alternate.
    rows = np.random.default_rng(0).choice(len(texts), min(len(texts), _SAMPLE_TEXTS), replace=False)
    return [text[:_SAMPLE_CHARACTERS] for text in texts.take(rows).to_pylist() if text]
