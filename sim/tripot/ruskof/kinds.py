"""Ruskof's kinds of move, and what a bot does when the move that it wants is denied."""

from tripot.bots.seat import Player
from tripot.game.kernel.engine import Moves
from tripot.game.kernel.move_kinds import Kind, Kinds, Sieve, bits_of
from tripot.ruskof.engine.entries import LOOP
from tripot.ruskof.engine.moves import STOP, TAP, Move
from tripot.ruskof.engine.state import Rules, View
from tripot.ruskof.engine.turns import may_stop
from tripot.ruskof.solver.choices import Choices, cheapest, cheapest_among, count_tokens_only
from tripot_evaluators.combinations import FACES, PLAIN_NUMBERS
from tripot_evaluators.jit import inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.jit.structs import scratch
from tripot_evaluators.masks import holds

_LISTED = (
    Kind("stop", "Stop with throws to spare"),
    Kind("plain-stop", "Stop on a plain number, with throws to spare"),
    Kind("break-figure", "Throw again from a figure, when stopping is allowed"),
    Kind("tap", "Tap, so that the next throw is the last"),
    Kind("throw-all", "Throw all three dice again"),
    Kind("keep-one", "Keep one die and throw two"),
    Kind("keep-two", "Keep two dice and throw one"),
    Kind("keep-ace", "Keep a 1 for the next throw"),
    Kind("keep-six", "Keep a 6 for the next throw"),
)
_STOP, _PLAIN_STOP, _BREAK = bits_of(_LISTED, "stop", "plain-stop", "break-figure")
_TAP, _ACE, _SIX = bits_of(_LISTED, "tap", "keep-ace", "keep-six")
_BY_DICE_KEPT = bits_of(_LISTED, "throw-all", "keep-one", "keep-two")


@inlined
def kinds_of(view: View, rules: Rules, move: Move) -> int:
    is_plain = view.dice < PLAIN_NUMBERS
    if move == STOP:
        return _STOP | _PLAIN_STOP * is_plain
    if view.throws == 0:
        return _TAP * (move >= TAP)
    kinds = _BY_DICE_KEPT[count(move & STOP)] | _TAP * (move >= TAP)
    for die in range(3):
        face = FACES[view.dice, die] * holds(move, die)
        kinds |= _ACE * (face == 1) | _SIX * (face == 6)
    return kinds | _BREAK * (may_stop(view, rules) and not is_plain)


@inlined
def _fallback(view: View, rules: Rules, player: Player, moves: Moves) -> Move:
    """The move that expects the most tokens."""
    choices = scratch(Choices)
    count_tokens_only(choices, rules)
    cheapest(view, rules, choices)
    return cheapest_among(choices, moves)


KINDS = Kinds(_LISTED, Sieve(LOOP.engine, kinds_of, _fallback), "solver", 100_000)
narrow = KINDS.sieve.narrow
