"""A designer's file as a game."""

import ast
import threading
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np

from tripot.bots.adapter import adapt_script
from tripot.bots.both_ways import SLOWER
from tripot.bots.cautions import pieces_of
from tripot.bots.compiling.obstacles import Obstacles, listed
from tripot.bots.compiling.twins import compile_entry
from tripot.bots.source import Source, output_set_aside
from tripot.bots.strategy import Bot, Strategy
from tripot.config.errors import RunError, log
from tripot.config.rulebook import Changes
from tripot.config.settings import Settings, Switch, setting
from tripot.config.values import assignments
from tripot.game.audience import GRADED
from tripot.game.case import Case, Row
from tripot.game.driver import DEALT_AGAIN, Driver
from tripot.game.interface import Game
from tripot.game.strategies import installed_strategies
from tripot.game.tables import LONGEST
from tripot.own_game import records, tables
from tripot.own_game.adapter import kit_of, script_in
from tripot.own_game.definition import EDITION, Definition, read_definition
from tripot.own_game.engine import LOOP, MOVES
from tripot.own_game.kinds import kinds_in
from tripot.own_game.knobs import ablations_of, knobs_of
from tripot.own_game.match import OwnMatch, reopen
from tripot.own_game.referee import Referee
from tripot.own_game.searching import search_cautions
from tripot.own_game.stepper import naming, parts_of
from tripot.own_game.strategy_digest import strategy_digest
from tripot.own_game.trials import fails_at_once, own_chance
from tripot.own_game.wording import wording_of
from tripot_evaluators.jit.structs import address_of, words_of


class GameSettings(Settings):
    compiled: Switch = setting(True, "Compile it, where numba can")


class OwnDriver(Driver):
    """Compiled code knows no lines, so a game that fails is played again with care."""

    def __init__(self, case: Case, seed: int, stop: int = 0) -> None:
        game: Any = case.game
        game.prepare()
        super().__init__(case, seed, stop)
        self.on_imagining = DEALT_AGAIN if self.table.rules.secret_count else ""

    def __call__(self, first: int, counts: Any) -> int:
        played: int = self.loop.play_games(self.table, first, counts)
        if played == len(counts) or self.is_stopped:
            return played
        if self.table.rules.careful:
            raise self.failure()
        self.table.rules.careful = True
        return played + self(first + played, counts[played:])


class OwnGame(Game):
    loop, luck_name, driver = LOOP, "own", OwnDriver
    starter = Path(__file__).with_name("starter.py")
    source: Source

    def __init__(self, source: Source, name: str, may_compile: bool) -> None:
        self.source, self.name, self._may_compile = source, name, may_compile
        self.definition = definition = read_definition(source, name)
        self.summary, self.version = definition.summary, source.digest
        self.rulebook, self.players = definition.rulebook, definition.players
        self.counts, self.measures = tables.counts_of(definition), tables.measures_of(definition)
        self.tables, self.knobs = tables.tables_of(definition), knobs_of(definition)
        self.wording, self.kinds = wording_of(definition), kinds_in(definition)
        self.default_strategy = next(iter(definition.strategies), self.default_strategy)
        self.referee = Referee(definition)
        self.kit = kit_of(self.referee)
        self._lock, self._is_prepared = threading.RLock(), False

    def __reduce__(self) -> tuple[Any, ...]:
        return own_game, (self.source, self.name, not self.holds_the_gil)

    @property
    def argument(self) -> str:
        place = self.source.path if self.name.endswith(".py") else self.name
        return place + "@compiled=no" * (not self._may_compile)

    def prepare(self) -> None:
        """Once, before any game: look for the faults that forbid a study, and compile the rules."""
        with self._lock, output_set_aside():
            if self._is_prepared:
                return
            self._is_prepared = True  # The trial games come by here too.
            try:
                if fault := own_chance(self):
                    raise RunError(fault)
                if self._may_compile:
                    self._compile()
            except BaseException:
                self._is_prepared = False
                raise

    @property
    def holds_the_gil(self) -> bool:  # type: ignore[override]
        self.prepare()
        return not self.referee.ways.compiled

    def _compile(self) -> None:
        try:
            self.referee.ways.use(*compile_entry(self.referee.entry))
        except Obstacles as error:
            if not fails_at_once(self):  # Else the study tells of the fault, which matters more.
                obstacles = listed(error.args, self.source)
                log.warning(f"Note: {self.name} runs as {SLOWER}. {obstacles}")

    @property
    def strategies(self) -> Mapping[str, Any]:
        return installed_strategies(self.name) | self.definition.strategies

    def strategy(self, name: str, source: Any) -> Strategy:
        if source is None and name in self.definition.strategies:
            return _own_strategy(self, name)
        return super().strategy(name, source)

    @cached_property
    def basis_of_skill(self) -> str:  # type: ignore[override]
        """The file is run anew, since play may have filled its tables."""
        strategy = Definition(self.source, self.name).strategies.get(self.default_strategy)
        asked = Bot.parse(self, self.default_strategy).with_guides[1:]
        built_in = [Bot(self, GRADED), Bot(self, "search"), *asked]
        return strategy_digest(strategy, self.source, built_in)

    def random_case(self, rules: Any, players: int) -> Case:
        return Case(self, EDITION, rules, (Bot(self, "random"),) * players, {}, {}, str(players))

    def cautions(self, cases: Sequence[Case]) -> Iterator[str]:
        yield from self.definition.doubts
        changed = {name for case in cases for name in case.departures()[1]}
        yield from map(self.idle_setting, sorted(changed - self.settings_read))
        yield from search_cautions(self, cases)
        modes = {case.labels.get("mode", ""): case.rules for case in cases}
        for (mode, rules), (other, others) in combinations(modes.items(), 2):
            if rules == others and self.rulebook.modes.get(mode) != self.rulebook.modes.get(other):
                yield f"with your changes, the modes {mode} and {other} are the same game"

    def idle_setting(self, name: str) -> str:
        line = self.definition.setting_lines.get(name, 1)
        return f"{self.name}: the setting {name} on line {line} changes nothing"

    @cached_property
    def settings_read(self) -> set[str]:
        """Those whose name stands anywhere in the code that plays."""
        pieces = pieces_of(self.definition.names["play"])
        nodes = [node for tree, _ in pieces for node in ast.walk(tree)]
        if any(isinstance(node, ast.Name) and node.id == "getattr" for node in nodes):
            return set(self.definition.settings)
        return {node.attr for node in nodes if isinstance(node, ast.Attribute)}

    def _settings_at(self, rules: Any) -> int:
        values = tuple(value for _, value in rules)
        with self._lock:
            if values not in self._placed:
                record = np.array([(*values, 0)], self.definition.rules_dtype)
                self._placed[values] = address = address_of(record)
                self.referee.settings[address] = self.definition.rules_tuple(*values), record
            return self._placed[values]

    @cached_property
    def _placed(self) -> dict[tuple[Any, ...], int]:
        return {}

    def arrange(self, table: Any, case: Case) -> None:
        layout, players, rules = self.definition.layout, len(case.bots), table.rules
        first, secrets = layout.first_words(players), list(layout.secrets(players))
        np.asarray(words_of(table.setup))[: len(first)] = first
        table.setup.settings = self._settings_at(case.rules)
        rules.line, rules.own_counts = self.referee.ways.address, len(layout.counts)
        rules.count_places[: len(layout.counts)] = list(layout.counts.values())
        rules.secret_count, rules.secrets[: len(secrets)] = len(secrets), secrets

    def situation(self, table: Any) -> tuple[int, str]:
        game = self.referee.table_at(address_of(table.game.position))
        parts = naming(self, lambda: parts_of(self.definition, game))
        heading = f"After {game.moves_made:,} moves, with player {game.seat + 1} to move:"
        return game.seat, "\n".join(
            f"  {line}" for line in [heading, *map(": ".join, parts.items())]
        )

    def histogram(self, case: Case, counts: Any) -> Any:
        return np.bincount(np.minimum(counts[:, MOVES], LONGEST), minlength=LONGEST + 1)

    def ablations(self, rules: Any) -> Mapping[str, Changes]:
        return ablations_of(self.definition)

    def begin(self, case: Case, seed: int, number: int) -> OwnMatch:
        return OwnMatch(case, seed, number)

    def reopen(self, record: Row) -> tuple[OwnMatch, list[int]]:
        return reopen(self, record)

    def replay(self, record: Row) -> None:
        records.replay(self, record)


@lru_cache(maxsize=64)
def _own_strategy(game: OwnGame, name: str) -> Strategy:
    return adapt_script(script_in(game.definition, name), game.kit)


@lru_cache(maxsize=16)
def own_game(source: Source, name: str, may_compile: bool) -> OwnGame:
    return OwnGame(source, name, may_compile)


def read_game(path: str, settings: list[str], name: str = "", package: str = "") -> OwnGame:
    may_compile = GameSettings.read(assignments(settings)).compiled
    return own_game(Source.read(path, package), name or Path(path).name, may_compile)
