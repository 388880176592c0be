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
    SCORE,
    STATISTIC,
    WIN_RATE_COLUMNS,
    lengths_table,
    tallies_table,
)
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals, with_interval
from tripot.own_game.language.card_sheets import key_of
from tripot.own_game.language.definition import Definition
from tripot.own_game.results import scores
from tripot.own_game.results.roles import AGAINST, MATCHUP, ROLE, SEATING
from tripot.stats.measures import WINS, Measure


def counts_of(definition: Definition) -> tuple[str, ...]:
    """In the order in which the engine writes them."""
    seats = () if definition.is_cooperative else range(definition.players[-1])
    own = definition.layout.counts
    return ("games", "wins", "draws", "moves", *own, *(f"won.{seat}" for seat in seats))


def length_unit(definition: Definition) -> str:
    return "rounds" if definition.layout.rounds else "moves"


def histogram(definition: Definition, players: int, counts: Any) -> Any:
    """Games by their length, and then by their scores."""
    layout, place_of = definition.layout, counts_of(definition).index
    lengths = counts[:, place_of("_rounds" if layout.rounds else "moves")]
    by_length = np.bincount(np.minimum(lengths, LONGEST), minlength=LONGEST + 1)
    if not layout.score:
        return by_length
    names = ["_score"] if definition.is_cooperative else [f"_score.{n}" for n in range(players)]
    by_score = scores.histogram_of(counts[:, list(map(place_of, names))], layout.score_sign)
    return np.concatenate([by_length, by_score])


def results_of(definition: Definition, counts: Any) -> tuple[list[str], Any]:
    """Those that occur, and each game's place among them."""
    names = counts_of(definition)
    places = [n for n, name in enumerate(names) if name in ("wins", "draws") or name[:4] == "won."]
    codes, found = np.unique(counts[:, places] @ (1 << np.arange(len(places))), return_inverse=True)

    def told(code: int) -> str:
        is_won, is_drawn, *seats = (code >> place & 1 for place in range(len(places)))
        winners = [str(seat) for seat, has_won in enumerate(seats, 1) if has_won]
        if definition.is_for_score_alone or is_drawn:
            return "drawn" if is_drawn else "scored"
        return f"won by seat {' and '.join(winners)}" if winners else "won" if is_won else "lost"

    return list(map(told, codes.tolist())), found


def _endings(definition: Definition) -> dict[str, Measure]:
    return {
        f"ended_{key_of(name)}": Measure(f"Games that end: {name}", "rate", f"_ended.{number}")
        for number, name in enumerate(definition.endings)
    }


def endings_of(definition: Definition) -> list[str]:
    """Their measures. Only rivals can well draw."""
    may_draw = not (definition.is_cooperative or definition.is_for_score_alone)
    return [*_endings(definition), *["draw_rate"] * may_draw]


def measures_of(definition: Definition) -> dict[str, Measure]:
    """The first is what studies measure unless they are told."""
    layout, is_shared = definition.layout, definition.is_cooperative
    together = Measure("Games that are won", WINS, "wins")
    apart = Measure("Games that {seat} wins", "rate", "won.{seat}")
    results = {
        "win_rate": together if is_shared else apart,
        "draw_rate": Measure("Games that end in a draw", "rate", "draws"),
    }
    score = Measure("Mean score", "score", "_score", low_is_good=layout.score_sign < 0)
    own_score = replace(score, meaning="Mean score of {seat}", numerator="_score.{seat}")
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


def _seats(definition: Definition, case: Case, kept: Sequence[str]) -> Iterator[tuple[int, Row]]:
    """The labels of a case's cells, each after its seat, which is counted from 1."""
    is_shared = definition.is_cooperative
    is_one = is_shared and not {ROLE, AGAINST} & set(kept)
    for seat, label in enumerate(case.lineup.labels[: 1 if is_one else None], 1):
        seated = {} if is_shared else {"seat": seat, "strategy": label}
        yield from ((seat, seated | part) for part in _parts_played(case, seat - 1, kept))


def _by_seat(definition: Definition, table: TableSpec) -> TableSpec:
    """Rivals have a row each, and roles can be told apart."""
    if not definition.is_cooperative:
        table = replace(table, labels=(*table.labels[:-1], "seat", "strategy"))
    if definition.layout.roles:
        groups = {MATCHUP: (ROLE, AGAINST), definition.layout.roles: (ROLE,)}
        table = replace(table, optional=(ROLE, AGAINST, SEATING), groups=groups)
    return replace(table, labels=(*table.labels, *table.kept), teams=True)


def _main_table(definition: Definition, labels: tuple[str, ...]) -> TableSpec:
    columns, measures = _columns(definition), measures_of(definition)
    shown = {column.measure for column in columns}

    def cells(case: Case, totals: Totals, kept: Sequence[str]) -> Iterator[Cell]:
        for seat, own in _seats(definition, case, kept):
            yield Cell(own, {name: totals.moments(measures[name].at(seat)) for name in shown})

    return _by_seat(definition, TableSpec(labels, columns, cells))


def _scores_table(definition: Definition, labels: tuple[str, ...]) -> TableSpec:
    measure, is_shared = measures_of(definition)[SCORE], definition.is_cooperative

    def cells(case: Case, totals: Totals, kept: Sequence[str]) -> Iterator[Cell]:
        counted = totals.histogram[LONGEST + 1 :]
        found = [
            (own, scores.of_seat(counted, 0 if is_shared else n - 1, totals.moments(measure.at(n))))
            for n, own in _seats(definition, case, kept)
        ]
        if not is_shared and len(case.bots) > 1:
            found.append((dict.fromkeys(("seat", ROLE, AGAINST)), scores.of_margin(counted)))
        for own, statistics in found:
            yield from (Cell(own | {STATISTIC: n}, {SCORE: s}) for n, s in statistics.items())

    columns = Column("games", SCORE, "games"), *with_interval("value", SCORE)
    return _by_seat(definition, TableSpec(labels, columns, cells, kept=(STATISTIC,)))


def tables_of(definition: Definition) -> dict[str, TableSpec]:
    labels, endings = CONDITIONS[not definition.rulebook.modes :], _endings(definition)
    unit = length_unit(definition)
    return {
        "wins": _main_table(definition, labels),
        "tallies": tallies_table(labels, labels, measures_of(definition)),
        "lengths": lengths_table(labels, labels, lambda counted: counted[: LONGEST + 1], unit),
        **({"scores": _scores_table(definition, labels)} if definition.layout.score else {}),
        **({"endings": tallies_table(labels, labels, endings)} if endings else {}),
    }
