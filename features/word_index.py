"""BM25 retrieval through tantivy, over texts that are already tokens with spaces between."""

from collections.abc import Iterable

from tantivy import Document, Index, Occur, Query, SchemaBuilder

from .core.texts import STOP_WORDS

_STOP_WORDS = frozenset(STOP_WORDS.split())
_MOST_QUERY_WORDS = 64
_WRITER_BYTES = 100_000_000


class WordIndex:
    """In memory. A text's key is its place."""

    def __init__(self, texts: Iterable[str]) -> None:
        fields = SchemaBuilder().add_unsigned_field("key", fast=True)
        self._schema = fields.add_text_field("words", tokenizer_name="whitespace", index_option="freq").build()
        index = Index(self._schema)
        with index.writer(_WRITER_BYTES, num_threads=1) as writer:
            for key, words in enumerate(texts):
                document = Document(words=" ".join(_telling(words)))
                document.add_unsigned("key", key)
                writer.add_document(document)
        index.reload()
        self._searcher = index.searcher()

    def search(self, words: str, count: int) -> tuple[list[int], list[float]]:
        """The best keys, and their scores."""
        terms = list(dict.fromkeys(_telling(words)))[:_MOST_QUERY_WORDS]
        clauses = [(Occur.Should, Query.term_query(self._schema, "words", term, "freq")) for term in terms]
        hits = self._searcher.search(Query.boolean_query(clauses), count, count=False).hits
        keys = self._searcher.fast_field_values("key", [address for _, address in hits])
        return [int(key or 0) for key in keys], [score for score, _ in hits]


def _telling(words: str) -> list[str]:
    """Stop words would take most of a search's time, for next to no weight."""
    return [word for word in words.split() if word not in _STOP_WORDS]
