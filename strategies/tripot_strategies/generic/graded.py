"""A dial of skill for any game: a search whose budget grows with it, and whose mistakes shrink."""

from dataclasses import replace
from typing import Annotated, Any

from pydantic import AfterValidator

from tripot.bots.strategy import Strategy, StrategySettings, for_any_game
from tripot.config.settings import Number, named, setting
from tripot.game.audience import MIXED
from tripot_strategies.generic import search

LEAST_SKILL, MOST_SKILL = 5, 90
_POINTS_TO_DOUBLE = 15


Skill = Annotated[Number, AfterValidator(lambda skill: int(skill) if skill % 1 == 0 else skill)]


class SkillSettings(StrategySettings):
    always_named = ("skill",)
    skill: Skill = setting(60, "How well it plays", LEAST_SKILL, MOST_SKILL)
    style: Annotated[str, named("style", (MIXED,))] = setting(MIXED, "How it falls short", MIXED)


class SlippingSettings(SkillSettings):
    @property
    def slips(self) -> float:
        """From nearly half of its choices at the least skill, to none at the most."""
        own = (1 - self.skill / MOST_SKILL) ** 2 / 2
        return 1 - (1 - own) * (1 - self.mistakes)


@for_any_game
def strategy_for(game: Any) -> Strategy:
    searcher = search.strategy_for(game)

    def prepare(rules: Any, players: int, settings: SlippingSettings) -> tuple[Any, ...]:
        worlds = round(2 ** (settings.skill / _POINTS_TO_DOUBLE))
        own = {"worlds": worlds, "never": settings.never, "always": settings.always}
        assert searcher.prepare
        return searcher.prepare(rules, players, searcher.settings.read(own))

    return replace(
        searcher,
        summary="Searches further, and errs less, the more `skill` it has",
        settings=SlippingSettings,
        prepare=prepare,
        leans_on=lambda _: {"search": searcher.version},
    )
