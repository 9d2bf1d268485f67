"""Time `qastack run` as a user calls it, and set each model's cross-validation beside its public score.

python benchmarks/whole_run.py DATA_FOLDER PRESET WORK_FOLDER

The data folder holds train, test and solution.csv. An empty work folder makes the first run a cold one.
The prior is not shifted: the made-up file of Kaggle's size has the training share among its public rows.
"""

import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import pandas as pd
import psutil

import qastack
from qastack.data.sources import Sources
from qastack.jobs.duplicates.plan import TEXT_ONLY
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.metrics import measure
from qastack.stacking.status import last_plan
from qastack.steps.step import with_ancestors
from qastack.steps.work import Work


def timed(label: str, *arguments: object) -> None:
    started, peak = time.perf_counter(), 0
    process = psutil.Popen([Path(sys.executable).with_name("qastack"), *map(str, arguments)], stdout=subprocess.DEVNULL)
    while process.poll() is None:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
        with suppress(psutil.TimeoutExpired):
            process.wait(0.1)
    if process.returncode:
        sys.exit(f"{label} failed")
    print(f"{label}: {time.perf_counter() - started:.2f} s, {peak / 1e9:.2f} GB for all processes", flush=True)


def main(data: Path, preset: str, work: Path) -> None:
    out = work / "submission.csv"
    run = ["run", "--data", data, "--config", preset, "--work", work, "--out", out, "--test-prior", "none"]
    timed("first run", *run)
    first = out.read_bytes()
    timed("again", *run)
    timed("--layer 3", "run", "--work", work, "--layer", 3)
    timed("--help", "--help")
    print("identical submissions:", first == out.read_bytes())
    test = Sources.in_folder(data).tests[0]
    timed("predict", "predict", test, "--work", work, "--out", work / "alone.csv")
    timed("export-model", "export-model", "--work", work, "--out", work / "model.zip")
    timed("predict, exported", "predict", test, "--work", work / "model.zip", "--out", work / "exported.csv")
    alone, exported = (pd.read_csv(work / f"{name}.csv")["is_duplicate"].to_numpy() for name in ("alone", "exported"))

    solution = pd.read_csv(data / "solution.csv")
    ids = pd.read_csv(test, usecols=["test_id"])["test_id"]
    public = pd.Index(ids).get_indexer(solution["test_id"])
    place = Work(work)
    steps = with_ancestors(last_plan(TASK, place).targets())
    used = {step.name: place.cache.record(step).processor_seconds for step in steps}
    print(f"{'step':32} core-s      cv  public  accuracy")
    for step in qastack.status(work):
        seconds, figures = sum(used[name] for name in used if f"{name}/".startswith(f"{step.name}/")), ""
        if step.score:
            predicted = alone if step.name == TEXT_ONLY else step.score.test_predictions()
            found = measure(solution["is_duplicate"].to_numpy(), predicted[public])
            figures = f"{step.score.cv_log_loss:8.4f}{found['log_loss']:8.4f}{found['accuracy']:10.2%}"
        print(f"{step.name:32}{seconds:7.1f}{figures}")
    print(f"{sum(used.values()):.0f} seconds of processor time in all")
    loss = measure(solution["is_duplicate"].to_numpy(), exported[public])["log_loss"]
    stored = sum(file.stat().st_size for file in (work / TASK.shelf).rglob("*"))
    print(f"stored: {stored / 1e6:.0f} MB; exported: {(work / 'model.zip').stat().st_size / 1e6:.0f} MB, {loss:.4f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2], Path(sys.argv[3]))
