"""Spreading parts of a job over threads. The libraries that do the work release Python's lock."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from joblib import cpu_count
from threadpoolctl import threadpool_limits

from .row_tables import chunks

Given = TypeVar("Given")
Made = TypeVar("Made")


def each(work: Callable[[Given], Made], parts: Sequence[Given], threads: int) -> Iterator[Made]:
    if min(len(parts), threads) < 2:
        yield from map(work, parts)
        return
    pool = ThreadPoolExecutor(threads)
    try:
        with threadpool_limits(1):
            yield from pool.map(work, parts)
    finally:
        pool.shutdown(cancel_futures=True)


def in_chunks(work: Callable[[slice], Made], rows: int, size: int) -> list[Made]:
    return list(each(work, list(chunks(0, rows, size)), cpu_count())) if rows > size else [work(slice(0, rows))]
