"""The best candidate for each mode together, if some forecasts were true: a beam search."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tripot.game.cases.case import Case
from tripot.studies.balance.goals import CLEAR_FIT
from tripot.studies.balance.result import STEP
from tripot.studies.balance.spaces import Point, Space
from tripot.studies.demands.demand import Demand, Floats

_BEAM, _COUNTS_APART = 200, 4
"""So many plans are carried on for each count of changes, lest the first modes use them all."""
_MISSING, _AT_THE_EDGE = 1000, 100
"""In the cost of a plan, where each change costs 1."""
_PRICE_OF_A_CHANGE, _SLIGHT = 0.03, 0.15
"""Among plans that miss, in tolerances."""
_LEAST_PULL = 0.2
"""In tolerances: a change that moves a mode less pulls it neither way."""


class Plan(NamedTuple):
    cost: float
    points: dict[str, Point]

    @property
    def misses(self) -> bool:
        return self.cost >= _MISSING

    def is_worth_trying(self, best: "Plan") -> bool:
        return self.cost < best.cost - (_SLIGHT * _MISSING if self.misses else 1 / 2)


class _Beam(NamedTuple):
    """Plans for the first modes, or each of those with each candidate of the next."""

    squares: Any
    """Of how far each demand is missed, in tolerances."""
    nearest: Any
    """How much of its reach the tightest demand uses."""
    opposed: Any
    changes: Any
    changed_modes: Any
    shared: Any
    size: Any

    def meeting(self, demand: Demand, figures: Floats, tolerance: float) -> "_Beam":
        off = np.abs(figures - demand.aim)
        return self._replace(
            squares=self.squares + (np.maximum(0, off - demand.reach) / tolerance) ** 2,
            nearest=np.maximum(self.nearest, off / demand.reach),
        )

    def printed(self, *, evens_out: bool) -> Any:
        """As `plans.printed_size` counts. To even things out, opposite pulls are wanted."""
        shared = self.shared * np.maximum(0, self.changed_modes - 1)
        return self.changes - shared + self.opposed * (not evens_out)

    def cost(self, printed: Any) -> Any:
        missing = _MISSING * (1 + np.sqrt(self.squares) + _PRICE_OF_A_CHANGE * printed)
        is_doubtful = (self.nearest > CLEAR_FIT) | (self.opposed > 0)
        ties = self.size / (1 + self.size) / 3 + np.minimum(1, self.nearest) / 100
        return np.where(self.squares > 0, missing, _AT_THE_EDGE * is_doubtful + printed) + ties


class Planner:
    def __init__(
        self,
        points: Mapping[str, Sequence[Point]],
        spaces: Mapping[str, Space],
        cases: Mapping[str, Sequence[Case]],
        tolerance: float,
    ) -> None:
        self._points, self._spaces, self._cases, self._tolerance = points, spaces, cases, tolerance
        made = {m: [spaces[m].changes(p).items() for p in own] for m, own in points.items()}
        every = list(dict.fromkeys(c for own in made.values() for each in own for c in each))
        self._changes = {
            mode: np.array([[c in each for c in every] for each in own], np.float32)
            for mode, own in made.items()
        }
        self._sizes = {m: np.array([spaces[m].distance(p)[1] for p in points[m]]) for m in points}
        self._groups: dict[tuple[Demand, str], list[list[int]]] = {}

    def _figures(self, demand: Demand, mode: str, levels: Floats) -> Floats:
        if (demand, mode) not in self._groups:
            self._groups[demand, mode] = demand.groups(self._cases[mode])
        return demand.forecast(levels, self._groups[demand, mode])

    def _opposed(self, mode: str, levels: Floats) -> Any:
        """Whether each candidate has one change that raises the mode and one that lowers it."""
        changes, home = self._changes[mode], self._points[mode].index(self._spaces[mode].home)
        alone = changes.sum(axis=1) == 1
        pulls = (levels[alone].mean(axis=1) - levels[home].mean()) @ changes[alone]
        least = _LEAST_PULL * self._tolerance
        return (changes @ (pulls > least) > 0) & (changes @ (pulls < -least) > 0)

    def _grown(self, beam: _Beam, shared: Any, mode: str, own: Any, levels: Floats) -> _Beam:
        """Each plan with each of a mode's candidates at the places `own`."""
        changes, old = self._changes[mode][own], _Beam(*(part[:, None] for part in beam))
        count = changes.sum(axis=1)
        return old._replace(
            opposed=old.opposed + self._opposed(mode, levels)[own],
            changes=old.changes + count,
            changed_modes=old.changed_modes + (count > 0),
            shared=np.where(count > 0, shared @ changes.T, old.shared),
            size=old.size + self._sizes[mode][own],
        )

    def best(
        self,
        demands: Collection[Demand],
        levels: Mapping[str, Floats],
        allowed: Mapping[str, Any],
        most: float,
    ) -> Plan | None:
        """Of the `allowed` places among each mode's points, with no more than `most` changes."""
        beam = _Beam(*np.zeros((len(_Beam._fields), 1), np.float32))
        shared = np.ones((1, next(iter(self._changes.values())).shape[1]), np.float32)
        picks: dict[str, Any] = {}
        for mode in self._points:
            own = np.asarray(allowed[mode], int)
            grown = self._grown(beam, shared, mode, own, levels[mode])
            printed = grown.printed(evens_out=any(demand.by for demand in demands))
            plans, places = np.nonzero(printed <= most)
            if not len(plans):
                return None
            beam = _Beam(*(np.broadcast_to(part, printed.shape)[plans, places] for part in grown))
            picks = {m: old[plans] for m, old in picks.items()} | {mode: own[places]}
            beam, printed = self._judged(beam, demands, levels, picks), printed[plans, places]
            cost = beam.cost(printed)
            kept = _cheapest(cost, np.minimum(printed, _COUNTS_APART))
            beam, picks = _Beam(*(p[kept] for p in beam)), {m: p[kept] for m, p in picks.items()}
            changes = self._changes[mode][picks[mode]]
            shared = shared[plans[kept]] * np.where(changes.any(axis=1)[:, None], changes, 1)
        first = int(cost[kept].argmin())
        points = {mode: self._points[mode][own[first]] for mode, own in picks.items()}
        return Plan(float(cost[kept].min()), points)

    def _judged(
        self, beam: _Beam, demands: Collection[Demand], levels: Any, picks: Mapping[str, Any]
    ) -> _Beam:
        """By the demands that the last mode of the plans completes."""
        *_, last = picks
        for demand in demands:
            if last in demand.modes and picks.keys() >= set(demand.modes):
                ends = [self._figures(demand, m, levels[m])[picks[m]] for m in demand.modes]
                figures = ends[0] - ends[1] if demand.kind == STEP else ends[0]
                beam = beam.meeting(demand, figures, self._tolerance)
        return beam


def _cheapest(cost: Floats, counts: Any) -> Any:
    """The places of the cheapest few with each count."""
    alike = (np.flatnonzero(counts == count) for count in np.unique(counts))
    return np.concatenate([own[cost[own].argsort(kind="stable")[:_BEAM]] for own in alike])
