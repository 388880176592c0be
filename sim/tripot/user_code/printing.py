"""What a user's code prints goes to standard error, and never into a table."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

_lock = threading.Lock()
_set_aside: list[TextIO] = []


@contextmanager
def output_set_aside() -> Iterator[None]:
    """Threads may leave in any order: the last to do so brings back what the first found."""
    with _lock:
        _set_aside.append(sys.stdout)
        sys.stdout = sys.stderr
    try:
        yield
    finally:
        with _lock:
            sys.stdout = _set_aside.pop()
