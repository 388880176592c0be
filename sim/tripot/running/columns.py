"""Which sums a job's totals hold, and how those that were stored with other columns are read."""

import json
from functools import cache
from typing import NamedTuple

import numpy as np

from tripot.game.cases.case import PlayedGame
from tripot_evaluators.jit.structs import Array


class Columns(NamedTuple):
    """Totals hold the sums of these counts, then of their squares, then of these products."""

    counts: tuple[str, ...]
    products: tuple[tuple[str, str], ...]

    @classmethod
    def read(cls, text: str) -> "Columns":
        counts, products = json.loads(text)
        return cls(tuple(counts), tuple(map(tuple, products)))

    @property
    def text(self) -> str:
        return json.dumps(self)

    @property
    def sums(self) -> list[tuple[str, ...]]:
        """Each sum, as the counts that are multiplied in it."""
        return [*((n,) for n in self.counts), *((n, n) for n in self.counts), *self.products]


@cache
def columns_of(game: PlayedGame) -> Columns:
    ratios = [m for m in game.measures.values() if m.denominator != "games"]
    return Columns(game.counts, tuple((m.numerator, m.denominator) for m in ratios))


@cache
def _places(old: Columns, new: Columns, later: tuple[str, ...]) -> list[int] | None:
    known = {factors: place for place, factors in enumerate(old.sums)}
    added = set(new.counts) - set(old.counts)
    never_happened = {name for name in added if "." in name or name in later}
    if not all(factors in known or never_happened & set(factors) for factors in new.sums):
        return None
    return [known.get(factors, -1) for factors in new.sums]


def fits(old: Columns, new: Columns, later: tuple[str, ...]) -> bool:
    """A new item of an array, such as a new kind of move, counts zero. So do the `later`."""
    return _places(old, new, later) is not None


def converted(totals: Array, old: Columns, new: Columns, later: tuple[str, ...]) -> Array:
    size = len(old.sums)
    return np.concatenate([np.append(totals[:size], 0)[_places(old, new, later)], totals[size:]])
