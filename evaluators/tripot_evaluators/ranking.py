"""The poker evaluator's core: no tables, and one code for a single mask and for a vector of them.

A hand is read as sets of ranks, 13 bits each. Its value holds, from the top down, its category,
the ranks that make the category and the kickers, so that values compare as hands do.
"""

from typing import Any

from tripot_evaluators.cards import (
    ALL_RANKS,
    CLUBS,
    DECK,
    DIAMONDS,
    HAND_CARDS,
    HEARTS,
    JOKER,
    RANKS,
    SPADES,
    SUIT_BITS,
    SUITS,
    Cards,
)
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, has_at_least, last, mirror
from tripot_evaluators.jit.halves import join, quarter
from tripot_evaluators.jit.lanes import VECTOR_BITS, how_many, where
from tripot_evaluators.masks import of_ranks, rest, top

HIGH_CARD, PAIR, TWO_PAIR, TRIPS, STRAIGHT, FLUSH, FULL_HOUSE, QUADS, STRAIGHT_FLUSH = range(9)
CATEGORIES = 9
CATEGORY_SHIFT = 28
WIDTH = VECTOR_BITS // SUIT_BITS
"""Hands in a vector."""
_STRAIGHT_TOPS = (1 << 10) - 1  # the Ace down to the Five

Value = int
Four = tuple[Any, Any, Any, Any]
"""Sets of ranks: those of each suit, or those held one to four times."""


@inlined
def suits_of(cards: Any) -> Four:
    return (
        quarter(cards, CLUBS),
        quarter(cards, DIAMONDS),
        quarter(cards, HEARTS),
        quarter(cards, SPADES),
    )


@inlined
def repeats(suits: Four) -> Four:
    """The ranks held at least once, twice, three times and four times."""
    either_low, both_low = suits[0] | suits[1], suits[0] & suits[1]
    either_high, both_high = suits[2] | suits[3], suits[2] & suits[3]
    within, across = both_low | both_high, either_low & either_high
    return either_low | either_high, within | across, within & across, both_low & both_high


@inlined
def straights(ranks: Any) -> Any:
    """The top ranks of all runs of five.

    The product moves the ranks by two bits, and copies the Ace below the Two, to the last of 16.
    """
    moved = ranks * (1 << 2 | 1 << RANKS + 2) & 0xFFFF
    twos = moved & moved >> 1
    return ranks & (twos & twos >> 2) >> 3


@inlined
def pack(category: Any, made: Any, kickers: Any) -> Any:
    """Mirrored, a higher rank is a higher bit, so sets of ranks compare as numbers."""
    made, kickers = mirror(made), mirror(kickers)
    return join(category << 12 | made >> 4, made << 12 | kickers >> 1)


@inlined
def _groups(held: Four) -> tuple[Any, Any]:
    """The best repeated rank, and the best one to go with it: another pair, or quads' kicker."""
    once, twice, thrice, four = held
    group = top(where(four != 0, four, where(thrice != 0, thrice, twice)))
    return group, top(where(four != 0, once, twice) ^ group)


@inlined
def _by_repeats(held: Four, second: Any) -> Any:
    """The category, leaving straights and flushes aside."""
    _, twice, thrice, four = held
    one_group = where(thrice != 0, TRIPS, where(twice != 0, PAIR, HIGH_CARD))
    two_groups = where(thrice != 0, FULL_HOUSE, TWO_PAIR)
    return where(four != 0, QUADS, where(second != 0, two_groups, one_group))


@inlined
def _by_line(flushes: Any, runs: Any) -> Any:
    """The category, leaving repeats aside."""
    suited = where(runs != 0, STRAIGHT_FLUSH, FLUSH)
    return where(flushes != 0, suited, where(runs != 0, STRAIGHT, HIGH_CARD))


@inlined
def rate(held: Four, line: Any, flushes: Any) -> tuple[Any, Any, Any]:
    """What `pack` takes, from a hand's `repeats` and its `line_of`."""
    once, twice, thrice, _ = held
    (group, second), runs = _groups(held), straights(line)
    grouped, lined = _by_repeats(held, second), _by_line(flushes, runs)
    is_line = lined > grouped
    made = group | where(thrice != 0, 0, second)

    # The hand is completed by the highest one, two, three or five ranks of a pool.
    others = where(grouped >= FULL_HOUSE, second, once ^ made)
    pool = where(is_line, where(runs != 0, runs, line), others)
    after_one = rest(pool)
    after_two = rest(after_one)
    after_three = rest(after_two)
    after_five = rest(rest(after_three))
    unused = where(second != 0, after_one, where(twice != 0, after_three, after_five))
    unused = where(thrice != 0, after_two, unused)
    taken = pool ^ where(is_line, where(runs != 0, after_one, after_five), unused)
    return where(is_line, lined, grouped), where(is_line, taken, made), where(is_line, 0, taken)


@inlined
def _with_suit(line: Any, flushes: Any, suit: Any) -> tuple[Any, Any]:
    is_flush = has_at_least(suit, HAND_CARDS)
    return where(is_flush, suit, line), flushes + where(is_flush, 1, 0)


@inlined
def line_of(suits: Four, once: Any) -> tuple[Any, Any]:
    """Where to look for a straight: in a flush, or else in all ranks. Also how many flushes."""
    line, flushes = once, once & 0
    for suit in suits:
        line, flushes = _with_suit(line, flushes, suit)
    return line, flushes


@inlined
def _value(held: Four, line: Any, flushes: Any) -> Any:
    category, made, kickers = rate(held, line, flushes)
    return pack(category, made, kickers)


@compiled
def _try_each_suit(held: Four, suits: Four) -> Any:
    line, flushes = _with_suit(held[0], 0, suits[0])
    best = _value(held, line, flushes)
    for suit in suits[1:]:
        line, flushes = _with_suit(held[0], 0, suit)
        value = _value(held, line, flushes)
        best = where(value > best, value, best)
    return best


@inlined
def _best_value(held: Four, suits: Four) -> Any:
    line, flushes = line_of(suits, held[0])
    return _try_each_suit(held, suits) if how_many(flushes > 1) else _value(held, line, flushes)


@inlined
def evaluate(cards: Any) -> Any:
    """The value of a mask with no Joker, or of each mask in a vector."""
    suits = suits_of(cards)
    return _best_value(repeats(suits), suits)


@compiled
def value_of(cards: Cards) -> Value:
    """The value of one mask with no Joker."""
    return evaluate(cards)


@inlined
def _straight_gap(ranks: Any) -> Any:
    """The rank that the highest four-fifths of a straight lacks, if any."""
    ranks = ranks | (ranks & 1) << RANKS
    both, either = ranks & ranks >> 1, ranks | ranks >> 1
    fifth = ranks >> 4
    near = both & (both >> 2 | either >> 2 & fifth) | either & both >> 2 & fifth
    gap = top(near & _STRAIGHT_TOPS) * 0b11111 & (ranks ^ 0xFFFF)
    return (gap | gap >> RANKS) & ALL_RANKS


@inlined
def _wild_in_suit(suit: Any) -> Any:
    """The best rank to add to a suit: for a straight flush, or else the highest that it lacks."""
    gap = _straight_gap(suit)
    return where(gap != 0, gap, top(suit ^ ALL_RANKS))


@inlined
def _wild_in_ranks(held: Four) -> tuple[Any, Any]:
    """The best rank to add for a group, and for a straight unless there will be quads."""
    once, twice, thrice, four = held
    group = top(where(thrice != 0, thrice, where(twice != 0, twice, once)))
    kicker = top(group ^ ALL_RANKS)  # Nothing makes five of a kind.
    return where(group & four != group, group, kicker), where(thrice != 0, 0, _straight_gap(once))


@inlined
def evaluate_wild(cards: Any) -> Any:
    """As `evaluate`, but a mask may hold the Joker.

    The Joker is added to a group, to a straight and to every suit at once. No category takes its
    cards from two of those, so the best of them is what the best single card makes.
    """
    clubs, diamonds, hearts, spades = suits_of(cards)
    wild = where(clubs & JOKER != 0, ALL_RANKS, 0)
    clubs &= ALL_RANKS
    once, twice, thrice, four = held = repeats((clubs, diamonds, hearts, spades))
    group, gap = _wild_in_ranks(held)
    group, gap = group & wild, gap & wild
    return _best_value(
        (once | group | gap, twice | once & group, thrice | twice & group, four | thrice & group),
        (
            clubs | _wild_in_suit(clubs) & wild,
            diamonds | _wild_in_suit(diamonds) & wild,
            hearts | _wild_in_suit(hearts) & wild,
            spades | _wild_in_suit(spades) & wild,
        ),
    )


@compiled
def best_wild(cards: Cards) -> Cards:
    """The cards, with their Joker as the first card that makes the highest hand."""
    best = evaluate_wild(cards | JOKER)
    cards &= ~JOKER
    suits, free = suits_of(cards), DECK & ~cards
    group, gap = _wild_in_ranks(repeats(suits))
    choices = top(free) | of_ranks(group | gap)
    if category_of(best) in (FLUSH, STRAIGHT_FLUSH):
        choices = top(free)
        for suit in range(SUITS):
            choices |= _wild_in_suit(suits[suit]) << suit * SUIT_BITS
    choices &= free
    while rest(choices) and value_of(cards | top(choices)) != best:
        choices = rest(choices)
    return cards | top(choices)


@inlined
def category_of(value: Any) -> Any:
    return value >> CATEGORY_SHIFT


@inlined
def top_card_only(flush: Value) -> Value:
    """A flush's value, as if it had its top card alone."""
    ranks = flush & (1 << CATEGORY_SHIFT) - 1
    return flush ^ ranks | 1 << last(ranks)


@compiled
def makes(cards: Cards, category: int) -> bool:
    """Whether some five of the cards are exactly this category.

    A straight flush also counts as a straight and as a flush.
    """
    suits = suits_of(cards)
    once, twice, thrice, four = repeats(suits)
    flushes = runs = 0
    for suit in suits:
        flushes += has_at_least(suit, HAND_CARDS)
        runs |= straights(suit)
    made = (
        ((twice != 0) & (count(once) >= 4)) << PAIR
        | ((rest(twice) != 0) & (count(once) >= 3)) << TWO_PAIR
        | ((thrice != 0) & (count(once) >= 3)) << TRIPS
        | (straights(once) != 0) << STRAIGHT
        | (flushes != 0) << FLUSH
        | ((thrice != 0) & (rest(twice) != 0)) << FULL_HOUSE
        | (four != 0) << QUADS
        | (runs != 0) << STRAIGHT_FLUSH
    )
    return made >> category & 1 != 0
