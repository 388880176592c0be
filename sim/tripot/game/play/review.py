"""Judging moves by playing them out: a hint before a move, and a review after the game."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from tripot.config.values import Row
from tripot.game.play.match import Match
from tripot.game.play.move_odds import MoveOdds
from tripot.stats.differences import tango
from tripot.stats.intervals import ALPHA, Estimate, wilson, z_for
from tripot_evaluators.jit.structs import Array

HINT_GAMES = 6000
SCREENING_GAMES = 1500
"""Each is shared among the moves of one position."""
CHART_WORLDS = 500
VERDICT_WORLDS = 2500
MOST_POSITIONS = 160
"""A longer game is charted in evenly spaced places."""
FEWEST_SUSPECTS, COSTLIEST = 20, 5
_FEWEST_WORLDS = 30
_SECONDS = 1.5
_CHART_SEED, _SCREENING_SEED, _VERDICT_SEED, _SECOND_LOOK_SEED = range(_SEEDS := 4)


def _chance(wins: Array) -> Row:
    found = wilson(float(wins.mean()), len(wins), z_for(ALPHA))
    return {"chance": found.value, "low": found.low, "high": found.high, "games": len(wins)}


def _gain(wins: Array, others: Array, claims: int) -> Estimate:
    """Of one move over another, in the same worlds. All the `claims` hold together at 95%."""
    gained, lost = int((wins & ~others).sum()), int((others & ~wins).sum())
    return tango(gained, lost, len(wins), z_for(ALPHA / claims))


def _worlds(games: int, moves: int) -> int:
    return max(_FEWEST_WORLDS, games // moves)


class Choice(NamedTuple):
    """A position with more than one move, as its player saw it."""

    step: int
    """How many moves came before."""
    seat: int
    view: Any
    names: dict[int, str]
    made: int
    """The move, once it is known."""

    @classmethod
    def of(cls, match: Match, move: int = -1) -> "Choice":
        names = {legal: match.name_of(legal) for legal in match.legal()}
        return cls(len(match.made), match.seat, match.view(), names, move)


def hint(choice: Choice, odds: MoveOdds) -> list[Row]:
    """The moves, best first. Those that cannot be told from the best are `close`."""
    moves = list(choice.names)
    worlds = _worlds(HINT_GAMES, len(moves))
    wins = odds.wins(choice.view, choice.seat, moves, worlds, choice.step, _SECONDS).T
    ranked = sorted(zip(choice.names.values(), wins, strict=True), key=lambda pair: -pair[1].sum())
    best, pairs = ranked[0][1], max(1, math.comb(len(moves), 2))
    return [
        {"move": name, **_chance(own), "close": _gain(best, own, pairs).low <= 0}
        for name, own in ranked
    ]


class Suspect(NamedTuple):
    cost: float
    """What the move seems to have cost."""
    choice: Choice
    better: int


def _worst(suspects: Iterable[Suspect], most: int) -> list[Suspect]:
    return sorted((each for each in suspects if each.cost > 0), key=lambda each: -each.cost)[:most]


class Review:
    """One seat's chance after each choice, and the costliest moves of the `judged` seats.

    Every choice is screened, and those that look worst get a second look. The costliest are then
    measured in worlds that played no part in picking them, and kept if they clearly cost something.
    """

    def __init__(
        self, choices: Sequence[Choice], odds: MoveOdds, seat: int, judged: Sequence[int]
    ) -> None:
        self._odds, self._seat = odds, seat
        self._charted = choices[:: math.ceil(len(choices) / MOST_POSITIONS) or 1]
        self.choices = [choice for choice in choices if choice.seat in judged]
        self._suspects = max(FEWEST_SUSPECTS, len(self.choices) // 8)
        self.chart: list[Row] = []
        self.costliest: list[Row] = []

    def _wins(self, choice: Choice, moves: list[int], worlds: int, seed: int) -> Array:
        return self._odds.wins(choice.view, self._seat, moves, worlds, seed, _SECONDS).T

    def _screen(self, choice: Choice, games: int, seed: int) -> Suspect:
        moves = list(choice.names)
        wins = self._wins(choice, moves, _worlds(games, len(moves)), seed + _SEEDS * choice.step)
        chances = dict(zip(moves, wins.mean(axis=1).tolist(), strict=True))
        own = chances.pop(choice.made)
        better = max(chances, key=chances.__getitem__)
        return Suspect(chances[better] - own, choice, better)

    def _verdict(self, choice: Choice, better: int, claims: int) -> Row:
        made, other = self._wins(choice, [choice.made, better], VERDICT_WORLDS, _VERDICT_SEED)
        cost = _gain(other, made, claims)
        return {
            **{"step": choice.step, "seat": choice.seat, "games": len(made)},
            **{"move": choice.names[choice.made], "better": choice.names[better]},
            **{"cost": cost.value, "low": cost.low, "high": cost.high, "close": cost.low <= 0},
        }

    def _steps(self) -> Iterator[None]:
        for choice in self._charted:
            (wins,) = self._wins(choice, [choice.made], CHART_WORLDS, _CHART_SEED)
            self.chart.append({"step": choice.step, **_chance(wins)})
            yield
        screened, suspects, verdicts = [], [], []
        for choice in self.choices:
            screened.append(self._screen(choice, SCREENING_GAMES, _SCREENING_SEED))
            yield
        for suspect in _worst(screened, self._suspects):
            suspects.append(self._screen(suspect.choice, 2 * SCREENING_GAMES, _SECOND_LOOK_SEED))
            yield
        for _, choice, better in (worst := _worst(suspects, COSTLIEST)):
            verdicts.append(self._verdict(choice, better, len(worst)))
            yield
        costly = (verdict for verdict in verdicts if not verdict["close"])
        self.costliest = sorted(costly, key=lambda verdict: -verdict["cost"])

    def work(self) -> Iterator[float]:
        """Fill in `chart` and `costliest`, pausing often to give the share that is done."""
        total = len(self._charted) + len(self.choices) + self._suspects + COSTLIEST + 1
        return (done / total for done, _ in enumerate(self._steps(), 1))
