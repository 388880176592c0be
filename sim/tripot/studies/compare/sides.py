"""Sorting the cases of A and of B into the rows of a comparison."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

from tripot.bots.syllabus import Syllabus
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.results.common_tables import CONDITIONS
from tripot.game.words.wording import ABSENT
from tripot.stats.measures import Measure
from tripot.studies.compare.contrasts import Contrast, Pair, Paired, Unpaired
from tripot.studies.pooling.labels import keys_of, main_table


class Meeting(NamedTuple):
    """One change, in one mode with one lineup: the setups that each side has there."""

    change: str
    a: list[Case]
    b: list[Case]

    @property
    def conditions(self) -> Row:
        """A row goes by those of A."""
        return {name: value for name, value in self.a[0].labels.items() if name in CONDITIONS}

    def practising(self, syllabus: Syllabus | None) -> "Meeting":
        a, b = ([case.practising(syllabus) for case in side] for side in (self.a, self.b))
        return Meeting(self.change, a, b)


class Sides:
    """The cases of one row, each under the labels that its match in the other side would have."""

    def __init__(self) -> None:
        self.cases: tuple[dict[Any, Case], dict[Any, Case]] = {}, {}
        self.conditions: list[Row] = []

    @property
    def pairs(self) -> list[Pair]:
        """None at all, unless every case has its match."""
        a, b = self.cases
        return [(a[key], b[key]) for key in a] if a.keys() == b.keys() else []

    def contrast(self, measure: Measure, seed: int) -> Contrast:
        if pairs := self.pairs:
            return Paired(pairs, measure, seed)
        a, b = (list(side.values()) for side in self.cases)
        return Unpaired(a, b, measure, seed)


def rows_of(meetings: Sequence[Meeting], by: Sequence[str]) -> dict[tuple[Any, ...], Sides]:
    """By the change, and then the labels."""
    spec = main_table([case for each in meetings for case in (*each.a, *each.b)])
    rows: dict[tuple[Any, ...], Sides] = {}
    for number, meeting in enumerate(meetings):
        for side, cases in enumerate((meeting.a, meeting.b)):
            seen: Counter[Any] = Counter()
            for case in cases:
                labels = {**case.labels, **meeting.conditions}
                setup = frozenset(label for label in labels.items() if label[1] != ABSENT)
                seen[setup] += 1
                for key in keys_of(labels, spec, by):
                    row = rows.setdefault((meeting.change, *key), Sides())
                    row.cases[side][number, setup, seen[setup]] = case
                    row.conditions.append(meeting.conditions)
    return rows
