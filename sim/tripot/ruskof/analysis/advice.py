"""`tripot advise ruskof`."""

from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import counted
from tripot.game.results.findings import Findings
from tripot.ruskof.commands import AdviseOptions
from tripot.ruskof.engine.moves import (
    MOVES,
    STOP,
    TAP,
    format_move,
    kept_dice,
)
from tripot.ruskof.engine.rounds import note_result, start_round
from tripot.ruskof.engine.state import CHARGE, DECHARGE, Rules, View, compile_rules
from tripot.ruskof.engine.turns import calls_fair_play, legal_moves
from tripot.ruskof.rules import (
    MAX_PLAYERS,
    MAX_POT,
    NAME,
    RULEBOOK,
    RuskofSettings,
    read_combination,
)
from tripot.ruskof.solver.choices import Choices
from tripot.ruskof.solver.outlook import is_duel, solution_for, weigh_moves
from tripot_evaluators.jit.structs import new


def _position(options: AdviseOptions, rules: Rules) -> View:
    """The seats are in this round's order, so the leader has the first."""
    earlier = [read_combination(result) for result in options.beat or ()]
    if len(earlier) >= len(options.tokens):
        raise InputError("beat takes the results of those before you, so fewer than the players")
    if options.leader_throws and not earlier:
        raise InputError("leader_throws is for a follower; give the results to beat too")
    view = new(View)
    view.players, view.pot = len(options.tokens), rules.pot - sum(options.tokens)
    view.phase = CHARGE if view.pot else DECHARGE
    view.tokens[: view.players], view.playing = options.tokens, (1 << view.players) - 1
    start_round(view, rules, 0)
    for dice in earlier:
        note_result(view, rules, dice)
        view.seat += 1
    used = options.leader_throws or view.allowed
    if used > view.allowed:
        raise InputError(f"the leader has at most {view.allowed} throws")
    view.allowed = 1 if earlier and calls_fair_play(view, rules, used, earlier[0]) else used
    view.throws = options.throws if options.throws is not None else options.dice is not None
    if (options.dice is None) != (view.throws == 0):
        raise InputError("give your dice if you have thrown, and none if throws is 0")
    if view.throws >= view.allowed:
        raise InputError(
            f"nothing is left to choose: you have {counted(view.allowed, 'throw')} this round"
        )
    view.dice = read_combination(options.dice or "421")
    return view


def _settings(options: AdviseOptions) -> RuskofSettings:
    """The players hold the whole pot, unless they are in a charge with rethrows."""
    tokens, settings = options.tokens, options.variant(RULEBOOK).rules()
    in_charge = settings.charge_throws > 1 and sum(tokens) < settings.pot
    least = 0 if in_charge else 1
    if not 2 <= len(tokens) <= MAX_PLAYERS or min(tokens) < least or sum(tokens) > MAX_POT:
        raise InputError(
            f"tokens takes a count of at least {least} for each of 2 to {MAX_PLAYERS} players"
        )
    if sum(tokens) != settings.pot and not in_charge:
        raise InputError(
            f"the tokens add up to {sum(tokens)}, and the pot is {settings.pot}; "
            f"for another pot add --set pot={sum(tokens)}"
        )
    return settings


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
    exact = bool(is_duel(view))
    doubt = f"this is the charge, with {view.pot} left" if view.pot else "more than two are left"
    basis = "exact, if both play best" if exact else f"an estimate, since {doubt}"
    title = f"Your chance of paying after each move: {basis}"
    meta: dict[str, Any] = {"title": title, "exact": exact, "percent": ["loss_chance"]}
    return Findings.of("advise", rows, game=NAME, **meta, rules=settings.model_dump(mode="json"))
