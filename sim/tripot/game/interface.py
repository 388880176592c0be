"""The protocol through which running, studies and reporting know a game."""

import hashlib
import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, NamedTuple, Protocol

from tripot.bots.source import Code
from tripot.bots.strategy import Bot, Strategy
from tripot.config.errors import RunError
from tripot.config.rulebook import Changes, Rulebook, Variant
from tripot.config.settings import Attachment
from tripot.config.shell import shell_line
from tripot.game.registry import find_game
from tripot.stats.measures import Measure, Moments

Row = dict[str, Any]
Lineup = tuple[Bot, ...]


@dataclass(frozen=True)
class Case:
    """One set of conditions to play games under. Plain data, so that it can travel to a worker."""

    game: str
    edition: str
    rules: Any
    bots: Lineup
    labels: Mapping[str, Any]
    setup: Mapping[str, str]
    """The game's own options of `play` that set this case up, such as `order`."""
    deals: str
    """Cases with the same `deals` and seed share their luck; others are independent."""

    @cached_property
    def changes(self) -> dict[str, Any]:
        """The settings that are not at their defaults."""
        defaults = find_game(self.game).rulebook.defaults
        return {k: v for k, v in self.rules.flat().items() if v != defaults.get(k)}

    @cached_property
    def key(self) -> str:
        """A digest of all that its games depend on besides the seed, and of nothing else."""
        identity = {
            "game": self.game,
            "engine": find_game(self.game).version,
            "rules": self.changes,
            "strategies": [bot.key for bot in self.bots],
            "setup": {name: value for name, value in self.setup.items() if value},
        }
        return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:24]

    @property
    def sources(self) -> list[Code]:
        """The users' code that plays in it."""
        return list(dict.fromkeys(filter(None, (bot.strategy.source for bot in self.bots))))

    def departures(self) -> tuple[str, dict[str, Any]]:
        """The nearest published mode, and the changes that turn it into these rules."""
        published = Variant(find_game(self.game).rulebook, self.edition)
        mode = self.labels.get("mode")
        mode = mode if mode in published.modes else published.book.plain_mode
        base = published.rules(mode).flat()
        return mode, {key: value for key, value in self.rules.flat().items() if value != base[key]}

    def command(self, seed: int, number: int) -> str:
        """The command that plays game `number`, counted from 0, again."""
        mode, changes = self.departures()
        options = {"seed": seed, "game": number + 1, "edition": self.edition, "mode": mode}
        options |= {**self.setup, "seats": ",".join(bot.option for bot in self.bots)}
        words = ["tripot", "play", self.game]
        for name, value in options.items():
            words += [f"--{name}", str(value)] if value != "" else []
        for name, value in changes.items():
            words += ["--set", f"{name}={','.join(value) if isinstance(value, list) else value}"]
        return shell_line(words)

    def failure(self, seed: int, number: int, seat: int, cause: str, position: str) -> RunError:
        return RunError(
            f"the strategy {self.bots[seat].label} in seat {seat + 1} {cause}\n{position}\n"
            f"To play this game again:\n  {self.command(seed, number)}"
        )


class Tally(Protocol):
    """The sums over some games of one case."""

    histogram: Any

    def moments(self, measure: Measure) -> Moments: ...


class Cell(NamedTuple):
    """The smallest part of a table. Cells with the same labels are pooled into a row."""

    labels: Row
    moments: Mapping[str, Moments]


class Column(NamedTuple):
    name: str
    measure: str
    part: Literal["games", "numerator", "denominator", "value", "low", "high"]


@dataclass(frozen=True)
class Layout:
    """A table that `simulate` can show. `cells` is also told which labels the rows will keep."""

    labels: tuple[str, ...]
    columns: tuple[Column, ...]
    cells: Callable[[Case, Tally, Sequence[str]], Iterable[Cell]]
    kept: tuple[str, ...] = ()
    """Labels that are never pooled away."""
    optional: tuple[str, ...] = ()
    """Labels that only `by` brings out."""
    down: tuple[str, ...] = ()
    """Labels that are drawn by lot in real play, so that pooling them gives the game's own rate."""


class Mismatch(Exception):
    """A record breaks the rules or disagrees with the engine. The message names the turn."""


class Game(Protocol):
    name: str
    version: int
    """Changes when the same seed and moves give another game."""
    rulebook: Rulebook
    players: range
    default_strategy: str
    starter: Path
    """A short working strategy for users to start from."""
    options: tuple[str, ...]
    """The options, besides the shared ones, that pick its cases."""
    counts: tuple[str, ...]
    """What is counted in each game: the columns that `play` fills."""
    measures: Mapping[str, Measure]
    """The first is the default."""
    tables: Mapping[str, Layout]
    """The first is the default."""
    knobs: Mapping[str, Mapping[str, Sequence[Any]]]
    """What `balance` varies by default: to reach a `target`, and for each thing it can even out."""

    def cases(self, variant: Variant, bots: Lineup, picks: Mapping[str, Any]) -> list[Case]:
        """One for each combination of the picked `options`. Raises InputError."""

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        """For each part of the rules, the changes that switch it off."""

    def player(self, case: Case, seed: int, stop: int) -> Callable[[int, Any], int]:
        """A function `(first, counts)` that plays a game for each row, from game `first` on.

        It gives the number played, which is less only if the flag at `stop` was raised.
        """

    def histogram(self, case: Case, counts: Any) -> Any:
        """More sums over some games: a flat array whose length depends on the case alone."""

    def tell(self, case: Case, seed: int, number: int) -> tuple[list[str], Row]:
        """One game's story and its record."""

    def replay(self, record: Row) -> None:
        """Raises Mismatch, or InputError if this is no record."""

    def adapt(self, source: Attachment, package: str | None) -> Strategy:
        """A user's strategy file."""
