"""Reads every name of the River Rats kit, so that a change in any of them changes its games."""

from tripot.river_rats import kit
from tripot.river_rats.kit import Card, Move, View, category, count_rank, count_suit

STRIDE = 3
BOLD = 0.5
WARY = True

_KINDS = (
    *(kit.DRAW, kit.TAKE, kit.PLAY, kit.PASS, kit.OFFER, kit.STOCK, kit.SWAP, kit.RAISE),
    *(kit.PEEK, kit.DISCARD, kit.WILD, kit.REMOVE, kit.REMOVE_HIDDEN, kit.PUSH),
)
_HANDS = (
    *(kit.HIGH_CARD, kit.PAIR, kit.TWO_PAIR, kit.TRIPS, kit.STRAIGHT, kit.FLUSH),
    *(kit.FULL_HOUSE, kit.QUADS, kit.STRAIGHT_FLUSH),
)
_SUITS = (kit.CLUBS, kit.DIAMONDS, kit.HEARTS, kit.SPADES)


def weight(cards: list[Card]) -> int:
    return sum([card.rank + _SUITS[card.suit] for card in cards if card != kit.JOKER])


def kind_of_hand(cards: list[Card]) -> int:
    return sum([place for place in range(9) if _HANDS[place] == category(cards)])


def kind_of_move(move: Move) -> int:
    return sum([place for place in range(14) if _KINDS[place] == move.kind])


def table(view: View) -> int:
    total = weight(view.hand) + weight(view.market) + weight(view.collective)
    total += weight(view.rat_cards) + weight(view.partner_cards)
    total += weight(view.unseen()) + weight(view.discards())
    total += view.slots + view.face_down + view.hidden_cards + view.deck_size + view.jokers
    total += view.locked_jokers + view.stake + view.crew_debt + view.crew_debt_limit
    total += view.rat_debt + view.rat_debt_limit + view.players + view.aces[view.seat]
    return total + view.rat + view.beaten_rat + view.prediction


def score(view: View, move: Move, pull: int) -> float:
    after = view.collective_after(move)
    shape = kind_of_hand(after) + count_suit(after, move.card.suit)
    shape += count_rank(after, move.other.rank) + (move.other == kit.NO_CARD)
    whim = (pull + STRIDE * kind_of_move(move) + move.card.rank) % 5
    return shape + whim + BOLD * view.win_chance(after) - WARY * (move == Move(kit.RAISE))


def choose(view: View) -> Move:
    view.memory[63] += 1
    pull = table(view) + view.memory[63] + int(5 * view.random())
    scores = [score(view, move, pull) for move in view.moves]
    return view.moves[scores.index(max(scores))]
