"""What is measured in River Rats, and the tables that show it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from tripot.game.cases.case import Case
from tripot.game.cases.driver import count_names
from tripot.game.results.common_tables import (
    CONDITIONS,
    WIN_RATE_COLUMNS,
    lengths_table,
    losses_table,
    tallies_of,
    tallies_table,
)
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals, with_interval
from tripot.river_rats import losses
from tripot.river_rats.engine import moves
from tripot.river_rats.engine.state import Counts, Rules
from tripot.river_rats.fights import PLACES
from tripot.stats.measures import WINS, Measure
from tripot_evaluators.cards import HAND_NAMES

COUNTS = count_names(Counts)
RATS = tuple(f"{which}_rat" for which in PLACES)
USUAL_RATS = RATS[:2]
LONGEST = 120
"""Rounds. A histogram has room for so many, or for more where the Debt limits allow more."""

_ROUNDS_AGAINST = {
    "first": ("first_rat_rounds_won", "first_rat_rounds"),
    "second": ("second_rat_rounds_won", "second_rat_rounds"),
    "third": ("later_rounds_won.0", "later_rounds.0"),
    "fourth": ("later_rounds_won.1", "later_rounds.1"),
}
_ACTIONS = {
    "takes": (moves.TAKE, "Cards taken from the Market"),
    "offers": (moves.OFFER, "Cards put in the Market from a hand"),
    "stocks": (moves.STOCK, "Cards dealt to the Market with Clubs"),
    "swaps": (moves.SWAP, "Swaps"),
    "raises": (moves.RAISE, "Raises"),
    "peeks": (moves.PEEK, "Hidden cards turned up"),
    "discards": (moves.DISCARD, "Cards discarded with Spades"),
    "pushes": (moves.PUSH, "Cards pushed with a Joker"),
}
_HANDS = {
    "won_with": ("Rounds won with", "rounds_won"),
    "lost_with": ("Showdowns lost with", "showdowns_lost"),
    "lost_to": ("Showdowns lost to", "showdowns_lost"),
}

MEASURES = {
    "win_rate": Measure("Games that the crew wins", WINS, "wins"),
    "mean_rounds": Measure("Rounds a game", "mean", "rounds"),
    "round_win_rate": Measure("Rounds that the crew wins", "share", "rounds_won", "rounds"),
    "first_rat_beaten": Measure("Games in which the first Rat falls", "rate", "first_rat_beaten"),
    **{
        f"{which}_rat_round_win_rate": Measure(
            f"Rounds won against the {which} Rat", "share", *counts
        )
        for which, counts in _ROUNDS_AGAINST.items()
    },
    "close_endings": Measure(
        "Games that end one Debt from the other result", "rate", "close_endings"
    ),
    "comebacks": Measure(
        "Games won from one Debt short of losing to the first Rat", "rate", "comebacks"
    ),
    "jokers_earned": Measure("Jokers earned a game", "mean", "jokers_earned"),
    "jokers_used": Measure("Jokers used a game", "mean", "jokers_used"),
    "busts": Measure("Busts a game", "mean", "busts"),
    **{
        name: Measure(f"{meaning} a game", "mean", f"moves.{kind}")
        for name, (kind, meaning) in _ACTIONS.items()
    },
    **{
        f"{count}_{hand.replace('-', '_')}": Measure(
            f"{meaning} {hand}", "share", f"{count}.{category}", among
        )
        for count, (meaning, among) in _HANDS.items()
        for category, hand in enumerate(HAND_NAMES)
    },
}


def histogram(counts: Any, fights: Sequence[Rules], *, in_detail: bool) -> Any:
    """Games by their number of rounds, and then the losses. Each round adds Debt to one side."""
    most = sum(int(rules.crew_debt_limit + rules.rat_debt_limit) for rules in fights)
    lengths = np.bincount(counts[:, COUNTS.index("rounds")], minlength=max(LONGEST, most) + 1)
    return np.concatenate([lengths, losses.histogram(counts, fights)]) if in_detail else lengths


def _tallies() -> dict[str, str]:
    against = {
        f"{which}_rat_rounds{ending}": count
        for which, counts in _ROUNDS_AGAINST.items()
        for ending, count in zip(("_won", ""), counts, strict=True)
    }
    others = {n: c for n, c in tallies_of(MEASURES, 0).items() if c not in against.values()}
    return others | against | {name: name for name in losses.LATER_COUNTS}


TALLIES = _tallies()


_WINS = (
    *WIN_RATE_COLUMNS,
    Column("rounds", "round_win_rate", "denominator"),
    Column("rounds_won", "round_win_rate", "numerator"),
    Column("mean_rounds", "mean_rounds", "value"),
    Column("first_rat_beaten", "first_rat_beaten", "numerator"),
    Column("first_rat_rounds", "first_rat_round_win_rate", "denominator"),
    Column("first_rat_rounds_won", "first_rat_round_win_rate", "numerator"),
)
_ROUNDS = (
    Column("games", "rounds", "games"),
    Column("rounds", "rounds", "denominator"),
    Column("rounds_won", "rounds", "numerator"),
    *with_interval("round_win_rate", "rounds"),
)


def _win_cells(case: Case, totals: Totals, _: Sequence[str]) -> Iterator[Cell]:
    names = {column.measure for column in _WINS}
    yield Cell(dict(case.labels), {name: totals.moments(MEASURES[name]) for name in names})


def _round_cells(case: Case, totals: Totals, kept: Sequence[str]) -> Iterator[Cell]:
    for which in PLACES[: case.rules.rats_to_beat]:
        labels = {**case.labels, "rat": case.labels[f"{which}_rat"], "fought": which}
        yield Cell(labels, {"rounds": totals.moments(MEASURES[f"{which}_rat_round_win_rate"])})


def _tally_cells(
    every: TableSpec, case: Case, totals: Totals, kept: Sequence[str]
) -> Iterator[Cell]:
    """Those of a Rat that the rules never bring out are left out."""
    unmet = [f"{which}_rat_round_win_rate" for which in PLACES[case.rules.rats_to_beat :]]
    return (c for c in every.cells(case, totals, kept) if c.labels["measure"] not in unmet)


def _loss_cells(case: Case, totals: Totals, _: Sequence[str]) -> Iterator[Cell]:
    return losses.cells(case, totals, totals.moments(MEASURES["win_rate"]).games)


def _with_members(table: TableSpec, rats: tuple[str, ...]) -> TableSpec:
    """Any table can be by crew, by Ace or by Rat."""
    members = {"ace": ("crew",)} | ({} if "rat" in table.labels else {"rat": rats})
    return replace(table, optional=(*table.optional, "crew"), members=members)


def tables_of(rats: tuple[str, ...]) -> dict[str, TableSpec]:
    """With these labels for an order."""
    shown, labels = CONDITIONS, ("mode", "players", *rats, "strategy")
    tallies = tallies_table(shown, labels, MEASURES)
    tables = {
        "wins": TableSpec(labels, _WINS, _win_cells, down=rats),
        "rounds": TableSpec(
            (*shown, "rat", "fought"), _ROUNDS, _round_cells, kept=("fought",), optional=rats
        ),
        "tallies": replace(tallies, cells=partial(_tally_cells, tallies)),
        "lengths": lengths_table(shown, labels, lambda histogram: histogram),
        "losses": losses_table(shown, labels, _loss_cells),
    }
    return {name: _with_members(table, rats) for name, table in tables.items()}
