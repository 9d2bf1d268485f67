"""Fitting the models that are most worth their time, so that a whole stack is there when the time is up.

Each layer first gets the one model that it cannot do without. Further models are fitted against a deadline that
leaves time for all that must follow, and one that is unfinished then is dropped whole.
"""

import re
import time
from collections import Counter
from collections.abc import Iterable
from math import ceil

from ..configs.learners import ModelSettings
from ..errors import InputError
from ..steps.progress import duration, listed
from ..steps.runner import Runner
from ..steps.step import Step, with_ancestors
from .layers import Fitted
from .plan import Plan

_UNITS = {"h": 3600, "m": 60, "s": 1}
_PART = r"(\d+(?:\.\d+)?)\s*(h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?|s(?:ec(?:ond)?s?)?)\s*"
# What may be dropped can be planned more tightly than what may not.
_OPTIONAL_MARGIN, _NEEDED_MARGIN = 1.1, 1.3
# Stopping to choose anew leaves cores idle while the last folds end.
_IDLING_MARGIN = 1.03
_CLOSING_SECONDS = 3
# A model adds little to another of the same learner, and layer 2's models add less than layer 1's.
_REPEAT_WORTH, _LAYER_2_WORTH = 0.3, 0.3


def parse_time_limit(limit: str | float) -> float:
    """Seconds. Python may give them as a number."""
    text = f"{limit:f}s" if isinstance(limit, int | float) else limit.strip().lower()
    seconds = sum(float(count) * _UNITS[unit[0]] for count, unit in re.findall(_PART, text))
    if not re.fullmatch(f"(?:{_PART})+", text) or seconds <= 0:
        raise InputError(f"--time-limit takes a time with its unit, such as 90s, 20m or 1h30m; not {limit!r}.")
    return seconds


def _part(model: Fitted) -> str:
    return f"layer{model.layer}/{model.name}"


class TimedRun:
    def __init__(self, whole: Plan, runner: Runner, started: float, limit: float) -> None:
        """`whole` has every model, stand-ins too. Raises InputError if not even the smallest stack fits."""
        from ..steps.timing import Clock  # Loads NumPy, which a cached run does without.

        self._runner, self._clock, self._end = runner, Clock(runner), started + limit
        self._offered, self._usual = whole.config, whole.config.leaving_out()
        self._use(whole)
        usual = whole.keeping(self._usual.parts)
        if not self._pending(model.step for model in usual.models + usual.stored):
            self._kept = set(self._usual.parts)
            return
        self._kept = {f"features/{name}" for name in whole.config.features} | set(map(_part, self._needed_models()))
        while (needed := self._smallest_seconds(whole)) > self._left:
            if not self._drop_a_family(whole):
                least = ceil((needed + time.monotonic() - started) / 10) * 10
                raise InputError(
                    f"--time-limit {duration(limit)} is too short. The smallest whole stack needs about {least}s here."
                )
        self._use(whole.keeping(self._kept | set(map(_part, whole.models))))

    def fit_lower_layers(self) -> Plan:
        """Returns the plan of the models that were fitted, of which only the blends on top remain."""
        for layer in self._offered.layers:
            plan = self._whole.keeping(self._kept)
            self._runner.run(model.step for model in plan.models + plan.stored if model.layer == layer)
            while self._fit_more(layer):
                pass
        plan = self._whole.keeping(self._kept)
        used = {*plan.config.parts, *(f"features/{name}" for name in plan.families.steps)}
        self._runner.progress.say(
            f"Left out for lack of time: {listed([p for p in self._usual.parts if p not in used])}"
        )
        return plan

    def _needed_models(self) -> list[Fitted]:
        """In layer 1, the one that is worth most for its time. In layer 2, the quickest."""
        usual = self._usual
        able = usual.edge_weighers if usual.needs_weights else usual.layer1
        first = [model for model in self._whole.layer(1) if model.name in able]
        needed = [max(first, key=lambda model: self._worth(model, Counter()) / (1 + self._seconds([model])))]
        if usual.layer2:
            second = [model for model in self._whole.layer(2) if model.name in usual.layer2]
            fitted_here = [model for model in second if model.folds]
            needed.append(min(fitted_here or second, key=lambda model: self._seconds([model])))
        return needed

    @property
    def _left(self) -> float:
        return self._end - time.monotonic() - _CLOSING_SECONDS

    def _use(self, whole: Plan) -> None:
        self._whole = whole
        # A model's own steps and features: layer 1 has been fitted by the time that layer 2 reads it.
        layer1 = {step for model in whole.layer(1) for step in (*model.folds, model.step)}
        self._steps_of = {
            model: [step for step in with_ancestors([model.step]) if model.layer == 1 or step not in layer1]
            for model in whole.models
            if model.layer in whole.config.layers
        }
        self._unfinished = set(self._pending(model.step for model in self._steps_of))

    def _pending(self, targets: Iterable[Step]) -> list[Step]:
        return [step for step in with_ancestors(targets) if not self._runner.cache.record(step)]

    def _smallest_seconds(self, whole: Plan) -> float:
        steps = self._pending(whole.keeping(self._kept).targets())
        return self._clock.start_seconds + self._clock.expected(steps) * self._clock.pace * _NEEDED_MARGIN

    def _drop_a_family(self, whole: Plan) -> bool:
        """The costliest that is not the last of its group, so that every model still has its inputs."""
        plan = whole.keeping(self._kept)
        steps = plan.families.steps
        groups = {name: plan.config.families[name].groups[:1] for name in plan.config.features if name in steps}
        spare = [name for name, group in groups.items() if group and Counter(groups.values())[group] > 1]
        of_models = {step for model in plan.models for step in (*model.folds, model.step)}

        def cost(name: str) -> float:
            return sum(step.cost for step in self._pending([steps[name]]) if step not in of_models)

        if spare:
            self._kept.remove(f"features/{max(spare, key=cost)}")
        return bool(spare)

    def _settings(self, model: Fitted) -> ModelSettings:
        return self._offered.layers[model.layer][model.name]

    def _worth(self, model: Fitted, learners: Counter[tuple[int, str]]) -> float:
        own = self._settings(model)
        alike = learners[model.layer, own.learner]
        return (own.worth or own.usual_worth) * _REPEAT_WORTH**alike * (_LAYER_2_WORTH if model.layer == 2 else 1)

    def _seconds(self, models: list[Fitted]) -> float:
        steps = {step: None for model in models for step in self._steps_of[model] if step in self._unfinished}
        return self._clock.expected(steps)

    def _fit_more(self, layer: int) -> bool:
        """Whether more models were fitted, so that it is worth asking again."""
        if layer == 2:
            self._use(self._whole.keeping(self._kept | set(map(_part, self._whole.layer(2)))))
        self._unfinished = set(self._pending(model.step for model in self._steps_of))
        following = self._following_steps(layer)
        pace = self._clock.pace
        room = self._left - self._clock.expected(following) * pace * _NEEDED_MARGIN - self._clock.start_seconds

        planned = self._choose(layer, max(room, 0) / pace / _OPTIONAL_MARGIN)
        chosen = self._first_half([model for model in planned if model.layer == layer])
        if any(model.step in self._unfinished for model in chosen):
            self._runner.progress.say(
                f"{duration(self._left)} left: layer{layer} adds {listed([model.name for model in chosen])}"
            )
        self._runner.run([model.step for model in chosen], deadline=time.monotonic() + room)
        finished = [_part(model) for model in chosen if self._runner.cache.is_finished(model.step)]
        self._kept.update(finished)
        return bool(chosen) and len(finished) == len(chosen)

    def _following_steps(self, layer: int) -> list[Step]:
        """What must still be computed once this layer has gained a model, whatever is cached now."""
        plan = self._whole.keeping(self._kept)
        above = [model for model in plan.models + plan.stored if model.layer > layer]
        following = [step for model in above for step in (*model.folds, model.step)]
        if layer == 1:
            following += [step for step in plan.families.steps.values() if "weights" in step.inputs]
        following += self._pending(plan.families.steps.values())
        own = {step for model in plan.layer(layer) for step in (*model.folds, model.step)}
        return [step for step in dict.fromkeys(following) if step not in own]

    def _first_half(self, models: list[Fitted]) -> list[Fitted]:
        """The worthiest, for half the time or more. The rest are chosen anew, once these have shown the pace."""
        models, whole = sorted(models, key=lambda model: -self._worth(model, Counter())), self._seconds(models)
        for count in range(1, len(models)):
            first = self._seconds(models[:count])
            if first >= whole / 2 and first + self._seconds(models[count:]) <= whole * _IDLING_MARGIN:
                return models[:count]
        return models

    def _choose(self, layer: int, room: float) -> list[Fitted]:
        """Greedily by worth, and by worth for the time; then the better of the two."""
        have = [model for model in self._steps_of if _part(model) in self._kept]
        offered = [model for model in self._steps_of if model.layer >= layer and model not in have]
        seconds = {model: 1 + self._seconds([model]) for model in offered}
        outcomes = []
        for thrift in (0, 1):
            chosen: list[Fitted] = []
            waiting, total = list(offered), 0.0
            while waiting:
                beside = have + chosen
                learners = Counter((model.layer, self._settings(model).learner) for model in beside)
                # Ranked afresh after every choice, since a choice makes its likes worth less.
                waiting.sort(key=lambda model: self._worth(model, learners) / seconds[model] ** thrift)
                while waiting and not self._fits(waiting[-1], chosen, beside, room):
                    waiting.pop()
                if waiting:
                    total += self._worth(waiting[-1], learners)
                    chosen.append(waiting.pop())
            outcomes.append((total, chosen))
        return max(outcomes, key=lambda outcome: outcome[0])[1]

    def _fits(self, model: Fitted, chosen: list[Fitted], beside: list[Fitted], room: float) -> bool:
        role = self._settings(model).stands_in_for or model.name
        roles = [self._settings(other).stands_in_for or other.name for other in beside if other.layer == model.layer]
        return role not in roles and self._seconds([*chosen, model]) <= room
