"""Counting, in each game, the kinds of move that some seats chose, or were denied."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np

from tripot.bots.seat import Player
from tripot.game.cases.driver import Driver
from tripot.game.kernel.engine import Moves, Opaque
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.calls import call, entry_address
from tripot_evaluators.jit.structs import (
    Struct,
    address_of,
    new,
    scratch,
    struct_at,
    words_at,
)


class _Watch(Struct):
    decide: int  # the seat's own kernel, and its knowledge
    knowledge: int
    list_moves: int  # the addresses of the game's kernels
    kinds_of: int
    narrow: int
    kinds: int
    is_pick: int
    picks: int  # the address of those that are counted after the kinds
    pick_count: int
    number: int  # the address of the number of the game being played
    first: int  # the number of the game that has the first row
    rows: int  # their address


@inlined
def _own_move(view: Opaque, rules: Opaque, player: Player, watch: _Watch) -> int:
    player.knowledge = watch.knowledge
    move = call(watch.decide, view, rules, player)
    player.knowledge = address_of(watch)
    return move


@inlined
def _row_address(watch: _Watch, size: int) -> int:
    """That of the game being played."""
    return watch.rows + 8 * size * (words_at(watch.number, 1)[0] - watch.first)


@inlined
def _count_picks(watch: _Watch, moves: Moves, made: int, row: Any) -> None:
    for place, pick in enumerate(words_at(watch.picks, watch.pick_count)):
        offered = 0
        for move in moves.items[: moves.length]:
            offered += call(watch.is_pick, move, pick)
        if 0 < offered < moves.length:
            row[2 * (watch.kinds + place)] += 1
            row[2 * (watch.kinds + place) + 1] += call(watch.is_pick, made, pick)


@kernel
def _watch(view: Opaque, rules: Opaque, player: Player) -> int:
    """A kind is open to choice if some legal moves are of that kind, and some are not."""
    watch, moves = struct_at(player.knowledge, _Watch), scratch(Moves)
    move = _own_move(view, rules, player, watch)
    if move == FAILED:
        return FAILED
    some, every = 0, -1
    for place in range(call(watch.list_moves, view, rules, moves)):
        kinds = call(watch.kinds_of, view, rules, moves.items[place])
        some, every = some | kinds, every & kinds
    offered, made = some & ~every, call(watch.kinds_of, view, rules, move)
    size = 2 * (watch.kinds + watch.pick_count)
    row = words_at(_row_address(watch, size), size)
    _count_picks(watch, moves, move, row)
    for kind in range(watch.kinds):
        row[2 * kind] += offered >> kind & 1
        row[2 * kind + 1] += (offered & made) >> kind & 1
    return move


@kernel
def _watch_denials(view: Opaque, rules: Opaque, player: Player) -> int:
    """Counts the wanted moves that are denied while more than one other is left."""
    watch, moves = struct_at(player.knowledge, _Watch), scratch(Moves)
    move = _own_move(view, rules, player, watch)
    if move == FAILED:
        return FAILED
    call(watch.list_moves, view, rules, moves)
    left = call(watch.narrow, view, rules, player, moves)
    for place in range(left):
        if moves.items[place] == move:
            return move
    words_at(_row_address(watch, 1), 1)[0] += left > 1
    return move


class Watcher:
    """Plays the games of its driver. `rows` then holds, for each game, what was counted in it."""

    def __init__(self, driver: Driver, shape: tuple[int, ...]) -> None:
        self._driver, self._watches = driver, list[_Watch]()
        self.rows, self._picks = np.zeros((0, *shape), np.int64), np.zeros(1, np.int64)

    def _stand_before(self, seat: int, role: str, watcher: Any) -> _Watch:
        """`role` names the kernel of the seat that is then called through the watcher."""
        game, table = self._driver.case.game, self._driver.table
        player, watch = table.seats[seat], new(_Watch)
        watch.decide, watch.knowledge = player[role], player.knowledge
        watch.list_moves = game.loop.list_moves_address
        watch.number = address_of(table) + table.dtype.fields["number"][1]
        player[role] = entry_address(watcher, Opaque, Opaque, Player)
        player.knowledge, player.at_random = address_of(watch), 0
        self._watches.append(watch)
        return watch

    @classmethod
    def of_choices(cls, driver: Driver, seats: Iterable[int], picks: Sequence[int] = ()) -> Self:
        """A row has (chances, taken) for each kind, and then for each pick."""
        kinds = driver.case.game.kinds
        watcher = cls(driver, (len(kinds.listed) + len(picks), 2))
        watcher._picks = np.array([*picks, 0], np.int64)
        for seat in seats:
            watch = watcher._stand_before(seat, "decide", _watch)
            watch.kinds_of, watch.kinds = kinds.sieve.kinds_of_address, len(kinds.listed)
            watch.picks, watch.pick_count = address_of(watcher._picks), len(picks)
            watch.is_pick = kinds.sieve.is_pick_address if picks else 0
        return watcher

    @classmethod
    def of_random_moves(cls, driver: Driver, seats: Iterable[int]) -> Self:
        """A row is how often these seats were denied a move, and so left to chance.

        That is no change for a bot that plays at random anyway.
        """
        kinds, watcher = driver.case.game.kinds, cls(driver, ())
        for seat in seats if kinds.falls_back_at_random else ():
            if not driver.case.bots[seat].strategy.at_random:
                watch = watcher._stand_before(seat, "unbound", _watch_denials)
                watch.narrow = kinds.sieve.narrow_address
        return watcher

    def __call__(self, first: int, counts: Any) -> int:
        self.rows = np.zeros((len(counts), *self.rows.shape[1:]), np.int64)
        for watch in self._watches:
            watch.first, watch.rows = first, self.rows.ctypes.data
        return self._driver(first, counts)
