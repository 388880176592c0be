"""Cards as text and as masks.

A set of cards is a mask: each suit has 16 bits, with the Ace in its lowest and the Two in its
thirteenth. A single card is the place of its bit. Only `|` on masks is public.
"""

import re
import unicodedata

__all__ = ["parse_cards"]

Cards = int
Card = int

CLUBS, DIAMONDS, HEARTS, SPADES = range(4)
SUITS = 4
SUIT_NAMES = ("clubs", "diamonds", "hearts", "spades")
SUIT_LETTERS = "cdhs"
SUIT_BITS = 16

RANK_LETTERS = "AKQJT98765432"
RANKS = 13
ACE, KING = 0, 1

HAND_CARDS = 5
HAND_NAMES = (
    "high-card",
    "pair",
    "two-pair",
    "trips",
    "straight",
    "flush",
    "full-house",
    "quads",
    "straight-flush",
)

ALL_RANKS = (1 << RANKS) - 1
ACES = 0x0001_0001_0001_0001
KINGS = ACES << KING
DECK = ALL_RANKS * ACES
JOKER_CARD = 15
JOKER = 1 << JOKER_CARD

SYMBOLS = str.maketrans("♣♦♥♠♧♢♡♤❤🃏", "cdhscdhsh*", "\ufe0e\ufe0f\u200b\ufeff")
_TOKEN = re.compile(r"(joker|\*)|(10|[2-9tjqka])\s?([cdhs])", re.IGNORECASE)
_GAP = re.compile(r"[\s,;]*")
_WORD = re.compile(r"[^\s,;]+")


def card_name(card: Card) -> str:
    if card == JOKER_CARD:
        return "joker"
    return RANK_LETTERS[card % SUIT_BITS] + SUIT_LETTERS[card // SUIT_BITS]


def cards_in(mask: Cards) -> list[Card]:
    """The cards of a mask, highest rank first and the Joker last."""
    cards = [card for card in range(SUITS * SUIT_BITS) if int(mask) >> card & 1]
    return sorted(cards, key=lambda card: (card % SUIT_BITS, -card))


def format_cards(mask: Cards) -> str:
    return " ".join(map(card_name, cards_in(mask)))


def read_cards(text: str) -> list[Card]:
    """The cards in the order written, repeats allowed."""
    text = unicodedata.normalize("NFKC", text).translate(SYMBOLS)
    cards, place = [], 0
    while (gap := _GAP.match(text, place)) and (place := gap.end()) < len(text):
        token = _TOKEN.match(text, place)
        if token is None:
            raise ValueError(
                f'unknown card "{_WORD.findall(text, place)[0][:20]}"; '
                "write a rank and a suit, as in Ah, 10d or 7♣, or joker"
            )
        if token[1]:
            cards.append(JOKER_CARD)
        else:
            rank = RANK_LETTERS.index(token[2].upper().replace("10", "T"))
            cards.append(SUIT_LETTERS.index(token[3].lower()) * SUIT_BITS + rank)
        place = token.end()
    return cards


def parse_cards(text: str) -> Cards:
    """The mask of cards as people type them: `"Ah 10d, 7♣ joker"`.

    Raises ValueError, naming the card, if one is unknown or repeated.
    """
    mask = 0
    for card in read_cards(text):
        if mask >> card & 1:
            raise ValueError(f'the card "{card_name(card)}" is there twice')
        mask |= 1 << card
    return mask
