"""What is measured in a designer's game, and the tables that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.results.common_tables import (
    CONDITIONS,
    LONGEST,
    WIN_RATE_COLUMNS,
    lengths_table,
    tallies_table,
)
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals, with_interval
from tripot.own_game.language.card_sheets import key_of
from tripot.own_game.language.definition import Definition
from tripot.own_game.results.roles import AGAINST, MATCHUP, ROLE, SEATING
from tripot.stats.measures import Measure

SCORE = "mean_score"


def counts_of(definition: Definition) -> tuple[str, ...]:
    """In the order in which the engine writes them."""
    seats = () if definition.is_cooperative else range(definition.players[-1])
    own = definition.layout.counts
    return ("games", "wins", "draws", "moves", *own, *(f"won.{seat}" for seat in seats))


def length_unit(definition: Definition) -> str:
    return "rounds" if definition.layout.rounds else "moves"


def histogram(definition: Definition, players: int, counts: Any) -> Any:
    """Games by their length."""
    lengths = counts[
        :, counts_of(definition).index("_rounds" if definition.layout.rounds else "moves")
    ]
    return np.bincount(np.minimum(lengths, LONGEST), minlength=LONGEST + 1)


def _endings(definition: Definition) -> dict[str, Measure]:
    return {
        f"ended_{key_of(name)}": Measure(f"Games that end: {name}", "rate", f"_ended.{number}")
        for number, name in enumerate(definition.endings)
    }


def measures_of(definition: Definition) -> dict[str, Measure]:
    """The first is what studies measure unless they are told."""
    layout, is_shared = definition.layout, definition.is_cooperative
    together = Measure("Games that are won", "rate", "wins")
    apart = Measure("Games that {seat} wins", "rate", "won.{seat}")
    results = {
        "win_rate": together if is_shared else apart,
        "draw_rate": Measure("Games that end in a draw", "rate", "draws"),
    }
    score = Measure("Mean score", "score", "_score")
    own_score = Measure("Mean score of {seat}", "score", "_score.{seat}")
    return {
        **({} if definition.is_for_score_alone else results),
        **({SCORE: score if is_shared else own_score} if layout.score else {}),
        **({"mean_rounds": Measure("Rounds a game", "mean", "_rounds")} if layout.rounds else {}),
        "mean_moves": Measure("Moves a game", "mean", "moves"),
        **{
            name: Measure(meaning, "mean", name if name in layout.counts else name + ".{seat}")
            for name, meaning in layout.tallies.items()
        },
        **_endings(definition),
    }


def _columns(definition: Definition) -> tuple[Column, ...]:
    layout = definition.layout
    if definition.is_for_score_alone:
        main = (Column("games", SCORE, "games"), *with_interval(SCORE, SCORE))
    else:
        score = with_interval(SCORE, SCORE, "score") if layout.score else ()
        main = (*WIN_RATE_COLUMNS, Column("draws", "draw_rate", "numerator"), *score)
    means = (*["mean_rounds"] * bool(layout.rounds), "mean_moves", *layout.tallies)
    return (*main, *(Column(name, name, "value") for name in means))


def _parts_played(case: Case, seat: int, kept: Sequence[str]) -> list[Row]:
    """A seat's role, once for each other seat if the rows are by matchup."""
    if not {ROLE, AGAINST} & set(kept):
        return [{}]
    others = case.labels[SEATING].split("+")
    own = {ROLE: others.pop(seat)}
    return [own | {AGAINST: other} for other in others] if AGAINST in kept else [own]


def _main_table(definition: Definition, labels: tuple[str, ...]) -> TableSpec:
    columns, measures = _columns(definition), measures_of(definition)
    shown, is_shared = {column.measure for column in columns}, definition.is_cooperative

    def cells(case: Case, totals: Totals, kept: Sequence[str]) -> Iterator[Cell]:
        is_one = is_shared and not {ROLE, AGAINST} & set(kept)
        for seat, label in enumerate(case.lineup.labels[: 1 if is_one else None], 1):
            seated = {} if is_shared else {"seat": seat, "strategy": label}
            moments = {name: totals.moments(measures[name].at(seat)) for name in shown}
            yield from (
                Cell(seated | part, moments) for part in _parts_played(case, seat - 1, kept)
            )

    labels = labels if is_shared else (*labels[:-1], "seat", "strategy")
    table = TableSpec(labels, columns, cells, teams=True)
    by_role = {
        "optional": (ROLE, AGAINST, SEATING),
        "groups": {MATCHUP: (ROLE, AGAINST), definition.layout.roles: (ROLE,)},
    }
    return replace(table, **by_role) if definition.layout.roles else table  # type: ignore[arg-type]


def tables_of(definition: Definition) -> dict[str, TableSpec]:
    labels, endings = CONDITIONS[not definition.rulebook.modes :], _endings(definition)
    return {
        "wins": _main_table(definition, labels),
        "tallies": tallies_table(labels, labels, measures_of(definition)),
        "lengths": lengths_table(labels, labels, lambda counted: counted, length_unit(definition)),
        **({"endings": tallies_table(labels, labels, endings)} if endings else {}),
    }
