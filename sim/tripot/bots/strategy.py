"""A strategy, and a bot: a strategy with its settings, as a user names it."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import Path
from types import ModuleType
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.settings import Attachment, Fraction, Settings, setting
from tripot.config.values import assignments, fold, one_of
from tripot.game.registry import find_game, installed


class StrategySettings(Settings):
    mistakes: Fraction = setting(0.0, "The share of choices in which a lesser move is made")


@dataclass(frozen=True)
class Strategy:
    """A compiled strategy. Its `version` changes when its play does.

    `choose` is a kernel `(view, rules, player) -> move`. `prepare` and `caution` take the rules,
    the number of players and the settings. `prepare` gives the struct that `player.knowledge`
    points at, then whatever that must keep alive. `caution` gives a warning, or None.
    """

    summary: str
    version: int | str
    choose: Any
    settings: type[StrategySettings] = StrategySettings
    prepare: Callable[[Any, int, Any], tuple[Any, ...]] | None = None
    caution: Callable[[Any, int, Any], str | None] | None = None
    explain: Callable[[Any, Any, Any, Any], str] | None = None
    """After a failure: what went wrong, given the view, the rules, the player and the error."""


@lru_cache(maxsize=64)
def _load(game: str, name: str, source: Attachment | None) -> Strategy:
    package = None
    if source is None:
        point = installed("strategies", game)[name]
        try:
            found = point.load()
        except Exception as error:
            raise InputError(f"{point.value} cannot be loaded: {error!r}") from None
        if isinstance(found, Strategy):
            return found
        if not isinstance(found, ModuleType):
            raise InputError(f"the entry point {point.value} must name a module")
        source, package = Attachment.read(found.__file__), found.__package__
    strategy: Strategy = find_game(game).adapt(source, package)
    return strategy


@dataclass(frozen=True)
class Bot:
    """Plain data, so that it can travel to a worker."""

    game: str
    name: str
    source: Attachment | None = None
    changes: tuple[tuple[str, Any], ...] = ()

    @classmethod
    def parse(cls, game: str, text: str) -> "Bot":
        """From `NAME` or `FILE.py`, then any `@SETTING=VALUE`."""
        name, *changes = re.split(r"@(?=[\w -]+=)", str(text).strip())
        if name.lower().endswith(".py"):
            bot = cls(game, Path(name).name, Attachment.read(name))
        else:
            bot = cls(game, one_of("strategy", name, installed("strategies", game)))
        return bot.changed(assignments(changes))

    def changed(self, changes: Mapping[str, Any]) -> "Bot":
        with located(f"strategy {self.name}"):
            model = self.strategy.settings
            new = {one_of("setting", key, model.model_fields): v for key, v in changes.items()}
            settings, defaults = model.read(dict(self.changes) | new), model()
        kept = [(name, value) for name, value in settings if value != getattr(defaults, name)]
        return replace(self, changes=tuple(kept))

    def has(self, name: str) -> bool:
        return fold(name) in map(fold, self.strategy.settings.model_fields)

    @property
    def strategy(self) -> Strategy:
        return _load(self.game, self.name, self.source)

    @property
    def settings(self) -> Any:
        return self.strategy.settings(**dict(self.changes))

    def _text(self, path: Callable[[str], str]) -> str:
        def show(value: Any) -> str:
            return path(value.path) if isinstance(value, Attachment) else str(value).lower()

        name = path(self.source.path) if self.source else self.name
        return "@".join([name, *(f"{key}={show(value)}" for key, value in self.changes)])

    @cached_property
    def label(self) -> str:
        """As tables show it."""
        return self._text(lambda path: Path(path).name)

    @property
    def option(self) -> str:
        """As `--strategy` takes it."""
        return self._text(str)

    @cached_property
    def identity(self) -> dict[str, Any]:
        """All that its play depends on."""
        return {"name": self.name, "version": self.strategy.version, **self.settings.flat()}


def lineup_label(bots: tuple[Bot, ...]) -> str:
    """One name if every seat has the same bot, or else one a seat."""
    labels = [bot.label for bot in bots]
    return labels[0] if len(set(labels)) == 1 else ",".join(labels)
