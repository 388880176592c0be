"""Whether the bots that search can play a designer's game: fairly, and to any purpose."""

import ast
import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError, RunError
from tripot.game.cases.case import Case
from tripot.game.cases.driver import Driver
from tripot.game.cases.lineup import Lineup
from tripot.own_game.checks.leaks import Leak, leaks_in
from tripot.own_game.engine.entries import LOOP
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.user_code.printing import output_set_aside
from tripot.user_code.unseeded_chance import pieces_of

_RANDOM_GAMES = 300
_RIVAL_GAMES, _FIRST_LOOK = 100, 12
"""Plain Python is slow, and stops at the first look unless that shows some harm."""
_CLEARLY, _BEYOND_DOUBT = 2, 3
"""In standard errors."""


def _ending(driver: Driver, number: int) -> list[tuple[int, int]]:
    """What a game was worth to each seat: its result, and then its points."""
    driver(number, np.zeros((1, len(driver.case.game.counts)), np.int64))
    game, seats = driver.table.game, range(len(driver.case.bots))
    return [(LOOP.score(game, seat), int(game.points[seat])) for seat in seats]


def _ends_alike(case: Case) -> bool:
    driver = Driver(case, 0)
    ends = (_ending(driver, number) for number in range(_RANDOM_GAMES))
    first = next(ends)
    return all(end == first for end in ends)


def _gains(case: Case, usual: Bot, other: Bot) -> Iterator[int]:
    """For each deal: 1 if the other bot does better, -1 if worse. Of rivals, one seat changes."""
    players = len(case.bots)
    lineups = [(usual,) * s + (other,) + (usual,) * (players - s - 1) for s in range(players)]
    lineups = [(other,) * players] if RefereedGame.of(case).definition.is_cooperative else lineups
    base, *drivers = (Driver(case.played_by(bots), 0) for bots in [(usual,) * players, *lineups])
    for number in range(_RIVAL_GAMES):
        seat = number % len(drivers)
        old, new = (_ending(each, number)[seat] for each in (base, drivers[seat]))
        yield (new > old) - (new < old)


def _may_misjudge(game: RefereedGame, players: int) -> bool:
    """With no secrets and no notes, a search imagines its guide's games just as they would go."""
    pieces = pieces_of(game.definition.strategies[game.default_strategy])
    names = {getattr(node, "attr", "") for tree, _ in pieces for node in ast.walk(tree)}
    return "memory" in names or any(game.definition.layout.secrets(players))


def search_harms(case: Case, guide: Bot, searcher: Bot) -> bool:
    """Whether a search is clearly worse than the file's first strategy, which guides it."""
    gain = changed = 0
    if _may_misjudge(RefereedGame.of(case), len(case.bots)):
        with output_set_aside(), suppress(RunError):  # The study will meet it again.
            for games, each in enumerate(_gains(case, guide, searcher), 1):
                gain, changed = gain + each, changed + abs(each)
                seems_harmless = case.game.holds_the_gil and games >= _FIRST_LOOK and gain >= 0
                if seems_harmless or abs(gain) > _BEYOND_DOUBT * math.sqrt(changed):
                    break
    return -gain > _CLEARLY * math.sqrt(changed)


@lru_cache(maxsize=256)
def _probed(probe: Callable[[Case], Any], game: RefereedGame, rules: Any, players: int) -> Any:
    with output_set_aside(), suppress(RunError):  # The study will meet it again.
        return probe(game.random_case(rules, players))
    return None


def _found(probe: Callable[[Case], Any], cases: Sequence[Case]) -> list[tuple[str, Any]]:
    """What a probe finds, with the mode: in the first case, and in the last of each mode."""
    picked = [*cases[:1], *{case.labels.get("mode"): case for case in cases}.values()]
    found = ((c.labels.get("mode"), _probed(probe, c.game, c.rules, len(c.bots))) for c in picked)
    return [(mode or "", finding) for mode, finding in found if finding]


def leaks_among(cases: Sequence[Case]) -> dict[Leak, str]:
    return {leak: text for _, leaks in _found(leaks_in, cases) for leak, text in leaks.items()}


def _where(game: RefereedGame, found: list[tuple[str, Any]]) -> str:
    modes = ", ".join(dict.fromkeys(mode for mode, _ in found))
    return f"{game.name} ({modes})" if game.rulebook.modes else game.name


def blind_search(game: RefereedGame, cases: Sequence[Case]) -> Iterator[str]:
    if found := _found(_ends_alike, cases):
        guide = next(iter(game.definition.strategies), None)
        yield (
            f"{_where(game, found)}: {_RANDOM_GAMES} random games all end alike, so a search that "
            "plays on at random cannot tell its moves apart until the end is near. It aims at a "
            "win or a score(), and not at a tally. "
            f"{'Use' if guide else 'Write a @strategy, and use'} "
            f"search@guide={guide or 'NAME'}"
        )


def _searches(lineup: Lineup) -> set[tuple[str, str]]:
    """The name of each bot that searches in it, and of the strategy that plays on for that."""
    bots = {b for each in lineup.members for bot in each.bots for b in bot.with_guides}
    return {(bot.name, guide) for bot in bots for guide in bot.strategy.search_guides(bot.settings)}


def search_cautions(game: RefereedGame, cases: Sequence[Case]) -> Iterator[str]:
    """It raises an InputError where a search would give no figure worth having."""
    searches = {lineup: _searches(lineup) for lineup in {case.lineup for case in cases}}
    leaks = leaks_among([case for case in cases if searches[case.lineup]])
    if Leak.CHOICE in leaks:
        raise InputError(
            f"{leaks[Leak.CHOICE]}. As the file stands, use a bot that does not search: random, a "
            "@strategy of your own, or graded made from that up to skill 70"
        )
    yield from leaks.values()
    unguided = [c for c in cases if any(guide == "random" for _, guide in searches[c.lineup])]
    yield from blind_search(game, unguided)
