"""Letting a log test the forecast: each set of rules in it is forecast from the others."""

import math
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tripot.config.values import Row, counted, listed
from tripot.stats.anchoring import Anchor, Miss, Played, log_odds, moved
from tripot.stats.grouping import grouped
from tripot.stats.intervals import ALPHA, z_for
from tripot.stats.skill import Fit, Results
from tripot.studies.calibrate.log import Playtest, Variation

_MOST_CHECKED, _MOST_TOLD = 12, 6
_FEWEST_TO_ANCHOR = 10
_SUGGESTED_GAMES = 20

Count = Callable[[Sequence[Playtest]], Results]


class Check(NamedTuple):
    row: Row
    miss: Miss


def by_variation(playtests: Sequence[Playtest]) -> dict[Variation, list[Playtest]]:
    """The most played first."""
    groups = grouped(playtests, lambda playtest: playtest.condition.variation)
    return dict(sorted(groups.items(), key=lambda item: -len(item[1])))


def played_rates(
    chances: np.ndarray, playtests: Sequence[Playtest], count: Count
) -> tuple[Played, ...]:
    """The fitted rate under each set of rules that was played more than a few times."""
    most, *others = by_variation(playtests).items()
    often = [most, *(each for each in others[:_MOST_CHECKED] if len(each[1]) >= _FEWEST_TO_ANCHOR)]
    return tuple(
        Played(round(float(chances @ count(own).games) / len(own), 3), one.cases[0].conditions)
        for one, own in often
    )


def _check(
    fit: Fit, variation: Variation, own: Results, others: list[Playtest], count: Count
) -> Check:
    known, games, wins = count(others), int(own.games.sum()), int(own.wins.sum())
    fit = fit.curves.fit(*known)
    offset, doubt = fit.offset(fit.mean_chances, known)
    played = played_rates(moved(fit.mean_chances, offset), others, count)
    anchor = Anchor(played=played, rules=variation.cases[0].conditions)
    rates = fit.curves.chances @ own.games / games
    rate = float(moved(np.sum(fit.weights * rates), offset))
    odds = log_odds(rates)
    unsure = np.sum(fit.weights * (odds - np.sum(fit.weights * odds)) ** 2) + doubt**2
    seen = (wins + 1 / 2) / (games + 1)
    noise = math.sqrt(unsure + 1 / ((games + 1) * seen * (1 - seen)))
    miss = Miss(float(log_odds(seen) - log_odds(rate)), anchor.allowance(rate), noise)
    reach = z_for(ALPHA) * math.sqrt(unsure + miss.allowance**2)
    row = {"mode": variation.mode, "players": variation.players, "games": games, "wins": wins}
    row |= {
        "forecast": rate,
        "ci_low": float(moved(rate, -reach)),
        "ci_high": float(moved(rate, reach)),
    }
    return Check(row | {"held": abs(miss.size) <= z_for(ALPHA) * math.hypot(*miss[1:])}, miss)


def checks_of(fit: Fit, playtests: Sequence[Playtest], count: Count) -> list[Check]:
    """There are none unless the log has several."""
    groups = by_variation(playtests)
    return [
        _check(
            fit, one, count(own), [p for p in playtests if p.condition.variation is not one], count
        )
        for one, own in list(groups.items())[: _MOST_CHECKED * (len(groups) > 1)]
    ]


def checks_told(checks: Sequence[Check], stretch: float) -> Iterator[str]:
    rows = [check.row for check in checks]
    told = [
        f"{', '.join(filter(None, [row['mode'], counted(row['players'], 'player')]))}: "
        f"{row['forecast']:.0%} [{100 * row['ci_low']:.0f}, {100 * row['ci_high']:.0f}] forecast, "
        f"{row['wins']} of {row['games']} won"
        for row in rows[:_MOST_TOLD]
    ]
    told += [f"and {len(rows) - _MOST_TOLD} more"] * (len(rows) > _MOST_TOLD)
    yield (
        f"Each set of rules in the log was forecast from the others, and "
        f"{sum(row['held'] for row in rows)} of {len(rows)} held, allowing for the luck of the "
        f"playtests ({'; '.join(told)}). So the room that forecasts leave for people to "
        f"differ from bots is {stretch:.1f} times the usual."
    )


def untested(played: str, modes: Sequence[str]) -> str:
    """The modes at either end are likely to lie furthest from the one that was played."""
    others = [mode for mode in modes if mode != played]
    best = (
        listed(list(dict.fromkeys(others[:1] + others[-1:]))) or "the change that you have in mind"
    )
    return (
        "The forecast is untested, since all these games had the same rules. About "
        f"{_SUGGESTED_GAMES} playtests of {best} would test it best."
    )
