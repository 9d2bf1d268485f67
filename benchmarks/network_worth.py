"""What each network adds to the final blend's cross-validated log loss.

python benchmarks/network_worth.py WORK_FOLDER

The work folder holds a finished `standard` run. Layers 2 to 4 are refitted without one network at a time, and
then without any. To keep that quick, layer 2 has only its XGBoost and its logistic regression throughout.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np

from qastack.configs.learners import Network
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.metrics import row_losses
from qastack.stacking.status import last_plan
from qastack.steps.progress import Progress
from qastack.steps.row_tables import read_column
from qastack.steps.work import Work


def main(folder: Path) -> None:
    work = Work(folder)
    whole = last_plan(TASK, work)
    config, labels = whole.config, read_column(work.cache.path(whole.data.parts["labels"]))
    networks = [name for name, model in config.layer1.items() if isinstance(model, Network)]
    layer2 = {name: config.layer2[name] for name in ("xgboost", "logistic")}
    with work.runner(Progress()) as runner:

        def losses(without: list[str]) -> np.ndarray:
            layer1 = {name: model for name, model in config.layer1.items() if name not in without}
            changed = config.model_copy(update={"layer1": layer1, "layer2": layer2})
            final = replace(whole, config=changed).models[-1].step
            runner.run([final])
            return row_losses(labels, read_column(work.cache.path(final.output()))[: len(labels)])

        with_all = losses([])
        print(f"with every network: {with_all.mean():.4f}")
        for without in [*([name] for name in networks), networks]:
            rise = losses(without) - with_all
            print(
                f"without {', '.join(without)}: {rise.mean():+.4f} (standard error {rise.std() / len(rise) ** 0.5:.4f})"
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
