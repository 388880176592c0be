"""One mode that is aimed at: what may change in it, and how its games are set up."""

import itertools
import math
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from tripot.config.errors import InputError
from tripot.game.cases.case import Case
from tripot.game.selection import Selection
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.intervals import ALPHA
from tripot.stats.measures import Measure
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.requirements import Requirement
from tripot.studies.balance.spaces import Point, Space
from tripot.studies.common.options import DEFAULT_CAP, MAX_TRIALS
from tripot.studies.pooling.series import Series, extend, moments_of, play_until

_MOST_SIFTED = 200_000


def series_of(selection: Selection, measure: Measure, seed: int) -> Series:
    return Series([Job(case, seed, range(0)) for case in selection.cases()], moments_of(measure))


@dataclass
class Mode:
    """`selection` holds this mode alone. A goal with no target keeps the present rate."""

    name: str
    selection: Selection
    goal: Goal
    axes: dict[str, list[Any]]
    """Each starts with its present value."""
    requirements: list[Requirement]
    games: int | None
    """For each job, if the user has said."""
    deals: float = field(default=0, init=False)
    """How many independent games a full measurement has. The survey finds it."""

    @cached_property
    def space(self) -> Space:
        return Space(self.axes)

    @cached_property
    def pool(self) -> list[Point]:
        """The smallest changes that meet the requirements, the smallest first."""
        allowed = filter(self.allows, itertools.islice(self.space.points(), _MOST_SIFTED))
        return sorted(itertools.islice(allowed, 3 * MAX_TRIALS), key=self.space.distance)[
            :MAX_TRIALS
        ]

    def series(self, changes: Mapping[str, Any], seed: int) -> Series:
        return series_of(self.selection.changed(changes), self.goal.measure, seed)

    def full(self, series: Series) -> int:
        """The games a job of a full measurement. Changed rules may have fewer jobs, or more."""
        return self.games or math.ceil(self.deals / series.deals)

    @cached_property
    def _required_now(self) -> dict[str, Any]:
        variant = self.selection.variant
        value_of = partial(variant.book.value_of, variant.rules(self.name))
        return {name: value_of(name) for each in self.requirements for name in each.names}

    def allows(self, point: Point) -> bool:
        """Whether it meets the requirements, to judge by the settings that it names."""
        values = self._required_now | self.space.changes(point) if self.requirements else {}
        return all(each.holds(values.__getitem__) for each in self.requirements)

    def playable(self, point: Point, seed: int) -> Series | None:
        """None if the game or a requirement refuses these rules."""
        try:
            series = self.series(self.space.changes(point), seed)
        except InputError:
            return None
        # A game may have two names for one number, and only its rules know that.
        values = partial(self.selection.game.rulebook.value_of, series.jobs[0].case.rules)
        return series if all(each.holds(values) for each in self.requirements) else None

    def lessons(self, most: int) -> list[Case]:
        """Some candidates to practise: the smallest changes, and as many of the others."""
        luck, half = random.Random(0), most // 2
        others = sorted(self.pool[half:], key=lambda _: luck.random())[:half]
        playable = filter(None, (self.playable(p, 0) for p in [*self.pool[:half], *others]))
        return [case for series in playable for case in series.cases]

    def survey(self, runner: Runner, seed: int) -> Series:
        """Measure the present rules to half the tolerance. That is a full measurement."""
        goal, present = self.goal, self.series({}, seed)
        fine = min(goal.tolerance, goal.spread / 2 if goal.even else math.inf) / 2

        def wanted(series: Series) -> int:
            return series.games_for(goal.level(series, ALPHA).half_width, fine)

        if self.games or goal.measure.kind == "rate":
            extend(runner, {present: self.games or math.ceil(1 / fine**2 / present.deals)})
        else:
            play_until(runner, [present], DEFAULT_CAP, wanted)
        if math.isnan(goal.target):
            self.goal = goal.keeping(goal.level(present, ALPHA).value)
        self.deals = present.games * present.deals
        return present
