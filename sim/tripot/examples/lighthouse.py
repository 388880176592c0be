"""Lighthouse: the keepers burn their oil together to see each ship in.

Each ship needs some amount of light. In turn, and without showing their hands, the keepers burn one
card each. Reach the amount and the ship is in; go too far past it and the ship is dazzled and
wrecked. A keeper may instead spill a card, unseen, and draw another. Bring enough ships in before
too many are wrecked or the oil runs out.
"""

from tripot.kit import (
    LOST,
    WON,
    Move,
    face_down,
    face_up,
    hands,
    move_kinds,
    setting,
    strategy,
    tally,
)

PLAYERS = 2, 4
COOPERATIVE = True
MODES = {"calm": {"ships": 4}, "rough": {}, "storm": {"glare": 0}}
BURN, SPILL = move_kinds("burn {card}", "spill {card}")


class Rules:
    ships = setting(8, "Ships to bring in", 3, 12)
    wrecks = setting(3, "Wrecks that lose the game", 1, 6)
    glare = setting(1, "Light too much that a ship can bear", 0, 2)
    hand_size = setting(2, "Cards in a keeper's hand", 1, 5)
    oil = setting(4, "Cards of each value, from 1 to 6", 4, 8)
    dark = setting(4, "Light that a ship needs, besides one die", 1, 8)


class State:
    deck = face_down()
    spilt = face_down()
    hands = hands(size=5)
    burnt = face_up()
    needed = 0
    ships_in = tally("Ships brought in")
    wrecked = tally("Ships wrecked")


def next_ship(game):
    game.needed = game.rules.dark + game.roll(6)


def start(game):
    for card in range(1, 7):
        for _ in range(game.rules.oil):
            game.deck.add(card)
    game.shuffle(game.deck)
    for hand in game.hands:
        for _ in range(game.rules.hand_size):
            hand.add(game.deck.draw())
    next_ship(game)


def moves(game):
    for card in range(1, 7):
        if card in game.hands[game.seat]:
            yield Move(BURN, card)
            yield Move(SPILL, card)


def play(game, move):
    hand = game.hands[game.seat]
    hand.remove(move.value)
    if move.kind == SPILL:
        game.spilt.add(move.value)
    else:
        game.burnt.add(move.value)
        game.needed -= move.value
    if game.needed <= 0:
        if -game.needed <= game.rules.glare:
            game.ships_in += 1
        else:
            game.wrecked += 1
        next_ship(game)
    if game.deck:
        hand.add(game.deck.draw())
    game.next_player()


def outcome(game):
    if game.ships_in == game.rules.ships:
        return WON
    if game.wrecked == game.rules.wrecks or not game.hands[game.seat]:
        return LOST


@strategy
def careful(view):
    """Burns its highest card that is safe, or else spills."""
    hand = view.hands[view.seat]
    fitting = [card for card in hand if card <= view.needed + view.rules.glare]
    return Move(BURN, max(fitting)) if fitting else Move(SPILL, max(hand))
