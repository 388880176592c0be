"""An audience: the skills and styles that some real players may have, each with a weight."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from typing import NamedTuple

from tripot.stats.anchoring import Anchor

GRADED = "graded"
MIXED = "mixed"
MEMBERS_OWN = ("skill", "style")
"""The settings of `graded` in which members differ."""


class Member(NamedTuple):
    skill: float
    style: str
    weight: float


@dataclass(frozen=True)
class Audience:
    name: str
    members: tuple[Member, ...]
    playtests: int | None = None
    explained: bool = True
    groups_differ: bool = False
    is_stale: bool = False
    """It was fitted when `graded` was made from something else, or that cannot be ruled out."""
    anchor: Anchor | None = None
    source: str = ""
    """Where its figures come from, if not from a log."""

    @property
    def cautions(self) -> Iterator[str]:
        fitted = f"playtests that {self.name} was fitted to"
        if self.is_stale:
            yield (
                f"the game's first strategy, or something that {GRADED} uses, may have changed "
                f"since {self.name} was fitted, and its skills would then play otherwise; "
                "calibrate again"
            )
        if not self.explained:
            yield f"no skill explains the {fitted}, so its figures may be far from those people's"
        if self.groups_differ:
            yield f"the groups in the {fitted} differ in skill, and it is only their average"

    @property
    def skill(self) -> float:
        return math.fsum(member.skill * member.weight for member in self.members)

    def shares(self, games: int) -> list[int]:
        """How many of some games each member plays: at least one, and no fewer as they grow.

        This is Adams's method of apportionment, in exact fractions.
        """
        if not games:
            return [0] * len(self.members)
        weights = [Fraction(member.weight) for member in self.members]
        scale = (games - len(weights)) / sum(weights)
        shares = [max(1, math.ceil(weight * scale)) for weight in weights]
        for _ in range(games - sum(shares)):
            shares[max(range(len(shares)), key=lambda n: weights[n] / shares[n])] += 1
        return shares
