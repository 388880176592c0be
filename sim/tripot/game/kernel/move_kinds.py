"""A game's kinds of move, and holding a bot to those that it `never` or `always` makes.

A move may be of several kinds, such as a wide one and a narrow one. Each kind has a bit.
"""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tripot.bots.seat import Player
from tripot.config.errors import InputError
from tripot.config.values import one_of
from tripot.game.kernel.engine import Engine, Moves
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call, entry_address
from tripot_evaluators.jit.structs import scratch

MAX_KINDS = 63
TOO_MANY = (
    f"habits, never and always know only the first {MAX_KINDS} in move_kinds, so put those that "
    "you want to study first"
)


class Kind(NamedTuple):
    name: str
    meaning: str
    is_habit: bool = True
    """Whether `habits` lists it unasked. One that only mirrors other kinds is left out."""


class Sieve:
    """The compiled code for one engine's kinds.

    `kinds_of(view, rules, move)` gives a move's bits. `fallback(view, rules, player, moves)` picks
    a sensible one of the moves, for a bot that wanted another.
    """

    def __init__(
        self, engine: Engine, kinds_of: Callable[..., int], fallback: Callable[..., int]
    ) -> None:
        self._table, list_moves = (engine.View, engine.Rules), engine.list_moves

        @compiled
        def keep(view: Any, rules: Any, moves: Moves, kinds: int, wanted: bool) -> None:
            """If no move would be left, they all stay."""
            kept = 0
            for place in range(moves.length):
                if (kinds_of(view, rules, moves.items[place]) & kinds != 0) == wanted:
                    moves.items[kept] = moves.items[place]
                    kept += 1
            moves.length = kept or moves.length

        @inlined
        def narrow(view: Any, rules: Any, player: Player, moves: Moves) -> int:
            """Leave the moves that the player may make, in their order, and give their number."""
            if player.never | player.always:
                keep(view, rules, moves, player.never, False)
                keep(view, rules, moves, player.always, True)
            return moves.length

        def restrain(view: Any, rules: Any, player: Player) -> int:
            wanted = call(player.unbound, view, rules, player)
            if wanted == FAILED:
                return FAILED
            moves = scratch(Moves)
            list_moves(view, rules, moves)
            for place in range(narrow(view, rules, player, moves)):
                if moves.items[place] == wanted:
                    return wanted
            return fallback(view, rules, player, moves)

        self.narrow, self.restrain = narrow, kernel(restrain)
        self._narrow = kernel(lambda view, rules, player, moves: narrow(view, rules, player, moves))
        self._kinds_of = kernel(lambda view, rules, move: kinds_of(view, rules, move))

    @cached_property
    def narrow_address(self) -> int:
        return entry_address(self._narrow, *self._table, Player, Moves)

    @cached_property
    def kinds_of_address(self) -> int:
        return entry_address(self._kinds_of, *self._table, int)


class Kinds(NamedTuple):
    listed: Sequence[Kind]
    """In the order of their bits."""
    sieve: Sieve
    strong_strategy: str
    usual_games: int
    """Whose habits are shown by default, and over how many games."""
    falls_back_at_random: bool = False
    left_out: Sequence[str] = ()
    """The names of any further kinds, for which there are no bits."""

    @property
    def names(self) -> list[str]:
        return [kind.name for kind in self.listed]

    def named(self, given: str) -> str:
        name = one_of("kind of move", given, [*self.names, *self.left_out])
        if name in self.left_out:
            raise InputError(f'the kind of move "{name}" comes too late: {TOO_MANY}')
        return name


def bits_of(listed: Sequence[Kind], *names: str) -> tuple[int, ...]:
    return tuple(1 << [kind.name for kind in listed].index(name) for name in names)
