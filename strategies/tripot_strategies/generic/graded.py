"""A dial of skill for any game, made from the best that the game has.

Where a designer has written a strategy, that is how they expect people to play. Below some skill it
makes mistakes, and above it a search checks more and more of its choices. In any other game, the
dial turns the budget of a search, and its mistakes.
"""

from dataclasses import replace
from typing import Annotated, Any, ClassVar

from pydantic import AfterValidator

from tripot.bots.strategy import Bot, Strategy, StrategySettings, for_any_game
from tripot.config.settings import Number, named, setting
from tripot.game.cases.audience import MIXED
from tripot_strategies.generic import search

LEAST_SKILL, MOST_SKILL = 5, 90
_SKILL_OF_THE_GUIDE = 70
_GUIDED_WORLDS = 16
_POINTS_TO_DOUBLE = 15


Skill = Annotated[Number, AfterValidator(lambda skill: int(skill) if skill % 1 == 0 else skill)]


class SkillSettings(StrategySettings):
    always_named = ("skill",)
    skill: Skill = setting(60, "How well it plays", LEAST_SKILL, MOST_SKILL)
    style: Annotated[str, named("style", (MIXED,))] = setting(MIXED, "How it falls short", MIXED)


class SlippingSettings(SkillSettings):
    flawless: ClassVar[int] = MOST_SKILL

    @property
    def slips(self) -> float:
        """From nearly half of its choices at the least skill, to none once it is flawless."""
        own = max(0, 1 - self.skill / self.flawless) ** 2 / 2
        return 1 - (1 - own) * (1 - self.mistakes)


class GuidedSettings(SlippingSettings):
    flawless = _SKILL_OF_THE_GUIDE


def _searching(searcher: Strategy, settings: SkillSettings, **own: Any) -> Any:
    return searcher.settings.read({"never": settings.never, "always": settings.always, **own})


def _unguided(searcher: Any) -> Strategy:
    def prepare(rules: Any, players: int, settings: SlippingSettings) -> Any:
        worlds = round(2 ** (settings.skill / _POINTS_TO_DOUBLE))
        return searcher.prepare(rules, players, _searching(searcher, settings, worlds=worlds))

    summary = "Searches further, and errs less, the more `skill` it has"
    return replace(searcher, summary=summary, settings=SlippingSettings, prepare=prepare)


def _guided(searcher: Any, guide: Bot) -> Strategy:
    def prepare(rules: Any, players: int, settings: GuidedSettings) -> Any:
        own = _searching(searcher, settings, worlds=_GUIDED_WORLDS, guide=guide)
        plan, alive = searcher.prepare(rules, players, own)
        plan.share = (settings.skill - _SKILL_OF_THE_GUIDE) / (MOST_SKILL - _SKILL_OF_THE_GUIDE)
        return plan, alive

    def caution(rules: Any, players: int, _: GuidedSettings) -> str | None:
        own = guide.strategy.caution
        return own(rules, players, guide.settings) if own else None

    def guides(settings: GuidedSettings) -> list[str]:
        asked = [name for b in guide.with_guides for name in b.strategy.search_guides(b.settings)]
        return [guide.name] * (settings.skill > _SKILL_OF_THE_GUIDE) + asked

    return replace(
        searcher,
        summary=f"Is {guide.name} at `skill` {_SKILL_OF_THE_GUIDE}; errs below, and searches above",
        settings=GuidedSettings,
        prepare=prepare,
        caution=caution,
        search_guides=guides,
        repeats=guide.strategy.repeats,
    )


@for_any_game
def strategy_for(game: Any) -> Strategy:
    searcher, guide = search.strategy_for(game), Bot.parse(game, game.default_strategy)
    graded = _unguided(searcher) if guide.strategy.at_random else _guided(searcher, guide)
    return replace(graded, leans_on=lambda _: {"search": searcher.version})
