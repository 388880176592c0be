"""Where chunks are played."""

import os
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import Protocol, TypeVar

import numpy as np

from tripot.running.jobs import Job, Played, play
from tripot_evaluators.jit.structs import address_of

T = TypeVar("T")
Chunk = Future[Played]
POLL_SECONDS = 0.1


class Pool(Protocol):
    chunk_seconds: float

    def workers(self) -> int: ...

    def submit(self, job: Job, games: range) -> Chunk: ...

    def result(self, chunk: Chunk) -> Played | None:
        """None if the chunk was lost, and must be played again."""

    def close(self) -> None: ...


def every_core() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Threads:
    """Kernels free the GIL, so threads scale, and the main one stays free to answer Ctrl-C."""

    chunk_seconds = 0.2

    def __init__(self, workers: int | None) -> None:
        self._workers = workers or every_core()
        self._executor = ThreadPoolExecutor(self._workers, "tripot")
        self._stop = np.zeros(1, np.int64)

    def workers(self) -> int:
        return self._workers

    def _play(self, job: Job, games: range) -> Played:
        return play(job, games, address_of(self._stop))

    def submit(self, job: Job, games: range) -> Chunk:
        return self._executor.submit(self._play, job, games)

    def result(self, chunk: Chunk) -> Played:
        return chunk.result()

    def close(self) -> None:
        self._stop[0] = 1
        self._executor.shutdown(wait=False, cancel_futures=True)


def interruptibly(work: Callable[[], T]) -> T:
    """Do some work on another thread, so that Ctrl-C is heard even inside compiled code."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([outcome], POLL_SECONDS).done:
        pass
    return outcome.result()
