"""The commands that serve every job that the engine trains."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from ..configs.strict import unknown
from ..errors import InputError
from ..stacking import status as folders
from ..stacking.manifest import origin
from ..stacking.task import Task
from ..steps.code import load
from ..steps.destination import check_destination
from ..steps.progress import Progress
from ..steps.shelf import bring_back
from ..steps.work import Work
from . import JOBS

if TYPE_CHECKING:
    from ..stacking.verdicts import Verdict


def status(work: str | Path = "work", *, job: str | None = None) -> list[folders.StepStatus]:
    """Show what is cached, and each model's score.

    Lists the steps of each job's last run. A step is stale when its inputs, settings or code have
    changed, and missing when it was never finished. Training again redoes both kinds.
    The last two runs are then compared fold by fold.

    Args:
        job (NAME): only this job, such as duplicates or answers
    """
    place = Work(Path(work))
    return [step for task in trained_tasks(place, job) for step in folders.status(task, place)]


def audit(
    work: str | Path = "work",
    *,
    job: str | None = None,
    rows: int | None = None,
    config: str | Path | dict[str, Any] | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> "list[Verdict]":
    """Check the last run's data and configuration for leaks.

    Refits the stack on a subsample, and checks that
      flip      no prediction or label feature depends on a label that is hidden from it,
      shuffle   no layer beats the base rate on shuffled labels,
      holdout   each layer scores on hidden rows as its cross-validation says.
    The exit status is 1 if a check finds a leak.

    Args:
        rows (N): the subsample's size (default: 40,000; less with networks)
        config (PRESET|FILE): default: the last run's, unless that has plug-ins
    """
    from ..stacking.audit import audit as checks

    place = Work(Path(work))
    return checks(trained_tasks(place, job)[0], place, rows, config, workers, progress)


def report(work: str | Path = "work", out: str | Path = "report.html", *, job: str | None = None) -> Path:
    """Describe the last run in one HTML file.

    The page opens offline. It has the stack with each model's score and time, the gain by layer,
    calibration, correlations, what the trees rely on, and the worst errors.

    Args:
        out (FILE): the page to write
    """
    from ..stacking.report.page import write_report

    place = Work(Path(work))
    return write_report(trained_tasks(place, job)[0], place, Path(out).absolute())


def export_model(work: str | Path = "work", out: str | Path = "model.zip", *, job: str | None = None) -> Path:
    """Write the stored model as one small file, which holds no training texts.

    Whoever gets the file names it in place of a work folder, as in `qastack predict new.csv --work model.zip`.

    Args:
        out (FILE): the file to write
    """
    from ..stacking.model_archive import is_archive, write_archive
    from ..stacking.stored_stack import shelf_of

    place, out = Work(Path(work)), Path(out).absolute()
    task = trained_tasks(place, job)[0]
    check_destination(out, (".zip",), [], place)
    if out.exists() and not is_archive(out):
        raise InputError(f"--out {out} holds something that is no exported model. Choose another name.")
    write_archive(task, shelf_of(task, work), out)
    return out


def prune(work: str | Path = "work") -> int:
    """Free disk space in the work folder.

    Deletes the cached steps and saved DataFrames that no job's last run uses, and gives the bytes freed.
    """
    place = Work(Path(work))
    # A job that is no task keeps no record of its last run, so its steps stay.
    return folders.prune(trained_tasks(place), place, spared=[job.name for job in JOBS if not job.task])


def restore(work: str | Path = "work", *, job: str | None = None) -> str:
    """Bring back the stored model that the last run replaced.

    The model that it replaces in turn is kept, so the same command again goes on to the next one.
    """
    place = Work(Path(work))
    task = trained_tasks(place, job)[0]
    with place.held():
        description = bring_back(place.folder / task.shelf, f"Train one with {task.command}.")
    if description is None:
        raise InputError(f"{place.folder} holds no earlier model.")
    loss = f", with a cv log loss of {description['cv_log_loss']:.4f}" if "cv_log_loss" in description else ""
    return origin(description.get("trained_on")) + loss


def trained_tasks(work: Work, job: str | None = None) -> list[Task]:
    """In the order of the jobs' list, and at least one."""
    references = {one.name: one.task for one in JOBS if one.task}
    if job is not None and job not in references:
        raise InputError(f"--job: {unknown('job', job, list(references))}")
    tasks: list[Task] = [load(reference) for name, reference in references.items() if job in (None, name)]
    if trained := [task for task in tasks if folders.is_trained(task, work)]:
        return trained
    raise InputError(f"{work.folder} holds no run yet. Start one with {tasks[0].command}, or name another --work.")
