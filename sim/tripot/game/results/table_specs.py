"""How a game's totals become the cells of a table."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Protocol

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.stats.measures import Measure, Moments

APART = "apart"
"""Among a game's picks: the labels that a study asks for, which may need more setups."""


class Totals(Protocol):
    """The sums over some games of one case."""

    histogram: Any

    def moments(self, measure: Measure) -> Moments: ...


class Cell(NamedTuple):
    """The smallest part of a table. Cells with the same labels are pooled into a row."""

    labels: Row
    moments: Mapping[str, Moments]


class Column(NamedTuple):
    name: str
    measure: str
    part: Literal["games", "numerator", "denominator", "value", "low", "high"]


def with_interval(name: str, measure: str, stem: str = "ci") -> tuple[Column, ...]:
    parts = Column(f"{stem}_low", measure, "low"), Column(f"{stem}_high", measure, "high")
    return Column(name, measure, "value"), *parts


@dataclass(frozen=True)
class TableSpec:
    """A table that `simulate` can show. `cells` is also told which labels the rows will keep."""

    labels: tuple[str, ...]
    columns: tuple[Column, ...]
    cells: Callable[[Case, Totals, Sequence[str]], Iterable[Cell]]
    kept: tuple[str, ...] = ()
    """Labels that are never pooled away."""
    optional: tuple[str, ...] = ()
    """Labels that only `by` brings out."""
    down: tuple[str, ...] = ()
    """Labels that are drawn by lot in real play, so that pooling them gives the game's own rate."""
    members: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Labels that a case has several values of: the hyphenated parts of these other labels."""
    groups: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """Names by which `by` takes several labels at once."""
    parts_a_whole: bool = False
    """Whether its rows are shares of a cell that has no labels."""
    teams: bool = False
    """Whether one game may count for several of a case's cells, as when seats win together."""
