"""A game's kinds of move, and holding a bot to those that it `never` or `always` makes.

A move may be of several kinds, such as a wide one and a narrow one. Each kind has a bit.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from tripot.bots.seat import Player
from tripot.config.errors import InputError
from tripot.config.values import fold, one_of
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


class Card(NamedTuple):
    key: str
    number: int
    name: str
    removal: str = ""
    """The setting that takes it out of the game at 0."""
    cost: Any = None
    price: tuple[str, str] | None = None
    """The setting of that cost, and its range."""


KIND_BITS, CARD_BITS = 10, 2
"""A pick is one card in one kind of move. Its lowest bits say which of the move's numbers it is."""


@inlined
def _no_pick(move: int, pick: int) -> bool:
    return False


class Sieve:
    """The compiled code for one engine's kinds.

    `kinds_of(view, rules, move)` gives a move's bits. `fallback(view, rules, player, moves)` picks
    a sensible one of the moves, for a bot that wanted another. `is_pick(move, pick)` serves a game
    whose moves name cards.
    """

    def __init__(
        self,
        engine: Engine,
        kinds_of: Callable[..., int],
        fallback: Callable[..., int],
        is_pick: Callable[..., bool] = _no_pick,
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

        @compiled
        def shun(moves: Moves, pick: int) -> None:
            kept = 0
            for place in range(moves.length):
                if not is_pick(moves.items[place], pick):
                    moves.items[kept] = moves.items[place]
                    kept += 1
            moves.length = kept or moves.length

        @inlined
        def narrow(view: Any, rules: Any, player: Player, moves: Moves) -> int:
            """Leave the moves that the player may make, in their order, and give their number."""
            if player.never | player.always:
                keep(view, rules, moves, player.never, False)
                keep(view, rules, moves, player.always, True)
            if player.shunned:
                shun(moves, player.shunned)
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
        self._is_pick = kernel(lambda move, pick: int(is_pick(move, pick)))

    @cached_property
    def is_pick_address(self) -> int:
        return entry_address(self._is_pick, int, int)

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
    naming_cards: Mapping[str, int] = {}
    """The kinds that name a card, each with the place of that among its numbers, from 1."""
    cards: Callable[[Any], Sequence[Card]] = lambda rules: ()

    def pick_named(self, given: str) -> str:
        """From `KIND.CARD`. The card is looked for later, since rules may add one."""
        kind, _, card = given.partition(".")
        kind = one_of("kind of move that names a card", kind, self.naming_cards)
        return f"{kind}.{'_'.join(fold(card).replace('-', ' ').split())}"

    def pick_of(self, kind: str, card: Card) -> int:
        return (
            card.number << KIND_BITS | self.names.index(kind) << CARD_BITS | self.naming_cards[kind]
        )

    def shunned(self, names: Sequence[str], rules: Any) -> int:
        """The pick among what `never` names, or 0."""
        for kind, _, key in (name.partition(".") for name in names if "." in name):
            cards = {card.key: card for card in self.cards(rules)}
            return self.pick_of(kind, cards[one_of("card", key, cards)])
        return 0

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
