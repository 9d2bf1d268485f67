"""Ranking a question's answers: the job's public names."""

from .jobs.answers.evaluating import Evaluation, evaluate
from .jobs.answers.ranking import Answer, Ranker, ask, rank
from .jobs.answers.training import Trained, train

__all__ = ["Answer", "Evaluation", "Ranker", "Trained", "ask", "evaluate", "rank", "train"]
