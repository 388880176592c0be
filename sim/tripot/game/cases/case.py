"""One set of conditions to play games under, and what playing them asks of a game."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self, cast

from tripot.config.rulebook import Rulebook, Variant
from tripot.config.values import shown
from tripot.console.shell import shell_line
from tripot.stats.anchoring import PLAYED_ALLOWANCE
from tripot.stats.blends import Mix
from tripot.stats.measures import Measure

if TYPE_CHECKING:  # These load numba, which a report does without.
    from tripot.bots.strategy import Bot, Strategy
    from tripot.bots.syllabus import Syllabus
    from tripot.game.cases.lineup import Lineup
    from tripot.game.kernel.loop import Loop
    from tripot.game.kernel.move_kinds import Kinds
    from tripot.user_code.source import Code, Source


class PlayedGame(ABC):
    """A game as a case, the driver and the runner see it."""

    name: str
    version: int | str = 1
    """Changes when the same seed and moves give another game."""
    source: "Source | None" = None
    """The designer's file."""
    rulebook: Rulebook
    loop: "Loop"
    counts: tuple[str, ...]
    """What is counted in each game: the first fields of the state's `counts`."""
    later_counts: tuple[str, ...] = ()
    """Those of them that games stored by a release may lack. They are read only `in_detail`."""
    measures: Mapping[str, Measure]
    """The first is the default."""
    kinds: "Kinds"
    """Of move: what a bot can be denied, and what `habits` looks into."""
    default_strategy = "random"
    slip: Any = None
    """A kernel for `@mistakes`, where it has a more human one than any other move."""
    has_score = shows_cards = False
    """Whether its engine's `points` and `was_shown` mean anything."""
    holds_the_gil = False
    """Known once it is prepared."""
    on_imagining = ""
    """Why the rules may fail in an imagined position though they are right, and the remedy."""

    @classmethod
    def of(cls, case: "Case") -> Self:
        """The game of a case, as this part sees it."""
        return cast(Self, case.game)

    def prepare(self) -> None:  # noqa: B027
        """Check and compile whatever must be, before the first game. It may be called again."""

    @abstractmethod
    def arrange(self, table: Any, case: "Case") -> None:
        """Put the case's rules and setup on the table."""

    def look_closer(self, table: Any) -> bool:
        """After a fault: whether the table is now set to play that game again, and tell more."""
        return False

    @abstractmethod
    def situation(self, table: Any) -> tuple[int, str]:
        """The seat to move, and the position in words."""

    @abstractmethod
    def histogram(self, case: "Case", counts: Any) -> Any:
        """More sums over some games: a flat array whose length depends on the case alone."""

    @property
    @abstractmethod
    def strategies(self) -> Mapping[str, Any]:
        """By name: what each is loaded from."""

    @abstractmethod
    def strategy(self, name: str, source: Any) -> "Strategy": ...

    def learnt_best(self, syllabus: "Syllabus | None", *, at_once: bool = False) -> str | None:
        """A strategy that teaches itself, if it proves the best to hand. It may practise first."""
        return None

    def leader(self, table: Any) -> int | None:
        """The seat that alone leads in the score, if one does."""
        return None

    @property
    def main(self) -> Measure:
        return next(iter(self.measures.values()))

    @property
    def wins_together(self) -> bool:
        """Whether its main rate is the whole table's, and not one seat's."""
        return self.main.at(1) == self.main

    @property
    def luck_name(self) -> str:
        """What stands for the game in its random streams and in the keys of its totals."""
        return self.name

    @property
    def argument(self) -> str:
        """As a command takes it."""
        return self.name


@dataclass(frozen=True)
class Case:
    """Plain data, so that it can travel to a worker."""

    game: PlayedGame
    edition: str
    rules: Any
    lineup: "Lineup"
    labels: Mapping[str, Any]
    setup: Mapping[str, str]
    """The game's own options of `play` that set this case up."""
    deals: str
    """Cases with the same `deals` and seed share their luck; others are independent."""
    in_detail: bool = False
    """Whether its game's `later_counts` are wanted. Its totals are then stored apart."""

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
            "strategies": self.lineup.keys,
            "setup": {name: value for name, value in self.setup.items() if value},
        }
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:24]

    @property
    def bots(self) -> tuple["Bot", ...]:
        return self.lineup.bots

    @property
    def every_bot(self) -> list["Bot"]:
        """Those in its seats, and their guides."""
        return [each for bot in self.bots for each in bot.with_guides]

    def played_by(self, bots: Iterable["Bot"]) -> "Case":
        return replace(self, lineup=type(self.lineup)(tuple(bots)))

    def practising(self, syllabus: "Syllabus | None") -> "Case":
        return replace(self, lineup=self.lineup.practising(syllabus)) if syllabus else self

    @cached_property
    def mix(self) -> Mix | None:
        """Of its audience. A style that rivals share hardly moves a seat's rate."""
        if not self.lineup.audience:
            return None
        _, styles, weights = zip(*self.lineup.audience.members, strict=True)
        anchor = self.lineup.audience.anchor
        anchor = anchor and anchor._replace(rules=self.conditions)
        return Mix(weights, styles, PLAYED_ALLOWANCE * self.game.wins_together, anchor)

    @property
    def conditions(self) -> tuple[str, ...]:
        """Its number of players and its `changes`, as an audience keeps them."""
        return tuple(
            f"{n}={shown(v)}" for n, v in {"players": len(self.bots), **self.changes}.items()
        )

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
        base, own = published.rules(mode).flat(), self.rules.flat()
        own |= {name: published.book.unset_value(name) for name in base if name not in own}
        return mode, {k: v for k, v in own.items() if v != base.get(k)}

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
