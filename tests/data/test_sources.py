import subprocess
import sys

import pytest

from qastack.data.dataset import read_dataset
from qastack.data.sample.make_sample import write_sample
from qastack.data.sources import Sources
from qastack.errors import InputError


@pytest.mark.parametrize(
    ("used", "ignored"),
    [
        (["train.csv", "test.csv", "test.csv.zip", "sample_submission.csv.zip"], ["train.csv.zip", "a.csv"]),
        (["pairs_train.txt", "pairs_test.txt"], ["._pairs_train.txt", "latest.csv", "train.py"]),
        (["Train.XLSX"], ["~$Train.xlsx", "old_train.csv"]),
    ],
)
def test_files_are_found_in_a_folder(used, ignored, save, tmp_path):
    for name in used + ignored:
        save(name, "")
    assert [path.name for path in Sources.in_folder(tmp_path).files] == used


@pytest.mark.parametrize(
    ("names", "message"),
    [
        ([], "has no training file. Download .*kaggle.com"),
        (["dev.txt", "test.txt"], "only dev.txt, test.txt.*--train FILE"),
        (["train.csv", "train.xlsx"], "several training files"),
    ],
)
def test_bad_folders(names, message, save, tmp_path):
    for name in names:
        save(name, "")
    with pytest.raises(InputError, match=message):
        Sources.in_folder(tmp_path)


def test_bad_paths(train, tmp_path):
    for make, message in (
        (lambda: Sources.of_files(train, tmp_path / "gone.csv"), "gone.csv: no such file"),
        (lambda: Sources.of_files(tmp_path, None), "is a folder"),
        (lambda: Sources.in_folder(train), "is a file"),
        (lambda: Sources.in_folder(tmp_path / "gone"), "no such folder"),
    ):
        with pytest.raises(InputError, match=message):
            make()


def test_finding_files_loads_no_heavy_library():
    code = "import sys, qastack.data.sources; sys.exit(bool({'numpy', 'pyarrow'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_the_bundled_sample_is_what_its_script_writes(tmp_path):
    write_sample(tmp_path)
    for name in ("train.csv", "test.csv", "solution.csv"):
        assert (tmp_path / name).read_text() == Sources.sample().train.with_name(name).read_text()


def test_the_bundled_sample_reads():
    dataset = read_dataset(Sources.sample(), None)
    assert (len(dataset.labels), len(dataset.test_ids)) == (2400, 600)
    assert dataset.labels.mean() == pytest.approx(0.37, abs=0.02)
    assert {"", "n/a"} <= set(dataset.pairs.texts.to_pylist())
