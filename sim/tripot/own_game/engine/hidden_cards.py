"""Hiding cards from a player, and dealing them again as they might lie."""

from typing import Annotated

import numpy as np

from tripot.own_game.language.layout import ROOM, Position
from tripot.own_game.language.piles import FIRST_CARD, IS_HIDDEN, LENGTH
from tripot.own_game.language.tracking import ALL_SEATS, is_ruled_out
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.structs import Array, Struct, scratch, words_of
from tripot_evaluators.rng import below

NOBODYS_VIEW = -1
"""In place of the seat to move: only what everyone knows stays where it is."""


class _Pool(Struct):
    """The unknown cards of one group, each with the place that it goes to, the last first."""

    length: int
    cards: Annotated[Array, np.int64, ROOM // 2]
    places: Annotated[Array, np.int32, ROOM // 2]
    marks: Annotated[Array, np.int64, ROOM // 2]


@inlined
def copy_position(source: Position, target: Position) -> None:
    """As far as it is used, but for the place of its own spare copy."""
    words, copy, spare = words_of(source), words_of(target), target.spare
    for place in range(source.legal + FIRST_CARD + words[source.legal + LENGTH]):
        copy[place] = words[place]
    target.spare = spare


@inlined
def _gather(position: Position, group: Array, pool: _Pool, is_hidden: bool) -> None:
    words, length = words_of(position), 0
    viewer = ALL_SEATS if position.seat == NOBODYS_VIEW else 1 << position.seat
    for secret in group:
        if secret.viewers & viewer != viewer:
            words[secret.place + IS_HIDDEN] = viewer * is_hidden
            for card in range(words[secret.place + LENGTH]):
                mark = words[secret.marks + card] if secret.marks else 0
                if (mark | secret.viewers) & viewer != viewer:
                    place = secret.place + FIRST_CARD + card
                    pool.cards[length], pool.places[length] = words[place], place
                    pool.marks[length] = mark
                    length += 1
    pool.length = length


@inlined
def _deal(position: Position, pool: _Pool) -> None:
    words = words_of(position)
    for each in range(pool.length):
        words[pool.places[each]] = pool.cards[pool.length - 1 - each]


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
def _may_lie(pool: _Pool, card: int, place: int) -> bool:
    return not is_ruled_out(pool.marks[pool.length - 1 - place], card)


@inlined
def _roll(pool: _Pool, dice: int, lowest: int, luck: Position) -> None:
    for place in range(pool.length):
        pool.cards[place] = lowest + below(luck, dice)
        while not _may_lie(pool, pool.cards[place], place):
            pool.cards[place] = lowest + below(luck, dice)


@inlined
def _mix(pool: _Pool, luck: Position) -> None:
    for place in range(pool.length):
        other = below(luck, place + 1)
        pool.cards[place], pool.cards[other] = pool.cards[other], pool.cards[place]


@inlined
def _heed_hints(pool: _Pool, luck: Position) -> None:
    """A card that a hint rules out is exchanged for one that fits, and so on until it has a place.

    That ends, since the cards do lie somehow.
    """
    cards = pool.cards
    for start in range(pool.length):
        place = start
        while not _may_lie(pool, cards[place], place):
            other = below(luck, pool.length)
            if _may_lie(pool, cards[other], place):
                cards[place], cards[other] = cards[other], cards[place]
                place = other


@compiled
def rearrange(position: Position, secrets: Array, hiding: bool) -> None:
    """Hide all that the player to move does not know, or else deal it again at random."""
    pool, start = scratch(_Pool), 0
    for end in range(1, len(secrets) + 1):
        if end == len(secrets) or secrets[end].group != secrets[start].group:
            first = secrets[start]
            _gather(position, secrets[start:end], pool, hiding)
            if hiding:
                _sort(pool, first.dice)
            elif first.dice:
                _roll(pool, first.dice, first.lowest, position)
            else:
                _mix(pool, position)
                if first.marks:
                    _heed_hints(pool, position)
            _deal(position, pool)
            start = end
