"""A plan is a candidate for each mode. Which plan is the best to print?"""

import heapq
from collections.abc import Callable, Mapping, Sequence
from enum import IntEnum
from typing import Any, NamedTuple

from tripot.studies.balance.spaces import Point

_BEAM = 60
"""How many of the best plans for the first modes are carried on to the next mode."""
Changes = frozenset[tuple[str, Any]]


class Fit(IntEnum):
    CLEAR = 0
    """Well within the tolerance, or not yet shown to be anything else."""
    EDGE = 1
    """Within it, but so narrowly that it may fail when it is measured again."""
    UNPROVEN = 2
    """Its figure is within it, but its interval is not."""
    FAR = 3


class Option(NamedTuple):
    """A candidate, with all that a plan needs to know of it."""

    fit: Fit
    far: float
    """Its miss, if it is FAR."""
    size: tuple[int, float]
    miss: float
    """In tolerances."""
    mode: str
    point: Point
    changes: Changes
    is_opposed: bool = False
    """One of its changes raises the measure and another lowers it."""

    @property
    def rank(self) -> tuple[Any, ...]:
        return self.fit, self.far, self.size, self.miss


Plan = tuple[Option, ...]
Faults = Callable[[Plan], int]
"""How badly the last option of a plan is out of step with those before it."""


def printed_size(plan: Plan) -> tuple[int, int]:
    """How many changes it makes, and how many different ones.

    One that is shared by all the modes that change counts once, and any other once for each mode.
    Changes that pull a mode both ways are hard to explain, and count as one more.
    """
    changed = [option.changes for option in plan if option.changes] or [frozenset()]
    shared = len(frozenset.intersection(*changed))
    count = shared + sum(len(each) - shared for each in changed)
    return count + sum(option.is_opposed for option in plan), len(frozenset.union(*changed))


def _cost(plan: Plan, faults: int) -> tuple[Any, ...]:
    """First it should meet the targets, then keep the modes in order, then be short to print."""
    fits = [option.fit for option in plan]
    return (
        fits.count(Fit.FAR),
        sum(option.far for option in plan),
        fits.count(Fit.UNPROVEN),
        faults,
        fits.count(Fit.EDGE),
        printed_size(plan),
        sum(option.size[1] for option in plan),
        sum(option.miss for option in plan),
    )


def best_plan(options: Mapping[str, Sequence[Option]], faults: Faults) -> dict[str, Option]:
    """By a beam search, which takes the modes with the fewest options first."""
    beam: list[tuple[Plan, int]] = [((), 0)]
    for own in sorted(options.values(), key=len):
        longer = (((*plan, option), so_far) for plan, so_far in beam for option in own)
        judged = ((plan, so_far + faults(plan)) for plan, so_far in longer)
        beam = heapq.nsmallest(_BEAM, judged, key=lambda each: _cost(*each))
    chosen = {option.mode: option for option in beam[0][0]}
    return {mode: chosen[mode] for mode in options}
