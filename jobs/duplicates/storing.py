"""Putting a finished run's text-only stack on the work folder's shelf."""

from ...stacking.storing import shelf_entries
from ...steps.shelf import shelve
from ...steps.work import Work
from .plan import Plan
from .results import Threshold


def store_text_only(plan: Plan, work: Work) -> list[Threshold]:
    config, base, cache, top = plan.config, plan.base, work.cache, plan.text_only[-1]
    learners = {model: config.layer1[model.name].learner for model in plan.text_only[:-1]}
    models, files = shelf_entries(learners | {top: config.text_only.learner}, cache)
    # Search learns from the training pairs later, when the user's files may be gone.
    files |= {f"training:{name}": cache.entry(getattr(base, name)) for name in ("texts", "pairs", "labels")}
    files["training:predictions"] = cache.entry(top.step.output())
    description = {
        "models": models,
        "text_headings": base.text_headings,
        "seed": config.seed,
        "search_encoder": config.pretrained.search,
        "cv_log_loss": cache.facts(top.step)["cv_log_loss"],
        "thresholds": cache.facts(plan.thresholds)["thresholds"],
    }
    shelve(work.model, description, files)
    return [Threshold(**found) for found in description["thresholds"]]
