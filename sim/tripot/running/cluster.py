"""Playing chunks on a Dask cluster."""

import asyncio
import logging
import pickle
import platform
import time
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

import cloudpickle

from tripot.config.errors import InputError, RunError, log
from tripot.running.jobs import Job
from tripot.running.pools import Chunk, every_core
from tripot.running.spawning import main_hidden
from tripot.version import __version__

Answer = TypeVar("Answer")

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = _CLOSE_SECONDS = 1
_MAX_LOST_CHUNKS = 20
_LOOPBACK = "127.0.0.1"
_PYTHON = platform.python_version_tuple()[:2]
_OTHER_PYTHON = "{} has Python {}, and this is " + ".".join(_PYTHON) + "; use the same on all"
_GUARD = (
    "loads(task)(payload) if python()[:2] == wanted "
    "else refusal.format('a worker', '.'.join(python()[:2]))"
)


def _task(version: str) -> Callable[[bytes], Any]:
    """A closure travels by value, so that it also runs on a worker with no Tripot, or another."""

    def tripot_chunk(payload: bytes) -> Any:
        try:
            from tripot.version import __version__ as installed
        except ImportError:
            return f"a worker has no Tripot; install version {version} on every worker"
        if installed != version:
            return (
                f"a worker has Tripot {installed}, and this is {version}; install the same on all"
            )
        from tripot.running.jobs import play

        job, games, keys = pickle.loads(payload)
        if keys != [case.key for case in job.cases]:
            return "a worker has another version of the engine or of a strategy; install the same"
        return play(job, games)

    return tripot_chunk


def _guarded(task: Callable[[bytes], Any], payload: bytes) -> Callable[[], Any]:
    """One Python's bytecode crashes another, and a worker may join at any time.

    So what reaches a worker is a line of source, which unpacks the task only if that is safe.
    """
    names = {"loads": pickle.loads, "task": cloudpickle.dumps(task), "payload": payload}
    check = {"python": platform.python_version_tuple, "wanted": _PYTHON, "refusal": _OTHER_PYTHON}
    return partial(eval, _GUARD, names | check)


def _bare(job: Job) -> Job:
    """Without the keys that it has worked out, so that a worker works out its own."""

    def strip(case: Any) -> Any:
        return case and case.played_by(map(replace, case.bots))

    return replace(job, case=strip(job.case), against=strip(job.against))


def _knock(distributed: Any, address: str) -> None:
    """A Client would wait for ever at a port that is open but silent."""

    async def greet() -> None:
        security = distributed.Security().get_connection_args("client")
        greeting = distributed.comm.connect(address, _CONNECT_SECONDS, **security)
        await (await asyncio.wait_for(greeting, _CONNECT_SECONDS)).close()

    try:
        with ThreadPoolExecutor(1) as thread:  # Jupyter's own thread has an event loop already.
            thread.submit(asyncio.run, greet()).result()
    except (ValueError, LookupError) as error:
        raise InputError(f'"{address}" is no address such as tcp://host:8786: {error}') from None
    except Exception:
        raise RunError(f"no Dask scheduler answers at {address}") from None


def _is_news(record: logging.LogRecord) -> bool:
    """A scheduler that dies while it hands over a result gets our error, and no traceback too."""
    from distributed.comm import CommClosedError

    return not (record.exc_info and isinstance(record.exc_info[1], CommClosedError))


class Cluster:
    chunk_seconds = 1.0

    def __init__(self, address: str, workers: int | None, dashboard: bool) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                'a scheduler needs the extra "cluster": pip install ".[cluster]"'
            ) from None
        for name in ("distributed", "distributed.client"):
            logging.getLogger(name).setLevel(logging.CRITICAL)
        logging.getLogger("tornado.application").addFilter(_is_news)
        self._address, self._lost = address, 0
        self._threads, self._counted = -1, 0.0
        with ExitStack() as stack:
            target: Any = address
            if address.lower() == "local":
                stack.enter_context(main_hidden())
                target = stack.enter_context(self._local(distributed, workers, dashboard))
            else:
                _knock(distributed, address)
            with warnings.catch_warnings():
                warnings.filterwarnings("ignore", r"(?s)Mismatched versions.*\| python ")
                client = distributed.Client(target, timeout=_CONNECT_SECONDS, set_as_default=False)
            stack.callback(self._disconnect)
            self._client = client
            self._check_pythons()
            self._executor = client.get_executor(pure=False)
            self._stack = stack.pop_all()

    @staticmethod
    def _local(distributed: Any, workers: int | None, dashboard: bool) -> Any:
        """Dask serves HTTP on every interface unless each of its parts is told otherwise."""
        any_port = f"{_LOOPBACK}:0"
        cluster = distributed.LocalCluster(
            n_workers=workers or every_core(),
            threads_per_worker=1,
            memory_limit=0,  # Dask would kill a worker that needs more than its share to compile.
            host=_LOOPBACK,
            dashboard_address=any_port,
            scheduler_kwargs={"dashboard": dashboard},
            silence_logs=logging.CRITICAL,
        )
        if dashboard:
            log.warning(f"Dashboard (it needs the package bokeh): {cluster.dashboard_link}")
        return cluster

    def _disconnect(self) -> None:
        with suppress(Exception):
            self._client.close(timeout=_CLOSE_SECONDS)

    def _gone(self) -> RunError:
        return RunError(f"the Dask scheduler at {self._address} no longer answers")

    def _check_pythons(self) -> None:
        try:
            found = self._client.get_versions()
        except Exception:
            raise self._gone() from None
        workers = {f"the worker at {address}": each for address, each in found["workers"].items()}
        for name, versions in {"the scheduler": found["scheduler"], **workers}.items():
            python = tuple(versions["host"]["python"].split(".")[:2])
            if python != _PYTHON:
                raise RunError(_OTHER_PYTHON.format(name, ".".join(python)))

    def workers(self) -> int:
        if time.monotonic() - self._counted > _RECOUNT_SECONDS:
            client = self._client
            if client.status != "running":
                raise self._gone()
            try:
                cores = client.sync(client.scheduler.ncores, callback_timeout=_CONNECT_SECONDS)
            except Exception:
                raise self._gone() from None
            if not cores and self._threads:
                log.warning("The cluster has no worker; waiting for one to join.")
            self._threads, self._counted = sum(cores.values()), time.monotonic()
        return max(1, self._threads)

    def submit(self, job: Job, games: range) -> Chunk:
        keys = [case.key for case in job.cases]
        task = _guarded(_task(__version__), cloudpickle.dumps((_bare(job), games, keys)))
        try:
            return self._executor.submit(task)
        except Exception:
            raise self._gone() from None

    def result(self, chunk: Future[Answer]) -> Answer | None:
        from distributed import KilledWorker

        try:
            answer = chunk.result()
        except (KilledWorker, CancelledError):
            self._lost += 1
            if self._lost > _MAX_LOST_CHUNKS:
                raise RunError("the cluster keeps losing chunks; see its workers' logs") from None
            return None
        if isinstance(answer, str):
            raise RunError(answer)
        self._lost = 0
        return answer

    def close(self) -> None:
        self._stack.close()
