"""The feature families of a pair of texts, and those of a single text."""

from typing import Any

from .family import Family


def _pair(name: str, *numbers: Any, **more: Any) -> Family:
    return Family(f"features.pair.{name}", "text", *numbers, **more)


def _graph(name: str, builder: str, *numbers: Any, **more: Any) -> Family:
    step = f"features.builders.{builder}:build"
    return Family(f"features.graph.{name}", *numbers, parts=("rows", "blank"), builder=step, **more)


def by_name(*families: Family) -> dict[str, Family]:
    """A family is named after its module."""
    return {family.module.rpartition(".")[2]: family for family in families}


PAIR_FAMILIES = by_name(
    _pair("surface", 6, 39, ("raw", "cased", "clean", "stem")),
    _pair("overlap", 2, 21, ("stem",)),
    _pair("ends", 3, 12, ("stem",)),
    _pair("fuzzy", 5, 3, ("stem",), 12),
    _pair("fuzzy_tokens", 4, 2, ("stem",), 8),
    _pair("edit", 25, 22, ("raw", "clean", "stem"), 80),
    _pair("tfidf", 3, 17, ("stem",)),
    _pair("char_ngrams", 16, 48, ("clean",), 250),
    _pair("differences", 4, 7, ("stem",)),
    _pair("places", 20, 7, ("cased", "clean")),
    _pair("topics", 40, 9, ("stem",), settings="topics"),
    _pair("word2vec", 18, 13, ("clean",), 200, files=("word_vectors",)),
    _pair("sent2vec", 500, 5, ("clean",), 500, settings="vectors"),
    _pair("sentences", 4500, 5, ("raw",), files=("sentence_encoder",)),
    _pair("codes", 10, 20, ("raw",), 60, needs=("codes",)),
    _pair("fields", 120, 130, ("raw", "clean", "stem"), 400, needs=("fields",), parts=("fields",)),
    _pair("bags", 5, 0, ("clean", "stem"), 150, form="sparse"),
    _pair("sequences", 1, 0, ("raw", "clean"), 200, form="texts"),
    _graph("degrees", "from_graph", "graph", 2, 14),
    _graph("neighbourhood", "from_graph", "graph", 1, 10),
    _graph("structure", "from_graph", "graph", 5, 7),
    _graph("neighbour_texts", "from_graph", "graph", 3, 8, ("stem",)),
    _graph("doc2vec", "from_graph", "graph", 200, 5, ("clean",), settings="vectors"),
    _graph("label_graph", "from_graph_labels", "labels", 11, 19, size=60),
    _graph("weighted_graph", "from_weights", "graph", 8, 21, weighted=True),
    _graph("likely_graph", "from_weights", "graph", 15, 19, weighted=True),
    _graph("completed_graph", "from_graph_labels", "labels", 13, 19, size=110, weighted=True),
)

TEXT_FAMILIES = by_name(
    Family("features.text.surface", cost=3, columns=7, views=("raw", "clean", "stem")),
    Family("features.text.bags", cost=5, columns=0, views=("clean", "stem"), size=150, form="sparse"),
    Family("features.text.signs", cost=6, columns=18, views=("raw", "clean", "stem")),
    Family("features.text.letter_grams", cost=15, columns=0, views=("clean",), size=800, form="sparse"),
    Family("features.text.meaning", cost=7000, columns=768, views=("raw",), size=3100, files=("sentence_encoder",)),
    Family("features.text.sequences", cost=1, columns=0, views=("raw", "clean"), size=100, form="texts"),
)
