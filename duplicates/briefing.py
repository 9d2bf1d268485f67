"""What a run says before its long work."""

from collections.abc import Collection

from ..steps.runner import Runner
from ..steps.step import Step, with_ancestors
from .plan import Plan


def brief(plan: Plan, runner: Runner, redo: Collection[Step], preset: str) -> None:
    pending = [step for step in with_ancestors(plan.targets) if not runner.cache.record(step) or step in redo]
    runner.progress.say(f"{len(pending)} steps")
