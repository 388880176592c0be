"""Searching all the modes together.

It takes the plan that would be best if every candidate in doubt were to fit, and plays the one of
its candidates that is least known. When nothing is left to learn of the best plan, it is done.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from tripot.console.progress import is_watched
from tripot.studies.balance.ladder import Ladder
from tripot.studies.balance.mode_search import ModeSearch
from tripot.studies.balance.plans import Fit, Option, best_plan
from tripot.studies.balance.stages import Stages


@dataclass
class Search:
    modes: Mapping[str, ModeSearch]
    ladder: Ladder
    stages: Stages

    def _learn(self, plan: Mapping[str, Option], *, closely: bool) -> bool:
        """Play its candidates until one is not as it seemed. False if all were known already."""

        def effort(mode: str) -> float:
            return self.modes[mode].effort(plan[mode].point)

        has_played = False
        while effort(mode := min(plan, key=effort)) < math.inf:
            if self.stages.is_out_of_time():
                return True
            search, point, has_played = self.modes[mode], plan[mode].point, True
            tried = sum(len(each.tried) for each in self.modes.values())
            self.stages.show(f"{tried:,} candidates tried")
            search.advance(point, closely=closely)
            if not (found := search.tried[point]) or found.fit != Fit.CLEAR:
                break
        return has_played

    def _first_choices(self, search: ModeSearch) -> list[Option]:
        """A mode that is near enough keeps its rules."""
        if search.keeps:
            return search.as_options({search.space.home: (Fit.CLEAR, search.present.miss)})
        return self._options(search)

    def _options(self, search: ModeSearch) -> list[Option]:
        return search.tried_options() if self.stages.was_cut_short else search.options()

    def _note_best_tried(self) -> None:
        options = {
            mode: self._first_choices(each) if each.keeps else each.tried_options()
            for mode, each in self.modes.items()
        }
        if all(options.values()):
            plan = best_plan(options, self.ladder.faults)
            self.stages.note_best({mode: dict(own.changes) for mode, own in plan.items()})

    def _best(self) -> dict[str, Option]:
        while True:
            options = {mode: self._first_choices(each) for mode, each in self.modes.items()}
            plan = best_plan(options, self.ladder.faults)
            if self.stages.was_cut_short:
                return plan
            if is_watched():
                self._note_best_tried()
            if not (self._learn(plan, closely=True) or self.ladder.check(plan)):
                return plan

    def _runners_up(self, plan: Mapping[str, Option], mode: str) -> list[Option]:
        """What could best take the place of one mode's candidate in the plan."""
        search, listed = self.modes[mode], [plan[mode]]
        while len(listed) < search.top and not self.stages.was_cut_short:
            taken = [option.point for option in listed]
            if not (own := [option for option in search.options() if option.point not in taken]):
                break
            options = {other: [option] for other, option in plan.items()} | {mode: own}
            chosen = best_plan(options, lambda _: 0)[mode]
            if not self._learn({mode: chosen}, closely=False):
                listed.append(chosen)
        return listed[1:]

    def run(self) -> dict[str, list[Option]]:
        """The candidates to list for each mode. The first of each make the best plan."""
        for search in self.modes.values():
            if search.top > 1 or not search.keeps:
                search.start(self.stages.is_out_of_time)
        plan = self._best()
        return {mode: [best, *self._runners_up(plan, mode)] for mode, best in plan.items()}
