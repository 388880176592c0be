"""Courtiers: hold one card, draw another, and play one of the two. Stay in, or end highest.

A Page does nothing. A Herald names a card, and puts out a rival who holds it. A Spy looks at a
rival's card. A Jester swaps cards with a rival. A Knight compares cards with a rival, and the lower
is out. The Regent may never be played.
"""

from tripot.kit import (
    Move,
    face_down,
    face_up,
    hands,
    hint,
    move_kinds,
    per_seat,
    setting,
    show,
    strategy,
    won_by,
)

PLAYERS = 2, 4
NAMES = ("Herald", "Spy", "Knight", "Page", "Jester", "Regent")
HERALD, SPY, KNIGHT, PAGE, JESTER, REGENT = range(6)
ACCUSE, LOOK, DUEL, REST, SWAP = move_kinds(
    "Herald: name {card} at {seat}",
    "Spy: look at {seat}",
    "Knight: duel {seat}",
    "Page",
    "Jester: swap with {seat}",
)
"""Each has the number of the card that is played for it."""


class Rules:
    heralds = setting(5, "Heralds in the deck", 1, 8)
    set_aside = setting(1, "Cards that are set aside unseen", 0, 3)


class State:
    deck = face_down(size=20)
    aside = face_down(size=3)
    hand = hands(size=2)
    played = face_up(size=20)
    out = per_seat(0)


def card_name(card):
    return NAMES[card]


def still_in(game):
    return [seat for seat in range(game.players) if not game.out[seat]]


def start(game):
    for card, copies in enumerate((game.rules.heralds, 3, 3, 2, 2, 1)):
        for _ in range(copies):
            game.deck.add(card)
    game.shuffle(game.deck)
    for _ in range(game.rules.set_aside):
        game.aside.add(game.deck.draw())
    for hand in game.hand:
        hand.add(game.deck.draw())
    game.hand[0].add(game.deck.draw())


def moves(game):
    rivals = [seat for seat in still_in(game) if seat != game.seat]
    for card in sorted(set(game.hand[game.seat])):
        if card == HERALD:
            yield from [Move(ACCUSE, named, seat) for seat in rivals for named in range(SPY, 6)]
        elif card == PAGE:
            yield Move(REST)
        elif card != REGENT:
            yield from [Move(card, seat) for seat in rivals]


def put_out(game, seat):
    game.out[seat] = 1
    game.played.take_all(game.hand[seat])


def play(game, move):
    rival = move.second if move.kind == ACCUSE else move.value
    mine, theirs = game.hand[game.seat], game.hand[rival]
    mine.remove(move.kind)
    game.played.add(move.kind)
    if move.kind == ACCUSE:
        hint(theirs, [move.value])
        if theirs[0] == move.value:
            put_out(game, rival)
    elif move.kind == LOOK:
        show(theirs, to=game.seat)
    elif move.kind == SWAP:
        mine.swap(theirs)
    elif move.kind == DUEL:
        show(theirs, to=game.seat)
        show(mine, to=rival)
        if mine[0] != theirs[0]:
            put_out(game, rival if mine[0] > theirs[0] else game.seat)
    game.next_player()
    while game.out[game.seat]:
        game.next_player()
    if game.deck:
        game.hand[game.seat].add(game.deck.draw())


def outcome(game):
    seats = still_in(game)
    if len(seats) == 1:
        return won_by(seats).ending("last one in")
    if len(game.hand[game.seat]) == 1:
        highest = max(game.hand[seat][0] for seat in seats)
        return won_by([s for s in seats if game.hand[s][0] == highest]).ending("highest card")


def chances(view, seat):
    """Of each card being the one that a rival holds."""
    copies = (view.rules.heralds, 3, 3, 2, 2, 1)
    seen = [card for hand in view.hand for card in hand.known()] + list(view.played)
    known = view.hand[seat].known()
    weights = [
        float(
            card in known
            if known
            else view.hand[seat].could_be(0, card) * (copies[card] - seen.count(card))
        )
        for card in range(6)
    ]
    return [weight / sum(weights) for weight in weights]


@strategy
def counter(view):
    """Counts the cards, and plays whatever is likeliest to put a rival out and keep it in."""

    def gain(move):
        kept = sum(view.hand[view.seat]) - move.kind
        if move.kind == ACCUSE:
            return kept / 20 + chances(view, move.second)[move.value]
        if move.kind == DUEL:
            odds = chances(view, move.value)
            return kept / 20 + sum(odds[:kept]) - 1.5 * sum(odds[kept + 1 :])
        return kept / 20 + 0.15 * (move.kind == LOOK) - 0.2 * (move.kind == SWAP)

    return max(view.moves, key=gain)
