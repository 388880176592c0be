"""The kinds of move of a designer's game are those that its file names."""

import re

from tripot.bots.seat import Player
from tripot.config.values import fold
from tripot.game.kernel.engine import Moves
from tripot.game.kernel.move_kinds import MAX_KINDS, Kind, Kinds, Sieve
from tripot.own_game.engine.entries import LOOP, Rules
from tripot.own_game.language.definition import Definition
from tripot.own_game.language.layout import Position
from tripot.own_game.language.moves import move_of
from tripot_evaluators.jit import inlined
from tripot_evaluators.rng import below

_GAMES_OF_OWN_STRATEGY, _GAMES_OF_SEARCH = 10_000, 1000


@inlined
def _kinds_of(view: Position, rules: Rules, move: int) -> int:
    kind = move_of(move).kind
    return 1 << kind if kind < MAX_KINDS else 0


@inlined
def _any_move(view: Position, rules: Rules, player: Player, moves: Moves) -> int:
    return moves.items[below(player, moves.length)]


_SIEVE = Sieve(LOOP.engine, _kinds_of, _any_move)
narrow = _SIEVE.narrow


def kinds_in(definition: Definition) -> Kinds:
    """A kind goes by the words of its pattern: `give-to` for "give {card} to {seat}"."""
    listed: list[Kind] = []
    for number in range(max(definition.kinds) + 1):
        pattern = definition.kinds.get(number, "")
        name = "-".join(re.findall(r"[^\W_]+", fold(re.sub(r"\{\w*\}", " ", pattern)))) or "move"
        while name in (kind.name for kind in listed):
            name += f"-{number + 1}"
        listed.append(Kind(name, pattern))
    own = next(iter(definition.strategies), None)  # A small search may be far weaker.
    watched = (own, _GAMES_OF_OWN_STRATEGY) if own else ("search@worlds=32", _GAMES_OF_SEARCH)
    left_out = [kind.name for kind in listed[MAX_KINDS:]]
    return Kinds(listed[:MAX_KINDS], _SIEVE, *watched, falls_back_at_random=True, left_out=left_out)
