"""What can be measured in a game, and the integer sums that estimate it."""

from dataclasses import dataclass, replace
from typing import Any, Literal

MeasureType = Literal["rate", "share", "mean", "score"]
"""`rate`: of games, each a yes or a no. `share`: of things that a game has several of, such as
rounds. `mean`: a count a game. `score`: a mean that may be negative."""
AMOUNTS = ("mean", "score")
"""The types that are no chances."""


class _OfWins(str):
    """A `rate` that can be told from the others."""


WINS: Any = _OfWins("rate")
"""The type of a team's win rate, which an audience's offset moves."""


def is_of_wins(kind: MeasureType) -> bool:
    return isinstance(kind, _OfWins)


SUMS = ("games", "x", "y", "xx", "yy", "xy")


@dataclass(frozen=True)
class Symmetry:
    """Says of a seat's rate that no rule moves it among like players, and what to show then."""

    claim: str
    length: str
    """The measure of a game's length."""
    outsiders: tuple[str, ...]
    """Strategies. Skill is weighed by seating the first of these among strong players."""


@dataclass(frozen=True)
class Measure:
    """One of a game's counts over another. `{seat}` in a name stands for a chosen seat."""

    meaning: str
    kind: MeasureType
    numerator: str
    denominator: str = "games"
    symmetry: Symmetry | None = None
    low_is_good: bool = False
    """Of a score."""

    def at(self, seat: int) -> "Measure":
        return replace(self, numerator=self.numerator.format(seat=seat - 1))


@dataclass(frozen=True)
class Moments:
    """Sums over games of a numerator x, a denominator y, and their products."""

    kind: MeasureType
    games: int
    x: int
    y: int
    xx: int
    yy: int
    xy: int

    @classmethod
    def of_rate(cls, hits: int, games: int) -> "Moments":
        return cls("rate", games, hits, games, hits, games, hits)

    @classmethod
    def none(cls, kind: MeasureType) -> "Moments":
        return cls(kind, 0, 0, 0, 0, 0, 0)

    @property
    def played(self) -> "Moments":
        """The sums as they were counted, with no weights."""
        return self

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.kind, *(getattr(self, name) + getattr(other, name) for name in SUMS))
