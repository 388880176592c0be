"""A row for each point of a grid of settings."""

import itertools
import math
from dataclasses import replace
from functools import partial

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.values import changes_text, shown
from tripot.game.cases.case import Case
from tripot.game.cases.lessons import syllabus_if_needed
from tripot.game.results.table_specs import Cell
from tripot.game.selection import check_seat, check_size
from tripot.studies.common.axes import axes_of
from tripot.studies.common.options import SweepOptions
from tripot.studies.common.results import Unsigned
from tripot.studies.compare.symmetry import immovable_note
from tripot.studies.pooling.series import Series
from tripot.studies.simulate import Simulation


class Sweep(Simulation):
    kind = "sweep"
    options: SweepOptions

    def pick_cases(self) -> list[Case]:
        vary = self.options.vary
        if not vary:
            knobs = self.game.knobs["target"] or {"strategy.mistakes": (0, 0.1)}
            name, values = next(iter(knobs.items()))
            example = f"{name}={shown([values[0], values[-1]])}"
            raise InputError(f"a sweep needs something to vary, such as --vary {example}")
        check_seat(self.options.seat, self.selection.cases())
        check_size(math.prod(map(len, vary.values())) * len(self.selection.cases()))
        axes = axes_of(self.selection, vary, self.seat)
        self.grid, cases = list(axes), []
        for values in itertools.product(*axes.values()):
            point = dict(zip(axes, values, strict=True))
            with located(changes_text(point)):
                changed = self.selection.changed(point, self.seat)
                found = changed.cases()
                if self.audience and not changed.audience:
                    raise InputError("this leaves the audience no seat; vary it without --audience")
            self.warnings += changed.variant.doubts
            cases += [replace(case, labels=point | dict(case.labels)) for case in found]
            check_size(len(cases))
        syllabus = syllabus_if_needed(cases)
        cases = [case.practising(syllabus) for case in cases]
        return list({(case.key, *case.labels.values()): case for case in cases}.values())

    def default_labels(self) -> list[str]:
        return [name for name in self.spec.labels if name not in self.spec.down]

    def cells(self, series: Series) -> list[tuple[Case, Cell]]:
        """Unless the rows are regrouped, a game with a row a seat shows the chosen seat's."""
        seat, cells = self.options.seat, super().cells(series)
        return (
            cells
            if self.options.by
            else [c for c in cells if c[1].labels.get("seat") in (seat, None)]
        )

    def so_far(self) -> Unsigned | None:
        played = [series for series in self.all_series if series.games]
        return self.table_of(played) if played else None

    def table_of(self, all_series: list[Series]) -> Unsigned:
        if not (self.options.by or self.options.table):
            self.notes += immovable_note(self.measure, self.measure_name, self.all_cases)
        return partial(super().table_of(all_series), varied=self.grid)
