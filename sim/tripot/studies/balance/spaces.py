"""The combinations of settings that `balance` may try."""

import itertools
import math
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any

Point = tuple[Any, ...]
"""A value for each axis."""
_PAIRED = 150


def is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


class Space:
    """Each axis holds the present value, so that `home` is the rules as they stand."""

    def __init__(self, present: Mapping[str, Any], axes: Mapping[str, list[Any]]) -> None:
        self.axes = {name: sorted(v) if is_number(v[0]) else v for name, v in axes.items()}
        self.home = tuple(present[name] for name in axes)
        self.size = math.prod(map(len, axes.values()))

    def changes(self, point: Point) -> dict[str, Any]:
        values = zip(self.axes, point, self.home, strict=True)
        return {name: value for name, value, present in values if value != present}

    def distance(self, point: Point) -> tuple[int, float]:
        """How many settings change, and by how much in all: 1 for one that is no number."""
        pairs = zip(point, self.home, strict=True)
        steps = [abs(new - old) if is_number(new) else new != old for new, old in pairs]
        return sum(map(bool, steps)), sum(steps)

    def points(self) -> list[Point]:
        return sorted(itertools.product(*self.axes.values()), key=self.distance)

    def neighbours(self, point: Point, reach: float = 1) -> Iterator[Point]:
        """With one setting moved a little, or put back."""
        for place, values in enumerate(self.axes.values()):
            here = values.index(point[place])
            for index, value in enumerate(values):
                if abs(index - here) <= reach or value == self.home[place]:
                    yield (*point[:place], value, *point[place + 1 :])

    def single_changes(self) -> list[Point]:
        return sorted(dict.fromkeys(self.neighbours(self.home, math.inf)), key=self.distance)

    @cached_property
    def double_changes(self) -> list[Point]:
        """Each two of the smallest single changes together."""
        pairs = itertools.combinations(self.single_changes()[:_PAIRED], 2)
        joined = (
            tuple(a if a != home else b for a, b, home in zip(*pair, self.home, strict=True))
            for pair in pairs
        )
        return list(dict.fromkeys(joined))
