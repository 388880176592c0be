"""Between the engine's structs and the kit that users write strategies with."""

from tripot.bots.kits import Kit
from tripot.bots.seat import Player, users_memory
from tripot.ruskof import kit
from tripot.ruskof.engine.moves import MOVES, STOP, TAP, Move
from tripot.ruskof.engine.state import Rules, View
from tripot.ruskof.engine.turns import leads, legal_moves
from tripot.user_code.faults import FAILED
from tripot_evaluators.combinations import FACES
from tripot_evaluators.jit import allocating, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.masks import holds, rest


@inlined
def _face(dice: int, keep: int) -> int:
    return FACES[dice, first(keep)] if keep else 0


@inlined
def _kept(dice: int, keep: int) -> kit.Dice:
    return _face(dice, keep), _face(dice, rest(keep)), _face(dice, rest(rest(keep)))


@inlined
def _readable(view: View, move: Move) -> kit.Move:
    return kit.Move(_kept(view.dice, move & STOP), move >= TAP)


@allocating
def _read(view: View, rules: Rules, player: Player) -> kit.View:
    memory, luck = users_memory(player)
    earlier = 0 if leads(view) else STOP
    return kit.View(
        [_readable(view, move) for move in range(MOVES) if holds(legal_moves(view, rules), move)],
        _kept(view.dice, STOP if view.throws else 0),
        view.throws,
        view.allowed,
        leads(view),
        _kept(view.best, earlier),
        _kept(view.worst, earlier),
        count(view.waiting) - 1,
        view.seat,
        list(view.tokens[: view.players]),
        view.pot,
        memory,
        (rules.rank.copy(), rules.value.copy(), luck),
    )


@allocating
def _encode(view: View, rules: Rules, move: kit.Move) -> Move:
    for code in range(MOVES):
        if holds(legal_moves(view, rules), code) and _readable(view, code) == move:
            return code
    return FAILED


KIT = Kit(View, Rules, _read, _encode)
