"""The engine's entries: start a game, list moves, make one, and play whole games."""

from typing import Annotated, Any

from tripot.bots.seat import FAILED, SETUP_STREAM, TABLE_STREAM, Player, take_seat
from tripot.river_rats.engine.legal import Moves, list_moves
from tripot.river_rats.engine.moves import Move
from tripot.river_rats.engine.rounds import set_up, start_round
from tripot.river_rats.engine.state import NONE, OVER, Counts, PerSeat, Rules, State, View
from tripot.river_rats.engine.turns import apply, begin_turn
from tripot.river_rats.rules import MAX_PLAYERS
from tripot_evaluators.cards import SUITS
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call, is_raised
from tripot_evaluators.jit.structs import (
    Array,
    Struct,
    address_of,
    clear,
    copy_into,
    new,
    struct_at,
)
from tripot_evaluators.masks import only, pick
from tripot_evaluators.rng import split

__all__ = ["Counts", "Rules", "Table", "View"]


class Table(Struct):
    """All that is fixed before the cards are dealt, and the game being played."""

    seats: Annotated[Array, Player, MAX_PLAYERS]
    game: State
    rules: Rules
    players: int
    stream: int
    number: int
    stop: int
    first_rat: int
    second_rat: int
    aces: PerSeat  # NONE for a random one


@inlined
def view_of(game: State) -> View:
    return struct_at(address_of(game), View)


@compiled
def set_table(table: Table, number: int) -> None:
    """Clear the table for game `number`. Its luck depends on that and the stream alone."""
    game, stream = table.game, split(table.stream, number)
    clear(game)
    table.number = number
    game.players, game.rat, game.second_rat = table.players, table.first_rat, table.second_rat
    game.luck = split(stream, SETUP_STREAM)
    free = only(SUITS) - 1
    for seat in range(table.players):
        game.aces[seat] = pick(game, free) if table.aces[seat] == NONE else table.aces[seat]
        free &= ~only(game.aces[seat])
        take_seat(table.seats[seat], stream, seat)
    game.luck = split(stream, TABLE_STREAM)


@compiled
def start(game: State, rules: Rules) -> None:
    set_up(game, rules)
    start_round(game, rules)
    begin_turn(game, rules, 0)


@inlined
def ask(table: Table) -> Move:
    player = table.seats[table.game.seat]
    return call(player.decide, view_of(table.game), table.rules, player)


@kernel
def play_games(table: Table, first: int, counts: Array) -> int:
    """Play games from number `first` on, one for each row of `counts`. Say how many ended."""
    game, rules = table.game, table.rules
    for row in range(len(counts)):
        set_table(table, first + row)
        start(game, rules)
        while game.phase != OVER:
            move = ask(table)
            if move == FAILED:
                return row
            apply(game, rules, move)
        if is_raised(table.stop):
            return row
        copy_into(game.counts, counts[row])
    return len(counts)


@kernel
def prepare(table: Table, number: int) -> None:
    set_table(table, number)


@kernel
def deal_game(game: State, rules: Rules) -> int:
    """Deal a prepared game, and give its phase."""
    start(game, rules)
    return game.phase


@kernel
def choice(table: Table) -> Move:
    return ask(table)


@kernel
def step(game: State, rules: Rules, move: Move) -> int:
    """Make a legal move, and give the phase that follows."""
    apply(game, rules, move)
    return game.phase


@kernel
def _list_moves(game: State, rules: Rules, moves: Moves) -> None:
    list_moves(view_of(game), rules, moves)


def legal_moves(game: Any, rules: Rules) -> list[Move]:
    """The moves of a State or a View."""
    moves = new(Moves)
    _list_moves(game, rules, moves)
    return moves.items[: moves.length].tolist()
