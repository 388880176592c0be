"""One set of conditions to play games under."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from tripot.config.rulebook import Variant
from tripot.config.shell import shell_line
from tripot.config.values import shown

if TYPE_CHECKING:
    from tripot.bots.source import Code
    from tripot.bots.strategy import Bot
    from tripot.game.audience import StandIn
    from tripot.game.interface import Game

Row = dict[str, Any]
Lineup = tuple["Bot", ...]


@dataclass(frozen=True)
class Case:
    """Plain data, so that it can travel to a worker."""

    game: "Game"
    edition: str
    rules: Any
    bots: Lineup
    labels: Mapping[str, Any]
    setup: Mapping[str, str]
    """The game's own options of `play` that set this case up."""
    deals: str
    """Cases with the same `deals` and seed share their luck; others are independent."""

    @cached_property
    def changes(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        defaults = self.game.rulebook.defaults
        return {k: v for k, v in self.rules.flat().items() if v != defaults.get(k)}

    @cached_property
    def key(self) -> str:
        """A digest of all that its games depend on besides the seed, and of nothing else."""
        identity = {
            "game": self.game.luck_name,
            "engine": self.game.version,
            "rules": self.changes,
            "strategies": [bot.key for bot in self.bots],
            "setup": {name: value for name, value in self.setup.items() if value},
        }
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:24]

    @property
    def every_bot(self) -> list["Bot"]:
        """Those in its seats, and their guides."""
        return [each for bot in self.bots for each in bot.with_guides]

    @property
    def stand_in(self) -> "StandIn | None":
        """If an audience has any of its seats."""
        from tripot.game.audience import StandIn  # It loads numba, which a report does without.

        return next((bot for bot in self.bots if isinstance(bot, StandIn)), None)

    def for_member(self, number: int) -> "Case":
        """With one member of the audience in each of its seats."""
        from tripot.game.audience import StandIn

        bots = (bot.members[number] if isinstance(bot, StandIn) else bot for bot in self.bots)
        return replace(self, bots=tuple(bots))

    @property
    def sources(self) -> list["Code"]:
        """The users' code that plays in it."""
        found = (self.game.source, *(bot.strategy.source for bot in self.every_bot))
        return list(dict.fromkeys(filter(None, found)))

    def departures(self) -> tuple[str, dict[str, Any]]:
        """The nearest published mode, and the changes that turn it into these rules."""
        published = Variant(self.game.rulebook, self.edition)
        mode = self.labels.get("mode")
        mode = mode if mode in published.modes else published.book.plain_mode
        base = published.rules(mode).flat()
        return mode, {k: v for k, v in self.rules.flat().items() if v != base.get(k)}

    def command(self, seed: int, number: int) -> str:
        """The command that plays game `number`, counted from 0, again."""
        mode, changes = self.departures()
        edition = self.edition if len(self.game.rulebook.editions) > 1 else ""
        options = {"seed": seed, "game": number + 1, "edition": edition, "mode": mode}
        options |= {**self.setup, "seats": ",".join(bot.option for bot in self.bots)}
        words = ["tripot", "play", self.game.argument]
        for name, value in options.items():
            words += [f"--{name}", str(value)] if value != "" else []
        for name, value in changes.items():
            words += ["--set", f"{name}={shown(value)}"]
        return shell_line(words)
