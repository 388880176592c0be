"""A move is one small choice, coded as an integer: its kind, a card, and for a swap another."""

from tripot.config.errors import InputError
from tripot.config.values import counted, one_of
from tripot_evaluators.cards import Card, card_name, read_cards
from tripot_evaluators.jit import inlined

Move = int

KINDS = 14
(
    DRAW,  # fill the hand from the deck
    TAKE,  # fill the hand from the Market
    PLAY,
    PASS,  # use no action, or stop using it; do not push, or stop pushing
    OFFER,  # Clubs: hand to Market
    STOCK,  # Clubs, alone: deck to Market
    SWAP,  # Diamonds
    RAISE,  # Hearts
    PEEK,  # the Ace of hearts
    DISCARD,  # Spades
    WILD,  # a Joker joins the collective hand
    REMOVE,  # a Joker discards one of the Rat's face-up cards
    REMOVE_HIDDEN,
    PUSH,  # a Joker deals one more card into the collective hand
) = range(KINDS)

KIND_NAMES = (
    *("draw", "take", "play", "pass", "offer", "stock", "swap", "raise", "peek", "discard"),
    *("joker", "remove", "remove hidden", "push"),
)
CARDS_NAMED = (0, 1, 1, 0, 1, 0, 2, 0, 0, 1, 0, 1, 0, 0)
MAX_LEGAL_MOVES = 272
"""Enough for every swap of the largest collective hand with the largest hand and Market."""


@inlined
def move_of(kind: int, card: Card = 0, other: Card = 0) -> Move:
    return kind | card << 4 | other << 10


@inlined
def kind_of(move: Move) -> int:
    return move & 15


@inlined
def card_in(move: Move) -> Card:
    """The card that the move names; in a swap, the one that goes out."""
    return move >> 4 & 63


@inlined
def incoming(move: Move) -> Card:
    """The card that a swap brings in."""
    return move >> 10


def format_move(move: Move) -> str:
    cards = (card_in(move), incoming(move))[: CARDS_NAMED[kind_of(move)]]
    return " ".join([KIND_NAMES[kind_of(move)], *map(card_name, cards)])


def parse_move(text: str) -> Move:
    words = text.lower().split()
    if words == ["remove", "hidden"]:
        return REMOVE_HIDDEN
    kind = KIND_NAMES.index(one_of("step", words[0] if words else "", KIND_NAMES))
    try:
        cards = read_cards(" ".join(words[1:]))
    except ValueError as error:
        raise InputError(str(error)) from None
    if len(cards) != CARDS_NAMED[kind]:
        raise InputError(f'"{text.strip()}" must name {counted(CARDS_NAMED[kind], "card")}')
    return move_of(kind, *cards)
