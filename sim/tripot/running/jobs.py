"""A job is a range of games. It gives totals: integers that add up exactly, however it is cut."""

import hashlib
import time
import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from typing import Any, NamedTuple

import numpy as np

from tripot.game.cases.case import Case, PlayedGame
from tripot.game.cases.driver import Driver
from tripot.running.columns import Columns, columns_of
from tripot.running.warming import engine_compiled_beside
from tripot.stats.measures import Measure, MeasureType, Moments
from tripot.user_code.both_ways import distrust, sample
from tripot.user_code.source import Code, Observed
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Array

_BATCH = 2048
"""Games whose counts are held at once."""
_WITNESSES, _WITNESSES_OF_USERS_CODE = 3, 32


@dataclass(frozen=True)
class Job:
    """With `against`, both cases play the same deals and only `measure` is tallied."""

    case: Case
    seed: int
    games: range
    against: Case | None = None
    measure: Measure | None = None
    is_plain: bool = False
    """The users' code in it is not to be compiled."""

    @property
    def cases(self) -> list[Case]:
        return [case for case in (self.case, self.against) if case]

    @property
    def sources(self) -> list[Code]:
        return [source for case in self.cases for source in case.sources]

    @property
    def columns(self) -> Columns | None:
        return None if self.measure else columns_of(self.case.game)

    @property
    def witnesses(self) -> int:
        """How many of its first games are played again before stored ones are trusted."""
        bots = (bot for case in self.cases for bot in case.every_bot)
        if not all(bot.strategy.repeats for bot in bots):
            return 0
        return _WITNESSES_OF_USERS_CODE if self.sources else _WITNESSES

    def drivers(self, stop: int) -> list[Any]:
        """For each case, what plays its games."""
        return [Driver(case, self.seed, stop) for case in self.cases]

    def totals(self, drivers: list[Any], sides: list[Array]) -> Array:
        """Of the games that its drivers have just played, given each case's counts."""
        return _batch_totals(self, sides)

    @property
    def purpose(self) -> list[Any]:
        """What else its totals depend on."""
        return ["in detail"] * (self.case.in_detail and not self.measure)

    @cached_property
    def key(self) -> str:
        """Jobs with one key differ in their games alone."""
        identity = [self.seed, *(case.key for case in self.cases)]
        if self.measure:
            identity += [self.measure.numerator, self.measure.denominator]
        identity += self.purpose
        return hashlib.sha256(repr(identity).encode()).hexdigest()[:32]


class Played(NamedTuple):
    totals: Array
    seconds: float
    digests: dict[int, int]
    """Of those games that are witnesses, by their number."""
    observed: dict[str, Observed]
    """By the digest of each user's file."""


@cache
def _columns(game: PlayedGame) -> tuple[dict[str, int], Array]:
    """The place of each count, and the pairs of counts whose products are summed."""
    counts, products = columns_of(game)
    names = {name: place for place, name in enumerate(counts)}
    pairs = [(names[first], names[second]) for first, second in products]
    return names, np.array(pairs, np.int64).reshape(-1, 2)


@kernel
def _add_moments(counts: Array, pairs: Array, sums: Array, squares: Array, products: Array) -> None:
    for game in range(len(counts)):
        for column in range(len(sums)):
            sums[column] += counts[game, column]
            squares[column] += counts[game, column] ** 2
        for pair in range(len(pairs)):
            products[pair] += counts[game, at(pairs[pair, 0])] * counts[game, at(pairs[pair, 1])]


class CaseTotals:
    """The sums of each count, of their squares and of some products, then the game's histogram."""

    def __init__(self, game: PlayedGame, numbers: Array) -> None:
        self._names, pairs = _columns(game)
        size = len(self._names)
        self._sums, self._squares = numbers[:size].tolist(), numbers[size : 2 * size].tolist()
        self._pairs, self._products = pairs, numbers[2 * size : 2 * size + len(pairs)]
        self.histogram = numbers[2 * size + len(pairs) :]

    def moments(self, measure: Measure) -> Moments:
        x, y = self._names[measure.numerator], self._names[measure.denominator]
        sums, squares, xy = self._sums, self._squares, self._sums[x]
        if measure.denominator != "games":
            xy = int(self._products[self._pairs.tolist().index([x, y])])
        games = sums[self._names["games"]]
        return Moments(measure.kind, games, sums[x], sums[y], squares[x], squares[y], xy)


class PairTotals:
    """The sums of all products of 1, A's numerator and denominator, and B's."""

    def __init__(self, kind: MeasureType, numbers: Array) -> None:
        self.kind = kind
        self.products: list[list[int]] = numbers.reshape(5, 5).tolist()
        self.games = self.products[0][0]
        self.a, self.b = self._side(1, 2), self._side(3, 4)

    def _side(self, x: int, y: int) -> Moments:
        sums = self.products
        parts = sums[0][x], sums[0][y], sums[x][x], sums[y][y], sums[x][y]
        return Moments(self.kind, self.games, *parts)


class Stopped(Exception):
    """The stop flag was raised before a chunk ended."""


def _batch_totals(job: Job, sides: list[Array]) -> Array:
    names, pairs = _columns(job.case.game)
    if job.measure:
        wanted = [names[job.measure.numerator], names[job.measure.denominator]]
        columns = np.hstack([sides[0][:, [names["games"]]], *(side[:, wanted] for side in sides)])
        return (columns.T @ columns).ravel()
    moments = [np.zeros(size, np.int64) for size in (len(names), len(names), len(pairs))]
    _add_moments(sides[0], pairs, *moments)
    return np.concatenate([*moments, job.case.game.histogram(job.case, sides[0])])


def _digest(job: Job, sides: list[Array], row: int) -> int:
    """Of one game's counts. A new item of an array changes it only where it is not zero."""
    game = job.case.game
    named = (zip(game.counts, side[row].tolist(), strict=True) for side in sides)
    counted = [sorted(p for p in own if p[1] and p[0] not in game.later_counts) for own in named]
    return zlib.crc32(repr(counted).encode())


def play(job: Job, games: range, stop: int = 0) -> Played:
    """Some of a job's games."""
    game = job.case.game
    with engine_compiled_beside(game):
        players = job.drivers(stop)
    if job.is_plain:
        distrust(job.sources)
    if games:
        sample(job.sources, is_new_row=games.start == job.games.start)
    buffers = np.empty((len(players), min(len(games), _BATCH), len(game.counts)), np.int64)
    started, digests = time.perf_counter(), {}
    totals: Any = None
    for first in games[::_BATCH] or [games.start]:
        sides = list(buffers[:, : games.stop - first])
        for player, counts in zip(players, sides, strict=True):
            if player(first, counts) < len(counts):
                raise Stopped
        more = job.totals(players, sides)
        totals = more if totals is None else totals + more
        for number in range(first, min(games.stop, job.witnesses)):
            digests[number] = _digest(job, sides, number - first)
    observed = {source.digest: source.observed.copy() for source in job.sources}
    return Played(totals, time.perf_counter() - started, digests, observed)
