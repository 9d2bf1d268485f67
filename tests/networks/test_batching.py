import numpy as np
import pyarrow as pa
import pytest

from qastack.features.neural.batching import EMPTY, bucketed, ladder, packed
from qastack.models.networks.words import Vocabulary

LENGTHS = np.clip(np.random.default_rng(0).gamma(6, 5, 3000).astype(int), 3, 72)


def used_rows(tiles):
    return np.concatenate([tile.rows[tile.rows != EMPTY] for tile in tiles])


def test_packing_holds_each_row_once_in_one_shape_with_little_padding():
    tiles = packed(LENGTHS, 72, 64, np.random.default_rng(0))
    np.testing.assert_array_equal(np.sort(used_rows(tiles)), np.arange(len(LENGTHS)))
    lines = np.stack([tile.rows for tile in tiles])
    filled = np.where(lines == EMPTY, 0, LENGTHS[lines]).sum(axis=2)
    assert filled.max() <= 72
    assert filled.mean() > 0.95 * 72


@pytest.mark.parametrize("rng", [None, np.random.default_rng(0)])
def test_a_row_goes_to_the_narrowest_width_that_holds_it(rng):
    widths = ladder(72, per_doubling=2)
    tiles = bucketed(LENGTHS, widths, 512, rng)
    np.testing.assert_array_equal(np.sort(used_rows(tiles)), np.arange(len(LENGTHS)))
    for tile in tiles:
        assert {min(w for w in widths if w >= n) for n in LENGTHS[used_rows([tile])]} == {tile.width}
    assert len({(tile.rows.shape, tile.width) for tile in tiles}) == len(widths)


def test_an_unknown_word_matches_only_itself_in_any_batch(files):
    vocabulary = Vocabulary(files["word_vectors"])
    ids = vocabulary.encode(pa.array(["w3 zebra yak", "", "zebra"], pa.large_string())).padded(3)
    alone = vocabulary.encode(pa.array(["yak"], pa.large_string())).padded(1)
    assert ids[0, 0] == 3
    assert (ids[1] == EMPTY).all()
    assert ids[2, 0] == ids[0, 1] != ids[0, 2] == alone[0, 0]
    assert vocabulary.vector_rows(ids).max() < len(vocabulary.vectors)
