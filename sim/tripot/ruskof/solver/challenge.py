"""Two players, of whom one is perfect: the other's exact chance of paying."""

import numpy as np

from tripot.ruskof.engine.moves import THROW_ALL
from tripot.ruskof.engine.state import FREELY, Rules, compile_rules
from tripot.ruskof.rules import RuskofSettings
from tripot.ruskof.solver.duel import best_replies, pairs_of, sequels, solve_duel, steps_of
from tripot.ruskof.solver.turn import CHANCES, best_endings
from tripot_evaluators.jit.structs import Array


def after_the_charge(rules: Rules) -> Array:
    """With one throw each: the chance of each count of tokens, for the player who took last."""
    throw, pot = CHANCES[THROW_ALL], rules.pot
    wins = throw * (throw * (rules.rank[:, None] > rules.rank)).sum(axis=1)
    amounts = np.bincount(rules.value, wins / wins.sum())
    held, ends = np.zeros((pot, pot + 1)), np.zeros(pot + 1)
    held[0, 0] = 1
    for out in range(pot):  # `held` goes by the tokens handed out, and those of either player.
        for amount in np.flatnonzero(amounts):
            before = amounts[amount] * held[out]
            if out + amount < pot:
                held[out + amount] += (before + np.roll(before, amount)) / 2
            else:
                ends += np.roll(before, pot - out)
    return ends


class Challenge:
    """`leads` and `replies` are the endings of perfect play, as the duel's are indexed."""

    def __init__(self, settings: RuskofSettings) -> None:
        self.rules, self.duel = compile_rules(settings), solve_duel(settings)
        self._sequel, self._same = sequels(self.rules)
        chances = self.duel.leader_loses[self._sequel]
        self.loses = np.where(self._same, chances, 1 - chances)
        """The leader's chance of paying, by tokens and both results."""
        self.leads = best_endings(list(self.duel.after_leading), FREELY)
        self.replies = best_replies(self.rules, self.loses)
        self.starts = after_the_charge(self.rules)

    def _steps(self, leads: Array, replies: list[Array]) -> tuple[Array, Array]:
        """From tokens to tokens: with the same leader, and with the other. An end leads nowhere."""
        pairs = pairs_of(leads, replies)
        pairs[[0, -1]] = 0
        stays, passes = (steps_of(pairs * s, self._sequel) for s in (self._same, ~self._same))
        return stays, passes

    def visits(self) -> Array:
        """Between perfect players: the rounds of a session, by the leader's tokens."""
        steps = np.add(*self._steps(self.leads, self.replies))
        visits = np.linalg.solve(np.eye(len(steps)) - steps.T, self.starts)
        visits[[0, -1]] = 0
        return visits

    def chance_of_paying(self, leads: Array, replies: list[Array]) -> float:
        """For the player with these endings, who takes last in half of the charges."""
        (stays, passes), size = self._steps(leads, self.replies), len(self.starts)
        their_stays, their_passes = self._steps(self.leads, replies)
        steps = np.block([[stays, passes], [their_passes, their_stays]])
        paid = np.zeros(2 * size)
        paid[[size - 1, size]] = 1  # It leads with every token, or the other does with none.
        chances = np.linalg.solve(np.eye(2 * size) - steps, paid)
        return float(np.tile(self.starts, 2) @ chances / 2)
