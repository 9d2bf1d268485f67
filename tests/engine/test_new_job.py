"""A job of three classes on single texts only declares its task."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from sklearn.metrics import f1_score, log_loss

from qastack.features.catalog import TEXT_FAMILIES
from qastack.features.core.texts import Texts
from qastack.features.text.rows import SingleTexts
from qastack.stacking.audit import audit
from qastack.stacking.report.page import write_report
from qastack.stacking.request import Request
from qastack.stacking.run import run
from qastack.stacking.status import status
from qastack.stacking.stored_stack import StoredStack
from qastack.stacking.task import LABELLED_TEXTS, MULTICLASS, Blender, Task
from qastack.steps.work import Work

TOY = Task("toy", LABELLED_TEXTS, TEXT_FAMILIES, MULTICLASS, [[Blender("blend", "models.class_blend:ClassBlend")]])
CONFIG = """features = ["surface"]
folds = 3
layer1.logistic = { inputs = ["bags"], l2 = 1 }
layer1.lightgbm = { inputs = ["text"], rounds = 10 }
"""
CUES = {"bug": "crash", "idea": "wish", "question": "how"}


def test_it_is_cross_validated_audited_and_stored(in_process, tmp_path):
    chance, work = np.random.default_rng(0), Work(tmp_path / "work")
    classes = chance.integers(3, size=600)
    # One row in five has a random cue.
    cues = np.array(list(CUES.values()))[np.where(chance.random(600) < 0.2, chance.integers(3, size=600), classes)]
    texts = [f"w{chance.integers(99)} {cue} w{chance.integers(99)}" for cue in cues]
    table = pd.DataFrame({"text": texts, "label": np.array(list(CUES))[classes]})
    (tmp_path / "toy.toml").write_text(CONFIG)

    blend = run(TOY, Request.of(TOY, work, train=table, config="toy.toml"), work).models[-1]
    assert 0.8 < blend.cv_accuracy < 0.92
    assert blend.cv_log_loss == pytest.approx(log_loss(classes, blend.out_of_fold()), abs=1e-5)
    assert blend.cv_f1 == pytest.approx(f1_score(classes, blend.out_of_fold().argmax(axis=1), average="macro"))
    assert {step.state for step in status(TOY, work)} == {"cached"}
    assert [verdict.leak for verdict in audit(TOY, work)] == [False] * 5
    assert "<td>idea</td>" in write_report(TOY, work, tmp_path / "toy.html").read_text()

    stack = StoredStack.of(TOY, work.folder)
    found = stack.predict(SingleTexts(Texts.of(pa.array(["a wish", "the crash", "how so"])), {}))
    assert [stack.classes[best] for best in found.argmax(axis=1)] == ["idea", "bug", "question"]
