"""Tags' own features: their names and descriptions, and where a question mentions a name."""

from functools import cached_property

import numpy as np
import pyarrow as pa

from ...features.core.columns import Numbers
from ...features.core.jit import jit
from ...features.core.ragged import Ragged, look_up, utf8_of
from .matrices import Matrix, matrix_of, pair_products, scale_to_unit
from .terms import Vocabulary, Wording

MENTIONS = ("exact_in_title", "stem_in_title", "stem_in_body")
_LONGEST_NAME_WORDS = 6
_SPACE = ord(" ")
# The marks that people write or leave out at will: node.js, node-js, node js and nodejs are one name.
_IS_JOINT = np.isin(np.arange(256), list(b" -._/"))
_ODD = np.uint64(0x9E3779B97F4A7C15)


class Catalog:
    """Needs no tagged row, so a new tag has all of this at once."""

    def __init__(self, tags: pa.Table, vocabulary: Vocabulary) -> None:
        """`tags` has the columns `name` and `description`."""
        self._vocabulary, self._count = vocabulary, len(tags)
        self._wording = Wording.of(tags)

    def mentions(self, wording: Wording) -> dict[str, Matrix]:
        """For each kind in MENTIONS, which tags each question names."""
        exact, _ = _phrases(wording.texts.array("clean")[: len(wording)])
        stems, _ = _phrases(wording.texts.array("stem"))
        kinds = zip(MENTIONS, (exact, *wording.parted(stems)), ("clean", "stem", "stem"), strict=True)
        return {kind: self._named_by(phrases, view) for kind, phrases, view in kinds}

    def likeness(self, wording: Wording, rows: np.ndarray, tags: np.ndarray) -> Numbers:
        """Of each question in `rows` and the tag beside it."""
        title, body = map(self._vocabulary.present, wording.stems)
        letters = self._vocabulary.present(wording.letters)
        return {
            "name_in_title": pair_products(title, rows, self._name_words, tags),
            "name_in_body": pair_products(body, rows, self._name_words, tags),
            "letters_in_title": pair_products(letters, rows, self._name_letters, tags),
            "description_in_title": pair_products(title, rows, self.words, tags),
            "description_in_body": pair_products(body, rows, self.words, tags),
            "title_words": np.log1p(np.diff(title.indptr))[rows],
            "body_words": np.log1p(np.diff(body.indptr))[rows],
        } | {name: values[tags] for name, values in self._traits.items()}

    @cached_property
    def words(self) -> Matrix:
        """Each tag's name and description as one TF-IDF row, in the vocabulary's buckets."""
        name, description = (scale_to_unit(self._vocabulary.weighted(stems)) for stems in self._wording.stems)
        return scale_to_unit(name + description)

    @cached_property
    def _name_words(self) -> Matrix:
        return scale_to_unit(self._vocabulary.weighted(self._wording.stems[0]), power=1)

    @cached_property
    def _name_letters(self) -> Matrix:
        return scale_to_unit(self._vocabulary.present(self._wording.letters), power=1)

    @cached_property
    def _traits(self) -> Numbers:
        name, description = self._wording.stems
        return {
            "name_words": name.lengths,
            "name_letters": np.log1p(self._wording.letters.lengths),
            "name_rarity": self._vocabulary.weighted(name).max(axis=1).toarray().ravel(),
            "has_description": description.lengths > 0,
        }

    @cached_property
    def _keys(self) -> dict[str, tuple[np.ndarray, Ragged]]:
        """For each view of the names, their distinct hashes, and the tags that have each."""
        keys = {}
        for view in ("clean", "stem"):
            _, hashes = _phrases(self._wording.texts.array(view)[: self._count])
            order = np.argsort(hashes, kind="stable")
            distinct, starts = np.unique(hashes[order], return_index=True)
            keys[view] = distinct, Ragged(order, np.r_[starts, len(order)])
        return keys

    def _named_by(self, phrases: Ragged, view: str) -> Matrix:
        keys, tags_by_key = self._keys[view]
        places = look_up(keys, phrases.values)
        tags = tags_by_key.take(places[places >= 0])
        return matrix_of(phrases.rows[places >= 0][tags.rows], tags.values, None, (len(phrases), self._count))


def _phrases(texts: pa.Array) -> tuple[Ragged, np.ndarray]:
    """A hash of each run of a few words, and one of each whole text. Neither sees how the words are joined."""
    content, bounds = utf8_of(texts)
    most = _LONGEST_NAME_WORDS * (np.count_nonzero(content == _SPACE) + len(texts))
    runs, offsets, wholes = np.empty(most, np.uint64), np.zeros(len(bounds), np.int64), np.zeros(len(texts), np.uint64)
    _hash_phrases(content, bounds, _IS_JOINT, runs, offsets, wholes)
    return Ragged(runs[: offsets[-1]], offsets), wholes


@jit()
def _hash_phrases(
    content: np.ndarray,
    bounds: np.ndarray,
    is_joint: np.ndarray,
    runs: np.ndarray,
    offsets: np.ndarray,
    wholes: np.ndarray,
) -> None:
    count = 0
    for row in range(len(wholes)):
        stop = bounds[row + 1]
        for start in range(bounds[row], stop):
            if is_joint[content[start]]:
                continue
            wholes[row] = _extended(wholes[row], content[start])
            if start > bounds[row] and content[start - 1] != _SPACE:
                continue
            value, words, at = np.uint64(0), 0, start
            while at < stop and words < _LONGEST_NAME_WORDS:
                if not is_joint[content[at]]:
                    value = _extended(value, content[at])
                    if at + 1 == stop or content[at + 1] == _SPACE:
                        runs[count] = value
                        count, words = count + 1, words + 1
                at += 1
        offsets[row + 1] = count


@jit()
def _extended(value: np.uint64, byte: np.uint8) -> np.uint64:
    return (value ^ (value >> np.uint64(29)) ^ np.uint64(byte)) * _ODD
