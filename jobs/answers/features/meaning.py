"""Cosines between the question and its answer, under a frozen, pretrained encoder."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ....features.core.columns import Numbers, ratio
from ....features.core.texts import State
from ....features.neural.loading import loaded
from ....features.sentence_embeddings import Encoder
from ..candidates import Candidates

_MOST_REMEMBERED = 20_000


class _Vectors:
    """Retrieved answers recur under many questions, so the recent ones' vectors are kept."""

    def __init__(self, folder: Path) -> None:
        self._encoder = Encoder(folder, cpu_count())
        self._known: dict[str, np.ndarray] = {}

    def of(self, texts: list[str]) -> np.ndarray:
        known = self._known = self._known if len(self._known) < _MOST_REMEMBERED else {}
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, self._encoder.embed(pa.array(new, pa.large_string())), strict=True))
        return np.array([known[text] for text in texts], np.float64)


def apply(state: State, candidates: Candidates, files: Mapping[str, Path]) -> Numbers:
    vectors, raw = loaded(_Vectors, files["sentence_encoder"]), candidates.texts.strings("raw")
    # E5 was trained with these prefixes.
    questions = vectors.of([f"query: {raw[row]}" for row in candidates.question])
    answers = vectors.of([f"passage: {raw[row]}" for row in candidates.answer])
    lists = candidates.lists
    means = (np.add.reduceat(answers, lists.offsets[:-1]) / lists.lengths[:, None])[lists.rows]
    # The candidates share the question's topic. What is left of an answer says whether it meets this very question.
    own, asked = answers - means, questions - means
    lengths = np.linalg.norm(own, axis=1) * np.linalg.norm(asked, axis=1)
    columns = {
        "cosine": np.einsum("ij,ij->i", questions, answers),
        "cosine_beside_topic": ratio(np.einsum("ij,ij->i", asked, own), lengths),
        "typical": np.einsum("ij,ij->i", answers, means),
    }
    return candidates.with_leads(columns, *columns)
