"""Settings that a library reads from the environment as it starts, kept from the user's other libraries."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from threading import RLock

_one_at_a_time = RLock()


@contextmanager
def environment(**variables: str) -> Iterator[None]:
    """Afterwards the environment is as it was, also where the library itself wrote to it."""
    with _one_at_a_time:
        before = dict(os.environ)
        os.environ.update(variables)
        try:
            yield
        finally:
            for name in os.environ.keys() - before.keys():
                del os.environ[name]
            os.environ.update(before)
