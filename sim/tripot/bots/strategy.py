"""A strategy, and a bot: a strategy with its settings, as a user names it."""

import itertools
from collections.abc import Callable, Collection, Mapping
from contextvars import ContextVar
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Protocol

from tripot.bots.delegation import MAX_ASKED
from tripot.bots.syllabus import Syllabus
from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.settings import Attachment, Fraction, Settings, setting
from tripot.config.values import assignments, fold, one_of, split_settings
from tripot.user_code.given_function import Function, function_named
from tripot.user_code.source import Code, Source

BOUNDS = ("never", "always")
LABEL, MAX_LABEL = "label", 40
_is_asked = ContextVar("is_asked", default=False)


class StrategySettings(Settings):
    mistakes: Fraction = setting(0.0, "The share of choices in which a lesser move is made")
    never: str | None = setting(None, "Kinds of move that it avoids, joined by +")
    always: str | None = setting(None, "Kinds of move that it makes whenever it can, joined by +")
    always_named: ClassVar[tuple[str, ...]] = ()
    """The settings that a label gives even at their defaults."""
    _syllabus: Syllabus | None = None

    @property
    def syllabus(self) -> Syllabus | None:
        """Its study's, where that plays other rules than the game's modes."""
        return self._syllabus

    @property
    def slips(self) -> float:
        """The share of choices that slip, for whatever cause."""
        return self.mistakes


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
    leans_on: Callable[[Any], dict[str, Any]] = lambda _: {}
    """By its settings: what else its play depends on, such as weights or a guide's version."""
    generic: bool = False
    """Its kernel is compiled once for every game."""
    at_random: bool = False
    """It makes the legal move at the place `below(player, how many)`."""
    train: Callable[..., Any] | None = None
    """Given the options of `tripot train`, and in a designer's game a syllabus: what it finds."""
    source: Code | None = None
    """The user's code behind it."""
    repeats: bool = True
    """Whether a seed always gives the same moves."""
    asks: Callable[[Any], Collection[str]] = lambda _: ()
    """By its settings: the built-in strategies that a user's code asks, as it names them."""
    search_guides: Callable[[Any], Collection[str]] = lambda _: ()
    """By its settings: the strategies that play moves on, if it makes the search of any game."""
    practise: Callable[[Any], Any] | None = None
    """By its settings: learn now whatever it must know to play. That may take minutes."""
    ceiling: Callable[[], tuple[float, str] | None] = lambda: None
    """Of `graded`: the highest skill that is worth fitting, if that is not the top, and why."""
    is_best: Callable[[Any, bool], bool] = lambda settings, at_once: False
    """Whether it clearly beats a designer's strategies. `at_once` leaves no time to practise."""


def for_any_game(make: Callable[[Any], Strategy]) -> Callable[[Any], Strategy]:
    """Marks what an entry point may name in place of a Strategy: a function from a game to one."""
    vars(make)["makes_strategy"] = True
    return make


class Host(Protocol):
    """What a bot needs of its game."""

    name: str

    @property
    def kinds(self) -> Any: ...

    @property
    def strategies(self) -> Mapping[str, Any]: ...

    def strategy(self, name: str, source: Any) -> Strategy: ...


def _shortest_name(path: str, others: Collection[str]) -> str:
    """As much of the path's end as tells it from the other files."""
    parts = Path(path).resolve().parts
    rivals = {Path(other).parts for other in others} - {parts}
    size = next(n for n in itertools.count(1) if all(r[-n:] != parts[-n:] for r in rivals))
    return Path(path).name if size == 1 else Path(*parts[-size:]).as_posix()


def _checked_title(text: Any) -> str:
    title = " ".join(str(text).split())
    if not (0 < len(title) <= MAX_LABEL and title.isprintable()):
        raise InputError(f"a bot's label must have 1 to {MAX_LABEL} letters")
    return title


def _kinds_named(game: Host, bound: str, given: Any) -> str | None:
    """In the game's own order, so that one set of kinds has one text and one key."""
    names = game.kinds.names
    if given is None or (fold(given) == "none" and "none" not in names):
        return None
    parts = str(given).split("+")
    picks = {game.kinds.pick_named(part) for part in parts if "." in part}
    if len(picks) > (bound == "never"):
        raise InputError("only never can name a card, and no more than one")
    picked = {game.kinds.named(part) for part in parts if "." not in part}
    return "+".join([*(name for name in names if name in picked), *picks])


def _beside(text: str, source: Code | None) -> str:
    """A setting that names a file beside a user's own means that file."""
    name, *changes = split_settings(text)
    for key, value in assignments(changes).items():
        file = isinstance(source, Source) and Path(source.path).parent / value
        name += f"@{key}={file if file and file.is_file() else value}"
    return name


@dataclass(frozen=True)
class Bot:
    """Plain data, so that it can travel to a worker."""

    game: Host
    name: str
    source: Source | Function | None = None
    changes: tuple[tuple[str, Any], ...] = ()
    neighbours: frozenset[str] = field(default=frozenset(), compare=False)
    """The files and functions that its label must not be taken for."""
    asked: tuple[tuple[str, "Bot"], ...] = ()
    """The built-in bots that its code asks, each after the name that it has there."""
    syllabus: Syllabus | None = None
    title: str = ""
    """The `@label` that a user gave it, with any setting that a study has changed since."""

    @classmethod
    def parse(cls, game: Host, text: str, neighbours: frozenset[str] = frozenset()) -> "Bot":
        """From `NAME` or `FILE.py`, then any `@SETTING=VALUE`."""
        name, *changes = split_settings(str(text).strip())
        if function := function_named(name):
            bot = cls(game, function.name, function)
        elif name.lower().endswith(".py"):
            bot = cls(game, Path(name).name, Source.read(name))
        else:
            bot = cls(game, one_of("strategy", name, game.strategies))
        settings = assignments(changes)
        is_free = LABEL not in bot.strategy.settings.model_fields
        titles = [settings.pop(key) for key in list(settings) if is_free and fold(key) == LABEL]
        bot = replace(bot, neighbours=neighbours).changed(settings)
        return replace(bot, title=_checked_title(titles[-1])) if titles else bot

    def changed(self, changes: Mapping[str, Any]) -> "Bot":
        with located(f"strategy {self.name}"):
            model = self.strategy.settings
            new = {one_of("setting", key, model.model_fields): v for key, v in changes.items()}
            if len(new) < len(changes):
                raise InputError("a setting is given twice")
            new |= {n: _kinds_named(self.game, n, new[n]) for n in self._bounds if n in new}
            settings, defaults = model.read(dict(self.changes) | new), model()
            named = model.always_named
            kept = [(n, v) for n, v in settings if v != getattr(defaults, n) or n in named]
            bot = replace(self, changes=tuple(kept), asked=self._find_asked(settings))
            if self.title:
                news = tuple(each for each in kept if each not in self.changes)
                news += tuple(
                    (n, getattr(settings, n)) for n, _ in self.changes if n not in dict(kept)
                )
                bot = replace(bot, title=replace(bot, changes=news)._after(self.title))
            if bot.bits("never") & bot.bits("always"):
                raise InputError("never and always cannot name the same kind of move")
        return bot.practising(self.syllabus) if self.syllabus else bot

    def _find_asked(self, settings: Any) -> tuple[tuple[str, "Bot"], ...]:
        names = self.strategy.asks(settings)
        if len(names) > MAX_ASKED:
            raise InputError(f"it asks {len(names)} strategies; the limit is {MAX_ASKED}")
        if names and _is_asked.get():
            raise InputError("a strategy that is asked cannot ask in turn")
        before = _is_asked.set(True)
        try:
            asked = {n: Bot.parse(self.game, _beside(n, self.strategy.source)) for n in names}
        finally:
            _is_asked.reset(before)
        for bot in asked.values():
            if bot.strategy.source:
                raise InputError(f"{bot.name} is not built in; import its function and call that")
        return tuple(asked.items())

    @property
    def _bounds(self) -> list[str]:
        """A user's file keeps a number of its own that has the name of one."""
        fields = self.strategy.settings.model_fields
        return [name for name in BOUNDS if fields[name].default is None]

    def named(self, bound: str) -> list[str]:
        """What its setting `never` or `always` names."""
        kinds = dict(self.changes).get(bound)
        return kinds.split("+") if isinstance(kinds, str) else []

    def bits(self, bound: str) -> int:
        """The whole kinds of move among those."""
        named = self.named(bound)
        return sum(1 << n for n, name in enumerate(self.game.kinds.names) if name in named)

    @property
    def strategy(self) -> Strategy:
        return self.game.strategy(self.name, self.source)

    @property
    def settings(self) -> Any:
        settings = self.strategy.settings(**dict(self.changes))
        settings._syllabus = self.syllabus
        return settings

    def practising(self, syllabus: Syllabus | None) -> "Bot":
        """With this syllabus, for itself and its guides."""

        def told(parts: tuple[tuple[str, Any], ...]) -> tuple[tuple[str, Any], ...]:
            return tuple((n, v.practising(syllabus) if isinstance(v, Bot) else v) for n, v in parts)

        return replace(self, syllabus=syllabus, changes=told(self.changes), asked=told(self.asked))

    @property
    def may_practise(self) -> bool:
        return any(bot.strategy.practise for bot in self.with_guides)

    @cached_property
    def with_guides(self) -> list["Bot"]:
        """Itself, the bots among its settings, and those that it asks."""
        guides = (value for _, value in (*self.changes, *self.asked) if isinstance(value, Bot))
        return [self, *(bot for guide in guides for bot in guide.with_guides)]

    def _text(self, name: str, path: Callable[[str], str]) -> str:
        return self._after(
            path(self.source.path) if isinstance(self.source, Source) else name, path
        )

    def _after(self, name: str, path: Callable[[str], str] = str) -> str:
        """Its settings, after this name."""

        def show(value: Any) -> str:
            if isinstance(value, Bot):
                return value._text(value._token, path).replace("@", ":")
            return path(value.path) if isinstance(value, Attachment) else str(value).lower()

        return "@".join([name, *(f"{key}={show(value)}" for key, value in self.changes)])

    @cached_property
    def label(self) -> str:
        """As tables show it."""
        return self.title or self._plain_label

    @property
    def _plain_label(self) -> str:
        namesakes = [other for other in self.neighbours if other.startswith(f"{self.name}#")]
        name = self._token if len(namesakes) > 1 else self.name
        return self._text(name, lambda path: _shortest_name(path, self.neighbours))

    @property
    def _token(self) -> str:
        return self.source.token if isinstance(self.source, Function) else self.name

    @property
    def option(self) -> str:
        """As `--strategy` takes it."""
        return self._text(self._token, str)

    @cached_property
    def identity(self) -> dict[str, Any]:
        """As a result records it."""
        strategy, settings = self.strategy, self.settings
        own = {"name": self.name, "version": strategy.version}
        asked = {"asks": {name: bot.identity for name, bot in self.asked}} if self.asked else {}
        titled = {"stands_for": self._plain_label} if self.title else {}
        return own | settings.flat() | strategy.leans_on(settings) | asked | titled

    @cached_property
    def key(self) -> dict[str, Any]:
        """All that its play depends on: not a file's name, nor a setting left at its default."""
        strategy, settings = self.strategy, self.settings
        changes = {n: v.key if isinstance(v, Bot) else self.identity[n] for n, v in self.changes}
        own: dict[str, Any] = {"version": strategy.version}
        own |= {} if self.source else {"name": self.name}
        own |= {"asks": {name: bot.key for name, bot in self.asked}} if self.asked else {}
        return own | {"settings": changes, "leans_on": strategy.leans_on(settings)}


@dataclass(frozen=True)
class UnlistedBot(Bot):
    """It plays a given strategy, whatever its name may mean in its game."""

    plays: Any = None

    @property
    def strategy(self) -> Strategy:
        strategy: Strategy = self.plays
        return strategy
