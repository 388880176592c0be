"""The engine's entries: take one step of a session, and play whole ones."""

from typing import Annotated

from tripot.bots.seat import FAILED, TABLE_STREAM, Player, take_seat
from tripot.ruskof.engine.moves import THROW_ALL, Move
from tripot.ruskof.engine.rounds import open_session, play_charge_round
from tripot.ruskof.engine.state import (
    CHARGE,
    DECHARGE,
    DICE_IN_HAND,
    OPENING,
    Counts,
    Rules,
    State,
    View,
)
from tripot.ruskof.engine.turns import apply, has_choice
from tripot.ruskof.rules import MAX_PLAYERS
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.calls import call, is_raised
from tripot_evaluators.jit.structs import Array, Struct, address_of, clear, copy_into, struct_at
from tripot_evaluators.rng import split

__all__ = ["Counts", "Rules", "Table", "View"]


class Table(Struct):
    """All that is fixed before the dice are thrown, and the session being played."""

    seats: Annotated[Array, Player, MAX_PLAYERS]
    game: State
    rules: Rules
    players: int
    stream: int
    number: int
    stop: int


@inlined
def _set_table(table: Table, number: int) -> None:
    """Clear the table for session `number`. Its luck depends on that and the stream alone."""
    game, stream = table.game, split(table.stream, number)
    clear(game)
    table.number = number
    game.players, game.luck, game.place = table.players, split(stream, TABLE_STREAM), DICE_IN_HAND
    for seat in range(table.players):
        take_seat(table.seats[seat], stream, seat)


@inlined
def _ask(table: Table) -> Move:
    player = table.seats[table.game.seat]
    return call(player.decide, struct_at(address_of(table.game), View), table.rules, player)


@kernel
def play_games(table: Table, first: int, counts: Array) -> int:
    """Play sessions from number `first` on, one for each row of `counts`. Say how many ended."""
    game, rules = table.game, table.rules
    for row in range(len(counts)):
        _set_table(table, first + row)
        open_session(game, rules)
        while game.phase == CHARGE:
            play_charge_round(game, rules)
        while game.phase == DECHARGE:
            move = _ask(table) if has_choice(game, rules) else THROW_ALL
            if move == FAILED or is_raised(table.stop):
                return row
            apply(game, rules, move)
        copy_into(game.counts, counts[row])
    return len(counts)


@kernel
def prepare(table: Table, number: int) -> None:
    _set_table(table, number)


@kernel
def choice(table: Table) -> Move:
    return _ask(table)


@kernel
def step(game: State, rules: Rules, move: Move) -> None:
    """The opening, a round of the charge, or one legal move of the décharge."""
    if game.phase == OPENING:
        open_session(game, rules)
    elif game.phase == CHARGE:
        play_charge_round(game, rules)
    else:
        apply(game, rules, move)
