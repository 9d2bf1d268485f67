"""One fold of each classical learner, predicting all of a Kaggle-size test file.

python benchmarks/learners_at_scale.py KAGGLE_SIZE_FOLDER WORK_FOLDER
"""

import sys
from pathlib import Path

from qastack.jobs.duplicates.task import TASK
from qastack.stacking.request import Request
from qastack.stacking.run import planned
from qastack.steps.progress import Progress
from qastack.steps.work import Work

LEARNERS = ("extra_trees", "random_forest", "knn", "logistic", "naive_bayes", "sgd")


def main(data: Path, work: Work) -> None:
    models = {name: {"inputs": ["text", "graph"]} for name in LEARNERS}
    config = TASK.load_config(
        {"features": ["overlap", "degrees"], "layer1": models, "layer2": {"logistic": {"inputs": ["layer1"]}}}
    )
    with work.runner(Progress()) as runner:
        plan = planned(TASK, Request(data=data), config, runner)
        runner.run(model.folds[0] for model in plan.layer(1))
    for model in plan.layer(1):
        print(f"{model.name:14} {work.cache.record(model.folds[0]).processor_seconds:.0f} s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Work(Path(sys.argv[2])))
