"""A move says which dice to keep, and whether to tap. Tables say what a throw then gives."""

import itertools
import re

import numpy as np

from tripot.config.errors import InputError
from tripot_evaluators.combinations import COMBINATIONS, FACES, combination_of

Move = int
"""The low three bits keep the highest die, the middle one and the lowest."""

THROW_ALL, STOP, TAP = 0, 0b111, 0b1000
MOVES = 16
THROWS = 6**3

KEPT_DICE = [
    "".join(dice)
    for size in range(3)
    for dice in itertools.combinations_with_replacement("654321", size)
]
"""The 28 sets of dice that can be kept for another throw."""


def kept_dice(combination: int, move: Move) -> str:
    return "".join(str(face) for place, face in enumerate(FACES[combination]) if move >> place & 1)


KEPT = np.array(
    [
        [KEPT_DICE.index(kept_dice(dice, keep)) for keep in range(STOP)]
        for dice in range(COMBINATIONS)
    ],
    np.uint8,
)
"""By combination and move: the set that is kept."""

_NEXT_DICE = ["".join(dice) for dice in itertools.product("123456", repeat=3)]
OUTCOME = np.array(
    [[combination_of((kept + dice)[:3]) for dice in _NEXT_DICE] for kept in KEPT_DICE], np.uint8
)
"""By set kept and the next three dice, of which it takes as many as it lacks: the combination."""

WAYS = np.array([np.bincount(outcomes, minlength=COMBINATIONS) for outcomes in OUTCOME])
"""By set kept: in how many of the 216 cases each combination comes."""

DISTINCT_KEEPS = np.array(
    [sum(1 << kept.tolist().index(each) for each in set(kept.tolist())) for kept in KEPT]
)
"""By combination: a bit for each way to keep dice, with those that keep the same left out."""


def format_move(combination: int, move: Move) -> str:
    if move == STOP:
        return "stop"
    kept = kept_dice(combination, move & STOP)
    return (f"keep {kept}" if kept else "throw all") + (", tap" if move & TAP else "")


def parse_move(combination: int, text: str) -> Move:
    words = re.fullmatch(
        r"stop|(throwall|keep([1-6]{1,2}))(tap)?", re.sub(r"[\s,]", "", text.lower())
    )
    if words is None:
        raise InputError(f'"{text}" is no move; write stop, throw all or keep 41, then any tap')
    if words[1] is None:
        return STOP
    kept = "".join(sorted(words[2] or "", reverse=True))
    for keep in range(STOP):
        if kept_dice(combination, keep) == kept:
            return keep | (TAP if words[3] else 0)
    raise InputError(f'"{text}" keeps dice that are not on the table')
