"""Stopping a study from another thread, when its answer is no longer wanted."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_signal: ContextVar[threading.Event | None] = ContextVar("signal", default=None)


class Cancelled(Exception):
    pass


@contextmanager
def cancelled_by(signal: threading.Event, seconds: float) -> Iterator[None]:
    """Work in this block raises Cancelled soon after the signal is set, or its time is up."""
    earlier, limit = _signal.set(signal), threading.Timer(seconds, signal.set)
    limit.daemon = True
    limit.start()
    try:
        stop_if_cancelled()
        yield
    finally:
        limit.cancel()
        _signal.reset(earlier)


def stop_if_cancelled() -> None:
    if (signal := _signal.get()) and signal.is_set():
        raise Cancelled
