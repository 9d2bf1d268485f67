"""What kind of thing a column holds, judged by a sample of its cells that are not blank."""

import re

from .labels import is_label

_DAY_WORD = (
    "(?:jan|febr?)(?:uary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sept?(?:ember)?|oct(?:ober)?"
    "|(?:nov|dec)(?:ember)?|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?"
)
_DATE = rf"(?i)^(?=.*\d\d)(?:[\d\s:/.,+-]|{_DAY_WORD}|[ap]m|at|utc|gmt|[ecmp][sd]t|t|z){{5,40}}$"
_LINK_OR_HASH = r"(?i)^(?:https?://\S+|[\da-f-]{32,})$"


def is_worded(cells: list[str]) -> bool:
    return mostly(r"[^\W\d_]", cells) and not all(map(is_label, cells))


def is_dated(cells: list[str]) -> bool:
    return mostly(_DATE, cells)


def is_link_or_hash(cells: list[str]) -> bool:
    return mostly(_LINK_OR_HASH, cells)


def mostly(pattern: str, cells: list[str], share: float = 0.5) -> bool:
    return sum(bool(re.search(pattern, cell)) for cell in cells) > share * len(cells)
