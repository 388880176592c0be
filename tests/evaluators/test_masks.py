"""Sets of cards as bits."""

import itertools

from tripot_evaluators.cards import ALL_RANKS, SUIT_BITS, SUITS
from tripot_evaluators.masks import suits_in


def test_a_suit_is_in_a_set_of_cards_if_any_of_its_ranks_is():
    for suits in itertools.product((0, 1, 1 << 12, ALL_RANKS), repeat=SUITS):
        cards = sum(ranks << suit * SUIT_BITS for suit, ranks in enumerate(suits))
        assert suits_in(cards) == sum(bool(ranks) << suit for suit, ranks in enumerate(suits))
