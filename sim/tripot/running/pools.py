"""Where chunks are played."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from typing import Protocol, TypeVar

import numpy as np

from tripot.config.errors import RunError, log
from tripot.running.jobs import Job, Played, play
from tripot.running.spawning import main_hidden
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
        self._processes: Processes | None = None
        self._stop = np.zeros(1, np.int64)

    def workers(self) -> int:
        return self._workers

    def _play(self, job: Job, games: range) -> Played:
        return play(job, games, address_of(self._stop))

    def submit(self, job: Job, games: range) -> Chunk:
        if self._workers > 1 and job.case.game.holds_the_gil:
            self._processes = self._processes or Processes(self._workers)
            return self._processes.submit(job, games)
        return self._executor.submit(self._play, job, games)

    def result(self, chunk: Chunk) -> Played:
        try:
            return chunk.result()
        except BrokenProcessPool:
            raise RunError("a worker's process died; with --workers 1 its error may show") from None

    def close(self) -> None:
        self._stop[0] = 1
        if self._processes:
            self._processes.close()
        self._executor.shutdown(wait=False, cancel_futures=True)


class Processes:
    """Plain Python holds the GIL, so it needs a process for each core."""

    def __init__(self, workers: int) -> None:
        self._stack = ExitStack()
        self._stack.enter_context(main_hidden())
        context = multiprocessing.get_context("spawn")
        self._executor = ProcessPoolExecutor(workers, context, _start_worker)

    def submit(self, job: Job, games: range) -> Chunk:
        return self._executor.submit(play, job, games)

    def close(self) -> None:
        for process in list(self._executor._processes.values()):
            process.terminate()
        self._executor.shutdown(cancel_futures=True)
        self._stack.close()


def _start_worker() -> None:
    """Ctrl-C and messages are the parent's to handle, and a worker does not outlive it."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    sys.stdout = sys.stderr
    log.setLevel(logging.ERROR)

    def watch_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch_parent, daemon=True).start()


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
