"""Where chunks are played."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Protocol

import numpy as np

from tripot.running.jobs import Job, play
from tripot_evaluators.jit.structs import Array, address_of

Chunk = Future[tuple[Array, float]]


class Pool(Protocol):
    chunk_seconds: float

    def workers(self) -> int: ...

    def submit(self, job: Job, games: range) -> Chunk: ...

    def result(self, chunk: Chunk) -> tuple[Array, float] | None:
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

    def _play(self, job: Job, games: range) -> tuple[Array, float]:
        return play(job, games, address_of(self._stop))

    def submit(self, job: Job, games: range) -> Chunk:
        return self._executor.submit(self._play, job, games)

    def result(self, chunk: Chunk) -> tuple[Array, float]:
        return chunk.result()

    def close(self) -> None:
        self._stop[0] = 1
        self._executor.shutdown(wait=False, cancel_futures=True)
