"""What is measured in River Rats, and the tables that show it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tripot.game.case import Case
from tripot.game.driver import count_names
from tripot.game.layouts import Cell, Column, Layout, Tally
from tripot.game.tables import lengths_table, tallies_table
from tripot.river_rats.engine import moves
from tripot.river_rats.engine.state import Counts
from tripot.stats.measures import Measure
from tripot_evaluators.cards import HAND_NAMES

COUNTS = count_names(Counts)
RATS = ("first_rat", "second_rat")
LABELS = ("mode", "players", *RATS, "strategy")
LONGEST = 120
"""Rounds. Each adds Debt, and limits of at most 30 allow no more, even if the crew's is cleared."""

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
    "win_rate": Measure("Games that the crew wins", "rate", "wins"),
    "mean_rounds": Measure("Rounds a game", "mean", "rounds"),
    "round_win_rate": Measure("Rounds that the crew wins", "share", "rounds_won", "rounds"),
    "first_rat_beaten": Measure("Games in which the first Rat falls", "rate", "first_rat_beaten"),
    **{
        f"{which}_rat_round_win_rate": Measure(
            f"Rounds won against the {which} Rat",
            "share",
            f"{which}_rat_rounds_won",
            f"{which}_rat_rounds",
        )
        for which in ("first", "second")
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


def histogram(counts: Any) -> Any:
    """Games by their number of rounds."""
    return np.bincount(counts[:, COUNTS.index("rounds")], minlength=LONGEST + 1)


_WINS = (
    Column("games", "win_rate", "games"),
    Column("wins", "win_rate", "numerator"),
    Column("win_rate", "win_rate", "value"),
    Column("ci_low", "win_rate", "low"),
    Column("ci_high", "win_rate", "high"),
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
    Column("round_win_rate", "rounds", "value"),
    Column("ci_low", "rounds", "low"),
    Column("ci_high", "rounds", "high"),
)


def _win_cells(case: Case, tally: Tally, _: Sequence[str]) -> Iterator[Cell]:
    names = {column.measure for column in _WINS}
    yield Cell(dict(case.labels), {name: tally.moments(MEASURES[name]) for name in names})


def _round_cells(case: Case, tally: Tally, kept: Sequence[str]) -> Iterator[Cell]:
    for which in ("first", "second"):
        labels = {**case.labels, "rat": case.labels[f"{which}_rat"], "fought": which}
        yield Cell(labels, {"rounds": tally.moments(MEASURES[f"{which}_rat_round_win_rate"])})


TABLES = {
    "wins": Layout(LABELS, _WINS, _win_cells, down=RATS),
    "rounds": Layout(
        ("mode", "players", "strategy", "rat", "fought"),
        _ROUNDS,
        _round_cells,
        kept=("fought",),
        optional=RATS,
    ),
    "tallies": tallies_table(("mode", "players", "strategy"), LABELS, MEASURES),
    "lengths": lengths_table(("mode", "players", "strategy"), LABELS, lambda histogram: histogram),
}
