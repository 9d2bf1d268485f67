"""What each feature family is worth, and what it costs.

python benchmarks/family_gains.py WORK_FOLDER [FAMILY ...]

The work folder holds a finished run of the base set, such as `fast`. The judge is the mean logit of an MLP and a
small LightGBM, on the first fold. A family of the base set is taken away, and any other is added. For the weighted
families the judge reads layer 1's predictions too.
"""

import sys
from functools import cache
from pathlib import Path

import numpy as np

from qastack import ConsoleProgress
from qastack.configs.learners import MLP, LightGBM
from qastack.features.catalog import PAIR_FAMILIES
from qastack.jobs.duplicates.task import TASK
from qastack.stacking.layers import ModelPlan, fit, predictions_of
from qastack.stacking.metrics import logit, row_losses, sigmoid
from qastack.stacking.status import last_plan
from qastack.steps.row_tables import RowTable, read_column
from qastack.steps.step import Step
from qastack.steps.work import Work

JUDGES = [
    MLP(learner="mlp", inputs=["text"]),
    LightGBM(learner="lightgbm", inputs=["text"], rounds=80, learning_rate=0.2, column_share=0.2),
]


def main(folder: Path, names: list[str]) -> None:
    work = Work(folder)
    plan, path = last_plan(TASK, work), work.cache.path
    names = names or [name for name, family in PAIR_FAMILIES.items() if family.form != "texts" and name != "sentences"]
    used = frozenset(plan.families.steps)

    @cache
    def judges(families: frozenset[str], upper: bool) -> list[Step]:
        steps = []
        for judge in JUDGES:
            read = [name for name in PAIR_FAMILIES if name in families and PAIR_FAMILIES[name].form in judge.forms]
            features = {
                name: plan.families.step(name).output() for name in read if upper or not PAIR_FAMILIES[name].weighted
            }
            below = predictions_of(plan.layer(1)) if upper else {}
            model = ModelPlan(
                f"judge_{judge.learner}", judge.learner, judge.code, judge.learner_settings(), features, below
            )
            steps.append(fit(model, 1 + upper, plan.rows, model.name).folds[0])
        return steps

    trials = {
        name: [judges(side, PAIR_FAMILIES[name].weighted) for side in (used - {name}, used | {name})] for name in names
    }
    with work.runner(ConsoleProgress()) as runner:
        runner.run(step for sides in trials.values() for side in sides for step in side)
    labels = read_column(path(plan.data.parts["labels"]))[read_column(path(plan.data.parts["folds"]), "fold") == 0]

    def losses(steps: list[Step]) -> np.ndarray:
        logits = [logit(RowTable(path(step.output())).train().column(0).to_numpy()) for step in steps]
        return row_losses(labels, sigmoid(np.mean(logits, axis=0)))

    print(f"{'family':18} in base  columns  seconds     gain  standard error")
    for name, (without, having) in trials.items():
        gain, step = losses(without) - losses(having), plan.families.step(name)
        print(
            f"{name:18}{'yes' if name in used else 'no':>8}{len(RowTable(path(step.output())).schema):9}"
            f"{work.cache.seconds(step):9.1f}{gain.mean():9.4f}{gain.std() / len(gain) ** 0.5:16.4f}"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
