"""A costly model behind a gate."""

import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import log_loss

import qastack
from qastack.configs.learners import Gate, LightGBM
from qastack.data.texts import as_texts
from qastack.features.pair.rows import text_pairs
from qastack.models.building import Recipe
from qastack.models.learner import Batch, Context
from qastack.models.lightgbm_trees import LightGBM as Trees


@pytest.mark.parametrize("width", [1, 3])
def test_only_the_rows_in_doubt_reach_the_costly_model_in_any_batch(width):
    chance, seen = np.random.default_rng(0), []
    dense = chance.normal(0, 3, (4000, 1)).astype(np.float32)
    labels = np.digitize(dense[:, 0] + chance.logistic(size=4000), [0] if width == 1 else [-4, 4]).astype(np.int8)

    class Watched(Trees):
        def fit(self, batch, labels):
            seen.append(batch.dense[:, -1])
            super().fit(batch, labels)

    settings = LightGBM(learner="lightgbm", inputs=["text"], rounds=20, column_share=1, gate=Gate(rows=600))
    recipe = Recipe(Watched, Context(width=width), settings.learner_settings())
    model = recipe.fitted(Batch(dense[:3000]), labels[:3000])
    assert len(seen[0]) == pytest.approx(600, abs=1)
    assert np.median(np.abs(np.abs(seen[0]) - (0 if width == 1 else 4))) < 0.8
    found = model.predict(Batch(dense[3000:]))
    if width == 1:
        assert log_loss(labels[3000:], found) < log_loss(labels[3000:], expit(dense[3000:, 0])) + 0.02
    restored = recipe.restored(model.state())
    alone = [restored.predict(Batch(dense[row : row + 1]))[0] for row in range(3000, 3030)]
    np.testing.assert_allclose(alone, found[:30], atol=1e-9)


def test_a_gated_network_passes_the_audit_and_is_stored(in_process, sample):
    network = {"inputs": ["sequences"], "units": 8, "epochs": 1, "gate": {"rows": 100}}
    config = {"features": ["overlap"], "folds": 2, "vectors": {"dimensions": 8, "epochs": 1}}
    config |= {"layer1": {"decomposable_attention": network}, "layer2": {"logistic": {"inputs": ["layer1"]}}}
    test = sample.test[:50].query("question1 != question2 and question1 != '' and question2 != ''")
    gated = qastack.run(sample.train[:800], test, config=config).models[0]
    # One epoch of so small a network teaches nothing, so the score is the gate's.
    assert gated.cv_auc > 0.8
    stack = qastack.Model()._stack
    stack.models.pop()
    rows = text_pairs(*(as_texts(test[side]) for side in ("question1", "question2")), stack.files)
    np.testing.assert_allclose(stack.predict(rows)[:, 0], gated.test_predictions(), atol=1e-5)
    assert not any(verdict.leak for verdict in qastack.audit())
