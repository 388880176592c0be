"""Guessing what untried rules will measure, from those that were tried."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tripot.stats.intervals import Estimate
from tripot.stats.measures import AMOUNTS
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.spaces import Point, Space, is_number

_EDGE = 1e-3
"""Levels are kept this far from 0 and 1, where the scale has no end."""
_MISFIT = 0.1
"""The curves are trusted less far from the target: their error is this share of the distance."""
_VAGUENESS = 3.0
"""What an effect may be before any game has shown it, over the whole range of a setting."""
_INTERPLAY = 0.2
"""The effects do not quite add up: the standard deviation of what is left."""
_HOPE = 1.5
"""A forecast is given the benefit of this many standard errors."""
_TOLERANCES_A_UNIT = 25
"""On a score's scale, as there are points of a middling rate in a unit of log odds."""

Scale = Callable[[NDArray[np.float64]], NDArray[np.float64]]


def _terms(space: Space, points: Sequence[Point]) -> NDArray[np.float64]:
    """A parabola for each setting that is a number, and a step for each value of any other."""
    columns = [np.ones(len(points))]
    for place, values in enumerate(space.axes.values()):
        home, taken = space.home[place], [point[place] for point in points]
        if not is_number(home):
            columns += [np.array([x == value for x in taken]) for value in values if value != home]
        elif values[1:]:
            moved = (np.array(taken, float) - home) / (values[-1] - values[0])
            columns += [moved, moved**2]
    return np.column_stack(columns)


def _scale(goal: Goal, seen: NDArray[np.float64]) -> tuple[Scale, Scale]:
    """To where effects add up, and back: log odds, a mean's logarithm, or a score as it is."""
    if goal.measure.kind == "score":
        furthest = np.abs(seen - goal.target).max()
        unit = max(_TOLERANCES_A_UNIT * goal.tolerance, furthest / _VAGUENESS)
        return lambda level: (level - goal.target) / unit, lambda at: goal.target + unit * at
    is_mean = goal.measure.kind in AMOUNTS

    def scaled(level: NDArray[np.float64]) -> NDArray[np.float64]:
        kept = np.clip(level, _EDGE, np.inf if is_mean else 1 - _EDGE)
        return np.log(kept if is_mean else kept / (1 - kept))

    def level(scale: NDArray[np.float64]) -> NDArray[np.float64]:
        odds = np.exp(np.clip(scale, -50, 50))
        return odds if is_mean else odds / (1 + odds)

    return scaled, level


def hoped_misses(
    space: Space, goal: Goal, levels: Mapping[Point, Estimate], points: Sequence[Point]
) -> list[float]:
    """How few tolerances from the target each point may be hoped to lie. Below 0, it is likely."""
    seen = np.array(list(levels.values()), float)
    scaled, level = _scale(goal, seen)
    value, low, high = scaled(seen).T
    noise = np.hypot((high - low) / 4 + _EDGE, _MISFIT * (value - scaled(np.array(goal.target))))
    known, asked = _terms(space, list(levels)) / noise[:, None], _terms(space, points)
    doubts = np.linalg.inv(known.T @ known + np.eye(known.shape[1]) / _VAGUENESS**2)
    guess = asked @ doubts @ known.T @ (value / noise)
    error = _HOPE * np.sqrt(((asked @ doubts) * asked).sum(axis=1) + _INTERPLAY**2)
    off = np.maximum(level(guess - error) - goal.target, goal.target - level(guess + error))
    # Rounded, so that the last digits of the arithmetic never choose a candidate.
    return [float(miss) for miss in np.round(off / goal.tolerance, 3)]
