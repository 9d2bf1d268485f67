"""Each run's configuration, scores and submission, and whether the last two differ by more than noise."""

import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean, stdev
from typing import Any

from .files import digest, replacing, write_json

SUBMISSION = "submission.csv"
_SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Comparison:
    earlier: Path
    later: Path
    differences: list[float]
    """Each fold's later loss less its earlier one. Empty if the runs had other rows or folds."""
    beyond_noise: bool


class History:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def runs(self) -> list[Path]:
        """A run counts once its summary is written, which comes last."""
        found = (summary.parent for summary in self._folder.glob("*/run.json"))
        return sorted((run for run in found if run.name.isdecimal()), key=lambda run: int(run.name))

    def keep(self, config: dict[str, Any], scores: dict[str, Any], folds: str, submission: Path | None) -> Path:
        """Returns the run's folder, which a repeat of the last run shares. `folds` identifies the labels and folds."""
        final = scores["final"]
        outcome = {
            "config": config,
            "folds": folds,
            "fold_log_losses": final.get("fold_log_losses") or final["fold_losses"],
            "submission": digest(submission) if submission else None,
        }
        runs = self.runs()
        if runs and _read(runs[-1]).items() >= outcome.items():
            return runs[-1]
        run = self._folder / f"{int(runs[-1].name) + 1 if runs else 1:04}"
        if submission:
            with replacing(run / SUBMISSION) as temporary:
                shutil.copyfile(submission, temporary)
        write_json(run / "run.json", outcome | {"scores": scores})
        return run

    def compare_last_two(self) -> Comparison | None:
        """By a paired t-test over the folds."""
        from scipy.special import stdtrit

        runs = self.runs()[-2:]
        if len(runs) < 2:
            return None
        earlier, later = map(_read, runs)
        if "folds" not in earlier or earlier["folds"] != later.get("folds"):
            return Comparison(runs[0], runs[1], [], False)
        changes = [
            after - before for before, after in zip(*(run["fold_log_losses"] for run in (earlier, later)), strict=True)
        ]
        noise = stdtrit(len(changes) - 1, 1 - _SIGNIFICANCE / 2) * stdev(changes) / len(changes) ** 0.5
        return Comparison(runs[0], runs[1], changes, bool(abs(fmean(changes)) > noise))


def _read(run: Path) -> dict[str, Any]:
    """Nothing, if the summary is damaged."""
    try:
        return dict(json.loads((run / "run.json").read_bytes()))
    except (ValueError, TypeError):
        return {}
