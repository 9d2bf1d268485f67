"""`qastack export`."""

from pathlib import Path

from ...errors import InputError
from ...stacking.status import last_plan
from ...steps.destination import check_destination
from ...steps.files import replacing
from ...steps.work import Work
from .exchange import write_predictions
from .task import TASK


def export(work: str | Path = "work", out: str | Path = "predictions.csv", *, model: str | None = None) -> Path:
    """Write a model's out-of-fold and test predictions, for a teammate to stack on.

    Args:
        out (FILE): gets the columns id, fold and probability
        model (NAME): as `status` lists it, such as layer1/mlp (default: the blend)
    """
    place, out = Work(Path(work)), Path(out).absolute()
    plan, cache = last_plan(TASK, place), place.cache
    check_destination(out, (".csv",), plan.request.sources().files, place, replaces=["id,fold,probability"])
    step = (plan.model_named(model, "--model") if model else plan.models[-1]).step
    if not cache.is_finished(step):
        raise InputError(f"{step.name} is {cache.state(step)}. Use `qastack run` first.")
    sources = [plan.data.parts[part] for part in ("train_ids", "ids", "folds")] + [step.output()]
    with replacing(out.resolve()) as temporary:
        write_predictions(temporary, *map(cache.path, sources))
    return out
