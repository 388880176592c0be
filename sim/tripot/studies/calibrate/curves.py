"""How often each skill and style of `graded` wins in the conditions of a log.

The bots' games follow the log: a condition gets the more of them, the more often it was played.
"""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.game.cases.audience import GRADED, Audience, Member
from tripot.game.cases.case import PlayedGame
from tripot.game.cases.lineup import scale_of
from tripot.game.interface import StudiedGame
from tripot.game.results.table_specs import Cell
from tripot.running.jobs import CaseTotals, Job
from tripot.running.runner import Runner
from tripot.stats.intervals import value_of
from tripot.stats.logistic import Term, smooth
from tripot.stats.skill import Curves
from tripot.studies.calibrate.log import Condition
from tripot.studies.pooling.rows import CellSums
from tripot.studies.pooling.series import Series, extend, fresh_seed, moments_of
from tripot_evaluators.jit.structs import Array

_RUNGS = 7
_STEPS_A_POINT = 10
_LEAST_VARIANCE = 0.25
"""Of a score, which is a whole number."""
_LEAST_GAMES, _GAMES_A_PLAYTEST, _MOST_GAMES = 4000, 40, 100_000
_SHARED_EVENLY = 0.2
"""This much of the games goes to the variations alike, so that a rare one still gets a curve."""
_SIZES = {
    "all": (3, 3, 0.5, 0.25, 0.1),
    "variation": (2, 0.5, 0.2, 0.1),
    "style": (0.3, 0.2, 0.1),
    "variation and style": (0.25, 0.15, 0.05),
    "case": (0.3, 0.1),
}
"""How far the curves of each family are expected to differ, in log-odds, by degree."""


def _log_odds(skills: Any) -> Any:
    return np.log(skills / (100 - np.asarray(skills)))


def _rungs(game: PlayedGame) -> np.ndarray:
    (least, most), ceiling = scale_of(game)[0], Bot(game, GRADED).strategy.ceiling()
    return np.linspace(least, ceiling[0] if ceiling else most, _RUNGS).round()


def every_grade(game: StudiedGame) -> Audience:
    """Every style, at skills from one end of the scale to the other."""
    pairs = [(skill, style) for style in scale_of(game)[1] for skill in _rungs(game).tolist()]
    members = tuple(Member(*pair, 1 / len(pairs)) for pair in pairs)
    return Audience(GRADED, members)


def usual_games(playtests: int) -> int:
    return min(max(_LEAST_GAMES, _GAMES_A_PLAYTEST * playtests), _MOST_GAMES)


def _keep(job: Job, numbers: Array) -> CellSums:
    game = StudiedGame.of(job.case)
    totals, measures = CaseTotals(game, numbers), game.measures
    kept = {"won": game.main, "length": measures[f"mean_{game.wording.length}"]}
    kept |= {"score": game.logged_score} if game.logged_score else {}
    return CellSums([Cell({}, {name: totals.moments(m.at(1)) for name, m in kept.items()})])


class Trials:
    """The bots' games. `played` counts the playtests in each condition, as the curves list them."""

    def __init__(self, played: Mapping[Condition, int]) -> None:
        self.played = played
        matches = [condition.variation.cases_for(condition.lot) for condition in played]
        variations = {
            id(c): each.variation for each, own in zip(played, matches, strict=True) for c in own
        }
        self.cases = list({id(case): case for own in matches for case in own}.values())
        places = {id(case): place for place, case in enumerate(self.cases)}
        self._variations = np.array(_numbered(list(variations.values())))
        self._means = np.zeros((len(self.cases), len(played)))
        for column, own in enumerate(matches):
            self._means[[places[id(case)] for case in own], column] = 1 / len(own)
        self._series: list[Series] = []

    def play(self, runner: Runner, seed: int, games: int) -> None:
        logged, sizes = self._means @ [*self.played.values()], Counter(self._variations.tolist())
        even = np.array([1 / len(sizes) / sizes[variation] for variation in self._variations])
        shares = (1 - _SHARED_EVENLY) * logged / logged.sum() + _SHARED_EVENLY * even
        self._series = [
            Series([Job(case, _own_seed(seed, variation), range(0))], _keep)
            for case, variation in zip(self.cases, self._variations.tolist(), strict=True)
        ]
        goals = (math.ceil(games * share) for share in shares)
        extend(runner, dict(zip(self._series, goals, strict=True)))

    def chances_of(self, audience: Audience, runner: Runner) -> np.ndarray:
        """Of a win in each condition, on as many games again."""
        goals = {}
        for series in self._series:
            (job,) = series.jobs
            case = replace(job.case, lineup=replace(job.case.lineup, audience=audience))
            own = Series(
                [replace(job, case=case, seed=fresh_seed(job.seed))], moments_of(case.game.main)
            )
            goals[own] = series.games
        extend(runner, goals)
        return np.asarray([value_of(series.sums[0]) for series in goals] @ self._means)

    def _scores(self, skills: np.ndarray) -> tuple[np.ndarray, np.ndarray] | None:
        if not StudiedGame.of(self.cases[0]).logged_score:
            return None
        games, rungs = self._sums("score", "games").sum(axis=1), _rungs(self.cases[0].game)
        means, squares = (
            np.transpose(
                [
                    np.interp(skills, rungs, own)
                    for own in self._sums("score", n).sum(axis=1) / games
                ]
            )
            @ self._means
            for n in ("x", "xx")
        )
        return means, np.maximum(squares - means**2, _LEAST_VARIANCE)

    def _sums(self, name: str, field: str) -> np.ndarray:
        """By case, style and rung."""
        blends = (cell.moments[name] for series in self._series for cell in series.sums[0])
        sums = [[getattr(part, field) for part in blend.parts] for blend in blends]
        return np.reshape(sums, (len(self.cases), -1, _RUNGS))

    def curves(self) -> Curves:
        """If there are several styles, the last curve is their mixture."""
        wins, games = self._sums("won", "x"), self._sums("won", "games")
        wins = wins * (not StudiedGame.of(self.cases[0]).is_for_score_alone)
        rungs, styles = _rungs(self.cases[0].game), games.shape[1]
        skills = np.linspace(rungs[0], rungs[-1], round(np.ptp(rungs) * _STEPS_A_POINT) + 1)
        places, wanted = (
            np.interp(_log_odds(each), _log_odds(rungs[[0, -1]]), [-1, 1])
            for each in (rungs, skills)
        )
        case, style = np.divmod(np.arange(len(self.cases) * styles), styles)
        variation = self._variations[case]
        families = (0 * case, variation, style, variation * styles + style, case)
        terms = list(map(Term, families, _SIZES.values()))
        found = smooth(wins.reshape(-1, _RUNGS), games.reshape(-1, _RUNGS), places, terms, wanted)
        chances = found.reshape(len(self.cases), styles, -1).transpose(1, 2, 0) @ self._means
        mixed = [chances.mean(axis=0, keepdims=True)] * (styles > 1)
        return Curves(
            skills, np.concatenate([chances, *mixed]), int(games.sum()), self._scores(skills)
        )

    def lengths(self, skill: float) -> np.ndarray:
        """The mean length of a game in each condition."""
        means = self._sums("length", "x").sum(axis=1) / self._sums("length", "games").sum(axis=1)
        rungs = _rungs(self.cases[0].game)
        return np.asarray([np.interp(skill, rungs, own) for own in means] @ self._means)


def _numbered(items: Sequence[Any]) -> list[int]:
    numbers: dict[Any, int] = {}
    return [numbers.setdefault(item, len(numbers)) for item in items]


def _own_seed(seed: int, variation: int) -> int:
    """Modes share their deals under one seed, and their luck would not average out."""
    return (seed + variation * 1_000_003) % 2**63
