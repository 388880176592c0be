"""Which roles the seats take, and the seatings that a study tells apart."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import fold, one_of
from tripot.game.interface import Setup
from tripot.game.results.table_specs import APART

ANY = "any"
ROLE, AGAINST, MATCHUP, SEATING = "role", "against", "matchup", "roles"
_MOST_SEATINGS = 120


def roles_named(names: Sequence[str], given: Sequence[Any]) -> list[str]:
    """By seat. In `--vs` and `--vary`, those of one table are joined by `+`."""
    words = (word for text in given for word in str(text).split("+") if fold(word) != "all")
    return [one_of("role", word, [*names, ANY]) for word in words]


def _seatings(names: Sequence[str], picked: list[str]) -> list[tuple[str, ...]]:
    """Every way to fill the open seats. Of very many, some that seat each role equally often."""
    pool = Counter(list(names) * math.ceil(len(picked) / len(names))) - Counter(picked)
    left, seats = list(pool.elements()), picked.count(ANY)
    deals: Any = itertools.permutations(left, seats)
    if math.perm(len(left), seats) > _MOST_SEATINGS:
        luck = random.Random(0)
        orders = [
            sorted(left, key=lambda _: luck.random()) for _ in range(_MOST_SEATINGS // len(left))
        ]
        deals = ((order * 2)[first:][:seats] for order in orders for first in range(len(left)))
    return [
        tuple(next(deal) if role == ANY else role for role in picked) for deal in map(iter, deals)
    ]


def setups_of(
    names: Sequence[str], players: int, picks: Mapping[str, Any], field: str = ROLE
) -> list[Setup]:
    """Unless a table is by them, the roles that are not picked are dealt in each game.

    `field` is what the State calls them.
    """
    picked = roles_named(names, picks.get(SEATING, ()))
    if len(picked) > players:
        raise InputError(f"roles names {len(picked)} roles, but there are {players} players")
    picked += [ANY] * (players - len(picked))
    if not {ROLE, fold(field), AGAINST, MATCHUP, SEATING} & set(picks.get(APART, ())):
        return [Setup({}, {SEATING: ",".join(picked) if set(picked) != {ANY} else ""}, "")]
    return [
        Setup({SEATING: "+".join(seating)}, {SEATING: ",".join(seating)}, "+".join(seating))
        for seating in dict.fromkeys(_seatings(names, picked))
    ]
