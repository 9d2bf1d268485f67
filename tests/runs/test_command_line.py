import json
import subprocess
import sys
from pathlib import Path

import pytest

from qastack.cli.main import main
from qastack.data.sources import Sources

pytestmark = pytest.mark.usefixtures("in_process")
ROWS = "".join(f"a{row},b{row},{row % 2}\n" for row in range(60))
HEADER = "question1,question2,is_duplicate\n"


def snapshot():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file() and path.suffix != ".log"}


def test_run_status_and_score(small_stack, capsys):
    assert main(["run", "--sample", "--config", str(small_stack), "--out", "out/s.csv"]) == 0
    out, err = capsys.readouterr()
    assert "blend" in out and out.rstrip().endswith("out/s.csv")
    assert "2,400 rows" in err and "left" in err and "\r" not in err
    assert main(["status"]) == 0
    final = json.loads(Path("work/scores.json").read_text())["final"]["cv_log_loss"]
    assert any(
        line.startswith("layer4/blend") and f"{final:.4f}" in line for line in capsys.readouterr().out.split("\n")
    )
    assert main(["score", "out/s.csv", str(Sources.sample().train.with_name("solution.csv"))]) == 0
    assert [line[:9].strip() for line in capsys.readouterr().out.splitlines()] == [
        "rows",
        "log loss",
        "accuracy",
        "F1",
        "AUC",
    ]


def test_bad_input_exits_2_with_one_message_and_changes_nothing(small_stack, capsys):
    files = {
        "good.csv": HEADER + ROWS,
        "label.csv": HEADER + ROWS + "x,y,2\n",
        "single.csv": HEADER + ROWS.replace(",1\n", ",0\n"),
        "column.csv": "question1,question2\n" + ROWS.replace(",1\n", "\n").replace(",0\n", "\n"),
        "ids.csv": "test_id,question1,question2\n1,a,b\n1,c,d\n",
        "solution.csv": "test_id,is_duplicate\n0,1\n1,0\n",
        "theirs/scores.json": "mine",
        "newer/qastack.json": '{"format": 99}',
    }
    for name, text in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    run = f"run --config {small_stack}"
    assert main(f"{run} --train good.csv --test good.csv".split()) == 0
    before = snapshot()
    for command, message in {
        f"{run} --train absent.csv": "absent.csv: no such file",
        f"{run} --train label.csv": "line 62",
        f"{run} --train single.csv": "single class",
        f"{run} --train column.csv": "column.csv",
        f"{run} --train good.csv --test ids.csv": "line 3",
        f"{run} --train good.csv --test good.csv --out good.csv": "one of this run's inputs",
        f"{run} --sample --out good.csv/below.csv": "cannot be written",
        f"{run} --sample --out work/cache/s.csv": "work folder's own files",
        f"{run} --sample --out good.csv": "no submission",
        f"{run} --sample --out solution.csv": "no submission",
        f"{run} --train good.csv --test-prior 0.2": "--test-prior needs a test file",
        "run --sample --config fats": "qastack: fats: no such file",
        f"{run} --sample --out s.xlsx": "ends in .csv",
        f"{run} --sample --work theirs": "not written by qastack",
        f"{run} --sample --work newer": "format 99",
        f"{run} --sample --train good.csv": "only one of",
        f"{run} --test good.csv": "--test goes with --train",
        run: "kaggle.com",
        "run --layer 5": "numbers 1 to 4",
        "status --work absent": "holds no run",
    }.items():
        capsys.readouterr()
        assert main(command.split()) == 2, command
        out, err = capsys.readouterr()
        assert message in err and out == "" and err.count("qastack: ") == 1, command
        assert snapshot() == before, command


def test_help_and_the_package_load_no_heavy_library():
    script = "import sys, qastack; from qastack.cli.main import main; main([]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    assert "qastack.cli.parser" in loaded
    assert not {"numpy", "pandas", "pydantic", "tensorflow"} & set(loaded)
