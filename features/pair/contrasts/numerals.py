"""Numbers in one spelling: "1,000", "1 000", "1k", "one thousand" and "一千" are all "1000"."""

import unicodedata
from decimal import Decimal

import regex

_GROUPED = regex.compile(
    r"(?P<whole>[1-9]\d{0,2}(?:(?:,\d\d)*(?:,\d{3})+|(?:\.\d{3})+|(?:'\d{3})+))(?:[.,](?P<part>\d\d?))?"
)
_PLAIN = regex.compile(r"\d{1,15}(?:\.\d{1,6})?")
_MULTIPLIER = regex.compile(r"100+")
_ROUND_ENDING = regex.compile(r"(?:\.0+|:00)$")
_LONGEST = 30


def value_of(written: str) -> str:
    """Versions keep their last zero, since 3.10 is not 3.1. A point before three digits parts thousands."""
    if len(written) > _LONGEST:
        return written
    if written[0].isalpha() or written[0] == "〇":
        return _chinese_value(written)
    if not written.isascii():
        written = "".join(str(unicodedata.digit(character, character)) for character in written)
    if grouped := _GROUPED.fullmatch(written):
        written = regex.sub(r"\D", "", grouped["whole"]) + "." + (grouped["part"] or "0")
    value = _ROUND_ENDING.sub("", written.replace(",", ".")).lstrip("0")
    return value if value[:1].isdigit() else "0" + value


def _chinese_value(written: str) -> str:
    values = [2 if character in "两兩" else int(unicodedata.numeric(character)) for character in written]
    if max(values) < 10:
        return "".join(map(str, values))
    total = group = digit = 0
    for value in values:
        if value < 10:
            digit = value
        elif value < 10_000:
            group, digit = group + (digit or 1) * value, 0
        else:
            total, group, digit = total + (group + digit or 1) * value, 0, 0
    return str(total + group + digit)


def joined(first: str, first_spelling: str, second: str, second_spelling: str) -> str | None:
    """The one number that two neighbours make, if they do: "5 million", "twenty five", "10 000"."""
    if second_spelling == "k":
        second = "1000"
    if not (_PLAIN.fullmatch(first) and second.isdecimal() and _PLAIN.fullmatch(second)):
        return None
    is_spelt_out = second_spelling.isalpha()
    if is_spelt_out and _MULTIPLIER.fullmatch(second):
        return f"{(Decimal(first) * int(second)).normalize():f}"
    if not first.isdecimal():
        return None
    if is_spelt_out and first_spelling.isalpha() and int(first) >= 20 and first.endswith("0" * len(second)):
        return str(int(first) + int(second))
    if second_spelling.isdecimal() and len(second_spelling) == 3 and len(first_spelling) <= 3 and second.endswith("0"):
        return first + second.zfill(3)
    return None
