"""A pretrained encoder's vectors. They are slow to compute and the same after any retraining, so they are kept."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pyarrow as pa
import xxhash
from joblib import cpu_count

from ...features.sentence_embeddings import Encoder
from ...steps.progress import Progress
from ...steps.row_tables import chunks
from ...steps.threads import in_chunks

_FEW_TEXTS = 32
_TEXTS_TO_A_THREAD, _TEXTS_TO_A_SAVE = 4096, 32_768


class FrozenVectors:
    def __init__(self, folder: Path, prefix: str, kept_in: Path, progress: Progress) -> None:
        """`prefix` is what the model expects before every text."""
        self._encoder, self._prefix, self._kept_in, self._progress = (
            Encoder(folder, cpu_count()),
            prefix,
            kept_in,
            progress,
        )

    def embed(self, texts: list[str]) -> np.ndarray:
        if len(texts) <= _FEW_TEXTS:
            return self._computed(texts, singly=True)
        vectors = np.empty((len(texts), self._encoder.dimensions), np.float16)
        with closing(sqlite3.connect(self._kept_in, timeout=120)) as database:
            database.execute("CREATE TABLE IF NOT EXISTS vectors (text INTEGER PRIMARY KEY, vector BLOB)")
            hashes = [xxhash.xxh3_64_intdigest(text.encode()) - 2**63 for text in texts]
            missing = []
            for row, text in enumerate(hashes):
                if found := database.execute("SELECT vector FROM vectors WHERE text = ?", (text,)).fetchone():
                    vectors[row] = np.frombuffer(found[0], np.float16)
                else:
                    missing.append(row)
            for span in chunks(0, len(missing), _TEXTS_TO_A_SAVE):
                rows = missing[span]
                vectors[rows] = self._computed_in_threads([texts[row] for row in rows])
                with database:
                    new = ((hashes[row], vectors[row].tobytes()) for row in rows)
                    database.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", new)
                if len(missing) > _TEXTS_TO_A_SAVE:
                    self._progress.say(f"  embedded {span.stop:,} of {len(missing):,} new questions")
        return vectors

    def _computed_in_threads(self, texts: list[str]) -> np.ndarray:
        return np.concatenate(in_chunks(lambda span: self._computed(texts[span]), len(texts), _TEXTS_TO_A_THREAD))

    def _computed(self, texts: list[str], singly: bool = False) -> np.ndarray:
        prefixed = pa.array([self._prefix + text for text in texts], pa.large_string())
        return self._encoder.embed(prefixed, singly).astype(np.float16)
