"""A seat's strategy, as compiled code sees it."""

from typing import Annotated

import numpy as np

from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.structs import Array, Struct, clear
from tripot_evaluators.rng import split

TABLE_STREAM, SETUP_STREAM, FIRST_SEAT_STREAM = range(3)
"""The children of a game's stream: cards or dice, what is drawn beforehand, then each seat."""
SHARED_STREAM = 100

USERS_WORDS = 64


class Memory(Struct):
    words: Annotated[Array, np.int64, 72]


class Role(Struct):
    """`decide` is the address of a kernel `(view, rules, player) -> move`."""

    decide: int
    knowledge: int  # the address of the strategy's read-only settings and tables
    list_moves: int  # for a strategy that plays any game: the address of this one's kernel
    stop: int  # the address of a flag that a slow strategy polls
    at_random: int  # 1 if it makes any legal move, which an engine may then draw by itself
    mistakes: float
    intend: int  # with mistakes: the strategy's own kernel, while `decide` may slip
    never: int  # kinds of move that it is denied, as bits
    always: int  # and those that it makes whenever it can
    shunned: int  # one card in one kind of move that it is denied, as Kinds.pick_of gives it
    unbound: int  # with any of these: the kernel that would decide without them


class Player(Role):
    seat: int
    luck: int
    shared_luck: int  # the same in every seat
    memory: Memory  # this seat's alone, and cleared for each game
    workspace: Annotated[Array, np.int64, 240]  # never cleared: the memory says what of it holds


@inlined
def take_seat(player: Player, stream: int, seat: int) -> None:
    """Begin the game that has this stream."""
    clear(player.memory)
    player.luck = split(stream, FIRST_SEAT_STREAM + seat)
    player.shared_luck = split(stream, SHARED_STREAM)


@kernel
def next_random(luck: Array) -> float:
    """For a user's strategy, which holds its stream as an array of one number."""
    luck[0] = split(luck[0], 0)
    return (luck[0] & (1 << 53) - 1) * 2.0**-53


@inlined
def users_memory(player: Player) -> tuple[Array, Array]:
    """The memory that a user's strategy may write, and a random stream of its own after it."""
    words = player.memory.words
    words[-1] = words[-1] or split(player.luck, 0)
    return words[:USERS_WORDS], words[-1:]
