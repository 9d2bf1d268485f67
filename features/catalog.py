"""Every feature family, and what it reads. The engine derives the rest from this."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Family:
    reads: Literal["text", "graph", "labels"]
    cost: float
    """Microseconds for each pair of short texts."""
    columns: int
    """About how many dense ones it gives, to project the models' time."""
    views: tuple[str, ...] = ()
    """The prepared forms of the texts that it needs."""
    size: float = 30
    """Bytes on disk for each pair."""
    weighted: bool = False
    """Whether it also reads layer 1's predictions, and so serves layer 2 only."""
    form: Literal["dense", "sparse", "texts"] = "dense"
    files: tuple[str, ...] = ()
    settings: str | None = None
    """The section of the configuration that it is given."""

    @property
    def per_fold(self) -> bool:
        return self.weighted or self.reads == "labels"

    @property
    def builder(self) -> str:
        return "from_weights" if self.weighted and self.reads == "graph" else f"from_{self.reads}"


FAMILIES = {
    "surface": Family("text", 6, 39, ("raw", "cased", "clean", "stem")),
    "overlap": Family("text", 2, 21, ("stem",)),
    "ends": Family("text", 3, 12, ("stem",)),
    "fuzzy": Family("text", 5, 3, ("stem",), 12),
    "fuzzy_tokens": Family("text", 4, 2, ("stem",), 8),
    "edit": Family("text", 25, 22, ("raw", "clean", "stem"), 80),
    "tfidf": Family("text", 3, 17, ("stem",)),
    "char_ngrams": Family("text", 16, 48, ("clean",), 250),
    "differences": Family("text", 4, 7, ("stem",)),
    "places": Family("text", 20, 7, ("cased", "clean")),
    "topics": Family("text", 40, 9, ("stem",), settings="topics"),
    "word2vec": Family("text", 18, 13, ("clean",), 200, files=("word_vectors",)),
    "sent2vec": Family("text", 500, 5, ("clean",), 500, settings="vectors"),
    "sentences": Family("text", 4500, 5, ("raw",), files=("sentence_encoder",)),
    "bags": Family("text", 5, 0, ("clean", "stem"), 150, form="sparse"),
    "sequences": Family("text", 1, 0, ("raw", "clean"), 200, form="texts"),
    "degrees": Family("graph", 2, 14),
    "neighbourhood": Family("graph", 1, 10),
    "structure": Family("graph", 5, 7),
    "neighbour_texts": Family("graph", 3, 8, ("stem",)),
    "doc2vec": Family("graph", 200, 5, ("clean",), settings="vectors"),
    "label_graph": Family("labels", 11, 19, size=60),
    "weighted_graph": Family("graph", 8, 21, weighted=True),
    "likely_graph": Family("graph", 15, 19, weighted=True),
    "completed_graph": Family("labels", 13, 19, size=110, weighted=True),
}

GROUPS = ("text", "graph", "labels", "weighted")


def group_of(name: str) -> str | None:
    """The word that stands for this family among a model's inputs. Bags and texts must be named themselves."""
    family = FAMILIES[name]
    return None if family.form != "dense" else "weighted" if family.weighted else family.reads


def module_of(name: str) -> str:
    return f"features.{'pair' if FAMILIES[name].reads == 'text' else 'graph'}.{name}"
