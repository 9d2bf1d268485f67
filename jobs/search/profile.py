"""What is learnt from a set of questions without labels, and describing any question in its light."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import xxhash
from scipy import sparse

from ...features.core.ragged import mix
from ...features.core.texts import Texts
from ...models.bag_vectors import quantized
from ...steps.row_tables import chunks
from ...steps.threads import in_chunks
from .encoding import Encoding
from .question import Wording
from .sealed import Arrays
from .segment import TERMS, Rows, Segment
from .templates import LONGEST_READ, shared_sentences, without_shared
from .vectors import Vectors

_QUESTIONS_AT_ONCE, _QUESTIONS_TO_A_THREAD = 131_072, 4096
_SAMPLE, _FEWEST_IN_SAMPLE = 1024, 40
# A question's crowding is its mean cosine with these, counted from its nearest in the sample, which may be itself.
_NEIGHBOURS = slice(2, 7)


@dataclass(frozen=True)
class Profile:
    encoders: tuple[str, bool]
    """What `Encoding.choose` gave."""
    vectors: Vectors
    size: int
    """How many distinct questions it was learnt from."""
    shared: set[int]
    """The hashes of the sentences that many of them share."""
    idf: np.ndarray
    sample: np.ndarray
    """Some of their vectors."""

    @classmethod
    def fit(cls, rows: Rows, encoding: Encoding) -> tuple["Profile", Segment]:
        """The same questions give the same profile in any order, so `dedupe` and an index agree on a file."""
        first_rows = dict(zip(rows.wordings, range(len(rows.wordings)), strict=True))
        shuffled = sorted(first_rows, key=lambda wording: xxhash.xxh3_64_intdigest("\0".join(wording).encode()))
        distinct = np.array([first_rows[wording] for wording in shuffled], np.int64)
        encoders, shared = encoding.choose(shuffled), shared_sentences(shuffled)
        blank = cls(encoders, encoding.vectors(*encoders), len(shuffled), shared, np.empty(0), np.empty(0))
        counted = blank._counted(rows)
        frequencies = np.bincount(counted.words[distinct].indices, minlength=TERMS)
        idf = np.log((len(distinct) + 2) / (frequencies + 0.5)).astype(np.float32)
        profile = replace(blank, idf=idf, sample=counted.unit_vectors(distinct[:_SAMPLE]))
        return profile, profile._weighed(counted)

    @property
    def uses_bag(self) -> bool:
        return self.encoders[1]

    def describe(self, rows: Rows) -> Segment:
        return self._weighed(self._counted(rows))

    def own_part(self, wording: Wording) -> Wording:
        return without_shared(wording, self.shared)

    def saved(self) -> tuple[Arrays, dict[str, Any]]:
        arrays = {"shared": np.array(sorted(self.shared), np.uint64), "idf": self.idf, "sample": self.sample}
        return arrays, {"encoders": self.encoders, "size": self.size}

    @classmethod
    def restored(cls, arrays: Arrays, description: dict[str, Any], encoding: Encoding) -> "Profile":
        name, uses_bag = description["encoders"]
        vectors, shared = encoding.vectors(name, uses_bag), set(arrays["shared"].tolist())
        return cls((name, uses_bag), vectors, description["size"], shared, arrays["idf"], arrays["sample"])

    def _counted(self, rows: Rows) -> Segment:
        """With the words' plain counts, and no crowding yet."""
        parts = []
        for span in chunks(0, len(rows.keys), _QUESTIONS_AT_ONCE) if len(rows.keys) else [slice(0, 0)]:
            own = [self.own_part(wording) for wording in rows.wordings[span]]
            vectors, _ = quantized(self.vectors.embed(own))
            scales = 1 / np.sqrt(np.einsum("ij,ij->i", vectors, vectors, dtype=np.float32).clip(1))
            lengths = np.array([len(body) for _, body in own], np.int32)
            crowding = np.zeros(len(own), np.float32)
            parts.append(Segment(rows.keys[span], rows.created[span], lengths, vectors, scales, crowding, _counts(own)))
        return parts[0] if len(parts) == 1 else Segment.joined(parts)

    def _weighed(self, counted: Segment) -> Segment:
        words = counted.words.copy()
        weights = (1 + np.log(words.data)) * self.idf[words.indices]
        rows = np.repeat(np.arange(len(counted)), np.diff(words.indptr))
        words.data = (weights / np.sqrt(np.bincount(rows, weights**2))[rows]).astype(np.float32)
        if len(self.sample) < _FEWEST_IN_SAMPLE:
            return replace(counted, words=words)

        def crowding(span: slice) -> np.ndarray:
            distances = -(counted.unit_vectors(span) @ self.sample.T)
            nearest = np.partition(distances, _NEIGHBOURS.stop, axis=1)[:, : _NEIGHBOURS.stop]
            return -np.sort(nearest, axis=1)[:, _NEIGHBOURS].mean(axis=1)

        parts = in_chunks(crowding, len(counted), _QUESTIONS_TO_A_THREAD)
        return replace(counted, words=words, crowding=np.concatenate(parts))


def _counts(wordings: list[Wording]) -> sparse.csr_array:
    """Of stems, without stop words. Beside a body, the title counts three times."""
    texts = [f"{title} {title} {title} {body}" if body else title for title, body in wordings]
    stems = Texts.of(pa.array(texts, pa.large_string()), LONGEST_READ).content("stem")
    terms = (mix(stems.values, 0) >> np.uint64(32)).astype(np.int64) % TERMS
    entries = stems.rows.astype(np.int32), terms.astype(np.int32)
    return sparse.csr_array((np.ones(len(terms), np.float32), entries), shape=(len(texts), TERMS))
