"""What is measured in a designer's game, and the tables that show it."""

from collections.abc import Iterator, Sequence

from tripot.game.cases.case import Case
from tripot.game.results.common_tables import (
    CONDITIONS,
    WIN_RATE_COLUMNS,
    lengths_table,
    tallies_table,
)
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals
from tripot.own_game.language.definition import Definition
from tripot.stats.measures import Measure

_WINS = (
    *WIN_RATE_COLUMNS,
    Column("draws", "draw_rate", "numerator"),
    Column("mean_moves", "mean_moves", "value"),
)


def counts_of(definition: Definition) -> tuple[str, ...]:
    """In the order in which the engine writes them."""
    seats = () if definition.is_cooperative else range(definition.players[-1])
    return (
        "games",
        "wins",
        "draws",
        "moves",
        *definition.layout.counts,
        *(f"won.{s}" for s in seats),
    )


def measures_of(definition: Definition) -> dict[str, Measure]:
    together = Measure("Games that are won", "rate", "wins")
    apart = Measure("Games that {seat} wins", "rate", "won.{seat}")
    own = {
        name: Measure(
            meaning, "mean", name if name in definition.layout.counts else name + ".{seat}"
        )
        for name, meaning in definition.layout.tallies.items()
    }
    return {
        "win_rate": together if definition.is_cooperative else apart,
        "draw_rate": Measure("Games that end in a draw", "rate", "draws"),
        "mean_moves": Measure("Moves a game", "mean", "moves"),
        **own,
    }


def tables_of(definition: Definition) -> dict[str, TableSpec]:
    measures, own = (
        measures_of(definition),
        tuple(Column(n, n, "value") for n in definition.layout.tallies),
    )
    labels = CONDITIONS[not definition.rulebook.modes :]

    def cells(case: Case, totals: Totals, _: Sequence[str]) -> Iterator[Cell]:
        seats = case.lineup.labels[: 1 if definition.is_cooperative else None]
        for seat, label in enumerate(seats, 1):
            seated = {} if definition.is_cooperative else {"seat": seat, "strategy": label}
            yield Cell(seated, {name: totals.moments(m.at(seat)) for name, m in measures.items()})

    by_seat = (*labels[:-1], "seat", "strategy")
    return {
        "wins": TableSpec(
            labels if definition.is_cooperative else by_seat, (*_WINS, *own), cells, teams=True
        ),
        "tallies": tallies_table(labels, labels, measures),
        "lengths": lengths_table(labels, labels, lambda histogram: histogram, "moves"),
    }
