"""Throwing dice, and the throws that settle who starts and who wins a tie."""

from tripot.ruskof.engine.moves import KEPT, OUTCOME, THROW_ALL
from tripot.ruskof.engine.state import DICE_IN_HAND, Rules, Seats, State
from tripot_evaluators.dice import fill
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.bits import count, first
from tripot_evaluators.masks import rest, top

_DICE = 3


@inlined
def _take_dice(game: State, number: int) -> int:
    """Use up some dice, and give the place of the first. Three can always be read from there."""
    if game.place > DICE_IN_HAND - _DICE:
        game.luck, game.place = fill(game.rolled, game.luck), 0
    game.place += number
    game.dice_thrown += number
    game.counts.throws += 1
    return game.place - number


@inlined
def throw(game: State, dice: int, keep: int) -> int:
    """The combination after throwing the dice that are not kept."""
    place, rolled = _take_dice(game, _DICE - count(keep)), game.rolled
    coming = 0
    for die in range(_DICE):
        coming = 6 * coming + rolled[at(place + die)] - 1
    return OUTCOME[KEPT[at(dice), at(keep)], at(coming)]


@inlined
def throw_all(game: State) -> int:
    return throw(game, 0, THROW_ALL)


OPENING_DIE, WORST, BEST = range(3)


@inlined
def _score(game: State, rules: Rules, contest: int) -> int:
    """The highest score stays in the contest."""
    if contest == OPENING_DIE:
        return game.rolled[_take_dice(game, 1)] * (1 if rules.highest_starts else -1)
    rank = rules.rank[throw_all(game)]
    return rank if contest == BEST else -rank


@compiled
def play_off(game: State, rules: Rules, seats: Seats, contest: int) -> int:
    """Each throws once, in seat order. Those still tied throw again, until one is left."""
    while rest(seats):
        tied, highest = 0, -1000
        while seats:
            score = _score(game, rules, contest)
            if score >= highest:
                tied, highest = top(seats) | (tied if score == highest else 0), score
            seats = rest(seats)
        seats = tied
    return first(seats)
