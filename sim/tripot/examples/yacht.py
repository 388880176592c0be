"""Yacht: roll five dice up to three times, then fill one of thirteen boxes. Play for the score."""

from tripot.kit import BY_SCORE, Move, handfuls, move_kinds, move_with, score, setting, strategy

PLAYERS = 1
KEEP, FILL = move_kinds("keep {numbers}", "fill box {}")
BOXES = (
    *("ones", "twos", "threes", "fours", "fives", "sixes", "three alike", "four alike"),
    *("full house", "short run", "long run", "yacht", "chance"),
)
THREE_ALIKE, FOUR_ALIKE, FULL_HOUSE, SHORT_RUN, LONG_RUN, YACHT, CHANCE = range(6, 13)
EMPTY = -1


class Rules:
    rolls = setting(3, "Rolls a turn", 1, 5)
    bonus = setting(35, "The bonus for the first six boxes", 0, 100)
    bonus_at = setting(63, "What those boxes must add up to", 1, 105)


class State:
    dice = [1] * 5
    rolls = 0
    boxes = [EMPTY] * 13
    total = score()


def worth(box, dice):
    if box < THREE_ALIKE:
        return (box + 1) * dice.count(box + 1)
    most = pairs = run = longest = 0
    for face in range(1, 7):
        alike = dice.count(face)
        run = run + 1 if alike else 0
        most, pairs, longest = max(most, alike), pairs + (alike == 2), max(longest, run)
    is_made = (
        most >= 3,
        most >= 4,
        most == 3 and pairs == 1,
        longest >= 4,
        longest == 5,
        most == 5,
    )
    points = (sum(dice), sum(dice), 25, 30, 40, 50, sum(dice))[box - THREE_ALIKE]
    return points if box == CHANCE or is_made[box - THREE_ALIKE] else 0


def roll(game, kept):
    for place in range(5):
        game.dice[place] = kept[place] if place < len(kept) else game.roll(6)
    game.dice.sort()
    game.rolls += 1


def start(game):
    roll(game, game.dice[:0])


def moves(game):
    if game.rolls < game.rules.rolls:
        yield from handfuls(KEEP, game.dice)[:-1]  # The last would keep all five.
    for box in range(13):
        if game.boxes[box] == EMPTY:
            yield Move(FILL, box)


def play(game, move):
    if move.kind == KEEP:
        roll(game, move.numbers())
        return
    game.boxes[move.value] = worth(move.value, game.dice)
    upper = sum(max(0, game.boxes[box]) for box in range(6))
    lower = sum(max(0, game.boxes[box]) for box in range(6, 13))
    game.total = upper + lower + game.rules.bonus * (upper >= game.rules.bonus_at)
    game.rolls = 0
    roll(game, game.dice[:0])


def outcome(game):
    if EMPTY not in game.boxes:
        return BY_SCORE


def move_name(move):
    if move.kind == FILL:
        return f"fill {BOXES[move.value]}"


USUAL = (2, 5, 8, 11, 14, 17, 19, 12, 18, 23, 25, 12, 23)
"""What each box tends to get in the end."""


@strategy
def collector(view):
    """Goes for a run if it has most of one, and else for its commonest face."""
    dice, boxes = view.dice, view.boxes
    empty = [box for box in range(13) if boxes[box] == EMPTY]
    best = max(empty, key=lambda box: worth(box, dice) - USUAL[box])
    is_made = best in (FULL_HOUSE, LONG_RUN, YACHT) and worth(best, dice) > 0
    if view.rolls == view.rules.rolls or is_made:
        return Move(FILL, best)
    if worth(SHORT_RUN, dice) and (SHORT_RUN in empty or LONG_RUN in empty):
        kept = [
            face for face in range(1, 7) if face in dice and (face - 1 in dice or face + 1 in dice)
        ]
    else:
        face = max(dice, key=lambda face: 10 * dice.count(face) + 8 * (face - 1 in empty) + face)
        kept = [face] * dice.count(face)
    return move_with(KEEP, kept) if len(kept) < 5 else Move(FILL, best)
