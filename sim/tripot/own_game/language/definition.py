"""Reading what a game's file declares, and refusing what Tripot cannot play."""

import ast
import inspect
import re
import string
from collections import namedtuple
from collections.abc import Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from pydantic import create_model

from tripot.bots.script import KINDS
from tripot.config import settings
from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.rulebook import Rulebook, Variant
from tripot.config.values import flatten, fold
from tripot.game.kernel.engine import MAX_SEATS
from tripot.own_game.language.board import RESERVED
from tripot.own_game.language.declarations import Setting
from tripot.own_game.language.layout import Layout
from tripot.own_game.language.moves import Kind, Move
from tripot.own_game.language.rewrites import guard_loops
from tripot.user_code.source import Source

EDITION = "standard"
USUAL_MOST_MOVES = 100_000
_FUNCTIONS = {"start": "game", "moves": "game", "play": "game, move", "outcome": "game"}
_OPTIONAL = {"start": "game", "card_name": "card", "move_name": "move"}
_COLUMNS = (
    *("games", "wins", "draws", "win_rate", "draw_rate", "mean_moves", "ci_low", "ci_high"),
    *("mode", "players", "seat", "strategy", "measure", "value", "share", "count", "out_of"),
    *("moves", "rank", "changes", "target", "verdict"),
)
_NOT_SETTINGS = (*_COLUMNS, "seats", "rules", "edition", "version", "game", "modes", "base")


def _members(kind: Any, name: str, reserved: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(kind, type):
        raise InputError(f"there is no class {name}")
    members = {key: value for key, value in vars(kind).items() if not key.startswith("__")}
    for key in members:
        if key in reserved or key.startswith("_"):
            raise InputError(f"{name}.{key} has a name that Tripot uses itself; choose another")
    if bare := [key for key in inspect.get_annotations(kind) if key not in members]:
        raise InputError(f"{name}.{bare[0]} needs a value, as in {bare[0]} = 0")
    return members


class Definition:
    def __init__(self, source: Source, name: str) -> None:
        self.source, self.name = source, name
        self.names = vars(source.run(change=guard_loops))
        with located(source.path):
            self.players = self._players()
            self.is_cooperative = bool(self.names.get("COOPERATIVE")) or self.players[-1] == 1
            self.most_moves = self._most_moves()
            self.kinds = self._kinds()
            self.settings = self._settings()
            self.layout = self._layout()
            self.rulebook = self._rulebook()
            self._check_functions()

    @property
    def summary(self) -> str:
        return (
            (self.names.get("__doc__") or "A designer's game").strip().splitlines()[0].rstrip(".")
        )

    def line_of(self, function: str) -> int:
        return int(getattr(getattr(self.names[function], "__code__", 0), "co_firstlineno", 1))

    @cached_property
    def setting_lines(self) -> dict[str, int]:
        classes = (node for node in self.source.parse().body if isinstance(node, ast.ClassDef))
        lines = [line for node in classes if node.name == "Rules" for line in node.body]
        return {re.split(r"\W", ast.unparse(line))[0]: line.lineno for line in lines}

    def _players(self) -> range:
        given = self.names.get("PLAYERS")
        sizes: list[Any] = list(given) if isinstance(given, range | tuple | list) else [given]
        if not sizes or not all(type(size) is int and 1 <= size <= MAX_SEATS for size in sizes):
            raise InputError(
                f"say how many play, from 1 to {MAX_SEATS}: PLAYERS = 2, or PLAYERS = 2, 5 for "
                "two to five"
            )
        return range(min(sizes), max(sizes) + 1)

    @property
    def doubts(self) -> list[str]:
        """Two numbers of players are the fewest and the most. More may be meant as a list."""
        given, (fewest, *_), most = self.names["PLAYERS"], self.players, self.players[-1]
        is_list = isinstance(given, range) or (not isinstance(given, int) and len(given) > 2)
        if not (is_list and set(given) != set(self.players)):
            return []
        return [
            f"{self.name}: PLAYERS is taken as every number from {fewest} to {most}. Write "
            f"PLAYERS = {fewest}, {most}, and pick among them with --players"
        ]

    def _most_moves(self) -> int:
        most = self.names.get("MAX_MOVES", USUAL_MOST_MOVES)
        if type(most) is not int or not 1 <= most <= 10**7:
            raise InputError("MAX_MOVES is a whole number, up to ten million")
        return most

    def _kinds(self) -> dict[int, str]:
        found = {(int(k), k.pattern) for k in self.names.values() if isinstance(k, Kind)}
        if not found or len(dict(found)) < len(found):
            raise InputError(
                'name all the kinds of move in one line: ROLL, HOLD = move_kinds("roll", "hold")'
            )
        for _, pattern in found:
            blanks = re.findall(r"\{(?:card|seat)?\}", pattern)
            if len(blanks) > 2 or not pattern.count("{") == len(blanks) == pattern.count("}"):
                raise InputError(
                    f'the move "{pattern}" may hold up to two of {{}}, {{card}} and {{seat}}'
                )
        return dict(found)

    def _settings(self) -> dict[str, Setting]:
        reserved = (*_NOT_SETTINGS, *(name for name in dir(settings.Settings) if name[0] != "_"))
        found = _members(self.names.get("Rules", type("Rules", (), {})), "Rules", reserved)
        for name, value in found.items():
            if not isinstance(value, Setting):
                raise InputError(
                    f'write Rules.{name} as setting(VALUE, "What it means", LOW, HIGH)'
                )
        return found

    def _layout(self) -> Layout:
        layout = Layout(_members(self.names.get("State"), "State", RESERVED), self.players[-1])
        if taken := [name for name in layout.tallies if name in (*_COLUMNS, *self.settings)]:
            raise InputError(
                f"the tally {taken[0]} has the name of a column or a setting; choose another"
            )
        if self.is_cooperative and layout.counts.keys() != layout.tallies.keys():
            raise InputError("a co-operative game is measured as a whole, so no tally is per_seat")
        return layout

    def _rulebook(self) -> Rulebook:
        fields: Any = {
            name: (
                KINDS[type(rule.default)],
                settings.setting(rule.default, rule.meaning, *rule.limits),
            )
            for name, rule in self.settings.items()
        }
        model: Any = create_model("Rules", __base__=settings.Settings, **fields)
        model.__reduce__ = lambda rules: (_rules_of, (self.source, self.name, dict(rules)))
        aliases = {fold(self.name.removesuffix(".py")): self.name}
        bare = Rulebook(self.name, model, {EDITION: {}}, {}, aliases)
        modes, trial = self.names.get("MODES", {}), Variant(bare, EDITION)
        if not (isinstance(modes, dict) and all(isinstance(m, Mapping) for m in modes.values())):
            raise InputError('write MODES as {"easy": {"SETTING": VALUE}, "normal": {}}')
        changes = {}
        for mode, given in modes.items():
            with located(f"MODES, {mode}"):
                trial = trial.with_mode(mode, None)
                named = {bare.name_of(key): value for key, value in flatten(given).items()}
                changes[trial.modes[-1]] = {k: bare.read_value(k, v) for k, v in named.items()}
        return Rulebook(self.name, model, {EDITION: {}}, changes, aliases)

    def _check_functions(self) -> None:
        for name, arguments in (_FUNCTIONS | _OPTIONAL).items():
            if name in _OPTIONAL and name not in self.names:
                continue
            try:
                inspect.signature(self.names.get(name, 0)).bind(*arguments.split(","))
            except (TypeError, ValueError):
                raise InputError(f"there is no function {name}({arguments})") from None

    @cached_property
    def rules_dtype(self) -> np.dtype[Any]:
        """The settings for compiled code. numpy allows no record without a field."""
        kinds = {bool: np.bool_, int: np.int64, float: np.float64}
        fields = [(name, kinds[type(rule.default)]) for name, rule in self.settings.items()]
        return np.dtype([*fields, ("_end", np.int64)], align=True)

    @cached_property
    def rules_tuple(self) -> Any:
        return namedtuple("Rules", self.settings)

    @property
    def strategies(self) -> dict[str, Any]:
        marked = ((n, f) for n, f in self.names.items() if getattr(f, "is_strategy", 0) is True)
        return dict(marked)

    def card_name(self, card: int) -> str:
        return str(self.names.get("card_name", str)(card))

    def card_names(self, pile: Iterable[int]) -> list[str]:
        """A pile that holds a number which `card_name` does not know is a list of plain numbers."""
        try:
            return list(map(self.card_name, pile))
        except LookupError:
            return list(map(str, pile))

    def blank_name(self, blank: str, number: int) -> str:
        """What fills `{}`, `{card}` or `{seat}` in the name of a move."""
        if blank == "card":
            return self.card_name(number)
        return f"player {number + 1}" if blank == "seat" else str(number)

    def move_name(self, move: Move) -> str:
        if own := "move_name" in self.names and self.names["move_name"](move):
            return str(own)
        numbers, words = [move.value, move.second], list[str]()
        for text, blank, _, _ in string.Formatter().parse(self.kinds.get(move.kind, "?")):
            words += [text] if blank is None else [text, self.blank_name(blank, numbers.pop(0))]
        while numbers and not numbers[-1]:
            numbers.pop()
        return " ".join(["".join(words), *map(str, numbers)])


@lru_cache(maxsize=16)
def read_definition(source: Source, name: str) -> Definition:
    return Definition(source, name)


def _rules_of(source: Source, name: str, values: dict[str, Any]) -> Any:
    """How a game's rules reach a worker, which has no such class until it reads the file."""
    return read_definition(source, name).rulebook.model(**values)
