"""What a run on pairs adds to the engine's steps: the user's own parts, the text-only stack and the submission."""

import shutil
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

from ...configs.learners import ModelSettings, Predictions
from ...configs.own import OWN_COLUMNS, split_plugin
from ...data.sources import existing_file
from ...stacking.layers import Fitted, ModelPlan, Rows, fit
from ...stacking.plan import Plan
from ...stacking.results import ModelScore
from ...steps.files import replacing
from ...steps.progress import Progress
from ...steps.step import Output, Source, Step
from .config import PairConfig
from .prior import chosen_prior

TEXT_ONLY = "text_only"
# A test table of more than so many times the training rows may be padded with pairs that are never scored.
_PADDED = 3
_DESCRIBED = ("thresholds", "tolerated")


class PairPlan(Plan[PairConfig]):
    def __post_init__(self) -> None:
        self.config = self.config.with_folds(self.data.fold_count)
        if self.mined_rows:
            self.config = self.config.without_graph()
        super().__post_init__()

    @property
    def mined_rows(self) -> int:
        """How many of the training rows are negatives that the run mined."""
        return self.data.facts.get("mined_rows", 0)

    @property
    def text_only(self) -> ModelScore:
        """The stored model's scores, as `predict` applies it."""
        score = ModelScore.of(replace(self.stored[-1], step=self.thresholds), self.cache)
        return replace(score, scores={key: value for key, value in score.scores.items() if key not in _DESCRIBED})

    def fitted(self, name: str, model: ModelSettings, layer: int) -> Fitted:
        if not isinstance(model, Predictions):
            return super().fitted(name, model, layer)
        inputs = {part: self.data.parts[part] for part in ("labels", "folds", "ids", "train_ids")}
        inputs["file"] = existing_file(model.file)
        settings = {"name": Path(model.file).name, "objective": self.task.objective}
        step = Step(self.place(name, layer), "jobs.duplicates.exchange:adopt", inputs, settings)
        return Fitted(name, model.learner, layer, [], step)

    def model_plan(self, name: str, model: ModelSettings, place: str, below: list[Fitted], rows: Rows) -> ModelPlan:
        planned = super().model_plan(name, model, place, below, rows)
        own = {family: self._own_family(family) for family in self.config.own_families_of(model)}
        reads_columns = any(family.form == "dense" for family in self.config.families_of(model).values())
        # The stored stack keeps every column, since the pairs that it will score are not the test table's.
        is_stored = place == TEXT_ONLY or (place == self.place(name, 1) and self.is_stored(name, 1))
        drift = self.drift.output() if self.drift and reads_columns and not is_stored else None
        return replace(planned, features={**planned.features, **own}, drift=drift)

    def feature_sources(self) -> dict[str, Output]:
        numbers = self.data.parts["numbers"]
        own = {OWN_COLUMNS: numbers} if self.config.own.columns and isinstance(numbers, Output) else {}
        return super().feature_sources() | own

    def scored_step(self, model: Fitted) -> Step:
        is_guarded = model is self.stored[-1] and self.cache.state(self.thresholds) == "cached"
        return self.thresholds if is_guarded else model.step

    def is_stored(self, name: str, layer: int) -> bool:
        return layer == 1 and name in self.config.text_only_layer1

    def stored_models(self) -> list[Fitted]:
        below = [model for model in self.layer(1) if self.is_stored(model.name, 1)]
        top = self.model_plan(TEXT_ONLY, self.config.text_only, TEXT_ONLY, below, self.training_rows)
        return [*below, fit(replace(top, stored=True), 2, self.training_rows, TEXT_ONLY)]

    def closing_steps(self) -> list[Step]:
        return [self.thresholds, self.submission] if self.submission else [self.thresholds]

    def notices(self) -> list[str]:
        _, shifting = self._prior
        return [*self.data.understood, shifting] if shifting and self.submission else self.data.understood

    def shelf_extras(self) -> tuple[dict[str, Any], dict[str, Source]]:
        top = self.stored[-1].step
        description = {
            "text_headings": self.data.facts["text_headings"],
            "field_headings": self.data.facts["field_headings"],
            "seed": self.config.seed,
            "search_encoder": self.config.pretrained.search,
            "cv_log_loss": self.text_only.cv_log_loss,
            **{key: self.cache.facts(self.thresholds)[key] for key in _DESCRIBED},
        }
        return description, {"training:predictions": top.output()}

    def conclude(self, scores: dict[str, Any], progress: Progress) -> Path | None:
        text_only = self.text_only.figures()
        scores[TEXT_ONLY] = text_only | self.cache.facts(self.thresholds)
        # Without a test file, new pairs will go to the stored model, so its score is the one to expect.
        if not self.data.test_rows:
            scores["final"] = text_only
        if self.drift and self.cache.record(self.drift) and (found := self.cache.facts(self.drift))["drifted"]:
            progress.say(
                f"The test pairs differ from the training pairs in {found['drifted']} of {found['columns']} feature "
                "columns, which were therefore hidden from the models. Cross-validation may still flatter them"
            )
        if self.submission and self.request.out:
            return self.hand_over(self.submission, self.request.out, progress)
        return None

    @cached_property
    def drift(self) -> Step | None:
        config, data = self.config, self.data
        read = {name: family for model in config.models for name, family in config.families_of(model).items()}
        names = [name for name in config.families if name in read and read[name].groups and not read[name].per_fold]
        if not (config.hide_drift and 0 < data.test_rows <= _PADDED * data.train_rows and names):
            return None
        inputs = {f"features:{name}": self.families.step(name).output() for name in names}
        inputs = {"labels": data.parts["labels"], **inputs}
        cost = self.rows.count * 1e-5
        return Step("data/drift", "jobs.duplicates.drift:find_drift", inputs, outputs=("drift.json",), cost=cost)

    @cached_property
    def thresholds(self) -> Step:
        inputs = {part: self.data.parts[part] for part in ("texts", "rows", "labels", "folds")}
        inputs["predictions"] = self.stored[-1].step.output()
        settings = {"objective": self.task.objective, "mined_rows": self.mined_rows}
        cost = self.data.train_rows * self.data.length * 5e-5
        return Step("data/thresholds", "jobs.duplicates.guard:describe", inputs, settings, cost=cost)

    @cached_property
    def submission(self) -> Step | None:
        if self.request.is_experiment or not self.data.test_rows:
            return None
        return self.submission_of(self.models[-1])

    def submission_of(self, model: Fitted) -> Step:
        inputs = {part: self.data.parts[part] for part in ("ids", "labels", "segments")}
        inputs["predictions"] = model.step.output()
        return Step("submission", "jobs.duplicates.submission:write", inputs, {"prior": self._prior[0]}, ("csv",))

    def hand_over(self, submission: Step, out: Path, progress: Progress) -> Path:
        """Copy a finished submission to `out`, and return its place in the cache."""
        if warning := self.cache.facts(submission)["drift"]:
            progress.say(warning)
        with replacing(out.resolve()) as temporary:
            shutil.copyfile(self.cache.path(submission.output()), temporary)
        return self.cache.path(submission.output())

    @property
    def _prior(self) -> tuple[list[float], str | None]:
        return chosen_prior(self.request.test_prior, self.data.facts.get("test_columns", []), self.data.test_rows)

    def _own_family(self, name: str) -> Source:
        if name == OWN_COLUMNS:
            return self.data.parts["numbers"]
        if name not in self.families.steps:
            function, files = split_plugin(self.config.own.features[name])
            inputs = {part: self.data.parts[part] for part in ("texts", "rows")}
            inputs |= {f"code:{module}": file for module, file in files.items()}
            code, price = "jobs.duplicates.own_features:build", self.families.price(20, 20)
            settings = {"function": function, "name": name}
            self.families.steps[name] = Step(f"features/{name}", code, inputs, settings, **price)
        return self.families.steps[name].output()
