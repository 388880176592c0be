"""What is measured in Ruskof, and the tables that show it."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tripot.game.cases.case import Case
from tripot.game.cases.driver import count_names
from tripot.game.results.common_tables import LONGEST, lengths_table, tallies_table
from tripot.game.results.table_specs import Cell, Column, TableSpec, Totals, with_interval
from tripot.ruskof.engine.state import FAMILIES, Counts
from tripot.stats.measures import Measure, Moments, Symmetry
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Array, dtype_of

COUNTS = count_names(Counts)
LABELS = ("players", "strategy")
_GAMES, _LOSSES, _ROUNDS, _SQUARED_ROUNDS = _SUMS = range(4)

_FAIR = Symmetry("Like players pay alike under any rules", "mean_rounds", ("once",))

_TALLIED = {
    "loss_rate": Measure("Sessions that {seat} pays for", "rate", "lost.{seat}", symmetry=_FAIR),
    "mean_rounds": Measure("Rounds a session", "mean", "rounds"),
    "charge_rounds": Measure("Rounds of the charge a session", "mean", "charge_rounds"),
    "ended_in_charge": Measure("Sessions that end in the charge", "rate", "ended_in_charge"),
    "close_endings": Measure("Sessions whose loser was down to one token", "rate", "close_endings"),
    "comebacks": Measure("Sessions that the most charged player escapes", "rate", "comebacks"),
    "tied_rounds": Measure("Rounds in which everyone ties", "share", "tied_rounds", "rounds"),
    "playoffs": Measure("Play-offs a session", "mean", "playoffs"),
    "taps": Measure("Taps a session", "mean", "taps"),
    "fair_plays": Measure("Rounds of fair play a session", "mean", "fair_plays"),
    **{
        f"{side}_with_{family}": Measure(
            f"Rounds of the décharge {side} with: {family.replace('_', ' ')}",
            "share",
            f"{side}_with.{place}",
            "decided_rounds",
        )
        for side in ("won", "lost")
        for place, family in enumerate(FAMILIES)
    },
}
MEASURES = _TALLIED | {"mean_throws": Measure("Throws of the dice a session", "mean", "throws")}
"""The table of tallies keeps the rows that it was released with."""


def _shape(case: Case) -> tuple[int, ...]:
    """By seat, place after the starter, and tokens after the charge."""
    return len(case.bots), len(case.bots), case.rules.pot + 1, len(_SUMS)


@kernel
def _count_sessions(sessions: Array, lengths: Array, sums: Array) -> None:
    players = len(sums)
    for session in sessions:
        lengths[min(session.rounds, LONGEST)] += 1
        for seat in range(players):
            place = seat - session.starter + (players if seat < session.starter else 0)
            tokens = session.charged[seat]
            sums[seat, place, tokens, _GAMES] += 1
            sums[seat, place, tokens, _LOSSES] += session.lost[seat]
            sums[seat, place, tokens, _ROUNDS] += session.rounds
            sums[seat, place, tokens, _SQUARED_ROUNDS] += session.rounds**2


def histogram(case: Case, counts: Any) -> Any:
    lengths, sums = np.zeros(LONGEST + 1, np.int64), np.zeros(_shape(case), np.int64)
    _count_sessions(counts.view(dtype_of(Counts))[:, 0], lengths, sums)
    return np.concatenate([lengths, sums.ravel()])


def _moments(sums: Array, safe: int) -> dict[str, Moments]:
    games, losses, rounds, squared = sums.tolist()
    return {
        "loss_rate": Moments.of_rate(losses, games),
        "safe_rate": Moments.of_rate(safe, games),
        "mean_rounds": Moments("mean", games, rounds, games, squared, games, rounds),
    }


def _seat_cells(case: Case, totals: Totals, kept: Sequence[str]) -> Iterator[Cell]:
    sums = totals.histogram[LONGEST + 1 :].reshape(_shape(case))
    if not {"starts", "position"} & set(kept):
        sums = sums.sum(axis=1, keepdims=True)
    safe = sums[..., _GAMES] * (np.arange(sums.shape[2]) == 0)
    if "tokens" not in kept:
        sums, safe = sums.sum(axis=2, keepdims=True), safe.sum(axis=2, keepdims=True)
    for seat, place, tokens in np.argwhere(sums[..., _GAMES]).tolist():
        labels = {"players": len(case.bots), "seat": seat + 1, "strategy": case.bots[seat].label}
        labels |= {"starts": place == 0, "position": place + 1, "tokens": tokens}
        yield Cell(labels, _moments(sums[seat, place, tokens], int(safe[seat, place, tokens])))


_SEATS = (
    Column("games", "loss_rate", "games"),
    Column("losses", "loss_rate", "numerator"),
    *with_interval("loss_rate", "loss_rate"),
    Column("safe_rate", "safe_rate", "value"),
    Column("mean_rounds", "mean_rounds", "value"),
)

TABLES = {
    "seats": TableSpec(
        ("players", "seat", "strategy"),
        _SEATS,
        _seat_cells,
        optional=("starts", "position", "tokens"),
    ),
    "tallies": tallies_table(LABELS, LABELS, _TALLIED),
    "lengths": lengths_table(LABELS, LABELS, lambda histogram: histogram[: LONGEST + 1]),
}
