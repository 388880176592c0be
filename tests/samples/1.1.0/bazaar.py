"""Bazaar: sell your wares while their colour is dear, or palm them off on a rival."""

from tripot.kit import (
    DRAW,
    Move,
    built_in,
    face_down,
    face_up,
    hands,
    move_kinds,
    per_seat,
    setting,
    strategy,
    tally,
    won_by,
)

PLAYERS = 2, 4
SELL, GIVE, HAGGLE = move_kinds("sell {card}", "give {card} to {seat}", "haggle {}")
COLOURS = ("red", "blue", "gold")
anyone = built_in("random")


class Rules:
    turns = setting(4, "Turns for each player", 1, 5)
    luck = setting(0.25, "The chance that haggling pays", 0, 1)
    gifts = setting(True, "Wares may be given away")


class State:
    deck = face_down(size=40, kind="wares")
    hands = hands(size=4, kind="wares")
    omens = face_down(kind="omens")
    stall = face_up(size=40)
    sold = face_up()
    junk = per_seat(face_up(size=20))
    hoard = per_seat(face_down(size=8, kind="wares"))
    prices = [1, 2, 3]
    patience = per_seat(2)
    coins = per_seat(tally("Coins earned"))
    clearances = tally("Times that the stall was cleared")
    is_festival = False


def card_name(card):
    return f"{COLOURS[card // 10]} {card % 10}"


def start(game):
    for colour in range(3):
        for size in range(12):
            game.deck.add(10 * colour + 1 + size // 2)
        for _ in range(7):
            game.omens.add(10 * colour)
    game.shuffle(game.deck)
    game.shuffle(game.omens)
    for hand in game.hands:
        for _ in range(3):
            hand.add(game.deck.draw())
        hand.sort()
    game.seat = game.roll(game.players) - 1


def moves(game):
    found = [Move(SELL, card) for card in game.hands[game.seat]]
    if game.rules.gifts:
        found.append(Move(GIVE, min(game.hands[game.seat]), (game.seat + 1) % game.players))
    if game.patience[game.seat] > 0:
        found.append(Move(HAGGLE, game.prices.index(max(game.prices))))
    return found


def sell(game, card):
    game.coins[game.seat] += game.prices[card // 10] + game.stall.count(card) + game.is_festival
    game.is_festival = card in game.sold
    game.stall.add(card)
    if sum(game.stall) > 60:
        game.sold.take_all(game.stall)
        game.clearances += 1


def play(game, move):
    hand = game.hands[game.seat]
    if move.kind == HAGGLE:
        game.patience[game.seat] -= 1
        if game.random() < game.rules.luck:
            game.coins[game.seat] += game.prices[move.value] + 2
            game.hoard[game.seat].add(game.deck.draw())
            game.junk[game.seat].clear()
    else:
        hand.remove(move.value)
        hand.add(game.deck.draw())
        if move.kind == SELL:
            sell(game, move.value)
        else:
            game.junk[move.second].add(move.value)
    dear = game.omens.draw() // 10
    game.prices[dear] = game.prices[dear] % 4 + 1
    game.next_player()


def outcome(game):
    if game.moves_made < game.rules.turns * game.players:
        return None
    scores = [game.coins[seat] - 2 * len(game.junk[seat]) for seat in range(game.players)]
    winners = [seat for seat in range(game.players) if scores[seat] == max(scores)]
    return DRAW if len(winners) == game.players else won_by(winners)


@strategy
def dealer(view, least=2, whim=0.1, spiteful=True):
    """Sells its dearest ware, and otherwise gives one away, but never twice running."""
    if view.random() < whim:
        return view.moves[-1]
    hand = view.hands[view.seat]
    best = hand[0]
    for card in hand[1:]:
        if view.prices[card // 10] >= view.prices[best // 10]:
            best = card
    is_cheap = view.prices[best // 10] < least + len(view.deck) % 2
    view.memory[0] = is_cheap and spiteful and view.rules.gifts and not view.memory[0]
    if view.memory[0]:
        return Move(GIVE, min(hand), (view.seat + 1) % view.players)
    return Move(SELL, best)


@strategy
def copycat(view):
    """Follows the colour last sold, and otherwise asks another bot."""
    if view.stall:
        for card in list(view.hands[view.seat]):
            if card // 10 == view.stall[-1] // 10:
                return Move(SELL, card)
    return anyone(view)
