"""Cutting jobs into short chunks, playing them on a pool, and adding up their tallies."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from typing import Any

from tripot.running.jobs import Job
from tripot.running.pools import Chunk, Pool
from tripot.running.progress import Progress
from tripot.running.store import Store
from tripot_evaluators.jit.structs import Array

_POLL_SECONDS = 0.1
_CHUNKS_A_WORKER = 2
_GROWTH = 32
_ADVICE = (
    "To shorten it, ask for fewer --games or rows, a looser --precision, or a faster --strategy."
)

Kind = tuple[Any, ...]
Keep = Callable[[Job, Array], Any]


def kind_of(job: Job) -> Kind:
    """Jobs of one kind need the same compiled code, and play at about the same speed."""
    cases = [case for case in (job.case, job.against) if case]
    return (job.case.game, *(bot.label for case in cases for bot in case.bots))


class Runner:
    """`seconds` is the time spent playing, and `played` the games that were not in the store."""

    def __init__(self, pool: Pool, store: Store | None = None) -> None:
        self.pool, self.store = pool, store
        self.seconds, self.played = 0.0, 0
        self.progress = Progress(_ADVICE)
        self.stage: tuple[str, float, float] | None = None
        """A study of many runs says what it is doing, its share done and its seconds left."""
        self._pace: dict[Kind, tuple[float, int]] = {}

    def seconds_a_game(self, job: Job) -> float:
        return self._pace.get(kind_of(job), (0.0, 0))[0]

    def missing(self, job: Job) -> tuple[Any, list[range]]:
        """The tally of a job's stored games, and the ranges still to play."""
        tally: Any = 0
        gaps, reached = [], job.games.start
        for games, part in self.store.find(job.key, job.games) if self.store else ():
            gaps.append(range(reached, games.start))
            tally, reached = tally + part, games.stop
        return tally, [gap for gap in (*gaps, range(reached, job.games.stop)) if gap]

    def run(self, jobs: Sequence[Job], keep: Keep = lambda _, tally: tally) -> list[Any]:
        """What `keep` makes of each job's tally."""
        found = [self.missing(job) for job in jobs]
        for job, (_, gaps) in zip(jobs, found, strict=True):
            if gaps and kind_of(job) not in self._pace:
                self._compile(job)
        started = time.perf_counter()
        try:
            return list(map(keep, jobs, _Run(self, jobs, found).finish()))
        finally:
            self.seconds += time.perf_counter() - started

    def _compile(self, job: Job) -> None:
        """Play no games, so that compiling is over before the clock starts."""
        chunk = self.pool.submit(job, range(0))
        while not wait([chunk], _POLL_SECONDS).done:
            self.pool.workers()
        self.pool.result(chunk)
        self._pace[kind_of(job)] = (0.0, 0)
        self.progress.restart()

    def chunk_size(self, job: Job) -> int:
        seconds, sample = self._pace[kind_of(job)]
        return max(1, min(sample * _GROWTH, int(self.pool.chunk_seconds / max(seconds, 1e-9))))

    def note_pace(self, job: Job, games: int, seconds: float) -> None:
        pace, sample = self._pace[kind_of(job)]
        weight = games / (games + sample)
        self._pace[kind_of(job)] = (pace + weight * (seconds / games - pace), max(sample, games))
        self.played += games


class _Run:
    def __init__(self, runner: Runner, jobs: Sequence[Job], found: list[Any]) -> None:
        self.runner, self.jobs = runner, jobs
        self.tallies = [tally for tally, _ in found]
        self.left = [sum(map(len, gaps)) for _, gaps in found]
        self.flying: dict[Chunk, tuple[int, range]] = {}
        self.examples = {kind_of(job): job for job in jobs}
        self.left_by_kind: Counter[Kind] = Counter()
        # A first game of each kind goes ahead of the rest, so that the time left is known early.
        self.waiting: deque[tuple[int, range]] = deque()
        for index, (job, (_, gaps)) in enumerate(zip(jobs, found, strict=True)):
            if gaps and kind_of(job) not in self.left_by_kind and len(self.examples) > 1:
                self.waiting.appendleft((index, gaps[0][:1]))
                gaps[0] = gaps[0][1:]
            self.waiting.extend((index, gap) for gap in gaps if gap)
            self.left_by_kind[kind_of(job)] += self.left[index]
        self.total = self.left_by_kind.total()

    def finish(self) -> list[Array]:
        runner = self.runner
        while self.waiting or self.flying:
            workers = runner.pool.workers()
            while self.waiting and len(self.flying) < _CHUNKS_A_WORKER * workers:
                self._submit(workers)
            for chunk in wait(self.flying, _POLL_SECONDS, FIRST_COMPLETED).done:
                self._collect(chunk)
            if runner.store:
                runner.store.save(if_due=True)
            self._show(workers)
        return self.tallies

    def _submit(self, workers: int) -> None:
        index, games = self.waiting.popleft()
        job = self.jobs[index]
        size = self.runner.chunk_size(job)
        size = min(size, max(size // 8, self.left_by_kind.total() // (2 * workers)) + 1)
        if games[size:]:
            self.waiting.appendleft((index, games[size:]))
        self.flying[self.runner.pool.submit(job, games[:size])] = (index, games[:size])

    def _collect(self, chunk: Chunk) -> None:
        index, games = self.flying.pop(chunk)
        job, store, result = self.jobs[index], self.runner.store, self.runner.pool.result(chunk)
        if result is None:
            self.waiting.appendleft((index, games))
            return
        tally, seconds = result
        self.tallies[index] = self.tallies[index] + tally
        self.left[index] -= len(games)
        self.left_by_kind[kind_of(job)] -= len(games)
        self.runner.note_pace(job, len(games), seconds)
        if store and self.left[index]:
            store.add(job.key, games, tally, whole=False)
        elif store:
            store.add(job.key, job.games, self.tallies[index], whole=True)

    def _show(self, workers: int) -> None:
        runner, done = self.runner, self.total - self.left_by_kind.total()
        work = (runner.seconds_a_game(self.examples[k]) * n for k, n in self.left_by_kind.items())
        seconds = sum(work) / workers
        if runner.stage:
            text, share, later = runner.stage
            runner.progress.show(text, share, max(seconds, later))
        else:
            runner.progress.show(f"{done:,} of {self.total:,} games", done / self.total, seconds)
