"""Ranking a question's answers: the job's public names."""

from .jobs.answers.evaluating import Evaluation, evaluate
from .jobs.answers.ranking import Answer, Ranker, ask, rank
from .jobs.answers.training import train
from .stacking.results import ModelScore as Trained

__all__ = ["Answer", "Evaluation", "Ranker", "Trained", "ask", "evaluate", "rank", "train"]
