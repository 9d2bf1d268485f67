"""The task: a question's candidate answers, ranked against each other."""

from pathlib import Path
from typing import Any

from pydantic import Field, PositiveFloat

from ...configs import learners
from ...configs.loading import presets_in
from ...configs.strict import MOST_FOLDS
from ...features.catalog import by_name
from ...features.family import Family
from ...stacking.config import Config
from ...stacking.task import RANKING, Blender, Reader, Task


class LambdaMART(learners.LightGBM):
    code = "models.ranking:LambdaMART"


class Pairwise(learners.Logistic):
    code = "models.ranking:Pairwise"


class CrossEncoder(learners.CrossEncoder):
    swap: bool = False


class AnswerConfig(Config):
    # A row's label features hide two folds, so a third must be left.
    folds: int = Field(default=5, ge=3, le=MOST_FOLDS)
    blend_penalty: PositiveFloat = 2


def _family(name: str, cost: float = 5, **more: Any) -> Family:
    return Family(f"jobs.answers.features.{name}", cost=cost, **more)


TASK = Task(
    "answers",
    Reader(
        "jobs.answers.reading:read",
        "jobs.answers.candidates:CandidateSource",
        ("answers", "groups", "units"),
        stored={"collection": "answers"},
    ),
    by_name(
        _family("similarity", 12, columns=31),
        _family("translation", 80, columns=12, reads="labels"),
        _family("density", 12, columns=50),
        _family(
            "correlation",
            80,
            columns=22,
            reads="labels",
            instead=_family("corpus_correlation", 30, columns=22, needs=("corpus",), parts=("corpus",)),
        ),
        _family("quality", 12, columns=45),
        # Candidates that BM25 retrieved are no thread, and each of them is some question's best answer.
        _family("peers", needs=("label",)),
        _family("wording", columns=0, form="sparse", needs=("label",)),
        _family("position", columns=2, needs=("position",)),
        _family("thread", needs=("author",)),
        _family("author_record", columns=2, reads="labels", needs=("author",)),
        _family("relevance", 1000, columns=3, files=("pretrained",)),
        _family("meaning", 1000, files=("sentence_encoder",)),
        _family("sequences", columns=0, form="texts"),
    ),
    RANKING,
    top=((Blender("blend", "models.ranking:RankBlend", lambda config: {"penalty": config.blend_penalty}),),),
    presets=presets_in(Path(__file__).parent),
    learners={
        "lightgbm": learners.LightGBM,
        "xgboost": learners.XGBoost,
        "mlp": learners.MLP,
        "lambdamart": LambdaMART,
        "pairwise": Pairwise,
        "cross_encoder": CrossEncoder,
    },
    config=AnswerConfig,
)
