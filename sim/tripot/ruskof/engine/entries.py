"""Ruskof as an engine. Steps that leave no choice are run through."""

from tripot.bots.seat import TABLE_STREAM
from tripot.game.kernel import engine
from tripot.game.kernel.engine import Moves, Opaque
from tripot.game.kernel.loop import Loop
from tripot.ruskof.engine.moves import THROW_ALL, Move
from tripot.ruskof.engine.state import DICE_IN_HAND, OVER, Rules, State, View
from tripot.ruskof.engine.turns import has_choice, legal_moves, take_step
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.structs import address_of, clear, copy_into, struct_at
from tripot_evaluators.masks import lay_out
from tripot_evaluators.rng import split


@inlined
def set_table(game: State, setup: Opaque, players: int, stream: int) -> None:
    clear(game)
    game.players, game.luck, game.place = players, split(stream, TABLE_STREAM), DICE_IN_HAND


@inlined
def apply(game: State, rules: Rules, move: Move) -> None:
    while True:
        take_step(game, rules, move)
        if game.phase == OVER or has_choice(game, rules):
            return
        move = THROW_ALL


@inlined
def list_moves(view: View, rules: Rules, moves: Moves) -> None:
    moves.length = lay_out(legal_moves(view, rules), moves.items)


@inlined
def imagine(view: View, rules: Rules, luck: int, world: State) -> int:
    clear(world)
    copy_into(view, world)
    world.luck, world.place = luck, DICE_IN_HAND
    return luck


start = compiled(lambda game, rules: apply(game, rules, THROW_ALL))
turn = inlined(lambda game: engine.OVER if game.phase == OVER else game.seat)
look = inlined(lambda game, rules: struct_at(address_of(game), View))
score = inlined(lambda game, seat: engine.LOSS if game.counts.lost[seat] else engine.WIN)
LOOP = Loop(
    engine.Engine(
        State, View, Rules, Opaque, set_table, start, turn, look, list_moves, apply, imagine, score
    )
)
