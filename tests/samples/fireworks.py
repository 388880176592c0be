"""Hanabi, for two to five. A card is 5 * colour + rank, each from 0."""

from tripot.kit import BY_SCORE, LOST, WON, Move, face_down, face_up, hands, hint, move_kinds, score, strategy

PLAYERS = 2, 5
COOPERATIVE = True
PLAY, DISCARD, COLOUR, RANK = move_kinds(
    "play slot {}", "discard slot {}", "tell {seat} of colour {}", "tell {seat} of rank {}"
)


class State:
    deck = face_down(size=50)
    hand = hands(size=5, facing_out=True)
    table = face_up(size=50)
    heights = [0] * 5
    clues = 8
    strikes = 0
    last_turns = 0
    points = score()


def start(game):
    for card in range(25):
        for _ in range((3, 2, 2, 2, 1)[card % 5]):
            game.deck.add(card)
    game.shuffle(game.deck)
    for hand in game.hand:
        for _ in range(5 if game.players < 4 else 4):
            hand.add(game.deck.draw())


def moves(game):
    for slot in range(len(game.hand[game.seat])):
        yield Move(PLAY, slot)
        if game.clues < 8:
            yield Move(DISCARD, slot)
    for seat in range(game.players if game.clues else 0):
        for n in range(5 * (seat != game.seat)):
            if any(card // 5 == n for card in game.hand[seat]):
                yield Move(COLOUR, seat, n)
            if any(card % 5 == n for card in game.hand[seat]):
                yield Move(RANK, seat, n)


def play(game, move):
    game.last_turns += not game.deck
    if move.kind in (COLOUR, RANK):
        game.clues -= 1
        step, first = (1, 5 * move.second) if move.kind == COLOUR else (5, move.second)
        hint(game.hand[move.value], range(first, first + 5 * step, step))
    else:
        card = game.hand[game.seat].pop(move.value)
        game.table.add(card)
        if move.kind == DISCARD:
            game.clues += 1
        elif game.heights[card // 5] == card % 5:
            game.heights[card // 5] += 1
            game.points += 1
            game.clues += card % 5 == 4 and game.clues < 8
        else:
            game.strikes += 1
        if game.deck:
            game.hand[game.seat].add(game.deck.draw())
    game.next_player()


def outcome(game):
    if game.strikes == 3:
        return LOST.ending("three strikes")
    if game.points == 25:
        return WON.ending("perfect")
    if game.last_turns == game.players:
        return BY_SCORE.ending("out of cards")


@strategy
def sure(view):
    """Plays only a card that the hints show to fit."""
    hand = view.hand[view.seat]
    for slot in range(len(hand)):
        if all(view.heights[c // 5] == c % 5 for c in range(25) if hand.could_be(slot, c)):
            return Move(PLAY, slot)
    others = [move for move in view.moves if move.kind != PLAY]
    return others[view.roll(len(others)) - 1]
