"""A designer's file as a game."""

import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

from tripot.bots.adapter import adapt_script
from tripot.bots.kits import Kit
from tripot.bots.strategy import Bot, Strategy
from tripot.bots.syllabus import Syllabus
from tripot.config.errors import RunError, log
from tripot.config.rulebook import Changes
from tripot.config.settings import Settings, Switch, setting
from tripot.config.values import Row, assignments
from tripot.game.cases.audience import GRADED
from tripot.game.cases.case import Case
from tripot.game.interface import Game, Setup
from tripot.game.strategies import installed_strategies
from tripot.game.words.form import Section, plain
from tripot.own_game.adapter import kit_of, script_in
from tripot.own_game.checks.determinism import fails_at_once, own_chance
from tripot.own_game.checks.doubts import doubts_about
from tripot.own_game.checks.search_fairness import search_cautions
from tripot.own_game.engine.entries import standing
from tripot.own_game.engine.move_kinds import kinds_in
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.language.card_sheets import COPIES, NAME, key_of
from tripot.own_game.language.deck import ORDER
from tripot.own_game.language.definition import Definition
from tripot.own_game.play import records
from tripot.own_game.play.card_form import card_sections, cell_range
from tripot.own_game.play.match import OwnMatch, reopen
from tripot.own_game.results import tables
from tripot.own_game.results.knobs import ablations_of, knobs_of
from tripot.own_game.results.roles import ROLE, roles_named, setups_of
from tripot.own_game.results.wording import wording_of
from tripot.own_game.strategy_digest import strategy_digest
from tripot.stats.grouping import grouped
from tripot.user_code.both_ways import SLOWER
from tripot.user_code.compiling.obstacles import Obstacles, listed
from tripot.user_code.compiling.twins import compile_entry
from tripot.user_code.printing import output_set_aside
from tripot.user_code.source import Source, digest_of
from tripot_evaluators.jit import kernel

LEARNED = "learned"
_standing = kernel(lambda position, rules, seat: standing(position, rules, seat))


class GameSettings(Settings):
    compiled: Switch = setting(True, "Compile it, where numba can")


class OwnGame(RefereedGame, Game):
    starter = Path(__file__).with_name("starter.py")

    def __init__(self, source: Source, name: str, may_compile: bool) -> None:
        super().__init__(source, name)
        definition, self.may_compile = self.definition, may_compile
        self.summary, self.holds_the_gil = definition.summary, not may_compile
        self.counts, self.measures = tables.counts_of(definition), tables.measures_of(definition)
        self.tables, self.knobs = tables.tables_of(definition), knobs_of(definition)
        self.wording, self.kinds = wording_of(definition), kinds_in(definition)
        self.roles = getattr(definition.layout.parts.get(definition.layout.roles), "names", ())
        self.options = ("roles",) * bool(self.roles)
        self.parts = {"roles": ("roles", (ROLE,))} if self.roles else {}
        self.endings = tables.endings_of(definition)
        self._lock, self._is_prepared = threading.RLock(), False

    def __reduce__(self) -> tuple[Any, ...]:
        return own_game, (self.source, self.name, self.may_compile, self.holds_the_gil)

    @property
    def argument(self) -> str:
        place = self.source.path if self.name.endswith(".py") else self.name
        return place + "@compiled=no" * (not self.may_compile)

    def prepare(self) -> None:
        """Once, before any game: look for the faults that forbid a study, and compile the rules."""
        with self._lock, output_set_aside():
            if self._is_prepared:
                return
            self._is_prepared = True  # The trial games come by here too.
            try:
                if fault := own_chance(self):
                    raise RunError(fault)
                if not self.holds_the_gil:
                    self._compile()
            except BaseException:
                self._is_prepared = False
                raise

    @cached_property
    def kit(self) -> Kit:
        return kit_of(self.referee)

    def _compile(self) -> None:
        try:
            self.referee.ways.use(*compile_entry(self.referee.entry))
        except Obstacles as error:
            self.holds_the_gil = True
            if not fails_at_once(self):  # Else the study tells of the fault, which matters more.
                obstacles = listed(error.args, self.source)
                log.warning(f"Note: {self.name} runs as {SLOWER}. {obstacles}")

    @property
    def strategies(self) -> Mapping[str, Any]:
        installed = installed_strategies("own") | installed_strategies(self.name)
        return dict(sorted(installed.items())) | self.definition.strategies

    def strategy(self, name: str, source: Any) -> Strategy:
        if source is None and name in self.definition.strategies:
            return _own_strategy(self, name)
        return super().strategy(name, source)

    def learnt_best(self, syllabus: Syllabus | None, *, at_once: bool = False) -> str | None:
        """Plain Python would take too long to practise unasked."""
        self.prepare()
        bot = Bot(self, LEARNED, syllabus=syllabus)
        is_best = not self.holds_the_gil and bot.strategy.is_best(bot.settings, at_once)
        return LEARNED if is_best else None

    def basis_of_skill(self, highest: float) -> str:
        graded = Bot(self, GRADED, changes=(("skill", highest),))
        version = GRADED not in self.definition.strategies and graded.identity.get(LEARNED)
        return digest_of(f"{self._digest} {version}".encode()) if version else self._digest

    @cached_property
    def _digest(self) -> str:
        """The file is run anew, since play may have filled its tables."""
        strategy = Definition(self.source, self.name).strategies.get(self.default_strategy)
        asked = Bot.parse(self, self.default_strategy).with_guides[1:]
        built_in = [Bot(self, GRADED), Bot(self, "search"), *asked]
        return strategy_digest(strategy, self.source, built_in)

    def cautions(self, cases: Sequence[Case]) -> Iterator[str]:
        yield from doubts_about(self.definition)
        changed = sorted({name for case in cases for name in case.departures()[1]})
        idle = {name.rpartition(".")[2]: name for name in changed if not self._is_read(name)}
        yield from map(self.idle_setting, idle.values())
        yield from search_cautions(self, cases)
        modes = {case.labels.get("mode", ""): case.rules for case in cases}
        for (mode, rules), (other, others) in combinations(modes.items(), 2):
            if rules == others and self.rulebook.modes.get(mode) != self.rulebook.modes.get(other):
                yield f"with your changes, the modes {mode} and {other} are the same game"

    def idle_setting(self, name: str) -> str:
        line = self.definition.setting_lines.get(name.partition(".")[0], 1)
        return f"{self.name}: the setting {name} on line {line} changes nothing"

    def _is_read(self, name: str) -> bool:
        """Whether a setting, or a column of the sheet, is named anywhere in the code that plays."""
        if name.endswith((f".{NAME}", f".{COPIES}", f".{ORDER}")):
            return True
        is_any_read = any(getattr(node, "id", "") == "getattr" for node in self.definition.nodes)
        return is_any_read or name.rpartition(".")[2] in self.definition.attributes

    def setups(self, rules: Any, players: int, picks: Mapping[str, Any]) -> list[Setup]:
        field = self.definition.layout.roles
        return setups_of(self.roles, players, picks, field) if field else [Setup({}, {}, "")]

    def usual_players(self, options: Any) -> int:
        picked = len(roles_named(self.roles, options.roles or ()))
        return max(min(picked, self.players[-1]), super().usual_players(options))

    def histogram(self, case: Case, counts: Any) -> Any:
        return tables.histogram(self.definition, len(case.bots), counts)

    def leader(self, table: Any) -> int | None:
        leads = (_standing(table.game.position, table.rules, n) > 0 for n in range(table.players))
        return next((seat for seat, is_ahead in enumerate(leads) if is_ahead), None)

    def sheet_with(self, rules: Any) -> list[list[str]]:
        if not (deck := self.definition.deck):
            return super().sheet_with(rules)
        return deck.sheet.with_cells(getattr(rules, deck.name))

    def results(self, counts: Any) -> tuple[list[str], Any]:
        return tables.results_of(self.definition, counts)

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        return ablations_of(self.definition)

    def sections(self, rules: Any) -> list[Section]:
        """A setting that is named after a role stands under it."""

        def title_of(name: str) -> str:
            named = (role for role in self.roles if f"_{key_of(role)}_" in f"_{name}_")
            return next((f"Role: {role}" for role in named), "Settings")

        names, deck = grouped(self.definition.settings, title_of), self.definition.deck
        own = [
            Section(title, plain(names[title])) for title in sorted(names, key="Settings".__ne__)
        ]
        return own + (card_sections(deck, rules) if deck else [])

    def allowed(self, name: str) -> list[Any]:
        deck, (_, dot, column) = self.definition.deck, name.rpartition(".")
        return cell_range(deck.sheet.columns[column]) if deck and dot else super().allowed(name)

    def begin(self, case: Case, seed: int, number: int) -> OwnMatch:
        return OwnMatch(case, seed, number)

    def reopen(self, record: Row) -> tuple[OwnMatch, list[int]]:
        return reopen(self, record)

    def replay(self, record: Row) -> None:
        records.replay(self, record)


@lru_cache(maxsize=64)
def _own_strategy(game: OwnGame, name: str) -> Strategy:
    return adapt_script(script_in(game.definition, name, game.may_compile), game.kit)


@lru_cache(maxsize=16)
def own_game(source: Source, name: str, may_compile: bool, is_plain: bool = False) -> OwnGame:
    """`is_plain` if its rules are known not to compile, though its strategies may."""
    game = OwnGame(source, name, may_compile)
    game.holds_the_gil |= is_plain
    return game


def read_game(path: str, settings: list[str], name: str = "", package: str = "") -> OwnGame:
    may_compile = GameSettings.read(assignments(settings)).compiled
    return own_game(Source.read(path, package), name or Path(path).name, may_compile)
