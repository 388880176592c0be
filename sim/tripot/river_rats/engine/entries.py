"""River Rats as an engine: start a game, list its moves, make one, and see how it ended.

A game holds the address of its present fight's rules, so the table's own are never read.
"""

from tripot.bots.seat import SETUP_STREAM, TABLE_STREAM
from tripot.game.kernel import engine
from tripot.game.kernel.loop import Loop
from tripot.river_rats.engine.legal import list_moves
from tripot.river_rats.engine.rounds import set_up, start_round
from tripot.river_rats.engine.state import NONE, OVER, PerSeat, PerSuit, Rules, State, View
from tripot.river_rats.engine.turns import apply, begin_turn
from tripot.river_rats.engine.view import rules_at, rules_of
from tripot.river_rats.engine.worlds import imagine
from tripot_evaluators.cards import SUITS
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.structs import Struct, address_of, clear, struct_at
from tripot_evaluators.masks import only, pick
from tripot_evaluators.rng import split


class Setup(Struct):
    fights: PerSuit  # the address of each one's rules, in order
    aces: PerSeat  # NONE for a random one


@inlined
def set_table(game: State, setup: Setup, players: int, stream: int) -> None:
    clear(game)
    game.players = players
    for place in range(SUITS):
        game.fights[place] = setup.fights[place]
    game.luck = split(stream, SETUP_STREAM)
    free = only(SUITS) - 1
    for seat in range(players):
        game.aces[seat] = pick(game, free) if setup.aces[seat] == NONE else setup.aces[seat]
        free &= ~only(game.aces[seat])
    game.luck = split(stream, TABLE_STREAM)


@compiled
def start(game: State, _: Rules) -> None:
    rules = rules_at(game.fights[0])
    set_up(game, rules)
    start_round(game, rules)
    begin_turn(game, rules, 0)


@inlined
def turn(game: State) -> int:
    return engine.OVER if game.phase == OVER else game.seat


@inlined
def view_of(game: State) -> View:
    """The view is the first part of the state."""
    return struct_at(address_of(game), View)


@inlined
def look(game: State, rules: Rules) -> View:
    return view_of(game)


@inlined
def rules_in_force(view: View, _: Rules) -> Rules:
    return rules_of(view)


@inlined
def list_legal_moves(view: View, _: Rules, moves: engine.Moves) -> None:
    list_moves(view, rules_of(view), moves)


@inlined
def make_move(game: State, _: Rules, move: int) -> None:
    apply(game, rules_of(game), move)


@inlined
def draw_world(view: View, rules: Rules, luck: int, world: State) -> int:
    imagine(view, luck, world)
    return world.luck


@inlined
def score(game: State, seat: int) -> int:
    return engine.WIN if game.counts.wins else engine.LOSS


LOOP = Loop(
    engine.Engine(
        State,
        View,
        Rules,
        Setup,
        set_table,
        start,
        turn,
        look,
        list_legal_moves,
        make_move,
        draw_world,
        score,
        rules_in_force,
    )
)
