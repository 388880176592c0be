"""`tripot solve ruskof` and `tripot advise ruskof`."""

from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.config.values import counted
from tripot.game.findings import Findings
from tripot.ruskof.commands import AdviseOptions, SolveOptions
from tripot.ruskof.engine.moves import (
    MOVES,
    STOP,
    TAP,
    THROW_ALL,
    THROWS,
    WAYS,
    format_move,
    kept_dice,
)
from tripot.ruskof.engine.rounds import note_result, start_round
from tripot.ruskof.engine.state import DECHARGE, Rules, View, compile_rules
from tripot.ruskof.engine.turns import calls_fair_play, legal_moves
from tripot.ruskof.rules import MAX_PLAYERS, MAX_POT, NAME, RULEBOOK, read_combination
from tripot.ruskof.solver.choices import Choices
from tripot.ruskof.solver.duel import solve_duel
from tripot.ruskof.solver.outlook import solution_for, weigh_moves
from tripot_evaluators.jit.structs import new


def _two_player_charge(rules: Rules) -> dict[str, float]:
    """The chance that one player takes the whole pot, and the rounds that the charge lasts."""
    chance = WAYS[THROW_ALL] / THROWS
    wins = 2 * chance * (chance * (rules.rank[:, None] > rules.rank)).sum(axis=1)
    sweep, rounds = np.ones(rules.pot + 1), np.zeros(rules.pot + 1)
    for pot in range(1, rules.pot + 1):
        left = np.maximum(0, pot - rules.value)
        sweep[pot] = wins @ sweep[left] / wins.sum() / 2
        rounds[pot] = (1 + wins @ rounds[left]) / wins.sum()
    return {"ended_in_charge": float(2 * sweep[-1]), "charge_rounds": float(rounds[-1])}


def solve(options: SolveOptions) -> Findings:
    settings = options.variant(RULEBOOK).rules()
    if settings.pot < 2:
        raise InputError("with a pot of one token there is no décharge to solve")
    chances = solve_duel(settings).leader_loses
    charge = _two_player_charge(compile_rules(settings))
    return Findings.of(
        "solve",
        [{"tokens": t, "leader_loses": float(chances[t])} for t in range(1, settings.pot)],
        game=NAME,
        title="Two optimal players: the leader's exact chance of paying",
        exact=True,
        percent=["leader_loses"],
        **charge,
        notes=[
            f"The charge lasts {charge['charge_rounds']:.4f} rounds on average, and ends "
            f"{charge['ended_in_charge']:.4%} of sessions."
        ],
        rules=settings.model_dump(mode="json"),
    )


def _position(options: AdviseOptions, rules: Rules) -> View:
    """The seats are in this round's order, so the leader has the first."""
    earlier = [read_combination(result) for result in options.beat or ()]
    if len(earlier) >= len(options.tokens):
        raise InputError("beat takes the results of those before you, so fewer than the players")
    if options.leader_throws and not earlier:
        raise InputError("leader_throws is for a follower; give the results to beat too")
    view = new(View)
    view.players, view.phase = len(options.tokens), DECHARGE
    view.tokens[: view.players], view.playing = options.tokens, (1 << view.players) - 1
    start_round(view, rules, 0)
    for dice in earlier:
        note_result(view, rules, dice)
        view.seat += 1
    used = options.leader_throws or rules.max_throws
    if used > rules.max_throws:
        raise InputError(f"the leader has at most {rules.max_throws} throws")
    view.allowed = 1 if earlier and calls_fair_play(rules, used, earlier[0]) else used
    view.throws = options.throws if options.throws is not None else options.dice is not None
    if (options.dice is None) != (view.throws == 0):
        raise InputError("give your dice if you have thrown, and none if throws is 0")
    if view.throws >= view.allowed:
        raise InputError(
            f"nothing is left to choose: you have {counted(view.allowed, 'throw')} this round"
        )
    view.dice = read_combination(options.dice or "421")
    return view


def _settings(options: AdviseOptions) -> Any:
    """In the décharge the players hold the whole pot."""
    tokens, variant = options.tokens, options.variant(RULEBOOK)
    if not 2 <= len(tokens) <= MAX_PLAYERS or min(tokens) < 1 or sum(tokens) > MAX_POT:
        raise InputError(
            f"tokens takes a count of at least 1 for each of 2 to {MAX_PLAYERS} players"
        )
    if sum(tokens) != variant.rules().pot:
        raise InputError(
            f"the tokens add up to {sum(tokens)}, and the pot is {variant.rules().pot}; "
            f"for another pot add --set pot={sum(tokens)}"
        )
    return variant.rules()


def advise(options: AdviseOptions) -> Findings:
    settings = _settings(options)
    rules, choices = compile_rules(settings), new(Choices)
    view = _position(options, rules)
    weigh_moves(view, rules, solution_for(settings, len(options.tokens)), choices)
    legal = [move for move in range(MOVES) if legal_moves(view, rules) >> move & 1]
    rows = [
        {
            "move": format_move(view.dice, move),
            "keep": kept_dice(view.dice, move & STOP),
            "tap": move >= TAP,
            "loss_chance": float(choices.costs[move]),
        }
        for move in sorted(legal, key=lambda move: round(float(choices.costs[move]), 12))
    ]
    exact = len(options.tokens) == 2
    basis = "exact, if both play best" if exact else "an estimate, since more than two are left"
    title = f"Your chance of paying after each move: {basis}"
    meta = {"title": title, "exact": exact, "percent": ["loss_chance"]}
    return Findings.of("advise", rows, game=NAME, **meta, rules=settings.model_dump(mode="json"))
