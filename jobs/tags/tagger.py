"""The stored model, loaded once to answer many questions."""

import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from joblib import cpu_count

from ...data.markup import html_text, is_html
from ...data.texts import as_texts, checked_count
from ...errors import InputError
from ...steps.progress import Progress
from ...steps.row_tables import chunks
from ...steps.shelf import Shelf
from ...steps.threads import each
from . import arrays
from .candidates import Questions, Shortlister
from .matrices import NO_TAG, Matrix, Shortlist, matrix_of, without
from .parabel import Forest
from .plan import SHELF
from .reading import Tagged, with_descriptions
from .reranker import Reranker
from .sparse_format import weighted
from .tag_lists import Style, TagLists, TagNames, without_placeholders
from .terms import Vocabulary, Wording
from .vectors import Embedder

if TYPE_CHECKING:
    from pandas import DataFrame

_ROWS_AT_ONCE = 1024

Tags = str | Iterable[str | int]
"""A list, or one text that is parted as a table's cell is."""


class Suggestion(NamedTuple):
    tag: str
    probability: float


def stored_model(work: str | Path) -> Shelf:
    return Shelf(Path(work) / SHELF, "Train one with `qastack tags train FILE`.")


class Tagger:
    def __init__(
        self, work: str | Path = "work", descriptions: "str | Path | DataFrame | Mapping[str, str] | None" = None
    ) -> None:
        """`descriptions` adds tags, or describes known ones anew, for this object only."""
        self.shelf = stored_model(work)
        files = {name: self.shelf.path(name) for name in self.shelf.names("")}
        self.seen = arrays.load(files["seen"])
        """Of training: each tag's number of `rows`, and the texts' `hashes` or the sparse features' `weights`."""
        self.tags, style = pq.read_table(files["tags"]), Style(*self.shelf.description["style"])
        self._vocabulary = Vocabulary(**arrays.load(files["vocabulary"])) if "vocabulary" in files else None
        self._embed = Embedder(files["encoder"], 1) if "encoder" in files else None
        parts = [arrays.load(path)["vectors"] for name, path in files.items() if name.startswith("tag_vectors:")]
        self.tag_vectors = np.concatenate(parts) if parts else None
        if descriptions is not None:
            if not (self._vocabulary and "reranker" in files):
                raise InputError("New tags need a model that was trained on texts, with --config fast or standard.")
            self._describe(with_descriptions(self.tags, style, descriptions))
        self.names = TagNames(self.tags["name"].combine_chunks(), style)
        self._forest, self._reranking = Forest(**arrays.load(files["forest"])), None
        if "reranker" in files:
            shortlister = Shortlister(self._forest, files, self.tags, self._vocabulary, self.tag_vectors)
            self._reranking = shortlister, Reranker(files["reranker"])

    @property
    def reads_texts(self) -> bool:
        return self._vocabulary is not None

    def suggest(self, title: str, body: str = "", tags: Tags = (), top: int = 5) -> list[Suggestion]:
        """For one question, best first. `tags` are those that it already has."""
        return self.suggest_many([title], [body], [tags], top)[0]

    def suggest_many(
        self,
        titles: Sequence[str],
        bodies: Sequence[str] | None = None,
        tags: Sequence[Tags] | None = None,
        top: int = 5,
    ) -> list[list[Suggestion]]:
        bodies = [""] * len(titles) if bodies is None else bodies
        tags = [""] * len(titles) if tags is None else tags
        if not len(titles) == len(bodies) == len(tags):
            raise InputError("Give as many bodies and lists of tags as titles.")
        if not len(titles):
            return []
        if not self.reads_texts:
            raise InputError("This model was trained on the sparse format, so it cannot read texts.")
        bodies = [html_text(body) if isinstance(body, str) and is_html([body.strip()]) else body for body in bodies]
        texts = pa.table({"title": as_texts(titles), "body": as_texts(bodies)})
        return self.named(self.shortlist(texts, self.known(self._lists(tags), len(titles)), checked_count(top)))

    def rows_of(self, given: Tagged) -> pa.Table | Matrix:
        """The texts or the features, checked to be what the model was trained on."""
        if self.reads_texts and given.texts is not None:
            return given.texts
        width = self._forest.weights.shape[0]
        if not self.reads_texts and given.features is not None and given.features.shape[1] == width:
            return given.features
        kind = "a table of texts" if self.reads_texts else f"the sparse format, with {width:,} features"
        raise given.table.error(f"is not like the training file, which was {kind}.")

    def known(self, lists: TagLists, count: int) -> Matrix:
        """Tags that the model does not know are left out."""
        numbers = self.names.numbers(lists.names) if len(lists.rows) else lists.rows
        return matrix_of(lists.rows[numbers >= 0], numbers[numbers >= 0], None, (count, len(self.names)))

    def shortlist(
        self, rows: pa.Table | Matrix, known: Matrix, top: int, progress: Progress | None = None
    ) -> Shortlist:
        count, parts, started = known.shape[0], [], time.monotonic()
        if count <= _ROWS_AT_ONCE:
            return self._shortlist(rows, known, top)
        spans = list(chunks(0, count, _ROWS_AT_ONCE))
        for part in each(lambda span: self._shortlist(rows[span], known[span], top), spans, cpu_count()):
            parts.append(part)
            share = len(parts) / len(spans)
            (progress or Progress()).advance(share, (time.monotonic() - started) * (1 / share - 1), ["suggesting"])
        return Shortlist.stacked(parts)

    def named(self, best: Shortlist) -> list[list[Suggestion]]:
        rows, tags, probabilities = best.entries()
        named: list[list[Suggestion]] = [[] for _ in best.tags]
        for row, *suggestion in zip(rows, self.names.names.take(tags).to_pylist(), probabilities.tolist(), strict=True):
            named[row].append(Suggestion(*suggestion))
        return named

    def _shortlist(self, rows: pa.Table | Matrix, known: Matrix, top: int) -> Shortlist:
        has_evidence = np.ones(known.shape[0], bool)
        if isinstance(rows, Matrix):
            questions = Questions(weighted(rows, self.seen["weights"]), known)
        else:
            assert self._vocabulary
            wording, vectors = Wording.of(rows), self._embed(rows).astype(np.float32) if self._embed else None
            questions = Questions(self._vocabulary.features(wording), known, wording, vectors)
            has_evidence = sum(stems.lengths for stems in wording.stems) + np.diff(known.indptr) > 0
        if self._reranking:
            shortlister, rerank = self._reranking
            found = shortlister.candidates(questions, top)
            best = Shortlist.of_entries(found.rows, found.tags, rerank(found.table()), known.shape[0], top)
        else:
            best = without(self._forest.search(questions.features, top + np.diff(known.indptr).max()), known, top)
        best.tags[~has_evidence] = NO_TAG
        return best

    def _lists(self, tags: Sequence[Tags]) -> TagLists:
        pairs = []
        if any(own and isinstance(own, str) for own in tags):
            parted = self.names.split(
                without_placeholders(as_texts(own if isinstance(own, str) else "" for own in tags))
            )
            pairs += zip(parted.rows.tolist(), parted.names.to_pylist(), strict=True)
        pairs += [(row, str(tag)) for row, own in enumerate(tags) if not isinstance(own, str) for tag in own]
        pairs.sort()
        return TagLists.tidied(np.array([row for row, _ in pairs], np.int64), as_texts(tag for _, tag in pairs))

    def _describe(self, tags: pa.Table) -> None:
        if self._embed and self.tag_vectors is not None:
            known = len(self.tags)
            changed = pc.not_equal(tags["description"][:known], self.tags["description"]).to_numpy()
            self.tag_vectors = np.pad(self.tag_vectors, ((0, len(tags) - known), (0, 0)))
            if len(anew := np.r_[np.flatnonzero(changed), np.arange(known, len(tags))]):
                self.tag_vectors[anew] = self._embed(tags.take(anew))
        self.tags = tags
