"""What is known of single words: whether they exist, and which are alike or opposite."""

import tomllib
from collections import defaultdict
from functools import cache
from pathlib import Path

from Stemmer import Stemmer

from . import vocabulary


def stem(spelling: str) -> str:
    # A stemmer may not be shared between threads, and one without a cache costs next to nothing.
    return Stemmer("english", 0).stemWord(spelling)


class Relation:
    """A symmetric relation between stems, with each pair listed once."""

    def __init__(self, lines: str) -> None:
        """A line holds a stem, and then the related stems that sort after it. Lines are split when asked for."""
        self._later = dict(line.split(" ", 1) for line in lines.splitlines())
        self._added: dict[str, set[str]] = defaultdict(set)

    def add(self, some: list[str], others: list[str]) -> None:
        for one in some:
            self._added[one].update(others)

    def to(self, stems: frozenset[str]) -> frozenset[str]:
        """The related stems that are listed under these."""
        listed = (related for one in stems for related in self._later.get(one, "").split())
        return frozenset(listed).union(*(self._added.get(one, ()) for one in stems))


class Dictionary:
    """WordNet's English, with this product's own lists added."""

    def __init__(self) -> None:
        wordnet = tomllib.loads(Path(__file__).with_name("wordnet.toml").read_text(encoding="utf-8"))
        self.rivals = {stem(name): names for names in vocabulary.RIVALS.split() for name in names.split("/")}
        self.names = set(wordnet["names"].split()) | self.rivals.keys()
        self.known = set(wordnet["words"].split()) | self.names
        self.base_forms = dict(line.split() for line in wordnet["forms"].splitlines())
        self.alike, self.opposite = Relation(wordnet["alike"]), Relation(wordnet["opposite"])
        for line in vocabulary.MEANINGS.splitlines():
            some, _, others = ([stem(word) for word in part.split()] for part in line.partition("|"))
            self.alike.add(some, some)
            self.alike.add(others, others)
            self.opposite.add(some, others)
        for spellings in vocabulary.SLIPS.split():
            stems = [stem(spelling) for spelling in spellings.split("/")]
            self.alike.add(stems, stems)


@cache
def dictionary() -> Dictionary:
    return Dictionary()
