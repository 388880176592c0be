"""Hiding cards from a player, and dealing them again as they might lie."""

from typing import Annotated

import numpy as np

from tripot.own_game.language.layout import MAX_WORDS, Position
from tripot.own_game.language.piles import FIRST_CARD, IS_HIDDEN, LENGTH
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.structs import Array, Struct, scratch, words_of
from tripot_evaluators.rng import below


class _Pool(Struct):
    length: int
    cards: Annotated[Array, np.int64, MAX_WORDS]


@inlined
def copy_position(source: Position, target: Position) -> None:
    """As far as it is used, but for the place of its own spare copy."""
    words, copy, spare = words_of(source), words_of(target), target.spare
    for place in range(source.legal + FIRST_CARD + words[source.legal + LENGTH]):
        copy[place] = words[place]
    target.spare = spare


@inlined
def _gather(position: Position, group: Array, pool: _Pool) -> None:
    words, pool.length = words_of(position), 0
    for secret in group:
        if secret.owner != position.seat:
            for card in range(words[secret.place + LENGTH]):
                pool.cards[pool.length] = words[secret.place + FIRST_CARD + card]
                pool.length += 1


@inlined
def _deal(position: Position, group: Array, pool: _Pool, is_hidden: bool) -> None:
    words = words_of(position)
    for secret in group:
        if secret.owner != position.seat:
            words[secret.place + IS_HIDDEN] = is_hidden
            for card in range(words[secret.place + LENGTH]):
                pool.length -= 1
                words[secret.place + FIRST_CARD + card] = pool.cards[pool.length]


@inlined
def _sort(pool: _Pool, dice: int) -> None:
    """Sorted, cards tell nothing of where they lay. Of dice, not even the faces are known."""
    for end in range(pool.length):
        place, card = end, 0 if dice else pool.cards[end]
        while place and pool.cards[place - 1] > card:
            pool.cards[place] = pool.cards[place - 1]
            place -= 1
        pool.cards[place] = card


@inlined
def _mix(pool: _Pool, dice: int, luck: Position) -> None:
    for place in range(pool.length):
        if dice:
            pool.cards[place] = 1 + below(luck, dice)
        else:
            other = below(luck, place + 1)
            pool.cards[place], pool.cards[other] = pool.cards[other], pool.cards[place]


@compiled
def rearrange(position: Position, secrets: Array, hiding: bool) -> None:
    """Hide all that the player to move cannot see, or else deal it again at random."""
    pool, start = scratch(_Pool), 0
    for end in range(1, len(secrets) + 1):
        if end == len(secrets) or secrets[end].group != secrets[start].group:
            group = secrets[start:end]
            _gather(position, group, pool)
            if hiding:
                _sort(pool, group[0].dice)
            else:
                _mix(pool, group[0].dice, position)
            _deal(position, group, pool, hiding)
            start = end
