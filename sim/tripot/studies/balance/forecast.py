"""Guessing what untried rules will measure, from those that were tried."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from tripot.stats.intervals import Estimate
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.spaces import Point, Space, is_number

_EDGE = 1e-3
"""Levels are kept this far from 0 and 1, where the scale has no end."""
_MISFIT = 0.2
"""The curves are trusted less far from the target: their error is this share of the distance."""


def _terms(space: Space, points: Sequence[Point]) -> NDArray[np.float64]:
    """A parabola for each setting that is a number, and a step for each value of any other."""
    columns = [np.ones(len(points))]
    for place, values in enumerate(space.axes.values()):
        if is_number(values[0]):
            moved = np.array([point[place] - space.home[place] for point in points], float)
            columns += [moved, moved**2]
        else:
            others = (value for value in values if value != space.home[place])
            columns += [np.array([point[place] == value for point in points]) for value in others]
    return np.column_stack(columns)


def forecast_misses(
    space: Space, goal: Goal, levels: Mapping[Point, Estimate], points: Sequence[Point]
) -> list[float]:
    """How many tolerances each point should lie from the target.

    The effects of the settings are taken to add up, in log odds, or for a mean in logarithms.
    """
    is_mean = goal.measure.kind == "mean"

    def scaled(level: object) -> NDArray[np.float64]:
        kept = np.clip(np.asarray(level, float), _EDGE, np.inf if is_mean else 1 - _EDGE)
        return np.log(kept if is_mean else kept / (1 - kept))

    value, low, high = scaled(list(levels.values())).T
    noise = np.hypot((high - low) / 4 + _EDGE, _MISFIT * (value - scaled(goal.target)))
    effects = np.linalg.lstsq(_terms(space, list(levels)) / noise[:, None], value / noise)[0]
    guess = np.exp(np.clip(_terms(space, points) @ effects, -50, 50))
    off = (guess if is_mean else guess / (1 + guess)) - goal.target
    # Rounded, so that the last digits of the arithmetic never choose a candidate.
    return list(np.round(abs(off) / goal.tolerance, 3))
