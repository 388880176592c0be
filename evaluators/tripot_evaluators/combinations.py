"""The 56 combinations of three dice, and what Ruskof's own table makes them worth.

A combination is a number from 0 to 55: its place in that table, worst first.
"""

import itertools

import numpy as np

FIGURES = {
    **{"421": 9, "111": 7, "666": 6, "116": 6, "555": 5, "115": 5, "444": 4, "114": 4},
    **{"333": 3, "113": 3, "222": 2, "112": 2, "456": 2, "345": 2, "234": 2, "123": 2, "221": 2},
}
"""Best first, with their tokens. The plain numbers follow, and are worth one."""


def _highest_first(dice: str) -> str:
    return "".join(sorted(dice, reverse=True))


_ALL = ["".join(dice) for dice in itertools.combinations_with_replacement("654321", 3)]
_PLAIN = [dice for dice in _ALL if dice not in map(_highest_first, FIGURES)]

NAMES = tuple(reversed([*FIGURES, *_PLAIN]))
COMBINATIONS = len(NAMES)
PLAIN_NUMBERS = len(_PLAIN)
FACES = np.array([list(map(int, _highest_first(name))) for name in NAMES])
"""The dice of each combination, highest first."""
TOKENS = np.array([FIGURES.get(name, 1) for name in NAMES], np.uint8)
_BY_DICE = {_highest_first(name): combination for combination, name in enumerate(NAMES)}


def combination_of(dice: str) -> int:
    """From three digits in any order. Raises KeyError."""
    return _BY_DICE[_highest_first(dice)]


OF_THROW = np.array(
    [combination_of("".join(dice)) for dice in itertools.product("123456", repeat=3)], np.uint8
).reshape(6, 6, 6)
"""The combination of three dice, each counted from 0."""
