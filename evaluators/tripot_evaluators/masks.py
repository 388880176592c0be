"""Sets of cards in compiled code. Private to Tripot."""

from typing import Any

from tripot_evaluators.cards import ACES, ALL_RANKS, DECK, RANKS, SUIT_BITS, SUITS, Card, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first, last
from tripot_evaluators.jit.structs import Array
from tripot_evaluators.rng import Lucky, below

_GATHER = sum(1 << suit * (SUIT_BITS - 1) for suit in range(SUITS))


@inlined
def only(card: Card) -> Cards:
    return 1 << card


@inlined
def holds(cards: Cards, card: Card) -> bool:
    return cards >> card & 1 != 0


@inlined
def suit_of(card: Card) -> int:
    return card >> 4


@inlined
def rank_of(card: Card) -> int:
    """0 for an Ace, down to 12 for a Two."""
    return card & 15


@inlined
def card_of(rank: int, suit: int) -> Card:
    return suit * SUIT_BITS + rank


@inlined
def of_suit(suit: int) -> Cards:
    return ALL_RANKS << suit * SUIT_BITS


@inlined
def of_rank(rank: int) -> Cards:
    return ACES << rank


@inlined
def of_ranks(ranks: int) -> Cards:
    """Every card of a set of ranks: the product copies the set into each suit."""
    return ranks * ACES


@inlined
def ranks_in(cards: Cards) -> int:
    """The set of ranks that the cards hold: the suits, folded onto one another."""
    cards |= cards >> 2 * SUIT_BITS
    return (cards | cards >> SUIT_BITS) & ALL_RANKS


@inlined
def suits_in(cards: Cards) -> int:
    """The set of suits that the cards hold, with no Joker among them.

    Any card carries into the bit above its suit's ranks, and the product brings those together.
    """
    held = cards + DECK >> RANKS & ACES
    return held * _GATHER >> 3 * (SUIT_BITS - 1) & 0b1111


@inlined
def rest(bits: Any) -> Any:
    """All but the first: subtracting one flips the lowest set bit and the zeros below it."""
    return bits & (bits - 1)


@inlined
def top(bits: Any) -> Any:
    """The first alone, which in a set of ranks is the highest."""
    return bits & (0 - bits)


@inlined
def highest(cards: Cards) -> Card:
    """By rank, and then clubs < diamonds < hearts < spades."""
    return last(cards & of_ranks(top(ranks_in(cards))))


@inlined
def lowest(cards: Cards) -> Card:
    return first(cards & of_rank(last(ranks_in(cards))))


@compiled
def pick(owner: Lucky, cards: Cards) -> Card:
    """One of the cards, at random."""
    for _ in range(below(owner, count(cards))):
        cards = rest(cards)
    return first(cards)


@inlined
def lay_out(cards: Cards, row: Array) -> int:
    """Write the cards into an array, and give their number."""
    size = count(cards)
    for place in range(size):
        row[place] = first(cards)
        cards = rest(cards)
    return size
