"""Keeps Python's search for reference cycles out of the way.

Numba's objects and a trace's records are many, and all live on. Searching them again and again took a fifth of a run.
"""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager

RARELY = 100_000  # new objects between searches


def collect_rarely() -> None:
    """For a process of our own."""
    gc.set_threshold(RARELY)
    atexit.register(gc.freeze)


@contextmanager
def collecting_rarely() -> Iterator[None]:
    """For a run in the user's process."""
    before = gc.get_threshold()
    is_ours = 0 < before[0] < RARELY  # else it is off, or a run in another thread will restore it
    if is_ours:
        gc.set_threshold(RARELY)
    try:
        yield
    finally:
        if is_ours:
            gc.set_threshold(*before)
