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

RANK_ALIASES = {
    **{"10": "T", "r": "K", "d": "Q", "v": "J"},
    **{"ace": "A", "king": "K", "queen": "Q", "jack": "J"},
    **{"as": "A", "roi": "K", "dame": "Q", "reine": "Q", "valet": "J"},
}
_SUIT_WORDS = {
    word: suit
    for suit, words in enumerate(
        ("♣ ♧ club trefle", "♦ ♢ diamond carreau", "♥ ♡ ❤ heart coeur", "♠ ♤ spade pique")
    )
    for word in words.split()
}
_SUIT = "|".join(f"{word}[sx]?(?![a-z])" if word.isalpha() else word for word in _SUIT_WORDS)
# A French rank takes no suit's letter: Rc could be the King of clubs, cœur or carreau.
_CARD_FORMS = [
    re.compile(form, re.IGNORECASE | re.ASCII)
    for form in (
        rf"([2-9tjqka]|{'|'.join(RANK_ALIASES)})[\s-]?(?:(?:de|of)[\s-])?({_SUIT})",
        r"(10|[2-9tjqka])\s?([cdhs])",
    )
]
_JOKER = re.compile(r"joker|\*|🃏", re.IGNORECASE)
_RESPELT = str.maketrans({"œ": "oe", "Œ": "OE"} | dict.fromkeys("\ufe0e\ufe0f\u200b\ufeff", ""))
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


def _plain(text: str) -> str:
    """With no accents. Letter by letter, since normalising a long run of them is quadratic."""
    letters = "".join(unicodedata.normalize("NFKD", letter) for letter in text.translate(_RESPELT))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def read_suit(text: str) -> int | None:
    """From its letter, its symbol, or its name in English or French."""
    word = _plain(text).lower()
    if word in list(SUIT_LETTERS):
        return SUIT_LETTERS.index(word)
    return _SUIT_WORDS[word.rstrip("sx")] if re.fullmatch(_SUIT, word) else None


def _card_at(text: str, place: int) -> tuple[Card, int]:
    """The card that is written there, and where it ends."""
    if found := _JOKER.match(text, place):
        return JOKER_CARD, found.end()
    for form in _CARD_FORMS:
        if (found := form.match(text, place)) and (suit := read_suit(found[2])) is not None:
            rank = RANK_ALIASES.get(found[1].lower(), found[1].upper())
            return suit * SUIT_BITS + RANK_LETTERS.index(rank), found.end()
    raise ValueError(
        f'unknown card "{_WORD.findall(text, place)[0][:20]}"; write a rank and a suit, '
        "as in Ah, 10d, 7♣, R♥ or roi de cœur, or joker"
    )


def read_cards(text: str) -> list[Card]:
    """The cards in the order written, repeats allowed."""
    text, cards, place = _plain(text), [], 0
    while (gap := _GAP.match(text, place)) and gap.end() < len(text):
        card, place = _card_at(text, gap.end())
        cards.append(card)
    return cards


def parse_cards(text: str) -> Cards:
    """The mask of cards as people type them: `"Ah 10d, 7♣ R♥ valet de pique joker"`.

    Raises ValueError, naming the card, if one is unknown or repeated.
    """
    mask = 0
    for card in read_cards(text):
        if mask >> card & 1:
            raise ValueError(f'the card "{card_name(card)}" is there twice')
        mask |= 1 << card
    return mask
