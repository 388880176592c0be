"""A designer's game, played a move at a time, with its parts in words."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.cases.driver import Driver
from tripot.game.kernel.engine import FAULT, OVER
from tripot.own_game.engine.entries import LOOP
from tripot.own_game.engine.hidden_cards import NOBODYS_VIEW
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.language.board import Board
from tripot.own_game.language.declarations import NOBODY
from tripot.own_game.language.descriptions import Names
from tripot.own_game.language.moves import code_of, move_of
from tripot.own_game.language.together import WAITING
from tripot.user_code.both_ways import check_next
from tripot.user_code.printing import output_set_aside
from tripot_evaluators.jit.structs import address_of, copy_into


class Stepper:
    """It keeps no story and no record: a Match adds those. If `guarded`, it moves both ways."""

    def __init__(
        self, case: Case, seed: int, number: int, luck: int | None = None, *, guarded: bool = True
    ) -> None:
        game = RefereedGame.of(case)
        self.game, self.driver = game, Driver(case, seed)
        self.state, self.rules = self.driver.table.game, self.driver.table.rules
        self.rules.careful, self.names = True, Names(game.definition, case.rules)
        LOOP.prepare(self.driver.table, number)
        self.luck = self.state.position.luck = self.state.position.luck if luck is None else luck
        self.board = self.game.referee.board_at(address_of(self.state.position))
        self._guarded = case.sources[:1] if guarded else []
        check_next(self._guarded)
        self._note(LOOP.start(self.state, self.rules))

    def _note(self, turn: int) -> None:
        self.is_over = turn == OVER
        if turn == FAULT:
            raise self.driver.failure()

    def make(self, move: int) -> None:
        check_next(self._guarded)
        self._note(LOOP.step(self.state, self.rules, move))

    @contextmanager
    def trial(self) -> Iterator[None]:
        """All that is done within it is taken back."""
        saved, is_over, guarded = self.state.copy(), self.is_over, self._guarded
        self._guarded = []
        try:
            yield
        finally:
            copy_into(saved, self.state)
            self.is_over, self._guarded = is_over, guarded

    def deal_again(self, luck: int, *, all_hands: bool = False) -> None:
        """The cards that the player to move cannot see, or theirs too. The luck to come stays."""
        position = self.state.position
        kept = position.seat, position.luck
        position.seat = NOBODYS_VIEW if all_hands else position.seat
        LOOP.imagine(position, self.rules, luck, self.state)
        position.seat, position.luck = kept

    def allows(self, move: int) -> bool:
        """Whether the rules list a move as the cards lie now, which they may not have foreseen."""
        try:
            return move in map(code_of, self.game.definition.names["moves"](self.board))
        except Exception:
            return False

    def rolls_of(self, move: int) -> list[int]:
        """The dice that a move will roll. Compiled rules keep none, so the plain ones try it."""
        if "roll" not in self.game.definition.attributes:
            return []
        rolls = []

        def roll(_: Board, sides: int = 6) -> int:
            rolls.append(self.board.roll(sides))
            return rolls[-1]

        watched = type("State", (type(self.board),), {"__slots__": (), "roll": roll})()
        watched._address, watched._words = self.board._address, self.board._words
        with self.trial(), output_set_aside(), suppress(Exception):  # The move itself will tell.
            self.game.definition.names["play"](watched, move_of(move))
        return rolls

    def name_of(self, move: int) -> str:
        return self.names.of_move(move_of(move))

    @property
    def parts(self) -> dict[str, str]:
        return self.names.of_parts(self.board)

    @property
    def result(self) -> Row:
        position = self.state.position
        winners = [seat + 1 for seat in range(position.players) if position.winners >> seat & 1]
        return {"winners": winners, "draw": bool(position.drawn)}

    @property
    def ending(self) -> str:
        """Its name, if it has one."""
        named = enumerate(self.game.definition.endings)
        return "".join(name for number, name in named if getattr(self.board, f"_ended_{number}"))

    @property
    def is_choosing_together(self) -> bool:
        return self.game.definition.layout.has_choices and bool(self.board._choices._words[WAITING])

    def changes(self, before: dict[str, str]) -> Iterator[str]:
        """Of a pile that has grown, only the new cards. After the deal, no face-down pile."""
        declared = self.game.definition.layout.parts.values()
        for (name, text), part in zip(self.parts.items(), declared, strict=True):
            old = before.get(name)
            if old and text.startswith(f"{old}, ") and "|" not in text:
                yield f"{name} gains {text.removeprefix(f'{old}, ')}"
            elif old != text and not (before and getattr(part, "seen_by", 0) == NOBODY):
                yield f"{name}: {text}"
