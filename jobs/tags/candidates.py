"""Each question's candidate tags, from all the methods' shortlists, with the columns that the reranker reads."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa

from ...features.core.columns import Numbers
from ...features.core.ragged import Ragged, look_up
from . import arrays
from .catalog import Catalog
from .matrices import NO_TAG, Matrix, Shortlist, dense_pair_products, is_in, matrix_of, pair_products, rows_of
from .parabel import BEAM, LEAF_TAGS, Forest
from .similar import SimilarQuestions
from .slice import Neighbours, Slice
from .terms import Vocabulary, Wording, joined_terms
from .warm_start import tag_features, warm_features

# How many tags each source adds to a question's candidates.
_FROM_TREES, _FROM_SLICE, _FROM_SIMILAR, _FROM_NAMES, _FROM_COMPANIONS, _FROM_UNSEEN = 30, 20, 15, 30, 12, 5
_LIKELY = 8
_LEAST_SCORE = 1e-4

Entries = tuple[np.ndarray, np.ndarray, np.ndarray]


@dataclass(frozen=True)
class Questions:
    features: Matrix
    known: Matrix
    """The tags that each question already has."""
    wording: Wording | None = None
    vectors: np.ndarray | None = None


class Candidates(NamedTuple):
    """Pairs of a question and a tag, in the questions' order."""

    rows: np.ndarray
    tags: np.ndarray
    columns: Numbers

    def table(self) -> np.ndarray:
        return np.array(list(self.columns.values()), np.float32).T


class Shortlister:
    """Serves held-out rows in training and new rows later, so that the reranker meets the same columns in both."""

    def __init__(
        self,
        forest: Forest,
        files: Mapping[str, Path],
        tags: pa.Table,
        vocabulary: Vocabulary | None,
        tag_vectors: np.ndarray | None,
    ) -> None:
        """`tags` and `tag_vectors` may go on past the tags that training knew."""
        self._forest, self._warm = forest, Forest(**arrays.load(files["warm"]))
        counts = arrays.load(files["counts"])
        self._trained, self._count = len(counts["rows"]), len(tags)
        self._counts = {name: self._widened(name, values) for name, values in counts.items()}
        self._unseen = np.flatnonzero(self._counts["rows"] == 0).astype(np.int32)
        self._vocabulary, self._catalog = vocabulary, vocabulary and Catalog(tags, vocabulary)
        self._slice = Slice(**arrays.load(files["slice"])) if "slice" in files else None
        self._similar = SimilarQuestions(files["similar"], self._count) if "similar" in files else None
        self._tag_vectors = None if tag_vectors is None else tag_vectors.astype(np.float32)

    def candidates(self, questions: Questions, least: int = 0) -> Candidates:
        """The trees give at least `least` for each question. No question gets a tag that it already has."""
        known, wording, vectors = questions.known, questions.wording, questions.vectors
        length = max(_FROM_TREES, least) + min(int(np.diff(known.indptr).max()), BEAM * LEAF_TAGS)
        cold, warm = self._forest.search(questions.features, length).entries(), self._warm_search(questions, length)
        mentions = self._catalog.mentions(wording) if self._catalog and wording else {}
        trust = {kind: self._trust(kind, named) for kind, named in mentions.items()}
        votes, nearness = self._similar.votes(vectors) if self._similar and vectors is not None else ({}, None)
        voted = {name: (rows_of(own), own.indices, own.data) for name, own in votes.items()}
        halves = [(rows, tags, shares / 2) for rows, tags, shares in voted.values()]
        likely = self._likely([cold, *trust.values(), *halves], known)

        sources = [cold, warm, self._best(trust.values(), known, _FROM_NAMES).entries()]
        company = likely + known if known.nnz else likely
        sources.append(Shortlist.of_matrix(company @ self._counts["companions"], _FROM_COMPANIONS).entries())
        if self._slice and vectors is not None:
            sources.append(self._slice.search(vectors, _FROM_SLICE).entries())
            sources.append(self._best(halves, known, _FROM_SIMILAR).entries())
        rows, tags = self._union([*sources, *self._unseen_sources(questions)], known)

        scores = self._spread({"trees": cold, "warm": warm} | trust | voted, rows, tags)
        scores["mean"] = pair_products(questions.features, rows, self._counts["means"], tags)
        if vectors is not None:
            scores |= self._dense_scores(vectors, rows, tags)
        offsets = np.searchsorted(rows, np.arange(known.shape[0] + 1))
        columns = {f"best_{name}": Ragged(own, offsets).reduce(np.maximum, 0)[rows] for name, own in scores.items()}
        columns |= {f"log_{name}": np.log(scores[name] + _LEAST_SCORE) for name in ("trees", "warm")}
        columns |= {name: np.sqrt(scores[name]) for name in voted}
        columns |= {f"is_{kind}": scores[kind] > 0 for kind in mentions}
        if nearness is not None:
            columns["nearness"] = nearness[rows]
        if self._catalog and wording:
            columns |= self._catalog.likeness(wording, rows, tags)
        columns |= self._company("likely", likely, rows, tags) | self._company("known", known, rows, tags)
        columns |= self._record(tags, mentions) | {"is_warm": np.diff(known.indptr)[rows] > 0}
        return Candidates(rows, tags, scores | columns)

    def _union(self, sources: list[Entries], known: Matrix) -> tuple[np.ndarray, np.ndarray]:
        keys = np.unique(np.concatenate([self._keys(rows, tags) for rows, tags, _ in sources]))
        rows, tags = (part.astype(np.int32) for part in np.divmod(keys, self._count))
        is_new = ~is_in(known, rows, tags)
        return rows[is_new], tags[is_new]

    def _spread(self, scored: Mapping[str, Entries], rows: np.ndarray, tags: np.ndarray) -> Numbers:
        """Each source's scores for the candidates, and 0 for a candidate that it did not score."""
        keys, spread = self._keys(rows, tags), {}
        for name, (own_rows, own_tags, scores) in scored.items():
            places = look_up(keys, self._keys(own_rows, own_tags))
            spread[name] = np.zeros(len(keys), np.float32)
            spread[name][places[places >= 0]] = scores[places >= 0]
        return spread

    def _record(self, tags: np.ndarray, mentions: Iterable[str]) -> Numbers:
        """How many rows had each tag, how many of those named it, and how many named it at all."""
        tagged, columns = self._counts["rows"][tags], {}
        for kind in mentions:
            columns[f"{kind}_recall"] = (self._counts[f"{kind}_right"][tags] + 0.5) / (tagged + 1)
            columns[f"{kind}_rows"] = np.log1p(self._counts[f"{kind}_rows"][tags])
        return columns | {"rows": np.log1p(tagged), "is_unseen": tagged == 0}

    def _warm_search(self, questions: Questions, length: int) -> Entries:
        warm = np.flatnonzero(np.diff(questions.known.indptr))
        if not len(warm):
            return Shortlist.empty(0, length).entries()
        features = warm_features(questions.features, questions.known, self._tag_features)
        rows, tags, scores = self._warm.search(
            features[warm] if len(warm) < features.shape[0] else features, length
        ).entries()
        return warm[rows], tags, scores

    def _trust(self, kind: str, named: Matrix) -> Entries:
        """For each mention, how often such a mention meant the tag in training."""
        right, mentioned = (self._counts[f"{kind}_{what}"][named.indices] for what in ("right", "rows"))
        return rows_of(named), named.indices, (right + 0.3) / (mentioned + 1)

    def _best(self, sources: Iterable[Entries], known: Matrix, length: int) -> Shortlist:
        """By the sum of their scores."""
        none = Shortlist.empty(0, 1).entries()
        rows, tags, scores = map(np.concatenate, zip(none, *sources, strict=True))
        order = np.argsort(rows, kind="stable")
        return Shortlist.of_matrix(matrix_of(rows[order], tags[order], scores[order], known.shape), length)

    def _likely(self, sources: list[Entries], known: Matrix) -> Matrix:
        """A first guess at each question's tags, for judging which others go with them."""
        likely = self._best(sources, known, _LIKELY).matrix(self._count)
        likely.data = np.tanh(likely.data) ** 2
        return likely

    def _company(self, name: str, others: Matrix, rows: np.ndarray, tags: np.ndarray) -> Numbers:
        """How often the candidate comes with the `others`: as a share of their rows, and as a share of its own."""
        together, tagged = self._counts["together"], self._counts["rows"]
        shares = Matrix((others.data / (tagged[others.indices] + 1), others.indices, others.indptr), others.shape)
        return {
            f"follows_{name}": np.sqrt(pair_products(shares, rows, together, tags)),
            f"implies_{name}": pair_products(others, rows, together, tags) / (tagged[tags] + 1),
            f"{name}_tags": np.log1p(np.bincount(rows_of(others), others.data, others.shape[0]))[rows],
        }

    def _dense_scores(self, vectors: np.ndarray, rows: np.ndarray, tags: np.ndarray) -> Numbers:
        assert self._slice and self._tag_vectors is not None
        is_seen = self._counts["rows"][tags] > 0
        scores = self._slice.scores(vectors, rows, np.where(is_seen, tags, 0))
        return {
            "slice": np.where(is_seen, scores["slice"], -1),
            "slice_mean": np.where(is_seen, scores["slice_mean"], 0),
            "meaning": dense_pair_products(vectors, rows, self._tag_vectors, tags),
        }

    def _unseen_sources(self, questions: Questions) -> list[Entries]:
        """Among the tags that have no rows, those whose own words or vector are nearest."""
        if not (len(self._unseen) and self._vocabulary and questions.wording):
            return []
        words = self._vocabulary.present(joined_terms(questions.wording.stems))
        found = [Shortlist.of_matrix(words @ self._unseen_by_word, _FROM_UNSEEN).tags]
        if questions.vectors is not None:
            found.append(self._unseen_neighbours(questions.vectors, _FROM_UNSEEN))
        places = np.hstack(found)
        rows = np.nonzero(places != NO_TAG)[0]
        return [(rows, self._unseen[places[places != NO_TAG]], np.ones(len(rows)))]

    def _keys(self, rows: np.ndarray, tags: np.ndarray) -> np.ndarray:
        return rows.astype(np.int64) * self._count + tags

    def _widened(self, name: str, counts: np.ndarray | Matrix) -> Any:
        """With nothing counted for the tags that were added after training."""
        if isinstance(counts, np.ndarray):
            return np.pad(counts, (0, self._count - self._trained))
        counts.resize(self._count, counts.shape[1] if name == "means" else self._count)
        return counts

    @cached_property
    def _tag_features(self) -> Matrix:
        words = self._vocabulary.narrow(self._catalog.words) if self._vocabulary and self._catalog else None
        return tag_features(self._trained, words)

    @cached_property
    def _unseen_by_word(self) -> Matrix:
        assert self._catalog
        return self._catalog.words[self._unseen].T.tocsr()

    @cached_property
    def _unseen_neighbours(self) -> Neighbours:
        assert self._tag_vectors is not None
        return Neighbours(self._tag_vectors[self._unseen])
