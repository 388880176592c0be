"""Cutting jobs into short chunks, playing them on a pool, and adding up their totals."""

import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from concurrent.futures import FIRST_COMPLETED, wait
from dataclasses import replace
from typing import Any, TypeVar

from tripot.config.errors import InputError, RunError, warn
from tripot.console.progress import Progress
from tripot.running.evidence import Evidence
from tripot.running.jobs import Job, Played
from tripot.running.pools import POLL_SECONDS, Chunk, Pool
from tripot.running.store import Store
from tripot.user_code.both_ways import differs_note, distrust
from tripot_evaluators.jit.structs import Array

CHUNKS_A_WORKER = 2
_GROWTH = 32
_ADVICE = (
    "To shorten it, ask for fewer --games or rows, a looser --precision, or a faster --strategy."
)

T = TypeVar("T")
Workload = tuple[Any, ...]
Keep = Callable[[Job, Array], Any]


class _CompiledDiffers(Exception):
    """It holds the user's file."""


def workload_of(job: Job) -> Workload:
    """Jobs of one workload need the same compiled code, and play at about the same speed."""
    return (job.case.game, *(label for case in job.cases for label in case.lineup.labels))


class Runner:
    """`seconds` is the time spent playing, and `played` the games that were not in the store.

    With `overwrite`, stored games that may be stale are played again. Without, they are refused.
    """

    def __init__(self, pool: Pool, store: Store | None = None, *, overwrite: bool = False) -> None:
        self.pool, self.store, self.overwrite = pool, store, overwrite
        self.seconds, self.played = 0.0, 0
        self.progress = Progress(_ADVICE)
        self.stage: tuple[str, float, float | None] | None = None
        """A study of many runs says what it is doing, its share done and its seconds left."""
        self.kept: list[Any] = []
        """Of the last run, though it was stopped: what each job gave, or None before its end."""
        self._distrusted: set[str] = set()
        """The digests of users' files that have made other moves compiled than as plain Python."""
        self._pace: dict[Workload, tuple[float, int]] = {}
        self._trusted: set[str] = set()

    def seconds_a_game(self, job: Job) -> float:
        return self._pace.get(workload_of(job), (0.0, 0))[0]

    def _may_reuse(self, job: Job) -> bool:
        """No digest covers all that a user's code may depend on."""
        if self.store is None:
            return False
        self.store.adopt(job)
        if (job.is_plain or (self.overwrite and job.sources)) and job.key not in self._trusted:
            self.store.forget(job)
        return self.store.holds(job)

    def split(self, job: Job) -> tuple[list[range], list[range]]:
        """The ranges of a job's games that are stored, and those still to play."""
        parts = self.store.parts(job) if self.store and self._may_reuse(job) else []
        starts = [job.games.start, *(part.stop for part in parts)]
        stops = [*(part.start for part in parts), job.games.stop]
        return parts, list(filter(None, map(range, starts, stops)))

    def _vouch(self, store: Store, jobs: Sequence[Job]) -> None:
        """Play the first games of each stored job again, before the rest are trusted."""
        new = {job.key: job for job in jobs if job.key not in self._trusted}
        trials = {}
        for job in filter(self._may_reuse, new.values()):
            stored = store.parts(replace(job, games=range(job.games.stop)))
            trials[job.key] = range(min(job.witnesses, stored[0].stop if stored else 0))
        chunks = {key: self.pool.submit(new[key], games) for key, games in trials.items()}
        for key, chunk in chunks.items():
            while (again := self.wait_for(chunk)) is None:
                chunk = self.pool.submit(new[key], trials[key])
            self._judge(store, new[key], again)
        self._trusted |= set(new)

    def _judge(self, store: Store, job: Job, again: Played) -> None:
        if doubt := store.evidence(job).doubt(job, again):
            if not self.overwrite:
                raise InputError(
                    f"the games stored for {job.case.labels['strategy']} may be stale: {doubt}; "
                    "use another folder, or --overwrite"
                )
            store.forget(job)
        self.note_evidence(job, again)

    def note_evidence(self, job: Job, played: Played) -> None:
        for source in job.sources:
            if played.observed[source.digest].differs and source.digest not in self._distrusted:
                raise _CompiledDiffers(source)
        evidence = Evidence.of(played)
        if name := evidence.changed_file(job):
            raise RunError(f"{name} has changed during the run, or is not the same on a worker")
        if self.store:
            self.store.add_evidence(job, evidence)

    def _as_trusted(self, job: Job) -> Job:
        is_plain = self._distrusted and any(s.digest in self._distrusted for s in job.sources)
        return replace(job, is_plain=True) if is_plain else job

    def guarded(self, play: Callable[[], T]) -> tuple[T, list[str]]:
        """What `play` gives, and warnings. It starts again if compiled code proves wrong."""
        warnings: list[str] = []
        while True:
            try:
                return play(), warnings
            except _CompiledDiffers as error:
                (source,) = error.args
                distrust([source])
                self._distrusted.add(source.digest)
                self._trusted, self._pace = set(), {}
                warnings.append(differs_note(source))
                warn(warnings[-1])

    def made_ready(self, job: Job) -> Job:
        """To be cut into chunks by something other than `run`."""
        job = self._as_trusted(job)
        job.case.game.prepare()
        if workload_of(job) not in self._pace:
            self._compile(job)
        return job

    def run(self, jobs: Sequence[Job], keep: Keep = lambda _, totals: totals) -> list[Any]:
        """What `keep` makes of each job's totals."""
        self.kept = []
        jobs = [self._as_trusted(job) for job in jobs]
        for game in {job.case.game for job in jobs}:
            game.prepare()
        if self.store:
            self._vouch(self.store, jobs)
        run = _Run(self, jobs, keep)
        self.kept = run.kept
        for workload in run.left_by_workload.keys() - self._pace.keys():
            self._compile(run.examples[workload])
        started = time.perf_counter()
        try:
            return run.finish()
        finally:
            self.seconds += time.perf_counter() - started

    def show_stage(self, seconds: float = 0) -> None:
        """The study has at least so many `seconds` left."""
        if self.stage:
            text, share, later = self.stage
            text = f"{text} ({self.played:,} games so far)"
            self.progress.show(text, share, None if later is None else max(seconds, later))

    def wait_for(self, chunk: Chunk) -> Played | None:
        self.show_stage()
        while not wait([chunk], POLL_SECONDS).done:
            self.pool.workers()
            self.show_stage()
        return self.pool.result(chunk)

    def _compile(self, job: Job) -> None:
        """Play no games, so that compiling is over before the clock starts."""
        self.wait_for(self.pool.submit(job, range(0)))
        self._pace[workload_of(job)] = (0.0, 0)
        if not self.stage:
            self.progress.restart()

    def chunk_size(self, job: Job) -> int:
        seconds, sample = self._pace[workload_of(job)]
        return max(1, min(sample * _GROWTH, int(self.pool.chunk_seconds / max(seconds, 1e-9))))

    def note_pace(self, job: Job, games: int, seconds: float) -> None:
        pace, sample = self._pace[workload_of(job)]
        weight = games / (games + sample)
        if sample == 1:  # The first game may have had to wait for more compiling.
            pace = min(pace, seconds / games)
        self._pace[workload_of(job)] = (
            pace + weight * (seconds / games - pace),
            max(sample, games),
        )
        self.played += games


class _Run:
    """A job's totals are held only while it is under way."""

    def __init__(self, runner: Runner, jobs: Sequence[Job], keep: Keep) -> None:
        self.runner, self.jobs, self.keep = runner, jobs, keep
        self.kept: list[Any] = [None] * len(jobs)
        self.parts: dict[int, list[range]] = {}
        self.totals: dict[int, Any] = {}
        self.left = [0] * len(jobs)
        self.flying: dict[Chunk, tuple[int, range]] = {}
        self.waiting: deque[tuple[int, range]] = deque()
        self.examples = {workload_of(job): job for job in jobs}
        self.left_by_workload: Counter[Workload] = Counter()
        for index, job in enumerate(jobs):
            self._enter(index, job)
        self.total = self.left_by_workload.total()

    def _enter(self, index: int, job: Job) -> None:
        self.parts[index], gaps = self.runner.split(job)
        self.left[index] = sum(map(len, gaps))
        if not gaps:
            self.kept[index] = self.keep(job, self._stored(index))
            return
        if workload_of(job) not in self.left_by_workload and len(self.examples) > 1:
            # A first game of each workload goes ahead, so that the time left is known early.
            self.waiting.appendleft((index, gaps[0][:1]))
            gaps[0] = gaps[0][1:]
        self.waiting.extend((index, gap) for gap in gaps if gap)
        self.left_by_workload[workload_of(job)] += self.left[index]

    def _stored(self, index: int) -> Any:
        """The sum of a job's stored games, given once."""
        store, parts = self.runner.store, self.parts.pop(index, ())
        return sum(store.totals(self.jobs[index], part) for part in parts) if store else 0

    def finish(self) -> list[Any]:
        runner = self.runner
        while self.waiting or self.flying:
            workers = runner.pool.workers()
            while self.waiting and len(self.flying) < CHUNKS_A_WORKER * workers:
                self._submit(workers)
            for chunk in wait(self.flying, POLL_SECONDS, FIRST_COMPLETED).done:
                self._collect(chunk)
            if runner.store:
                runner.store.save(if_due=True)
            self._show(workers)
        return self.kept

    def _submit(self, workers: int) -> None:
        index, games = self.waiting.popleft()
        job = self.jobs[index]
        size = self.runner.chunk_size(job)
        size = min(size, max(size // 8, self.left_by_workload.total() // (2 * workers)) + 1)
        if games[size:]:
            self.waiting.appendleft((index, games[size:]))
        self.flying[self.runner.pool.submit(job, games[:size])] = (index, games[:size])

    def _collect(self, chunk: Chunk) -> None:
        index, games = self.flying.pop(chunk)
        job, store, played = self.jobs[index], self.runner.store, self.runner.pool.result(chunk)
        if played is None:
            self.waiting.appendleft((index, games))
            return
        self.runner.note_evidence(job, played)
        self.totals[index] = self.totals.get(index, 0) + self._stored(index) + played.totals
        self.left[index] -= len(games)
        self.left_by_workload[workload_of(job)] -= len(games)
        self.runner.note_pace(job, len(games), played.seconds)
        if store and self.left[index]:
            store.add(job, games, played.totals, whole=False)
        elif store:
            store.add(job, job.games, self.totals[index], whole=True)
        if not self.left[index]:
            self.kept[index] = self.keep(job, self.totals.pop(index))

    def _show(self, workers: int) -> None:
        runner, done = self.runner, self.total - self.left_by_workload.total()
        work = (
            runner.seconds_a_game(self.examples[k]) * n for k, n in self.left_by_workload.items()
        )
        seconds = sum(work) / workers
        if runner.stage:
            runner.show_stage(seconds)
        else:
            runner.progress.show(f"{done:,} of {self.total:,} games", done / self.total, seconds)
