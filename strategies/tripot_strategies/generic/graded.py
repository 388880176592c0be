"""A dial of skill for a designer's game, made from the best that the game has.

Where a designer has written a strategy, that is how they expect people to play. Below some skill it
makes mistakes, and above it leans more and more on something that is measured to be stronger. In
any other game, it is `learned` with mistakes.
"""

from enum import Enum
from functools import cache
from typing import Any

from tripot.bots.seat import Player, Role
from tripot.bots.strategy import BOUNDS, Bot, Strategy, UnlistedBot, for_any_game
from tripot.bots.syllabus import Syllabus
from tripot.game.kernel.engine import Opaque
from tripot.game.kernel.seating import seat_bot
from tripot.own_game.checks.search_fairness import search_harms
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call, entry_address
from tripot_evaluators.jit.structs import copy_into, new, struct_at
from tripot_strategies.generic import learned, search
from tripot_strategies.generic.learned.practice import usual_case, usual_syllabus
from tripot_strategies.generic.skill import MOST_SKILL, SlippingSettings

_SKILL_OF_THE_GUIDE = 70
_GUIDED_WORLDS = 16
_LOTS = 1 << 20


class GuidedSettings(SlippingSettings):
    flawless = _SKILL_OF_THE_GUIDE

    @property
    def share(self) -> float:
        """Of its play that leans on something stronger."""
        return (self.skill - _SKILL_OF_THE_GUIDE) / (MOST_SKILL - _SKILL_OF_THE_GUIDE)


class Plan(search.Plan):
    search: int  # the address of its kernel
    learned: Role  # if it has a kernel, it plays that share of the games, and nothing searches


@kernel
def choose(view: Opaque, rules: Opaque, player: Player) -> int:
    """A whole game is played one way by all seats, since two ways may not mix well."""
    plan = struct_at(player.knowledge, Plan)
    if not plan.learned.decide:
        return call(plan.search, view, rules, player)
    if player.shared_luck % _LOTS < plan.share * _LOTS:
        return search.guides_move(plan.learned, view, rules, player)
    return search.guides_move(plan.guide, view, rules, player)


class _Stronger(Enum):
    LEARNED, SEARCH, NOTHING = range(3)


def _learner(game: Any, settings: Any) -> Bot:
    bot = UnlistedBot(game, "learned", plays=learned.strategy_for(game), syllabus=settings.syllabus)
    return bot.changed({name: getattr(settings, name) for name in BOUNDS})


def _self_taught(game: Any) -> Strategy:
    own: Any = learned.strategy_for(game)

    def of(settings: SlippingSettings) -> Any:
        return _learner(game, settings).settings

    return Strategy(
        "Is learned, and errs less the more `skill` it has",
        1,
        own.choose,
        SlippingSettings,
        lambda rules, players, settings: own.prepare(rules, players, of(settings)),
        lambda rules, players, settings: own.caution(rules, players, of(settings)),
        lambda settings: {"learned": own.version} | own.leans_on(of(settings)),
        practise=lambda settings: own.practise(of(settings)),
    )


class _Guided:
    def __init__(self, game: Any, guide: Bot) -> None:
        self._game, self._guide = game, guide
        searcher = UnlistedBot(game, "search", plays=search.strategy_for(game))
        self._searcher = searcher.changed({"worlds": _GUIDED_WORLDS, "guide": guide})
        self._measured = cache(self._measure)

    def _may_practise(self) -> bool:
        """Plain Python would take too long."""
        self._game.prepare()
        return not self._game.holds_the_gil

    def _is_learned_best(self, syllabus: Syllabus | None) -> bool:
        own = learned.strategy_for(self._game)
        settings = UnlistedBot(self._game, "", plays=own, syllabus=syllabus).settings
        return self._may_practise() and own.is_best(settings, False)

    def _measure(self, syllabus: Syllabus | None) -> _Stronger:
        if self._is_learned_best(syllabus):
            return _Stronger.LEARNED
        case = usual_case((syllabus or usual_syllabus(self._game)).cases)
        harms = search_harms(case, self._guide, self._searcher)
        return _Stronger.NOTHING if harms else _Stronger.SEARCH

    def stronger(self, settings: GuidedSettings) -> _Stronger:
        return self._measured(settings.syllabus) if settings.share > 0 else _Stronger.NOTHING

    def ceiling(self) -> tuple[float, str] | None:
        leans_on_learned = self._is_learned_best(None)
        return None if leans_on_learned else (_SKILL_OF_THE_GUIDE, "far too slowly, or no better")

    def prepare(self, rules: Any, players: int, settings: GuidedSettings) -> tuple[Any, ...]:
        searcher: Any = self._searcher.changed({name: getattr(settings, name) for name in BOUNDS})
        searching, *alive = searcher.strategy.prepare(rules, players, searcher.settings)
        plan, stronger = new(Plan), self.stronger(settings)
        copy_into(searching, plan)
        plan.share = 0 if stronger is _Stronger.NOTHING else settings.share
        if stronger is _Stronger.LEARNED:
            alive.append(seat_bot(plan.learned, _learner(self._game, settings), rules, players))
        else:
            plan.search = entry_address(search.choose, Opaque, Opaque, Player)
        return plan, alive

    def caution(self, rules: Any, players: int, settings: GuidedSettings) -> str | None:
        stronger, bot = self.stronger(settings), self._guide
        if settings.share > 0 and stronger is _Stronger.NOTHING:
            return (
                f"graded plays no better above skill {_SKILL_OF_THE_GUIDE}, since neither learned "
                f"nor a search beats {bot.name}, which it is made from"
            )
        bot = _learner(self._game, settings) if stronger is _Stronger.LEARNED else bot
        return bot.strategy.caution(rules, players, bot.settings) if bot.strategy.caution else None

    def leans_on(self, settings: GuidedSettings) -> dict[str, Any]:
        own = {"search": self._searcher.strategy.version}
        may_lean = settings.share > 0 and self._may_practise()
        return own | (_self_taught(self._game).leans_on(settings) if may_lean else {})

    def search_guides(self, settings: GuidedSettings) -> list[str]:
        bots = self._guide.with_guides
        asked = [name for bot in bots for name in bot.strategy.search_guides(bot.settings)]
        return [self._guide.name] * (self.stronger(settings) is _Stronger.SEARCH) + asked


@for_any_game
def strategy_for(game: Any) -> Strategy:
    guide = Bot.parse(game, game.default_strategy)
    if guide.strategy.at_random:
        return _self_taught(game)
    own = _Guided(game, guide)
    return Strategy(
        f"Is {guide.name} at `skill` {_SKILL_OF_THE_GUIDE}; errs below, and plays better above",
        1,
        choose,
        GuidedSettings,
        own.prepare,
        own.caution,
        own.leans_on,
        generic=True,
        repeats=guide.strategy.repeats,
        search_guides=own.search_guides,
        practise=own.stronger,
        ceiling=own.ceiling,
    )
