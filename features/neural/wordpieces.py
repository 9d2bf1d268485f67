"""From texts to the arrays that a BERT reads."""

import json
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import tokenizers
from tokenizers import Tokenizer

from ...errors import InputError
from .batching import EMPTY, Sequences, Tile

# The mark on tokens that both texts have starts from zero, so it must learn faster than the pretrained weights.
SHARED_GAIN = 3.0
# Bounds the tokenizer's memory: its results are far larger than their ids.
_TEXTS_AT_ONCE = 8192
# Far more than any BERT's positions can hold; the rest of a text need not be tokenised.
_CHARACTERS = 10_000


def _read_tokenizer(folder: Path) -> Any:
    if (folder / "tokenizer.json").is_file():
        return Tokenizer.from_file(str(folder / "tokenizer.json"))
    from tokenizers.models import WordPiece
    from tokenizers.normalizers import BertNormalizer
    from tokenizers.pre_tokenizers import BertPreTokenizer

    settings = folder / "tokenizer_config.json"
    lowercase = not settings.is_file() or json.loads(settings.read_bytes()).get("do_lower_case", True)
    lines = (folder / "vocab.txt").read_text(encoding="utf-8").removesuffix("\n").split("\n")
    vocabulary = {piece: number for number, piece in enumerate(lines)}
    tokenizer = Tokenizer(WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer, tokenizer.pre_tokenizer = BertNormalizer(lowercase=lowercase), BertPreTokenizer()
    return tokenizer


def _ready(tokenizer: Any, threads: int) -> Any:
    """Without padding or a cut. `transformers` holds `tokenizers` below 1, which has another interface."""
    if tokenizers.__version__.startswith("0."):
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer
    tokenizers.set_max_threads(threads)
    tokenizer.padding = tokenizer.truncation = None
    return tokenizer.compile()


class WordPieces:
    def __init__(self, folder: Path, threads: int = 1) -> None:
        self._tokenizer = _ready(_read_tokenizer(folder), threads)
        # Some multilingual BERTs come with XLM-R's vocabulary.
        self._start, self._separator = self._special("[CLS]", "<s>"), self._special("[SEP]", "</s>")
        self.unknown = self._special("[UNK]", "<unk>")

    def _special(self, *names: str) -> int:
        for name in names:
            if (found := self._tokenizer.token_to_id(name)) is not None:
                return found
        raise InputError(f"the pretrained model's vocabulary has no {names[0]} token")

    def encode(self, texts: pa.Array) -> Sequences:
        coded = texts.dictionary_encode()
        ids, lengths = [np.zeros(0, np.int32)], []
        for start in range(0, len(coded.dictionary), _TEXTS_AT_ONCE):
            chunk = [text[:_CHARACTERS] for text in coded.dictionary[start : start + _TEXTS_AT_ONCE].to_pylist()]
            pieces = [found.ids for found in self._tokenizer.encode_batch(chunk, add_special_tokens=False)]
            ids.append(np.fromiter(chain.from_iterable(pieces), np.int32))
            lengths.extend(map(len, pieces))
        return Sequences.split(np.concatenate(ids), np.array(lengths, np.int64))[coded.indices.to_numpy()]

    def framed(self, texts: Sequences) -> np.ndarray:
        """`[CLS] text [SEP]` in a row for each of these texts, which are all of one length."""
        ids = texts.padded(int(texts.lengths[0]) + 2, shift=1)
        ids[:, 0], ids[:, -1] = self._start, self._separator
        return ids

    def lay_out(self, tile: Tile, *parts: Sequences) -> dict[str, np.ndarray]:
        """`[CLS] part [SEP] part [SEP]` for each slot of the tile. `parts` have one text for each slot."""
        used = tile.rows.ravel() != EMPTY
        slot = np.arange(len(used))
        ids = np.full((len(used), tile.width), EMPTY, np.int32)
        types = np.zeros_like(ids)
        ids[:, 0] = self._start
        ends = np.ones(len(used), np.int64)
        for number, part in enumerate(parts):
            part = part.cut(np.where(used, tile.width, 0))
            ids = np.maximum(ids, part.padded(tile.width, ends))
            types[np.arange(tile.width) >= ends[:, None]] = number
            ends += part.lengths + 1
            ids[slot, ends - 1] = self._separator
        shared = ((ids[:, :, None] == ids[:, None]) & (types[:, :, None] != types[:, None])).any(axis=2)

        lengths = (ends * used).reshape(tile.rows.shape)
        starts = np.cumsum(lengths, axis=1) - lengths
        slot, position = np.nonzero(np.arange(tile.width) < lengths.reshape(-1, 1))
        line, owner = np.divmod(slot, tile.rows.shape[1])

        def spread(values: np.ndarray, padding: int = 0) -> np.ndarray:
            lines = np.full((len(tile.rows), tile.width), padding, np.int32)
            lines[line, starts.ravel()[slot] + position] = values
            return lines

        return {
            "ids": spread(ids[slot, position]),
            "types": spread(types[slot, position]),
            "shared": spread(shared[slot, position]),
            "positions": spread(position),
            "owners": spread(owner, EMPTY),
            "starts": np.minimum(starts, tile.width - 1).astype(np.int32),
        }
