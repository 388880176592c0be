"""The records that the engine works on: the rules, the table as all see it, and the session."""

from functools import lru_cache
from typing import Annotated

import numpy as np

from tripot.ruskof.rules import FOLLOWER_STOPS, MAX_PLAYERS, RuskofSettings
from tripot_evaluators.combinations import COMBINATIONS, FACES, NAMES, PLAIN_NUMBERS
from tripot_evaluators.dice import BLOCK
from tripot_evaluators.jit.structs import Array, Struct, new

OPENING, CHARGE, DECHARGE, OVER = range(4)
BY_TAP, FREELY, NEVER = range(3)
"""How a follower may stop sooner than the leader did."""
NONE = -1
DICE_IN_HAND = 4 * BLOCK

Seats = int
"""A set of seats, a bit each."""
PerSeat = Annotated[Array, int, MAX_PLAYERS]
PerCombination = Annotated[Array, int, COMBINATIONS]

FAMILIES = ("plain", "nenette", "run", "two_aces", "triple", "421")


def _family(name: str) -> int:
    if NAMES.index(name) < PLAIN_NUMBERS:
        return FAMILIES.index("plain")
    patterns = {"421": name == "421", "nenette": name == "221", "triple": len(set(name)) == 1}
    patterns |= {"two_aces": name.startswith("11"), "run": True}
    return FAMILIES.index(next(family for family, fits in patterns.items() if fits))


FAMILY = np.array([_family(name) for name in NAMES])


class Rules(Struct):
    pot: int
    max_throws: int
    charge_throws: int
    follower_stop: int
    giver_leads: bool
    highest_starts: bool
    rank: PerCombination  # higher is better
    value: PerCombination
    fair_play: PerCombination  # whether ending the last throw on it calls the rule


class View(Struct):
    """All that is on the table. Only the dice to come are hidden."""

    players: int
    phase: int
    pot: int
    tokens: PerSeat
    playing: Seats
    leader: int
    seat: int
    dice: int  # a combination
    throws: int  # used by the player to move
    allowed: int
    waiting: Seats  # still to finish their turn in this round
    results: PerSeat  # of those who have finished
    best: int  # so far in this round: a combination, and who has it
    best_seats: Seats
    worst: int
    worst_seats: Seats


class Counts(Struct):
    """What happened in one session."""

    games: int
    rounds: int
    charge_rounds: int
    ended_in_charge: int
    close_endings: int
    comebacks: int
    tied_rounds: int
    playoffs: int
    taps: int
    fair_plays: int
    decided_rounds: int  # of the décharge
    starter: int
    loser: int
    lost: PerSeat
    charged: PerSeat  # tokens held after the charge
    won_with: Annotated[Array, int, len(FAMILIES)]
    lost_with: Annotated[Array, int, len(FAMILIES)]
    throws: int  # of one die or more, in the opening and in play-offs too


class State(View):
    luck: int
    place: int  # of the next die in `rolled`
    dice_thrown: int
    rolled: Annotated[Array, np.uint8, DICE_IN_HAND]
    giver: int  # in the last round, or NONE
    taker: int
    nearly_safe: Seats  # those who have been down to one token in the décharge
    counts: Counts


@lru_cache(maxsize=256)
def compile_rules(settings: RuskofSettings) -> Rules:
    rules = new(Rules)
    rules.pot, rules.max_throws = settings.pot, settings.max_throws
    rules.charge_throws = settings.charge_throws
    rules.highest_starts = settings.opening == "highest"
    rules.follower_stop = FOLLOWER_STOPS.index(settings.follower_stop)
    rules.giver_leads = settings.next_leader == "giver"
    rules.rank[:] = [settings.ranking[::-1].index(name) for name in NAMES]
    rules.value[:] = [settings.values[name] for name in NAMES]
    rules.fair_play[:PLAIN_NUMBERS] = settings.fair_play & (FACES[:PLAIN_NUMBERS, 0] != 6)
    return rules
