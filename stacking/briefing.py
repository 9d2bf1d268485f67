"""What a run says before its long work: its device, time and disk, what it cuts and what it leaves out."""

import shutil
from collections.abc import Collection, Iterator

from ..configs.learners import Network
from ..errors import InputError
from ..features.neural.device import describe_device
from ..steps.progress import duration
from ..steps.runner import Runner
from ..steps.step import Step, with_ancestors
from .config import Config
from .plan import Plan

_LARGER_PRESETS = ("standard", "best", "uncut")


def brief(plan: Plan, targets: list[Step], runner: Runner, redo: Collection[Step]) -> None:
    say, steps = runner.progress.say, with_ancestors(targets)
    pending = [step for step in steps if not runner.cache.record(step) or step in redo]
    if not pending:
        say("Every step is cached")
        return
    size, free = sum(step.size for step in pending), shutil.disk_usage(runner.cache.folder).free
    if size > free:
        raise InputError(
            f"This run needs about {_bytes(size)} in {runner.cache.folder}, and {_bytes(free)} is free. "
            "Try `qastack prune`, or another --work folder."
        )
    if networks := {step.name: plan.projections[step.name] for step in pending if step.name in plan.projections}:
        say(f"Networks run on the {describe_device()}")
        for name, found in networks.items():
            cut = f"a limit of {found['token_limit']} tokens cuts {found['cut_share']:.1%} of the texts"
            say(f"{name}: {found['epochs']:g} epochs; {cut}")
    if not redo and not plan.request.only:
        for line in _left_out(plan):
            say(line)
    seconds, cores = sum(step.cost for step in pending) / runner.pool.cores, runner.pool.cores
    say(
        f"Up to {len(pending)} of {len(steps)} steps to compute: about {duration(seconds)} "
        f"on {cores} {'cores' if cores > 1 else 'core'}, and {_bytes(size)} of disk"
    )


def _left_out(plan: Plan) -> Iterator[str]:
    """Each network and family under the smallest preset that has it."""
    named = set(_networks_and_families(plan.task.load_config(plan.request.config)))
    for preset in filter(plan.task.presets.__contains__, _LARGER_PRESETS):
        if names := [name for name in _networks_and_families(plan.task.load_config(preset)) if name not in named]:
            named.update(names)
            yield f"Left out, and in --config {preset}: {', '.join(names)}"


def _networks_and_families(config: Config) -> list[str]:
    networks = dict.fromkeys(model.learner for model in config.models if isinstance(model, Network))
    used = {name for model in config.models for name in config.families_of(model)}
    return [*networks, *(name for name, family in config.families.items() if family.form == "dense" and name in used)]


def _bytes(count: float) -> str:
    return f"{count / 1e9:.1f} GB" if count >= 1e9 else f"{count / 1e6:.0f} MB"
