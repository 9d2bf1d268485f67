"""Whether the two texts name the same places, the same countries, or different ones."""

import numpy as np
import pyarrow as pa
from rapidfuzz.distance import OSA
from rapidfuzz.process import cdist

from ...steps.row_tables import chunks
from ..core.cleaning import prepare
from ..core.columns import Numbers
from ..core.gazetteer import Place, places_by_name
from ..core.ragged import Ragged, hash_tokens, look_up, mix
from ..core.terms import compare
from ..core.texts import Corpus, State, TextPairs, Texts

_MOST_WORDS = 3
_MOST_TEXTS = 1_000_000
# One edit turns too many shorter words into places.
_SHORTEST_MISSPELT = 7


def fit(corpus: Corpus) -> State:
    """Drops names that the corpus mostly writes in lower case, and adds its misspellings of major places."""
    gazetteer = places_by_name()
    cleaned = prepare(pa.array(list(gazetteer)))["clean"].to_pylist()
    places = {name: place for name, place in zip(cleaned, gazetteer.values(), strict=True) if len(name) > 1}
    words, capitalised = _capitalisation(corpus.texts.sample(_MOST_TEXTS, corpus.seed))
    ordinary = {word for word, share in zip(words, capitalised, strict=True) if share < 0.5}
    places = {name: place for name, place in places.items() if place.major or name not in ordinary}
    places |= _misspellings([word for word in words if word not in ordinary and word not in places], places)

    names = hash_tokens(pa.array(list(places), pa.large_string()))
    hashes = np.zeros(len(names), np.uint64)
    for size in range(1, _MOST_WORDS + 1):
        hashes = np.where(names.lengths == size, names.ngrams(size).first(), hashes)
    order = np.argsort(hashes, kind="stable")
    return {"hashes": hashes[order], "places": np.array(list(places.values()), np.int64)[order]}


def apply(state: State, pairs: TextPairs) -> Numbers:
    found = [_find(state, side) for side in pairs]
    columns: Numbers = {"naming": (found[0].lengths > 0).astype(int) + (found[1].lengths > 0)}
    for field, name in enumerate(("place", "country")):
        sides = [side.holding(mix(state["places"][side.values, field].astype(np.uint64), 0)) for side in found]
        named = compare(*sides).distinct
        columns[f"same_{name}"] = named.shared
        columns[f"{name}_conflict"] = np.minimum(named.first, named.second) > named.shared
        columns[f"{name}_unshared"] = named.first + named.second - 2 * named.shared
    return columns


def _telling_capitals(texts: Texts) -> tuple[np.ndarray, np.ndarray]:
    """Which tokens have a capital, and where one would mean something: not first in a sentence, nor in a title."""
    tokens = texts.tokens("clean")
    capital = texts.matching("cased", r"^\p{Lu}")
    opening = (tokens.positions == 0) | np.roll(texts.matching("clean", r"^[.?!]$"), 1)
    title = tokens.sum(texts.matching("cased", r"^\p{Ll}")) == 0
    return capital, ~opening & ~title[tokens.rows]


def _capitalisation(texts: Texts) -> tuple[list[str], np.ndarray]:
    parts = []
    for part in texts.chunks():
        capital, telling = _telling_capitals(part)
        words = part.words("clean").cast(pa.large_string())
        parts.append(pa.table({"word": words, "capital": capital}).filter(telling))
    shares = pa.concat_tables(parts).group_by("word", use_threads=False).aggregate([("capital", "mean")])
    return shares["word"].to_pylist(), shares["capital_mean"].to_numpy()


def _misspellings(words: list[str], places: dict[str, Place]) -> dict[str, Place]:
    words = [word for word in words if len(word) >= _SHORTEST_MISSPELT]
    major = [name for name, place in places.items() if not place.needs_capital and len(name) >= _SHORTEST_MISSPELT]
    found = {}
    for span in chunks(0, len(words), 10_000):
        near = cdist(words[span], major, scorer=OSA.distance, score_cutoff=1, dtype=np.uint8) <= 1
        for word, name in zip(*np.nonzero(near), strict=True):
            # "Australian" is one edit from a country, but is no misspelling.
            if words[span.start + word] != major[name] + "n":
                found[words[span.start + word]] = places[major[name]]._replace(needs_capital=True)
    return found


def _find(state: State, texts: Texts) -> Ragged:
    """Each text's places. The longest name wins, so "New York" is not York."""
    tokens = texts.tokens("clean")
    capital = np.logical_and(*_telling_capitals(texts))
    found, covered = np.full(len(tokens.values), -1), np.zeros(len(tokens.values), bool)
    for size in range(_MOST_WORDS, 0, -1):
        starts = np.flatnonzero(tokens.positions + size <= tokens.lengths[tokens.rows])
        places = look_up(state["hashes"], tokens.ngrams(size).values)
        starts, places = starts[places >= 0], places[places >= 0]
        kept = ~covered[starts] & (capital[starts] | (state["places"][places, 2] == 0))
        found[starts[kept]] = places[kept]
        covered[(starts[kept, None] + np.arange(size)).ravel()] = True
    return tokens.holding(found).where(found >= 0)
