"""The combinations of settings that `balance` may try."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import Any

Point = tuple[Any, ...]
"""A value for each axis."""


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _step(old: Any, new: Any) -> float:
    return abs(new - old) if is_number(new) else float(new != old)


class Space:
    """Each axis starts with its present value, so that `home` is the rules as they stand."""

    def __init__(self, axes: Mapping[str, list[Any]]) -> None:
        self.axes = {name: sorted(v) if is_number(v[0]) else v for name, v in axes.items()}
        self.home = tuple(values[0] for values in axes.values())
        self.size = math.prod(map(len, axes.values()))

    def changes(self, point: Point) -> dict[str, Any]:
        values = zip(self.axes, point, self.home, strict=True)
        return {name: value for name, value, present in values if value != present}

    def distance(self, point: Point) -> tuple[int, float]:
        """How many settings change, and by how much in all: 1 for one that is no number."""
        steps = list(map(_step, self.home, point))
        return sum(map(bool, steps)), sum(steps)

    def points(self) -> Iterator[Point]:
        """All of them, by how many settings they change."""
        others = [
            sorted(values, key=lambda value: _step(home, value))[1:]
            for home, values in zip(self.home, self.axes.values(), strict=True)
        ]
        free = [place for place, values in enumerate(others) if values]
        for count in range(len(free) + 1):
            for places in itertools.combinations(free, count):
                yield from itertools.product(
                    *(others[n] if n in places else [home] for n, home in enumerate(self.home))
                )

    def neighbours(self, point: Point) -> Iterator[Point]:
        """With one setting moved to its next value, or put back."""
        for place, values in enumerate(self.axes.values()):
            here = values.index(point[place])
            for index, value in enumerate(values):
                if abs(index - here) <= 1 or value == self.home[place]:
                    yield (*point[:place], value, *point[place + 1 :])
