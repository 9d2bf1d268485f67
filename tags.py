"""Suggesting tags: the job's public names."""

from .jobs.tags.adding import add
from .jobs.tags.evaluating import Evaluation, evaluate
from .jobs.tags.suggesting import suggest
from .jobs.tags.tagger import Suggestion, Tagger
from .jobs.tags.training import Trained, train

__all__ = ["Evaluation", "Suggestion", "Tagger", "Trained", "add", "evaluate", "suggest", "train"]
