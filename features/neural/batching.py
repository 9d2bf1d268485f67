"""Laying sequences of many lengths out in arrays of few shapes, since each shape is compiled."""

from bisect import bisect_left, insort
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

EMPTY = -1
_VECTOR_LANES = 16


@dataclass(frozen=True)
class Sequences:
    """Token ids of many texts, end to end."""

    ids: np.ndarray
    starts: np.ndarray
    lengths: np.ndarray

    @classmethod
    def split(cls, ids: np.ndarray, lengths: np.ndarray) -> "Sequences":
        # The extra id gives `padded` something to read when every text is empty.
        return cls(np.append(ids, 0).astype(np.int32), np.cumsum(lengths) - lengths, lengths)

    def __getitem__(self, rows: np.ndarray | slice) -> "Sequences":
        return Sequences(self.ids, self.starts[rows], self.lengths[rows])

    def cut(self, limits: np.ndarray | int) -> "Sequences":
        return Sequences(self.ids, self.starts, np.minimum(self.lengths, limits))

    def padded(self, width: int, shift: np.ndarray | int = 0) -> np.ndarray:
        """One row a text, starting at column `shift`, with EMPTY around it."""
        places = np.arange(width) - np.reshape(shift, (-1, 1))
        inside = (places >= 0) & (places < self.lengths[:, None])
        return np.where(inside, self.ids.take(self.starts[:, None] + places, mode="clip"), np.int32(EMPTY))


@dataclass(frozen=True)
class Tile:
    """One call of a network: lines of `width` tokens, and the rows of the data that each line holds."""

    rows: np.ndarray
    """Lines by slots, EMPTY where a slot is unused."""
    width: int


def row_lengths(lengths: np.ndarray, sides: int = 2) -> np.ndarray:
    """The pieces of each row, with its [CLS] and a [SEP] for each of its `sides` texts.

    Here and below, `lengths` are those of all the first texts, then of all the second, if rows have two.
    """
    return lengths.reshape(sides, -1).sum(axis=0) + 1 + sides


def kept_pieces(lengths: np.ndarray, limit: int, sides: int = 2) -> np.ndarray:
    """The longer text of a pair is cut first."""
    room = limit - 1 - sides
    if sides == 1:
        return np.minimum(lengths, room)
    others = lengths.reshape(2, -1)[::-1].ravel()
    return np.minimum(lengths, np.maximum(room - others, room // 2))


def ladder(limit: int, per_doubling: int) -> list[int]:
    """Widths up to `limit`. With four to a doubling they are 12, 16, 20, 24, 28, 32, 40, 48 ..."""
    widths = [12]
    while widths[-1] < limit:
        stride = max(4, 2 ** (widths[-1].bit_length() - 1) // per_doubling)
        widths.append(widths[-1] + stride)
    return [*widths[:-1], limit]


def _tiles(lines: np.ndarray, height: int, width: int) -> list[Tile]:
    lines = np.pad(lines, ((0, -len(lines) % height), (0, 0)), constant_values=EMPTY)
    return [Tile(rows, width) for rows in lines.reshape(-1, height, lines.shape[1])]


def bucketed(
    lengths: np.ndarray, widths: Sequence[int], tokens: int, rng: np.random.Generator | None = None
) -> list[Tile]:
    """One row to a line, in tiles of about `tokens` tokens, shuffled if there is an `rng`.

    A row's own length decides its tile's shape, so its arithmetic is the same in any company.
    """
    order = rng.permutation(len(lengths)) if rng else np.arange(len(lengths))
    # Lines left over from a vectorised loop would be rounded differently, which int8 then magnifies.
    lanes = 1 if rng else _VECTOR_LANES
    buckets = np.searchsorted(widths, lengths[order])
    tiles = [
        tile
        for bucket, width in enumerate(widths)
        for tile in _tiles(order[buckets == bucket, None], lanes * max(1, round(tokens / width / lanes)), width)
    ]
    return [tiles[index] for index in rng.permutation(len(tiles))] if rng else tiles


def of_equal_length(lengths: np.ndarray, tokens: int) -> list[np.ndarray]:
    """The rows in batches of about `tokens` tokens that need no padding, for a runtime that compiles nothing."""
    order = np.argsort(lengths, kind="stable")
    distinct, starts = np.unique(lengths[order], return_index=True)
    batches = []
    for length, rows in zip(distinct, np.split(order, starts)[1:], strict=True):
        batches += np.array_split(rows, min(len(rows), 1 + len(rows) * length // tokens))
    return batches


def packed(lengths: np.ndarray, width: int, rows_per_tile: int, rng: np.random.Generator) -> list[Tile]:
    """Several rows to a line, shuffled: one shape, almost no padding, and all lengths in every tile."""
    slots = int(np.ceil(width / lengths.mean())) + 1
    order = rng.permutation(len(lengths))
    lines: list[list[int]] = []
    by_room: dict[int, list[list[int]]] = {}
    rooms: list[int] = []
    # Longest first, each into the fullest line that takes it.
    for row in order[np.argsort(-lengths[order], kind="stable")].tolist():
        length = int(lengths[row])
        place = bisect_left(rooms, length)
        if place == len(rooms):
            room, line = width, []
            lines.append(line)
        else:
            room = rooms[place]
            line = by_room[room].pop()
            if not by_room[room]:
                del rooms[place]
        line.append(row)
        if len(line) < slots:
            if not by_room.setdefault(room - length, []):
                insort(rooms, room - length)
            by_room[room - length].append(line)
    table = np.array([line + [EMPTY] * (slots - len(line)) for line in lines])
    height = max(1, round(rows_per_tile * len(lines) / len(lengths) / 4) * 4)
    return _tiles(rng.permutation(table), height, width)
