"""One model of every game of a search: of settings, modes, numbers of players and setups at once.

It is a Bayesian linear regression on log odds. Each setting has an effect that all the modes share,
and smaller ones of its own in each mode, at each number of players and in each setup. So a game
played anywhere tells of every forecast. What does not add up is left to each candidate.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import reduce
from operator import add
from typing import Any, NamedTuple

import numpy as np
from scipy.linalg import cho_solve, cholesky, solve_triangular
from scipy.special import expit, logit

from tripot.game.cases.case import Case
from tripot.stats.intervals import value_of, variance
from tripot.studies.balance.spaces import Point, Space, is_number
from tripot.studies.demands.demand import Floats
from tripot.studies.pooling.series import Series

_SHARED, _OF_MODE, _OF_LABEL, _OF_BOTH, _OF_CASE = 3.0, 0.8, 0.5, 0.3, 0.15
"""What each part of an effect may be before any game, over a setting's whole range."""
_A_SWITCH = 0.3
"""A change that is no number counts as this share of a range."""
_LEFT_OVER, _LEFT_OVER_BY_LABEL = 0.15, 0.05
_LIKE_GAMES = 30
"""A case's few games are read on a scale that so many of its candidate's others help to set."""
_MOST_WEIGHTS = 3500
_EDGE, _PLACES = 1e-3, 5

Candidate = tuple[str, Point]


def _terms(space: Space, point: Point) -> dict[Hashable, float]:
    """A parabola for each setting that is a number, and a step for each value of any other."""
    terms: dict[Hashable, float] = {(): 1}
    for (name, values), home, value in zip(space.axes.items(), space.home, point, strict=True):
        if value != home and is_number(home):
            moved = (value - home) / (values[-1] - values[0])
            terms |= {(name, "slope"): moved, (name, "bend"): moved**2}
        elif value != home:
            terms[name, "value", value] = _A_SWITCH
    return terms


def _labels(case: Case) -> list[tuple[str, Any]]:
    return [label for label in case.labels.items() if label[0] not in ("mode", "strategy")]


def _context(mode: str, case: Case, detail: int) -> dict[Hashable, float]:
    """The parts of an effect that hold in one case, each with its usual size."""
    parts: list[dict[Hashable, float]] = [
        {(): _SHARED, mode: _OF_MODE},
        dict.fromkeys(_labels(case), _OF_LABEL),
        {(mode, label): _OF_BOTH for label in _labels(case)},
    ]
    return reduce(dict.__or__, parts[:detail])


def _numbered(rows: Mapping[str, Sequence[Mapping[Hashable, float]]]) -> dict[str, Floats]:
    """As matrices with the same columns."""
    names = list(dict.fromkeys(name for own in rows.values() for row in own for name in row))
    places = {name: place for place, name in enumerate(names)}
    matrices = {mode: np.zeros((len(own), len(names))) for mode, own in rows.items()}
    for mode, own in rows.items():
        for line, row in zip(matrices[mode], own, strict=True):
            line[[places[name] for name in row]] = list(row.values())
    return matrices


def _left_over(cases: Sequence[Case]) -> Floats:
    """How a candidate's cases may depart together from what the effects add up to."""
    labels = _numbered({"": [dict.fromkeys(_labels(case), 1.0) for case in cases]})[""]
    return _LEFT_OVER**2 + _LEFT_OVER_BY_LABEL**2 * (labels @ labels.T + np.eye(len(cases)))


class _Evidence(NamedTuple):
    """What one candidate's games say of the weights in `columns`."""

    games: int
    columns: Any
    design: Floats
    seen: Floats
    trust: Floats
    """The inverse of the covariance of what is left, luck included."""


class Model:
    """`unit` is what counts as one in an amount, such as a score. Rates have None."""

    def __init__(
        self,
        points: Mapping[str, Sequence[Point]],
        spaces: Mapping[str, Space],
        present: Mapping[str, Series],
        unit: float | None,
    ) -> None:
        self._unit, self._origin = unit, value_of(reduce(add, next(iter(present.values())).sums))
        self._places = {m: {point: n for n, point in enumerate(own)} for m, own in points.items()}
        self._terms = _numbered({m: [_terms(spaces[m], p) for p in points[m]] for m in points})
        for detail in (3, 2, 1):
            rows = {m: [_context(m, c, detail) for c in own.cases] for m, own in present.items()}
            self._contexts = _numbered(rows)
            self._shape = [next(iter(x.values())).shape[1] for x in (self._terms, self._contexts)]
            if np.prod(self._shape) <= _MOST_WEIGHTS:
                break
        ends = np.cumsum([np.prod(self._shape), *(len(own.cases) for own in present.values())])
        self._own = dict(zip(present, map(np.arange, ends, ends[1:]), strict=False))
        self._size = int(ends[-1])
        self._left = {mode: _left_over(own.cases) for mode, own in present.items()}
        self._evidence: dict[Candidate, _Evidence] = {}

    def _seen(self, series: Series) -> tuple[Floats, Floats]:
        """Each case's figure on the model's scale, and the variance of its luck there."""
        whole = reduce(add, series.sums)
        x, y = np.array([(sums.x, sums.y) for sums in series.sums], float).T
        if self._unit:
            luck = max(variance(whole) * len(x), _EDGE**2) / self._unit**2
            return (x / y - self._origin) / self._unit, np.full(len(x), luck)
        near = (x + _LIKE_GAMES * (whole.x + 1) / (whole.y + 2)) / (y + _LIKE_GAMES)
        slope, y = near * (1 - near), np.maximum(y, _EDGE)
        return logit(near) + (x / y - near) / slope, 1 / (y * slope)

    def _weigh(self, mode: str, point: Point, series: Series) -> _Evidence:
        terms, context = self._terms[mode][self._places[mode][point]], self._contexts[mode]
        used, met = np.flatnonzero(terms), np.flatnonzero(context.any(axis=0))
        columns = np.append(used[:, None] * self._shape[1] + met, self._own[mode])
        design = np.hstack([np.kron(terms[used], context[:, met]), _OF_CASE * np.eye(len(context))])
        seen, luck = self._seen(series)
        trust: Any = np.linalg.inv(self._left[mode] + np.diag(luck))
        return _Evidence(series.games, columns, design, seen, trust)

    def fit(self, played: Mapping[Candidate, Series]) -> None:
        precision, pull = np.eye(self._size), np.zeros(self._size)
        for candidate, series in played.items():
            own = self._evidence.get(candidate)
            if not own or own.games != series.games:
                own = self._evidence[candidate] = self._weigh(*candidate, series)
            weighed = own.design.T @ own.trust
            precision[np.ix_(own.columns, own.columns)] += weighed @ own.design
            pull[own.columns] += weighed @ own.seen
        self._root = cholesky(precision, overwrite_a=True, check_finite=False)
        self._weights = cho_solve((self._root, False), pull, check_finite=False)

    def _levels(self, weights: Floats, luck: np.random.Generator | None) -> Iterator[Floats]:
        shared = weights[: np.prod(self._shape)].reshape(self._shape)
        for mode, terms in self._terms.items():
            scaled = terms @ shared @ self._contexts[mode].T + _OF_CASE * weights[self._own[mode]]
            left = self._left[mode]
            for point, own in ((p, e) for (m, p), e in self._evidence.items() if m == mode):
                line, gain = scaled[self._places[mode][point]], left @ own.trust
                line += gain @ (own.seen - line)
                if luck:
                    line += np.linalg.cholesky(left - gain @ left) @ luck.standard_normal(len(line))
            yield self._origin + self._unit * scaled if self._unit else expit(scaled)

    def forecast(self, luck: np.random.Generator | None = None) -> dict[str, Floats]:
        """By mode, point and case. With `luck`, one of the truths that the games allow."""
        weights = self._weights
        if luck:
            drawn = luck.standard_normal(self._size)
            weights = weights + solve_triangular(self._root, drawn, check_finite=False)
        # Rounded, so that the last digits of the arithmetic never choose a candidate.
        rounded = (levels.round(_PLACES) for levels in self._levels(weights, luck))
        return dict(zip(self._terms, rounded, strict=True))
