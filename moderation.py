"""Moderating posts and accounts: the job's public names."""

from .jobs.moderation.evaluating import Evaluation, evaluate
from .jobs.moderation.moderator import Moderator
from .jobs.moderation.review_queue import ReviewQueue
from .jobs.moderation.scoring import score
from .jobs.moderation.training import Trained, train

__all__ = ["Evaluation", "Moderator", "ReviewQueue", "Trained", "evaluate", "score", "train"]
