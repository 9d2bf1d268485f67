"""Pairs with fields, and codes."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest

import qastack
from qastack.features.core.texts import Corpus, Texts
from qastack.features.pair import codes
from qastack.features.pair.rows import text_pairs

pytestmark = pytest.mark.usefixtures("in_process")
CONFIG = {
    "features": ["overlap", "codes", "fields"],
    "folds": 3,
    "layer1": {"logistic": {"inputs": ["text"]}, "trees": {"learner": "lightgbm", "inputs": ["fields"], "rounds": 30}},
    "layer2": {"logistic": {"inputs": ["layer1"]}},
}


def listings(count, seed):
    """Two listings match if their colours agree and their prices are close. Their notes name random colours."""
    chance, colours = np.random.default_rng(seed), np.array(["red", "green", "blue"])
    same_colour, same_price = chance.random((2, count)) < 0.7
    colour, price = chance.integers(3, size=count), chance.uniform(10, 900, count)
    return pd.DataFrame(
        {
            "left_name": [f"{name} lamp {number}" for number, name in enumerate(colours[colour])],
            "left_note": "red green blue",
            "left_price": [f"${value:,.2f}" for value in price],
            "right_name": [f"lamp in {name}" for name in colours[(colour + ~same_colour) % 3]],
            "right_note": "blue green red",
            "right_price": price * np.where(same_price, 1.02, 2),
            "label": (same_colour & same_price).astype(int),
        }
    )


def test_fields_are_compared_one_by_one_and_found_again_by_predict():
    result, new = qastack.run(listings(600, 0), config=CONFIG), listings(100, 1)
    assert {"fields_price_relative_difference", "fields_name_words_share_max"} <= set(result.features())
    found = qastack.predict(new[new.columns[::-1]], explain=True)
    assert np.mean((found["is_duplicate"] > 0.5) == new["label"]) > 0.97
    assert found["explanation"].str.contains("fields").mean() > 0.9
    swapped = new.rename(
        columns=lambda name: name.replace("left", "LEFT").replace("right", "left").replace("LEFT", "right")
    )
    np.testing.assert_allclose(qastack.predict(swapped)["is_duplicate"], found["is_duplicate"], atol=1e-6)
    assert 0 < qastack.Model().predict(["red lamp"], ["lamp in red"])[0] < 1


def test_a_table_without_fields_or_codes_goes_without_their_models(sample):
    result = qastack.run(sample.train[:300], config=CONFIG)
    assert [model.name for model in result.models if model.layer == 1] == ["logistic"]
    assert all(name.startswith("overlap") for name in result.features())


def test_a_code_is_found_however_it_is_punctuated():
    pairs = {
        ("Denon DVD-2930CI player", "denon dvd 2930 ci, black"): (1, np.nan),
        ("Denon DVD-2930CI player", "denon dvd3800bdci"): (0, 3),
        ("error 0x80070005 in 2019", "Error 0X80070005."): (1, 10),
        ("a player from 2019", "a player"): (0, np.nan),
    }
    left, right = (pa.array(side) for side in zip(*pairs, strict=True))
    found = codes.apply(codes.fit(Corpus(Texts.of(left), 0, {})), text_pairs(left, right, {}))
    np.testing.assert_array_equal(
        np.column_stack([found["found_max"], found["longest_prefix_max"]]), list(pairs.values())
    )
