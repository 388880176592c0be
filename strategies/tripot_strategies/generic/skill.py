"""The settings of `graded`, in any game."""

from typing import Annotated, ClassVar

from pydantic import AfterValidator

from tripot.bots.strategy import StrategySettings
from tripot.config.settings import Number, named, setting
from tripot.game.cases.audience import MIXED

LEAST_SKILL, MOST_SKILL = 5, 90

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
