"""Kuhn poker, for chips: three cards, one each, and one round of betting."""

from tripot.kit import BY_SCORE, Move, face_down, hands, move_kinds, per_seat, score

PLAYERS = 2
PASS, BET = move_kinds("pass", "bet")


class State:
    deck = face_down()
    hand = hands()
    said = [-1, -1, -1]
    chips = per_seat(score())


def start(game):
    for card in range(3):
        game.deck.add(card)
    game.shuffle(game.deck)
    for hand in game.hand:
        hand.add(game.deck.draw())


def moves(game):
    return Move(PASS), Move(BET)


def play(game, move):
    turn = game.moves_made
    game.said[turn] = move.kind
    is_answer = turn > 0 and game.said[turn - 1] == BET
    if is_answer or (turn == 1 and move.kind == PASS):
        winner = 0 if game.hand[0][0] > game.hand[1][0] else 1
        winner = 1 - game.seat if is_answer and move.kind == PASS else winner
        pot = 2 if move.kind == BET else 1
        game.chips[winner], game.chips[1 - winner] = pot, -pot
    game.next_player()


def outcome(game):
    if game.chips[0]:
        return BY_SCORE
