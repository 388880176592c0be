"""How games of River Rats are lost: to which Rat, when, by what, and how narrowly."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from tripot.game.cases.case import Case
from tripot.game.cases.driver import count_names
from tripot.game.results.common_tables import ASPECT, DETAIL
from tripot.game.results.table_specs import Cell, Totals
from tripot.river_rats.engine.state import Counts, Rules
from tripot.river_rats.fights import PLACES
from tripot.stats.measures import Moments

LATER_COUNTS = ("rats_beaten", "rat_debt", "lost_by_bust")
_CAUSES = ("showdown", "bust")
_MOST = 255
"""Rounds, or Debt. This stands for that or more."""
_FIGHT, _ROUND, _CAUSE, _DEBT_SHORT = _ASPECTS = range(4)
_SHAPE = len(_ASPECTS), _MOST + 1
_PLACE_OF = count_names(Counts).index


def histogram(counts: Any, fights: Sequence[Rules]) -> Any:
    """The lost games, counted by each aspect."""
    lost = counts[counts[:, _PLACE_OF("wins")] == 0]
    beaten, debt, bust, rounds = (lost[:, _PLACE_OF(name)] for name in (*LATER_COUNTS, "rounds"))
    debt_to_win = np.cumsum([rules.rat_debt_limit for rules in fights][::-1])[::-1]
    aspects = beaten, rounds, bust, debt_to_win[beaten] - debt
    return np.concatenate([np.bincount(a.clip(0, _MOST), minlength=_MOST + 1) for a in aspects])


def _parts(case: Case, counted: Any) -> Iterator[tuple[str, Any, int]]:
    fights = list(enumerate(counted[_FIGHT][: case.rules.rats_to_beat]))
    yield from (("rat", case.labels[f"{PLACES[place]}_rat"], n) for place, n in fights)
    yield from (("fight", place + 1, n) for place, n in fights)
    yield from (("cause", cause, n) for cause, n in zip(_CAUSES, counted[_CAUSE], strict=False))
    for aspect, own in ("round", counted[_ROUND]), ("debt_short", counted[_DEBT_SHORT]):
        yield from ((aspect, detail, n) for detail, n in enumerate(own) if n)


def cells(case: Case, totals: Totals, games: int) -> Iterator[Cell]:
    counted = totals.histogram[-np.prod(_SHAPE) :].reshape(_SHAPE).tolist()
    whole = sum(counted[_CAUSE])

    def share(losses: int) -> dict[str, Moments]:
        return {"losses": Moments("share", games, losses, whole, losses, whole, losses)}

    yield Cell({}, share(whole))
    yield from (Cell({ASPECT: a, DETAIL: d}, share(n)) for a, d, n in _parts(case, counted))
