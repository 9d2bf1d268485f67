"""The task: pairs of texts, each labelled as duplicates or not."""

from ...configs.learners import LEARNERS
from ...configs.loading import PRESETS
from ...features.catalog import PAIR_FAMILIES
from ...stacking.task import BINARY, Blender, Reader, Task
from .config import PairConfig
from .plan import PairPlan

TASK = Task(
    "duplicates",
    Reader(
        "jobs.duplicates.reading:read",
        "features.pair.rows:PairSource",
        ("texts", "blank", "segments", "ids", "train_ids", "numbers", "units", "fields"),
        # Search learns from the training pairs later, when the user's files may be gone.
        stored={"training:texts": "texts", "training:pairs": "rows", "training:labels": "labels"},
    ),
    PAIR_FAMILIES,
    BINARY,
    top=(
        (
            Blender("lasso", "models.lasso:Lasso", lambda config: {"penalty": config.layer3.lasso}),
            Blender("ridges", "models.ridges:Ridges", lambda config: {"penalty": config.layer3.ridge}),
        ),
        (Blender("blend", "models.blend:Blend", lambda config: {"first_weight": config.layer4.lasso_weight}),),
    ),
    presets=PRESETS,
    folds="jobs.duplicates.folds:assign",
    learners=LEARNERS,
    config=PairConfig,
    plan=PairPlan,
    subsample="jobs.duplicates.subsample:by_component",
    is_main=True,
)
