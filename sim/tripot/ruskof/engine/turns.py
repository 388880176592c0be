"""A player's turn: rethrows, the tap and fair play."""

from tripot.ruskof.engine.moves import DISTINCT_KEEPS, STOP, TAP, THROW_ALL, Move
from tripot.ruskof.engine.rounds import (
    next_waiting,
    note_result,
    open_session,
    settle_charge_round,
    settle_decharge_round,
    throw_once_each,
)
from tripot.ruskof.engine.state import BY_TAP, CHARGE, FREELY, OPENING, Rules, State, View
from tripot.ruskof.engine.throws import throw
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.lanes import where
from tripot_evaluators.masks import only


@inlined
def leads(view: View) -> bool:
    return view.seat == view.leader


@inlined
def may_stop(view: View, rules: Rules) -> bool:
    return view.throws > 0 and (leads(view) or rules.follower_stop == FREELY)


@inlined
def may_tap(view: View, rules: Rules) -> bool:
    """A tap makes the next throw the last, so it means something only before the last allowed."""
    return not leads(view) and rules.follower_stop == BY_TAP and view.throws + 1 < view.allowed


@inlined
def has_choice(view: View, rules: Rules) -> bool:
    return view.throws > 0 or may_tap(view, rules)


@inlined
def legal_moves(view: View, rules: Rules) -> int:
    """A bit for each move."""
    keeps = DISTINCT_KEEPS[view.dice] if view.throws else only(THROW_ALL)
    return keeps | (keeps << TAP if may_tap(view, rules) else 0) | may_stop(view, rules) << STOP


@inlined
def calls_fair_play(view: View, rules: Rules, throws: int, dice: int) -> bool:
    """Whether the leader, by ending the turn so, leaves every follower one throw."""
    return (throws == view.allowed) & (rules.fair_play[at(dice)] != 0)


@inlined
def _end_turn(game: State, rules: Rules) -> None:
    if leads(game):
        fair_play = calls_fair_play(game, rules, game.throws, game.dice)
        game.allowed = where(fair_play, 1, game.throws)
        game.counts.fair_plays += fair_play
    note_result(game, rules, game.dice)
    if game.waiting:
        game.seat, game.throws = next_waiting(game), 0


@inlined
def _move(game: State, rules: Rules, move: Move) -> None:
    if move != STOP:
        game.dice = throw(game, game.dice, move & ~TAP)
        game.throws += 1
        game.counts.taps += move >= TAP
    if (move >= STOP) | (game.throws == game.allowed):
        _end_turn(game, rules)


@inlined
def is_plain_charge(view: View, rules: Rules) -> bool:
    """With one throw each, nobody has a choice."""
    return view.phase == CHARGE and rules.charge_throws == 1


@inlined
def take_step(game: State, rules: Rules, move: Move) -> None:
    """The opening, a whole round of a plain charge, or one legal move."""
    if game.phase == OPENING:
        open_session(game, rules)
    elif is_plain_charge(game, rules):
        throw_once_each(game, rules)
    else:
        _move(game, rules, move)
    if game.waiting:
        return
    if game.phase == CHARGE:
        settle_charge_round(game, rules)
    else:
        settle_decharge_round(game, rules)
