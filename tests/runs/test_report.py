import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

import qastack
from qastack.data.sources import Sources
from qastack.stacking.report.analysis import Analysis

pytestmark = pytest.mark.usefixtures("in_process")
MARKUP = '<img src=x onerror="document.title=1"><b id=planted>Is & so?</b>'


@pytest.fixture
def result(small_stack):
    train = pd.read_csv(Sources.sample().train, keep_default_na=False)
    return qastack.run(train.assign(question1=train["question1"] + MARKUP), config=small_stack)


def test_the_figures_agree_with_the_run(result, small_stack):
    analysis = Analysis(result.plan)
    parts = [(rows, scores["log_loss"]) for _, rows, _, scores in analysis.segments()]
    assert sum(rows * loss for rows, loss in parts) / 2400 == pytest.approx(result.models[-1].cv_log_loss)
    first, *above = analysis.gains()
    assert first.model.cv_log_loss - sum(step.gain for step in above) == pytest.approx(result.models[-1].cv_log_loss)
    assert sum(rows for _, _, rows in analysis.calibration()) == 2400
    (_, below), (_, above) = analysis.importances()
    assert set(below) == {"overlap", "tfidf", "degrees", "label_graph"}
    assert sum(below.values()) == pytest.approx(1)
    assert above["predictions"] > above["label_graph"]
    small_stack.write_text(small_stack.read_text() + "l2 = 1\n")
    with pytest.raises(qastack.InputError, match="needs a finished run"):
        qastack.report()


@pytest.mark.skipif(not shutil.which("chromium") and not os.environ.get("CI"), reason="needs chromium on the PATH")
def test_a_browser_shows_every_section_and_markup_stays_text(result, tmp_path):
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking --disable-component-update"
    flags += " --disable-sync --disable-quic --dump-dom" + " --no-sandbox" * (os.geteuid() == 0)
    command = ["chromium", *flags.split(), f"--user-data-dir={tmp_path / 'profile'}", qastack.report().as_uri()]
    page = subprocess.run(command, capture_output=True, text=True, check=True, timeout=120).stdout
    assert {"stack", "gains", "perimeters", "calibration", "correlations", "errors"} == set(
        re.findall(r'<\w+ id="(\w+)"', page)
    )
    assert page.count('<div class="model">') == len(result.models)
    assert "&lt;b id=planted&gt;Is &amp; so?&lt;/b&gt;" in page and "<img" not in page
