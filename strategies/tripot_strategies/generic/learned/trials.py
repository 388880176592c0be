"""How good a network is, on games that it never practised."""

from dataclasses import astuple, replace
from functools import reduce
from operator import add
from typing import Any

from tripot.bots.strategy import Bot, Strategy, UnlistedBot
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.results.common_tables import SCORE
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.running.jobs import CaseTotals, Job, play
from tripot.stats.differences import unpaired
from tripot.stats.intervals import ALPHA, estimate
from tripot.stats.measures import Measure, Moments
from tripot_strategies.generic.learned.network import Network
from tripot_strategies.generic.learned.player import choose, knowledge_of

LEARNED, HALF_WAY, RANDOM = "learned", "learned, half way", "random"
_FEWEST_GAMES, _MOST_GAMES = 120, 12_000
_PRACTISED_FOR_ONE_TRIED = 20

Trials = dict[str, dict[str, list[Any]]]
"""By a bot's name, the Moments of each of `measures_tried`."""


def measures_tried(game: RefereedGame) -> list[str]:
    """The game's first, and the score if that is what `learned` aims at."""
    return list(
        dict.fromkeys([next(iter(game.measures)), *[SCORE] * game.definition.ends_by_score])
    )


def games_to_try(practised: int) -> int:
    return min(_MOST_GAMES, max(_FEWEST_GAMES, practised // _PRACTISED_FOR_ONE_TRIED))


def _measured(case: Case, bot: Bot, games: int) -> dict[str, list[Any]]:
    """Of a table of this bot, or among rivals, of it in each seat with the case's in the others."""
    game = RefereedGame.of(case)
    is_shared, found = game.definition.is_cooperative, []
    seats = range(1 if is_shared else len(case.bots))
    for seat in seats:
        bots = [bot if is_shared or s == seat else other for s, other in enumerate(case.bots)]
        own = replace(case.played_by(bots), deals=f"trial of {bot.name} in {seat}")
        job = Job(own, 0, range(games // len(seats)))
        found.append(CaseTotals(game, play(job, job.games).totals))

    def pooled(measure: Measure) -> Moments:
        return reduce(add, (own.moments(measure.at(n)) for n, own in enumerate(found, 1)))

    return {name: list(astuple(pooled(game.measures[name]))) for name in measures_tried(game)}


def trial_of(case: Case, network: Network, name: str, games: int) -> Trials:
    game = RefereedGame.of(case)

    def prepare(rules: Any, players: int, _: Any) -> tuple[Any, ...]:
        return knowledge_of(game.definition, network, rules, players)

    pupil = UnlistedBot(game, name, plays=Strategy("", 0, choose, prepare=prepare))
    return {name: _measured(case, pupil, games)}


def yardsticks(case: Case, games: int) -> Trials:
    """The same for `random`, and for each of the file's strategies that is quick."""
    game = RefereedGame.of(case)
    names = [name for name in (RANDOM, *game.definition.strategies) if name != LEARNED]
    bots = (Bot.parse(game, name) for name in names)
    return {bot.name: _measured(case, bot, games) for bot in bots if is_quick(bot)}


def is_quick(bot: Bot) -> bool:
    """It neither practises nor searches."""
    searches = (each.strategy.search_guides(each.settings) for each in bot.with_guides)
    return not (bot.may_practise or any(searches))


def is_better(game: RefereedGame, trials: Trials, one: str, other: str) -> list[bool]:
    """Clearly, by each measure."""
    gains = {
        name: unpaired(Moments(*trials[other][name]), Moments(*sums), ALPHA, (1, 1))
        for name, sums in trials[one].items()
    }
    return [g.high < 0 if game.measures[n].low_is_good else g.low > 0 for n, g in gains.items()]


def trial_rows(trials: Trials) -> list[Row]:
    rows = []
    for bot, measures in trials.items():
        row: Row = {"strategy": bot}
        for (name, sums), stem in zip(measures.items(), ("ci", "score"), strict=False):
            row |= {"games": Moments(*sums).games, **estimate(Moments(*sums)).columns(name, stem)}
        rows.append(row)
    return rows
