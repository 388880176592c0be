"""Reading what a game's file declares, and refusing what Tripot cannot play."""

import ast
import inspect
import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from types import ModuleType
from typing import Any

from tripot.config import settings
from tripot.config.errors import InputError
from tripot.config.files import located
from tripot.config.values import MAX_NAME, fold
from tripot.game.kernel.engine import MAX_SEATS
from tripot.own_game.language.board import RESERVED
from tripot.own_game.language.card_sheets import key_of, read_sheet
from tripot.own_game.language.deck import Deck
from tripot.own_game.language.declarations import CardFile, Numbers, Setting
from tripot.own_game.language.layout import Layout
from tripot.own_game.language.moves import Kind
from tripot.own_game.language.outcomes import WON, won_by
from tripot.own_game.language.rewrites import guard_loops
from tripot.own_game.language.settings import rulebook_of, settings_model
from tripot.own_game.language.together import choose_together
from tripot.own_game.language.tracking import hint, show
from tripot.user_code.call_graph import definition_of, reachable, used_by
from tripot.user_code.source import Source
from tripot.user_code.unseeded_chance import pieces_of
from tripot_evaluators.jit.fingerprint import names_in

BLANK = re.compile(r"\{(card|seat|cards|numbers|)\}")
"""In the name of a kind of move."""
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


def _results(node: ast.expr) -> list[ast.Constant]:
    if isinstance(node, ast.IfExp):
        return _results(node.body) + _results(node.orelse)
    return [node] if isinstance(node, ast.Constant) else []


def _is_secret_kind(thing: Any) -> bool:
    return isinstance(thing, Kind) and thing.is_secret


def _uses(functions: Iterable[Any], *wanted: Any) -> bool:
    """Whether these, or those that they call, name any of some things of the kit."""
    for function in reachable(*functions):
        things, names = used_by(function), names_in(function.__code__)
        modules = [thing for thing in things if isinstance(thing, ModuleType)]
        things += [vars(module).get(name) for module in modules for name in names]
        if any(thing is each for thing in things for each in wanted):
            return True
    return False


class Definition:
    def __init__(self, source: Source, name: str) -> None:
        self.source, self.name = source, name
        self.names = vars(source.run(change=guard_loops))
        with located(source.path):
            self.players = self._players()
            self.is_cooperative = bool(self.names.get("COOPERATIVE")) or self.players[-1] == 1
            self.most_moves = self._most_moves()
            self.kinds = self._kinds()
            self.secret_kinds = {int(k) for k in self.names.values() if _is_secret_kind(k)}
            self.settings, card_file = self._settings()
            self.endings = self._endings()
            self.layout = self._layout()
            self._check_functions()
        self.deck = self._deck(*card_file) if card_file else None
        with located(source.path):
            model = settings_model(self.settings, self.deck)
            model.__reduce__ = lambda rules: (_rules_of, (source, name, dict(rules)))
            self.rulebook = rulebook_of(name, model, self.names.get("MODES", {}), self.deck)

    @property
    def summary(self) -> str:
        return (
            (self.names.get("__doc__") or "A designer's game").strip().splitlines()[0].rstrip(".")
        )

    def line_of(self, function: str) -> int:
        return int(getattr(getattr(self.names.get(function), "__code__", 0), "co_firstlineno", 1))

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
            blanks = BLANK.findall(pattern)
            numbers = len(blanks) + len({"cards", "numbers"} & set(blanks)) * len(blanks)
            if numbers > 2 or not pattern.count("{") == len(blanks) == pattern.count("}"):
                raise InputError(
                    f'the move "{pattern}" may hold up to two of {{}}, {{card}} and {{seat}}, or '
                    "else one {numbers} or {cards}"
                )
        return dict(found)

    def card_named_by(self, kind: int) -> int:
        """Which of a move's two numbers, if any, is a card that everyone is told."""
        blanks = BLANK.findall(self.kinds.get(kind, ""))
        return blanks.index("card") + 1 if "card" in blanks and kind not in self.secret_kinds else 0

    def _settings(self) -> tuple[dict[str, Setting], tuple[str, CardFile] | None]:
        reserved = (*_NOT_SETTINGS, *(name for name in dir(settings.Settings) if name[0] != "_"))
        found = _members(self.names.get("Rules", type("Rules", (), {})), "Rules", reserved)
        for name, value in found.items():
            if not isinstance(value, Setting | CardFile):
                raise InputError(
                    f'write Rules.{name} as setting(VALUE, "What it means", LOW, HIGH)'
                )
        files = [(name, found.pop(name)) for name in list(found) if type(found[name]) is CardFile]
        if files[1:]:
            raise InputError("a game has one sheet(); tell its decks apart by a column")
        return found, next(iter(files), None)

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Of all the code that plays."""
        return [node for tree, _ in pieces_of(self.names["moves"]) for node in ast.walk(tree)]

    @cached_property
    def attributes(self) -> set[str]:
        """Every name that stands after a dot in it."""
        return {node.attr for node in self.nodes if isinstance(node, ast.Attribute)}

    def _deck(self, name: str, file: CardFile) -> Deck:
        sheet = read_sheet(file.data, file.path.name, file.columns, self.attributes)
        cells = dict.fromkeys(cell for card in sheet.cards.values() for cell in card.values())
        # Of two spellings, the one that is likelier to meet a cell comes first.
        kinds = (
            ast.Compare,
            ast.FunctionDef,
            (ast.Dict, ast.Set, ast.Tuple, ast.List),
            ast.Constant,
        )
        parts = (node for kind in kinds for node in self.nodes if isinstance(node, kind))
        written = [n.value for part in parts for n in ast.walk(part) if isinstance(n, ast.Constant)]
        texts = [t for t in (*written, *cells) if isinstance(t, str) and len(t) <= MAX_NAME]
        return Deck(name, sheet, file.path.parent, {fold(t): t for t in reversed(texts)})

    def _endings(self) -> list[str]:
        """The texts that stand in a call of `.ending()`."""
        trees = filter(None, map(definition_of, reachable(self.names.get("outcome"))))
        calls = (node for tree in trees for node in ast.walk(tree) if isinstance(node, ast.Call))
        named = (call for call in calls if getattr(call.func, "attr", "") == "ending")
        nodes = [node for call in named for given in call.args for node in _results(given)]
        nodes.sort(key=lambda node: (node.lineno, node.col_offset))
        return list(dict.fromkeys(n.value for n in nodes if isinstance(n.value, str)))

    def _layout(self) -> Layout:
        rules = [self.names.get(name) for name in ("start", "play", "play_together")]
        layout = Layout(
            _members(self.names.get("State"), "State", RESERVED),
            self.players[-1],
            len(self.endings),
            is_tracked=bool(self.secret_kinds) or _uses(rules, show, hint),
            has_choices=_uses(rules, choose_together),
        )
        added = {
            *("mean_score", "score_low", "score_high", "statistic") * bool(layout.score),
            *("mean_rounds", "rounds") * bool(layout.rounds),
            *("role", "roles", "against", "matchup") * bool(layout.roles),
            *(f"ended_{key_of(ending)}" for ending in self.endings),
        }
        if taken := [n for n in layout.tallies if n in (*_COLUMNS, *added, *self.settings)]:
            raise InputError(
                f"the tally {taken[0]} has the name of a column or a setting; choose another"
            )
        if taken := [name for name in self.settings if name in added - {"rounds"}]:
            raise InputError(f"Rules.{taken[0]} has a name that Tripot uses itself; choose another")
        self._check_seats(layout)
        return layout

    def _check_seats(self, layout: Layout) -> None:
        per_seat = [name for name in layout.counted if isinstance(layout.parts[name], Numbers)]
        if self.is_cooperative and per_seat:
            what = layout.counted[per_seat[0]].role
            raise InputError(
                f"a co-operative game is measured as a whole, so no {what} is per_seat"
            )
        if not self.is_cooperative and layout.score and layout.score not in per_seat:
            raise InputError(
                "rivals each have a score: write per_seat(score()), or COOPERATIVE = True"
            )

    @cached_property
    def ends_by_score(self) -> bool:
        """There is no other way to win it."""
        return bool(self.layout.score) and not _uses([self.names["outcome"]], WON, won_by)

    @property
    def is_for_score_alone(self) -> bool:
        """Nobody ever wins it."""
        return self.ends_by_score and self.is_cooperative

    def _check_functions(self) -> None:
        together = {"play_together": "game, choices"} if self.layout.has_choices else {}
        for name, arguments in (_FUNCTIONS | _OPTIONAL | together).items():
            is_optional = name in _OPTIONAL or (name == "play" and together)
            if is_optional and name not in self.names:
                continue
            try:
                inspect.signature(self.names.get(name, 0)).bind(*arguments.split(","))
            except (TypeError, ValueError):
                raise InputError(f"there is no function {name}({arguments})") from None

    @property
    def strategies(self) -> dict[str, Any]:
        marked = ((n, f) for n, f in self.names.items() if getattr(f, "is_strategy", 0) is True)
        return dict(marked)


@lru_cache(maxsize=16)
def read_definition(source: Source, name: str) -> Definition:
    return Definition(source, name)


def _rules_of(source: Source, name: str, values: dict[str, Any]) -> Any:
    """How a game's rules reach a worker, which has no such class until it reads the file."""
    return read_definition(source, name).rulebook.model(**values)
