"""Counting, in each game, how often some seats could make each kind of move, and did."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tripot.bots.seat import FAILED, Player
from tripot.game.driver import Driver
from tripot.game.engine import Moves, Opaque
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call, entry_address
from tripot_evaluators.jit.structs import Struct, address_of, new, scratch, struct_at, words_at


class _Watch(Struct):
    decide: int  # the seat's own kernel, and its knowledge
    knowledge: int
    list_moves: int  # the addresses of the game's kernels
    kinds_of: int
    kinds: int
    number: int  # the address of the number of the game being played
    first: int  # the number of the game that has the first row
    rows: int  # their address


@kernel
def _watch(view: Opaque, rules: Opaque, player: Player) -> int:
    """A kind is open to choice if some legal moves are of that kind, and some are not."""
    watch, moves = struct_at(player.knowledge, _Watch), scratch(Moves)
    player.knowledge = watch.knowledge
    move = call(watch.decide, view, rules, player)
    player.knowledge = address_of(watch)
    if move == FAILED:
        return FAILED
    some, every = 0, -1
    for place in range(call(watch.list_moves, view, rules, moves)):
        kinds = call(watch.kinds_of, view, rules, moves.items[place])
        some, every = some | kinds, every & kinds
    offered, made = some & ~every, call(watch.kinds_of, view, rules, move)
    game, size = words_at(watch.number, 1)[0] - watch.first, 2 * watch.kinds
    row = words_at(watch.rows + 8 * size * game, size)
    for kind in range(watch.kinds):
        row[2 * kind] += offered >> kind & 1
        row[2 * kind + 1] += (offered & made) >> kind & 1
    return move


class Watcher:
    """Plays the games of its driver. `choices` then holds (chances, taken) by game and kind."""

    def __init__(self, driver: Driver, seats: Iterable[int]) -> None:
        game, table = driver.case.game, driver.table
        self._driver, self._watches = driver, list[_Watch]()
        self.choices = np.zeros((0, len(game.kinds.listed), 2), np.int64)
        for seat in seats:
            player, watch = table.seats[seat], new(_Watch)
            watch.decide, watch.knowledge = player.decide, player.knowledge
            watch.list_moves = game.loop.list_moves_address
            watch.kinds_of, watch.kinds = game.kinds.sieve.kinds_of_address, len(game.kinds.listed)
            watch.number = address_of(table) + table.dtype.fields["number"][1]
            player.decide = entry_address(_watch, Opaque, Opaque, Player)
            player.knowledge, player.at_random = address_of(watch), 0
            self._watches.append(watch)

    def __call__(self, first: int, counts: Any) -> int:
        self.choices = np.zeros((len(counts), *self.choices.shape[1:]), np.int64)
        for watch in self._watches:
            watch.first, watch.rows = first, self.choices.ctypes.data
        return self._driver(first, counts)
