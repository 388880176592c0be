"""River Rats' kinds of move, and what a bot does when the move that it wants is denied."""

import numpy as np

from tripot.bots.seat import Player
from tripot.game.kernel.engine import Moves
from tripot.game.kernel.move_kinds import Kind, Kinds, Sieve, bits_of
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.moves import (
    DISCARD,
    DRAW,
    KIND_NAMES,
    OFFER,
    PASS,
    PLAY,
    PUSH,
    RAISE,
    REMOVE,
    REMOVE_HIDDEN,
    SWAP,
    TAKE,
    WILD,
    Move,
    card_in,
    incoming,
    kind_of,
)
from tripot.river_rats.engine.state import Rules, View
from tripot_evaluators.cards import JOKER, SUITS, Card, Cards
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count
from tripot_evaluators.masks import holds, of_rank, of_suit, only, rank_of, suit_of

_LISTED = (
    Kind("draw", "Fill the hand from the deck", is_habit=False),
    Kind("take", "Fill the hand with a card from the Market"),
    Kind("play", "Play a card into the collective hand", is_habit=False),
    Kind("suited-play", "Play a card of the suit that the collective hand has most of"),
    Kind("paired-play", "Play a card of a rank that the collective hand has already"),
    Kind("power-play", "Play a card of the suit of the player's own Ace, where it has a power"),
    Kind("pass", "Use no action or push, or stop using one", is_habit=False),
    Kind("offer", "With Clubs, put a card from the hand in the Market"),
    Kind("stock", "With Clubs, when playing alone, deal a card to the Market"),
    Kind("swap", "With Diamonds, swap a card of the collective hand"),
    Kind("market-swap", "With the Ace of diamonds, swap it for a card of the Market"),
    Kind("raise", "With Hearts, raise the stake"),
    Kind(
        "free-raise",
        "Raise when a lost round would end the game anyway, and the stake is still too small to "
        "beat the Rat",
    ),
    Kind("risky-raise", "Raise when that is what makes a lost round end the game"),
    Kind("peek", "With the Ace of hearts, turn up a hidden card of the Rat"),
    Kind("discard", "With Spades, discard a card from the hand or the Market"),
    Kind("market-discard", "With Spades, discard a card from the Market"),
    Kind("joker", "Spend a Joker, in whichever way the rules allow"),
    Kind("early-joker", "Spend a Joker while the collective hand lacks two cards or more"),
    Kind("remove", "Spend a Joker to discard one of the Rat's cards", is_habit=False),
    Kind("push", "Push your luck: deal one more card into the collective hand"),
)
_SUITED, _PAIRED, _POWER = bits_of(_LISTED, "suited-play", "paired-play", "power-play")
_FREE_RAISE, _RISKY_RAISE = bits_of(_LISTED, "free-raise", "risky-raise")
_MARKET_SWAP, _MARKET_DISCARD = bits_of(_LISTED, "market-swap", "market-discard")
_JOKER, _EARLY_JOKER = bits_of(_LISTED, "joker", "early-joker")
_OF_STEP = np.array(bits_of(_LISTED, *(name.split()[0] for name in KIND_NAMES)))
_LAST_RESORT = -100


@inlined
def _known_collective(view: View) -> Cards:
    return (view.collective | view.known_face_down) & ~JOKER


@inlined
def _kinds_of_play(view: View, rules: Rules, card: Card) -> int:
    cards, suit, longest = _known_collective(view), suit_of(card), 1
    for other in range(SUITS):
        longest = max(longest, count(cards & of_suit(other)))
    return (
        _SUITED * (count(cards & of_suit(suit)) == longest)
        | _PAIRED * (cards & of_rank(rank_of(card)) != 0)
        | _POWER * (suit == view.aces[view.seat] and rules.power[suit] != 0)
    )


@inlined
def _kinds_of_raise(view: View, rules: Rules) -> int:
    room = rules.crew_debt_limit - view.crew_debt - view.stake - rules.lost_round_debt
    if room <= 0:
        return _FREE_RAISE * (view.rat_debt + view.stake < rules.rat_debt_limit)
    return _RISKY_RAISE * (room <= rules.raise_size)


@compiled
def kinds_of(view: View, rules: Rules, move: Move) -> int:
    step = kind_of(move)
    kinds = _OF_STEP[step]
    if step == PLAY:
        kinds |= _kinds_of_play(view, rules, card_in(move))
    elif step == RAISE:
        kinds |= _kinds_of_raise(view, rules)
    elif step == SWAP:
        kinds |= _MARKET_SWAP * holds(view.market, incoming(move))
    elif step == DISCARD:
        kinds |= _MARKET_DISCARD * holds(view.market, card_in(move))
    elif step == PUSH:
        kinds |= _JOKER * (view.pushed == 0)
    elif step in (WILD, REMOVE, REMOVE_HIDDEN):
        kinds |= _JOKER | _EARLY_JOKER * (view.collective_size - view.collective_count > 1)
    return kinds


@compiled
def _fit(card: Card, cards: Cards) -> int:
    """How many of the other cards share its suit or its rank."""
    return count(cards & ~only(card) & (of_suit(suit_of(card)) | of_rank(rank_of(card))))


@inlined
def _appeal(view: View, move: Move) -> int:
    """Gather cards that fit the collective hand, and part with those that do not."""
    step, card, cards = kind_of(move), card_in(move), _known_collective(view)
    if step in (DRAW, PASS):
        return -_LAST_RESORT
    if step in (TAKE, PLAY):
        return _fit(card, cards)
    if step == SWAP:
        return _fit(incoming(move), cards ^ only(card)) - _fit(card, cards)
    if step in (OFFER, DISCARD):
        return -_fit(card, cards | view.hand)
    return _LAST_RESORT + (_fit(card, view.rat_cards) if step == REMOVE else 0)


@inlined
def _fallback(view: View, rules: Rules, player: Player, moves: Moves) -> Move:
    best, most = 0, _LAST_RESORT - 1
    for place in range(moves.length):
        appeal = _appeal(view, moves.items[place])
        if appeal > most:
            best, most = place, appeal
    return moves.items[best]


KINDS = Kinds(_LISTED, Sieve(LOOP.engine, kinds_of, _fallback), "learned", 4800)
narrow = KINDS.sieve.narrow
