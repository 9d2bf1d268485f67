import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from qastack.stacking.metrics import measure


@given(st.lists(st.tuples(st.integers(0, 1), st.sampled_from([0, 0.1, 0.5, 0.7, 1]) | st.floats(0, 1))))
def test_scores_equal_scikit_learns(rows):
    labels, probabilities = np.array([(0, 0.3), (1, 0.6), *rows]).T
    assert measure(labels, probabilities) == pytest.approx(
        {
            "log_loss": metrics.log_loss(labels, probabilities),
            "accuracy": metrics.accuracy_score(labels, probabilities > 0.5),
            "f1": metrics.f1_score(labels, probabilities > 0.5),
            "auc": metrics.roc_auc_score(labels, probabilities),
        }
    )
