"""Who sits in each seat: a bot, or an audience."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from tripot.bots.strategy import Bot, Host
from tripot.bots.syllabus import Syllabus
from tripot.config.errors import InputError
from tripot.config.values import fold
from tripot.game.cases.audience import GRADED, MEMBERS_OWN, MIXED, Audience, Member


def scale_of(game: Host) -> tuple[list[float], list[str]]:
    """The two ends of `graded`'s skill, and the styles that `mixed` draws from, or that alone."""
    model = Bot(game, GRADED).strategy.settings
    return model.allowed("skill"), [s for s in model.allowed("style") if s != MIXED] or [MIXED]


def _shared(bot: Bot) -> Bot:
    """With only the settings that all of an audience's members have."""
    return replace(bot, changes=tuple(each for each in bot.changes if each[0] not in MEMBERS_OWN))


def _as_member(bot: Bot, member: Member) -> Bot:
    return bot.changed({name: getattr(member, name) for name in MEMBERS_OWN})


@dataclass(frozen=True)
class Lineup:
    bots: tuple[Bot, ...]
    audience: Audience | None = None
    audience_seats: frozenset[int] = frozenset()
    """In these, the bot is `graded`, and plays as each member of the audience in turn."""

    @classmethod
    def of_audience(
        cls, game: Host, audience: Audience, players: int, neighbours: frozenset[str] = frozenset()
    ) -> "Lineup":
        bot = Bot(game, GRADED, neighbours=neighbours)
        return cls((bot,) * players, audience, frozenset(range(players)))

    def _with(self, bots: tuple[Bot, ...], seats: frozenset[int]) -> "Lineup":
        return Lineup(bots, self.audience if seats else None, seats)

    def resized(self, players: int) -> "Lineup":
        """Any new seat is filled as the last one is."""
        like = [min(seat, len(self.bots) - 1) for seat in range(players)]
        seats = frozenset(seat for seat, old in enumerate(like) if old in self.audience_seats)
        return self._with(tuple(self.bots[old] for old in like), seats)

    def changed(self, seats: set[int], other: Bot | None, settings: Mapping[str, Any]) -> "Lineup":
        """With other settings in these seats, and perhaps another bot."""
        left = self.audience_seats - seats if other else self.audience_seats
        if left & seats and (own := [name for name in settings if fold(name) in MEMBERS_OWN]):
            raise InputError(
                f"the audience sets {own[0]}; to choose it, give --strategy {GRADED} in its place"
            )
        bots = (
            (other or b).changed(settings) if s in seats else b for s, b in enumerate(self.bots)
        )
        return self._with(tuple(bots), left)

    def practising(self, syllabus: Syllabus) -> "Lineup":
        bots = (bot.practising(syllabus) if bot.may_practise else bot for bot in self.bots)
        return replace(self, bots=tuple(bots))

    @cached_property
    def members(self) -> list["Lineup"]:
        """A lineup of bots alone for each member of the audience, or else itself."""
        if not self.audience:
            return [self]
        return [self._for_member(member) for member in self.audience.members]

    def _for_member(self, member: Member) -> "Lineup":
        seats, bots = self.audience_seats, enumerate(self.bots)
        return Lineup(tuple(_as_member(b, member) if s in seats else b for s, b in bots))

    @cached_property
    def labels(self) -> list[str]:
        """Of each seat, as tables show it."""
        name = self.audience.name if self.audience else ""
        return [
            name + _shared(b).label.removeprefix(GRADED) if s in self.audience_seats else b.label
            for s, b in enumerate(self.bots)
        ]

    @property
    def label(self) -> str:
        """One name if every seat has the same, or else one a seat."""
        return self.labels[0] if len(set(self.labels)) == 1 else ",".join(self.labels)

    @cached_property
    def identities(self) -> dict[str, dict[str, Any]]:
        """By label, as a result records them."""
        found = {}
        for seat, (label, bot) in enumerate(zip(self.labels, self.bots, strict=True)):
            own = MEMBERS_OWN if seat in self.audience_seats else ()
            identity = (_shared(bot) if own else bot).identity
            found[label] = {name: value for name, value in identity.items() if name not in own}
        return found

    @cached_property
    def keys(self) -> list[dict[str, Any]]:
        """For each seat, all that its play depends on."""
        weights = [member.weight for member in self.audience.members] if self.audience else []
        shares = list(zip(self.members, weights, strict=False))
        return [
            {"audience": [[each.bots[seat].key, weight] for each, weight in shares]}
            if seat in self.audience_seats
            else bot.key
            for seat, bot in enumerate(self.bots)
        ]
