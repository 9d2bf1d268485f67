"""A text as words with roles, in which the spellings of one thing are equal: "five" and "5", "can't" and "unable"."""

import unicodedata
from dataclasses import dataclass, replace
from functools import lru_cache

import regex

from . import numerals, vocabulary
from .dictionary import stem


class Role:
    """Not an Enum, whose members take several times as long to look up."""

    FILLER = "filler"
    NEGATION = "negation"
    NUMBER = "number"
    UNIT = "unit"
    SYMBOL = "symbol"
    TERM = "term"


@dataclass(slots=True, eq=False)
class Word:
    key: str
    """Equal for words that say the same."""
    role: str
    spelling: str
    """In lower case."""
    has_capital: bool = False
    is_weak: bool = False
    """Often means nothing, as "one" and "*" do, so it counts only against another word of its role."""


_TOKEN = regex.compile(
    r"""(?V1x)
      (?P<code>0[xX][0-9a-fA-F]+ | \b(?=(?:[a-zA-Z]*+\d++[a-zA-Z]++){2}|[a-zA-Z]++\d++[a-zA-Z]++\d)[a-zA-Z\d]++)
    | (?P<number>\d+(?:[.,:'’]\d+)* | (?<![\w.])\.\d+) (?:st|nd|rd|th)?+
    | (?P<numeral>[零〇一二两兩三四五六七八九十百千万萬亿億]+)
    | (?P<filler>(?P<asked>\p{Han})[不没沒](?P=asked) | すみません | [-=]+> | → | \b[Nn]o\.(?=\d|$))
    | (?P<negation>ません(?!か)|なかった|ない|なく|なし|ずに | (?i:\b[a-z]++(?<=n)'t\b))
    | (?P<word>(?i:\bu\.[sk](?:\.a)?\b) | \p{Han} | [\p{Katakana}ー]+
        | [\p{L}\p{M}--\p{Han}--\p{Hiragana}--\p{Katakana}]+)
    | (?P<kana>から|より|\p{Hiragana})
    | (?P<sign>(?<![a-zA-Z\d)-])-(?=\p{Sc}?\.?\d) | (?<=\b[A-Z]{1,2})-(?![\w-]) | (?<=\b\p{L})\#(?!\d)
        | [=!<>]=+ | \++ | && | \|\| | << | >> | [≠≤≥±√^])
    | (?P<mark>[*<>=~|÷×\p{So}] | (?<=\d)[/!])
    | '(?i:s|re|ve|ll|m|d)\b
    | (?P<other>[^\p{C}\p{M}])
    """
)
_LONGEST_CACHED = 40
_ARROWS = ("->", "-->", "=>", "→")


def _by_name(lines: str) -> dict[str, str]:
    """Maps every name on a line to the line's first."""
    return {name: line.split()[0] for line in lines.splitlines() for name in line.split()}


_FILLERS = {*vocabulary.FILLERS.split(), *vocabulary.ARTICLES.split()}
_NEGATIONS = set(vocabulary.NEGATIONS.split())
_NUMBERS, _SYMBOLS = _by_name(vocabulary.NUMBERS), _by_name(vocabulary.SYMBOLS)
_UNITS = _by_name(vocabulary.UNITS)
_LISTED = (vocabulary.FILLERS, vocabulary.NEGATIONS, vocabulary.UNITS, vocabulary.RIVALS, vocabulary.MEANINGS)
_PHRASES = {(first, last) for first, last in regex.findall(r"(\w+)_(\w+)", " ".join(_LISTED))}
_IN_CONTEXT = {last for _, last in _PHRASES} | {"k", "!", "a", "am", "may", "us"}


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for piece in text.split():
        for word in _cached_split(piece) if len(piece) <= _LONGEST_CACHED else _split(piece):
            if words and (word.role is Role.NUMBER or word.spelling in _IN_CONTEXT):
                _append_in_context(words, word)
            else:
                words.append(word)
    return words


def _append_in_context(words: list[Word], word: Word) -> None:
    """Appends a word whose meaning may depend on the last of `words`."""
    if word.role is Role.NUMBER and [near.spelling for near in words[-2:]] in (["hundred", "and"], ["thousand", "and"]):
        words.pop()
    last = words[-1]
    follows_number = last.role is Role.NUMBER
    is_mid_sentence = last.spelling.isalnum()
    if (last.spelling, word.spelling) in _PHRASES:
        words[-1] = _word(f"{last.spelling}_{word.spelling}")
    elif follows_number and (value := numerals.joined(last.key, last.spelling, word.key, word.spelling)):
        words[-1] = Word(value, Role.NUMBER, word.spelling)
    elif word.spelling == "!":
        # "The value of 5!" is a factorial, and "I hate version 5!" is not.
        is_factorial = follows_number and len(last.key) < 4 and (len(words) < 2 or words[-2].role is not Role.TERM)
        words.append(Word("!", Role.SYMBOL if is_factorial else Role.FILLER, "!"))
    elif word.spelling == "second" and follows_number:
        words.append(_word("seconds"))
    elif word.spelling == "am" and follows_number:
        words.append(replace(word, key="morning", role=Role.UNIT))
    elif word.spelling == "may" and word.has_capital and is_mid_sentence:
        words.append(Word("5", Role.NUMBER, "may", is_weak=True))
    elif word.spelling == "us" and (word.has_capital or last.spelling == "the"):
        words.append(_word("USA"))
    elif word.spelling == "a" and word.has_capital and last.role is Role.TERM:
        words.append(replace(word, key="A", role=Role.TERM))
    else:
        words.append(word)


def _split(piece: str) -> tuple[Word, ...]:
    """The words in a stretch of text with no spaces."""
    piece = unicodedata.normalize("NFKC", piece).replace("’", "'").replace("−", "-").replace("–", "-")
    words = []
    for found in _TOKEN.finditer(piece):
        token = found[0].lower()
        match found.lastgroup:
            case "code":
                words.append(Word(token, Role.NUMBER, token))
            case "number" | "numeral":
                value = numerals.value_of(found[found.lastgroup])
                words.append(Word(value, Role.NUMBER, token, is_weak=token == "一"))
            case "negation":
                words.append(Word("not", Role.NEGATION, token))
            case "sign" | "mark":
                words.append(Word(_SYMBOLS.get(token, token), Role.SYMBOL, token, is_weak=found.lastgroup == "mark"))
            case "word":
                words.append(_word(found[0]))
            case "other" if token in _UNITS:
                words.append(_word(token))
            case "filler" | "kana" | "other":
                words.append(Word("to" if token in _ARROWS else token, Role.FILLER, token))
    return tuple(words)


_cached_split = lru_cache(maxsize=1 << 16)(_split)


@lru_cache(maxsize=1 << 15)
def _word(written: str) -> Word:
    spelling = written.lower()
    has_capital = spelling != written
    if spelling in _NEGATIONS:
        return Word("not", Role.NEGATION, spelling)
    if spelling in _NUMBERS:
        value = _NUMBERS[spelling]
        return Word(value, Role.NUMBER, spelling, is_weak=value in vocabulary.WEAK_NUMBERS.split())
    if spelling in _SYMBOLS:
        return Word(_SYMBOLS[spelling], Role.SYMBOL, spelling)
    # "Vitamin D" names a thing, and the "d" of "d'un" does not.
    is_initial = has_capital and spelling in ("d", "e", "j", "l", "n", "o", "s", "y")
    if spelling in _FILLERS and not is_initial:
        return Word(spelling, Role.FILLER, spelling, has_capital)
    if unit := _UNITS.get(spelling) or _UNITS.get(stem(spelling)) or _UNITS.get(spelling.removesuffix("s")):
        return Word(unit, Role.UNIT, spelling, has_capital)

    return Word(stem(spelling), Role.TERM, spelling, has_capital)
