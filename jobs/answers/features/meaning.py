"""Cosines between the question and its answer, under a frozen, pretrained encoder."""

from pathlib import Path

import numpy as np
import pyarrow as pa
from joblib import cpu_count

from ....features.core.columns import Numbers, ratio
from ....features.core.texts import State
from ....features.neural.loading import loaded
from ....features.neural.recipe import E5_PROMPTS
from ....features.sentence_embeddings import Encoder, Role
from ..candidates import Candidates

_MOST_REMEMBERED = 20_000


class _Vectors:
    """Retrieved answers recur under many questions, so the recent ones' vectors are kept."""

    def __init__(self, folder: Path) -> None:
        # A ranker that was stored without its encoder's recipe was trained with E5's prompts, whatever the encoder.
        self._encoder = Encoder(folder, cpu_count(), stored_prompts=E5_PROMPTS)
        self._known: dict[tuple[Role, str], np.ndarray] = {}

    def of(self, texts: list[str], role: Role) -> np.ndarray:
        known = self._known = self._known if len(self._known) < _MOST_REMEMBERED else {}
        if new := [text for text in dict.fromkeys(texts) if (role, text) not in known]:
            vectors = self._encoder.embed(pa.array(new, pa.large_string()), role=role)
            known.update({(role, text): vector for text, vector in zip(new, vectors, strict=True)})
        return np.array([known[role, text] for text in texts], np.float64)


def apply(state: State, candidates: Candidates) -> Numbers:
    vectors, raw = loaded(_Vectors, candidates.files["sentence_encoder"]), candidates.texts.strings("raw")
    questions = vectors.of([raw[row] for row in candidates.question], "query")
    answers = vectors.of([raw[row] for row in candidates.answer], "passage")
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
