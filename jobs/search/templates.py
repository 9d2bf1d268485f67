"""Sentences that many questions share, such as an issue template or a mail's footer. They say nothing of any one."""

import re
from collections import Counter
from collections.abc import Collection, Iterable

import numpy as np
import xxhash

from .question import Wording

LONGEST_READ = 20_000
"""Of a title or a body, only this many characters are searched."""
# A longer title is a whole message, and may hold a template too.
_LONGEST_TITLE = 300
_FEWEST_SHARERS, _ENOUGH_SHARERS = 3, 10
_BREAK = re.compile(r"\n|(?<=[^\W\d]{2}[.!?]) +|(?<=[。！？])")


def shared_sentences(wordings: Iterable[Wording]) -> set[int]:
    """Their hashes. Copies of one question count once."""
    long_texts = {f"{title}\n{body}": _message(title, body) for title, body in wordings if _message(title, body)}
    counts = Counter(hashed for text in long_texts.values() for hashed in set(map(_hash, _sentences(text))))
    least = np.clip(len(long_texts) // 4, _FEWEST_SHARERS, _ENOUGH_SHARERS)
    return {hashed for hashed, count in counts.items() if count >= least}


def without_shared(wording: Wording, shared: Collection[int]) -> Wording:
    """A question that is nothing but shared sentences keeps them."""
    title, body = wording
    if not _message(title, body):
        return wording
    own_title = _own(title, shared) if len(title) > _LONGEST_TITLE else title
    own_body = _own(body, shared)
    if not own_title and not own_body:
        return title[:LONGEST_READ], body[:LONGEST_READ]
    return own_title, own_body


def _message(title: str, body: str) -> str:
    return f"{title[:LONGEST_READ]}\n{body}" if len(title) > _LONGEST_TITLE else body


def _own(text: str, shared: Collection[int]) -> str:
    return " ".join(sentence for sentence in _sentences(text) if _hash(sentence) not in shared)


def _sentences(text: str) -> list[str]:
    return [sentence for part in _BREAK.split(text[:LONGEST_READ]) if (sentence := part.strip())]


def _hash(sentence: str) -> int:
    return xxhash.xxh3_64_intdigest(sentence.lower().encode())
