"""A player's chance of paying, for each way that the turn may end."""

from functools import lru_cache
from typing import Annotated

from tripot.ruskof.engine.moves import Move
from tripot.ruskof.engine.state import CHARGE, Rules, View, compile_rules
from tripot.ruskof.engine.turns import calls_fair_play, leads
from tripot.ruskof.rules import MAX_PLAYERS, MAX_POT, MAX_THROWS, RuskofSettings
from tripot.ruskof.solver.choices import Choices, cheapest
from tripot.ruskof.solver.crowd import FATES, STAYS_BEST, STAYS_WORST, TAKES, fates
from tripot.ruskof.solver.duel import solve_duel
from tripot_evaluators.combinations import COMBINATIONS
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.jit.structs import Array, Struct, new


class Solution(Struct):
    leader_loses: Annotated[Array, float, MAX_POT + 1]
    after_leading: Annotated[Array, float, MAX_THROWS, MAX_POT + 1, COMBINATIONS]
    worth: Annotated[Array, float, MAX_POT + 2]
    """With more than two players: the chance of paying by tokens, taken to be as it is for two."""
    fates: Annotated[Array, float, MAX_THROWS, MAX_PLAYERS, COMBINATIONS, COMBINATIONS, FATES]


@lru_cache(maxsize=16)
def solution_for(settings: RuskofSettings, players: int) -> Solution:
    solution, duel, counts = new(Solution), solve_duel(settings), settings.pot + 1
    solution.leader_loses[:counts] = duel.leader_loses
    solution.after_leading[: settings.max_throws, :counts] = duel.after_leading
    solution.worth[:counts] = (duel.leader_loses + 1 - duel.leader_loses[::-1]) / 2
    if players > 2 or settings.charge_throws > 1:
        solution.fates[: settings.max_throws, :players] = fates(
            compile_rules(settings), players - 1
        )
    return solution


@inlined
def _after_following(view: View, rules: Rules, solution: Solution, dice: int) -> float:
    """Exact, for the second of two players."""
    mine, theirs = view.tokens[view.seat], view.results[view.leader]
    wins = rules.rank[dice] > rules.rank[theirs]
    if dice != theirs:
        mine = (
            max(0, mine - rules.value[dice]) if wins else min(rules.pot, mine + rules.value[theirs])
        )
        if wins == rules.giver_leads:
            return solution.leader_loses[mine]
    return 1 - solution.leader_loses[rules.pot - mine]


@inlined
def _worth(solution: Solution, tokens: float) -> float:
    below = int(tokens)
    return solution.worth[below] + (tokens - below) * (
        solution.worth[below + 1] - solution.worth[below]
    )


@inlined
def _share(ahead: int, tied: int) -> float:
    """The chance of being the one singled out, given how a result stands to the leading one."""
    return 1.0 if ahead > 0 else 1 / (count(tied) + 1) if ahead == 0 else 0.0


@inlined
def _in_the_charge(view: View, rules: Rules, takes: float, gives: float) -> float:
    """The chance of paying is taken to be one's share of all tokens, once the pot is empty."""
    left = view.pot - takes - gives
    return (view.tokens[view.seat] + takes + left / view.players) / rules.pot


@inlined
def _estimate(view: View, rules: Rules, solution: Solution, allowed: int, dice: int) -> float:
    above = 1 if leads(view) else rules.rank[dice] - rules.rank[view.best]
    below = 1 if leads(view) else rules.rank[view.worst] - rules.rank[dice]
    best, worst = dice if above > 0 else view.best, dice if below > 0 else view.worst
    fate = solution.fates[allowed - 1, count(view.waiting) - 1, best, worst]
    takes = fate[TAKES] / max(fate[STAYS_WORST], 1e-9)
    wins = _share(above, view.best_seats) * fate[STAYS_BEST]
    loses = _share(below, view.worst_seats) * fate[STAYS_WORST]
    if view.phase == CHARGE:
        gives = min(rules.value[dice], view.pot)
        return _in_the_charge(view, rules, loses * min(takes, view.pot), wins * gives)
    mine = view.tokens[view.seat]
    now = solution.worth[mine]
    relief = now - solution.worth[max(0, mine - rules.value[dice])]
    if above < 0:
        short = max(0, rules.value[best] - view.tokens[first(view.best_seats)])
        takes -= short * fate[STAYS_BEST]
    burden = _worth(solution, min(rules.pot, mine + max(takes, 1.0))) - now
    return now - wins * relief + loses * burden


@inlined
def is_duel(view: View) -> bool:
    """Whether the chances are exact."""
    return view.phase != CHARGE and count(view.playing) == 2


@inlined
def _chance_of_paying(
    view: View, rules: Rules, solution: Solution, throws: int, dice: int
) -> float:
    if is_duel(view) and leads(view):
        return solution.after_leading[throws - 1, view.tokens[view.seat], dice]
    if is_duel(view):
        return _after_following(view, rules, solution, dice)
    allowed = view.allowed
    if leads(view):
        allowed = 1 if calls_fair_play(view, rules, throws, dice) else throws
    return _estimate(view, rules, solution, allowed, dice)


@kernel
def weigh_moves(view: View, rules: Rules, solution: Solution, choices: Choices) -> Move:
    """Fill in the chance of paying after every legal move, and give the best."""
    earliest = max(1, view.throws)
    for throws in range(earliest, view.allowed + 1):
        for dice in range(COMBINATIONS):
            if throws == earliest or leads(view):
                chance = _chance_of_paying(view, rules, solution, throws, dice)
            else:
                chance = choices.endings[earliest - 1, dice]
            choices.endings[throws - 1, dice] = chance
    return cheapest(view, rules, choices)
