"""`tripot solve ruskof`."""

from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.game.results.findings import Findings
from tripot.ruskof.analysis.card import pocket_card
from tripot.ruskof.commands import SolveOptions
from tripot.ruskof.engine.moves import (
    THROW_ALL,
    THROWS,
    WAYS,
)
from tripot.ruskof.engine.state import Rules, compile_rules
from tripot.ruskof.rules import (
    NAME,
    RULEBOOK,
)
from tripot.ruskof.solver.duel import solve_duel


def _two_player_charge(rules: Rules) -> dict[str, Any]:
    """The chance that one player takes the whole pot, and the rounds that the charge lasts."""
    if rules.charge_throws > 1:
        note = (
            "These chances are for the décharge. A charge with rethrows (charge_throws) is not "
            "solved; simulate --table tallies measures it."
        )
        return {"ended_in_charge": None, "charge_rounds": None, "notes": [note]}
    chance = WAYS[THROW_ALL] / THROWS
    wins = 2 * chance * (chance * (rules.rank[:, None] > rules.rank)).sum(axis=1)
    sweep, rounds = np.ones(rules.pot + 1), np.zeros(rules.pot + 1)
    for pot in range(1, rules.pot + 1):
        left = np.maximum(0, pot - rules.value)
        sweep[pot] = wins @ sweep[left] / wins.sum() / 2
        rounds[pot] = (1 + wins @ rounds[left]) / wins.sum()
    ended, length = float(2 * sweep[-1]), float(rounds[-1])
    note = f"The charge lasts {length:.4f} rounds on average, and ends {ended:.4%} of sessions."
    return {"ended_in_charge": ended, "charge_rounds": length, "notes": [note]}


def solve(options: SolveOptions) -> Findings:
    settings = options.variant(RULEBOOK).rules()
    if settings.pot < 2:
        raise InputError("with a pot of one token there is no décharge to solve")
    if options.card:
        return pocket_card(settings)
    chances = solve_duel(settings).leader_loses
    return Findings.of(
        "solve",
        [{"tokens": t, "leader_loses": float(chances[t])} for t in range(1, settings.pot)],
        game=NAME,
        title="Two optimal players: the leader's exact chance of paying",
        exact=True,
        percent=["leader_loses"],
        **_two_player_charge(compile_rules(settings)),
        rules=settings.model_dump(mode="json"),
    )
