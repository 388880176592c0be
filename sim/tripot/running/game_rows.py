"""Jobs that keep each game's own counts, played in order with only a few chunks held at once."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from tripot.running.jobs import Job
from tripot.running.pools import Chunk
from tripot.running.runner import CHUNKS_A_WORKER, Runner
from tripot_evaluators.jit.structs import Array

_MOST_A_CHUNK = 16_384


@dataclass(frozen=True)
class EachGame(Job):
    """Its totals are a list of arrays, with a row of counts for each game."""

    def totals(self, drivers: list[Any], sides: list[Array]) -> Any:
        return [sides[0].copy()]


def _pieces(runner: Runner, jobs: Iterable[Job]) -> Iterator[tuple[Job, range]]:
    for job in map(runner.made_ready, jobs):
        left = job.games
        while left:
            size = min(_MOST_A_CHUNK, runner.chunk_size(job))
            yield job, left[:size]
            left = left[size:]


def _batches(runner: Runner, job: Job, games: range, chunk: Chunk) -> Iterator[tuple[int, Array]]:
    while (played := runner.wait_for(chunk)) is None:
        chunk = runner.pool.submit(job, games)
    runner.note_evidence(job, played)
    runner.note_pace(job, len(games), played.seconds)
    first = games.start
    for counts in played.totals:
        yield first, counts
        first += len(counts)


def counts_in_order(runner: Runner, jobs: Iterable[EachGame]) -> Iterator[tuple[Job, int, Array]]:
    """Some games of a job at a time: the number of the first, and their counts."""
    pieces, flying = _pieces(runner, jobs), deque[tuple[Job, range, Chunk]]()
    while True:
        room = max(0, CHUNKS_A_WORKER * max(1, runner.pool.workers()) - len(flying))
        flying.extend((*piece, runner.pool.submit(*piece)) for piece in islice(pieces, room))
        if not flying:
            return
        job, games, chunk = flying.popleft()
        yield from ((job, *batch) for batch in _batches(runner, job, games, chunk))
