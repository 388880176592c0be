"""`tripot games --check`: random games, and what goes wrong in them."""

import ast
import itertools
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError, RunError
from tripot.config.rulebook import EVERY_MODE, Variant
from tripot.config.values import counted
from tripot.game.cases.case import Case
from tripot.game.cases.driver import Driver
from tripot.game.registry import find_game
from tripot.game.results.findings import Findings
from tripot.own_game.checks.doubts import doubts_about
from tripot.own_game.checks.leaks import Leak
from tripot.own_game.checks.open_moves import cards_named_aloud
from tripot.own_game.checks.search_fairness import blind_search, leaks_among
from tripot.own_game.engine.entries import LOOP, State
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.game import OwnGame
from tripot.own_game.language.layout import Position
from tripot.own_game.language.settings import EDITION
from tripot.user_code.printing import output_set_aside
from tripot_evaluators.jit.structs import address_of, new, struct_at

_COMPILED_GAMES, _PLAIN_GAMES, _WATCHED_GAMES = 1000, 100, 5
_WATCHED_MOVES = 500
_SEARCH = "search@worlds=2"
_SEARCHED_GAMES, _COMPILED_SEARCHES, _PLAIN_SEARCHES = 20, 300, 30
_FAULTS = (Leak.CHOICE, Leak.CHANCE)
"""The other leaks get a note."""
_SEED = 1
_MOVES_TO_PASS_THE_TURN = 20
_RAISED = re.compile(r"raised \w+ on line \d+")


class _Check:
    def __init__(self, game: OwnGame) -> None:
        self.game, self.played = game, 0
        self.faults: dict[str, str] = {}
        self.notes: list[str] = []

    def _note(self, fault: str) -> None:
        """One line of the file is told of once, whatever values it went wrong with."""
        head = fault.splitlines()[0]
        line = _RAISED.search(head)
        if not (line and any(line[0] + ":" in known for known in self.faults)):
            self.faults.setdefault(head, fault)

    def _cases(self, changes: dict[str, Any]) -> Iterator[Case]:
        variant = Variant(self.game.rulebook, EDITION).changed(changes)
        for mode in variant.modes or [EVERY_MODE]:
            for players in self.game.players:
                case = self.game.random_case(variant.rules(mode), players)
                yield replace(case, labels={"mode": mode})

    def _counts(self, case: Case) -> bytes | None:
        games = _PLAIN_GAMES if self.game.holds_the_gil else _COMPILED_GAMES
        counts = np.zeros((games, len(self.game.counts)), np.int64)
        try:
            self.played += Driver(case, _SEED)(0, counts)
        except RunError as fault:
            self._note(str(fault))
            return None
        return counts.tobytes()

    def _watch(self, stepper: Stepper) -> None:
        """Each move needs a name of its own, and the list must tell nothing of hidden cards."""
        game, world, line = self.game, new(State), self.game.definition.line_of("moves")
        legal = list(stepper.board._legal)
        if len({stepper.name_of(move) for move in legal}) < len(set(legal)):
            self._note(f"{game.name}: two moves of moves() on line {line} have the same name.")
        view = struct_at(LOOP.look(stepper.state, stepper.rules), Position)
        LOOP.imagine(view, stepper.rules, stepper.board.moves_made, world)
        board = game.referee.board_at(address_of(world.position))
        if set(game.definition.names["moves"](board) or ()) != set(stepper.board.moves):
            self._note(
                f"{game.name}: moves() on line {line} depends on chance or on cards that the "
                "player cannot see, so the list of moves gives them away."
            )

    def _watch_games(self, case: Case) -> None:
        movers: list[int] = []
        for number in range(_WATCHED_GAMES):
            stepper = Stepper(case, _SEED, number)
            while not stepper.is_over and stepper.board.moves_made < _WATCHED_MOVES:
                self._watch(stepper)
                movers.append(stepper.board.seat)
                stepper.make(stepper.driver.choice())
        if case.bots[1:] and len(set(movers)) == 1 and len(movers) >= _MOVES_TO_PASS_THE_TURN:
            line = self.game.definition.line_of("play")
            self._note(
                f"{self.game.name}: only player {movers[0] + 1} ever moves. Pass the turn in "
                f"play() on line {line}, with game.next_player() and its brackets."
            )

    def _find_idle_strategies(self) -> None:
        tree = self.game.source.parse()
        used = {node.id for node in ast.walk(tree) if isinstance(node, ast.Name)}
        for node in tree.body:
            if not isinstance(node, ast.FunctionDef) or node.name in (*used, *self.game.strategies):
                continue
            if [argument.arg for argument in node.args.args[:1]] == ["view"]:
                self._note(
                    f"{self.game.name}: nothing uses {node.name}() on line {node.lineno}. To make "
                    "it a bot, write @strategy above it."
                )

    def _try_settings(self, cases: list[Case], usual: list[bytes | None]) -> None:
        """Both ends of each range must play, and one of them must play otherwise."""
        first = list(self.game.definition.strategies)[:1]
        skilled = self._try_strategies(cases, first)
        for name, rule in self.game.definition.settings.items():
            ends = [list(self._cases({name: end})) for end in rule.limits or (False, True)]
            at_random = all(list(map(self._counts, end)) == usual for end in ends)
            with_skill = [self._try_strategies(end, first) for end in ends]
            if at_random and all(counts == skilled for counts in with_skill):
                self._note(f"{self.game.idle_setting(name)} in random games.")

    def _try_strategies(self, cases: list[Case], names: Iterable[str]) -> list[bytes | None]:
        """A bot that plays well reaches positions that random players never do."""
        seated = itertools.product(cases, (Bot(self.game, name) for name in names))
        return [self._counts(case.played_by((bot,) * len(case.bots))) for case, bot in seated]

    def _probe_for_search(self, cases: list[Case]) -> None:
        for leak, text in leaks_among(cases).items():
            (self._note if leak in _FAULTS else self.notes.append)(f"{text}.")
        if not self.game.definition.strategies:  # Else `graded` has a guide.
            self.notes += [f"{text}." for text in blind_search(self.game, cases)]

    def _try_search(self, case: Case) -> None:
        """It meets positions that no real game does, since it deals the hidden cards again."""
        case = case.played_by((Bot.parse(self.game, _SEARCH),) * len(case.bots))
        left = _PLAIN_SEARCHES if self.game.holds_the_gil else _COMPILED_SEARCHES
        for number in range(_SEARCHED_GAMES):
            stepper = Stepper(case, _SEED, number)
            while left and not stepper.is_over:
                stepper.make(stepper.driver.choice())
                left -= 1

    def run(self) -> None:
        try:
            cases = list(self._cases({}))
            usual = list(map(self._counts, cases))
            if not self.faults:
                self._try_settings(cases, usual)
                self._try_strategies(cases[-1:], self.game.definition.strategies)
                self._find_idle_strategies()
                for doubt in doubts_about(self.game.definition):
                    self._note(doubt if doubt.endswith("?") else f"{doubt}.")
                self._watch_games(cases[-1])
                self.notes += cards_named_aloud(cases[-1])
                self._probe_for_search(cases)
                self._try_search(cases[-1])
        except RunError as fault:
            self._note(str(fault))
        except Exception as error:
            self._note(f"{self.game.name}: the game {self.game.source.describe(error)}")


def check_game(text: str) -> Findings:
    game = find_game(text)
    if not isinstance(game, OwnGame):
        raise InputError(f"{game.name} is built in; check takes a game's FILE.py")
    check = _Check(game)
    with output_set_aside():
        check.run()
    faults, how = (
        list(check.faults.values()),
        "compiled" if check.played and not game.holds_the_gil else "as plain Python",
    )
    found = counted(len(faults), "fault") if faults else "no fault"
    summary = f"{game.name}: {found} in {check.played:,} games, played {how}."
    rows = [{"fault": fault} for fault in check.faults]
    story = [
        *(f"{fault}\n" for fault in faults),
        *(f"Note: {note}\n" for note in check.notes),
        summary if check.played else f"{game.name}: {found}.",
    ]
    return Findings.of("check", rows, game=game.name, story=story, passed=not faults)
