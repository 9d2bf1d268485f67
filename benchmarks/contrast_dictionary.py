"""Derives features/pair/contrasts/wordnet.toml from WordNet 3.0's database files (Debian's wordnet-base).

python benchmarks/contrast_dictionary.py /usr/share/wordnet > features/pair/contrasts/wordnet.toml
"""

import re
import sys
from collections import defaultdict
from itertools import product
from pathlib import Path
from typing import NamedTuple

from Stemmer import Stemmer

PARTS = {"n": "noun", "v": "verb", "a": "adj", "r": "adv"}
# WordNet's marks for: a kind of, similar to, see also, verb group.
NEIGHBOURS = ("@", "&", "^", "$")
# Its marks for: derived from, pertains to.
DERIVED = ("+", "\\")
ANTONYM = "!"
SENSES = 4
stem = Stemmer("english").stemWord


class Pointer(NamedTuple):
    mark: str
    meaning: str
    source: int
    target: int


class Meaning(NamedTuple):
    words: list[str]
    pointers: list[Pointer]


def rows(path: Path) -> list[list[str]]:
    return [line.split() for line in path.read_text().splitlines() if not line.startswith(" ")]


def read_meanings(folder: Path) -> dict[str, Meaning]:
    meanings = {}
    for part, name in PARTS.items():
        for row in rows(folder / f"data.{name}"):
            end = 4 + 2 * int(row[3], 16)
            words = [word.partition("(")[0] for word in row[4:end:2]]
            pointers = []
            for start in range(end + 1, end + 1 + 4 * int(row[end]), 4):
                mark, offset, to_part, ends = row[start : start + 4]
                pointers.append(Pointer(mark, to_part.replace("s", "a") + offset, int(ends[:2], 16), int(ends[2:], 16)))
            meanings[part + row[0]] = Meaning(words, pointers)
    return meanings


def main(folder: Path) -> None:
    meanings = read_meanings(folder)
    usual: dict[str, set[str]] = defaultdict(set)
    known, common, ordinary, forms = set(), set(), set(), {}
    for part, name in PARTS.items():
        for row in rows(folder / f"index.{name}"):
            word, senses = row[0], row[-int(row[2]) :]
            if not word.isalpha():
                continue
            known.add(word)
            for offset in senses[:SENSES]:
                usual[part + offset].add(word)
            if word in meanings[part + senses[0]].words:
                ordinary.add(stem(word))
            seen_in_corpus = row[-len(senses) - 1] != "0"
            if seen_in_corpus:
                common.add(word)
            if seen_in_corpus and part == "a" and len(word) < 8:
                forms |= {word.removesuffix("e") + ending: word for ending in ("er", "est")}
    # "Faster" is a form of "fast", but "owner" is none of "own".
    modifiers = {word for key, words in usual.items() if key[0] in "ar" for word in words}
    forms = {form: word for form, word in forms.items() if form not in known or form in modifiers}
    for name in PARTS.values():
        forms |= {form: word for form, word, *_ in rows(folder / f"{name}.exc") if form.isalpha() and word in common}

    alike, opposite = set(), set()
    for key, meaning in meanings.items():
        alike.update(product(usual[key], repeat=2))
        for pointer in meaning.pointers:
            neighbours = product(usual[key] & common, usual[pointer.meaning] & common)
            ends = (meaning.words[pointer.source - 1], meanings[pointer.meaning].words[pointer.target - 1])
            if pointer.mark in NEIGHBOURS:
                alike.update(neighbours)
            elif pointer.mark in DERIVED:
                alike.add(ends)
            elif pointer.mark == ANTONYM:
                opposite.add(ends)

    licence = [line for line in (folder / "data.adv").read_text().splitlines() if line.startswith(" ")]
    print("# Derived from WordNet 3.0 by benchmarks/contrast_dictionary.py. Words are stems, but for `forms`' keys.\n#")
    print("\n".join(re.sub(r"^ +\d+", "#", line).rstrip() for line in licence))
    stems = set(map(stem, known))
    show("words", sorted(stems & ordinary))
    show("names", sorted(stems - ordinary))
    show("forms", [f"{form} {stem(word)}" for form, word in sorted(forms.items()) if stem(form) != stem(word)])
    show("alike", by_first(alike))
    show("opposite", by_first(opposite))


def by_first(pairs: set[tuple[str, str]]) -> list[str]:
    """Each pair once, on the line of the stem that sorts first."""
    later = defaultdict(set)
    for pair in pairs:
        one, other = sorted(stem(word.lower()) for word in pair)
        if one != other and (one + other).isalpha():
            later[one].add(other)
    return [" ".join([one, *sorted(others)]) for one, others in sorted(later.items())]


def show(name: str, lines: list[str]) -> None:
    print(f"\n{name} = '''", *lines, "'''", sep="\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
