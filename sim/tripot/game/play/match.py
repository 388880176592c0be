"""A game in progress, played a move at a time by bots and people."""

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from tripot.bots.strategy import Bot, Strategy
from tripot.config.errors import InputError
from tripot.config.values import Row, flatten, fold
from tripot.game.cases.case import PlayedGame
from tripot.game.cases.driver import Driver
from tripot.game.cases.lineup import Lineup
from tripot.game.play.move_odds import MoveOdds
from tripot.game.play.records import HUMAN, heading_of
from tripot_evaluators.jit.structs import copy_into, new, struct_at

ALL_SHOWN, ONLOOKER = -1, -2
"""Viewers that have no seat: one sees every card, and the other only what is done in the open."""
NO_SEAT = -1
"""In place of the seat to move, for a step that the whole table takes with no choice."""


class Person(Bot):
    """Holds a seat whose moves come from outside. Its strategy is never asked."""

    @property
    def strategy(self) -> Strategy:
        return self.game.strategy("random", None)


def people(game: PlayedGame, players: int) -> Lineup:
    return Lineup((Person(game, HUMAN),) * players)


class Event(NamedTuple):
    """Something that happened, as a sentence."""

    text: str
    kind: str = "note"
    """Or `heading`, `move` or `result`."""
    veiled: str | None = None
    """What is told instead to all but the `knowers`, if the text holds a secret."""
    knowers: tuple[int, ...] = ()

    def told_to(self, viewer: int) -> str:
        knows = self.veiled is None or viewer in (ALL_SHOWN, *self.knowers)
        return self.text if knows else self.veiled or ""


class Told(NamedTuple):
    story: list[str]
    record: Row
    rows: list[Row]


class Match(ABC):
    """Whatever takes a `viewer` gives only what that seat, ALL_SHOWN or ONLOOKER may see."""

    has_secrets = False
    goal = "winning"
    """As in "the chance of winning"."""

    def __init__(self, driver: Driver) -> None:
        self.driver, self.case, self.loop = driver, driver.case, driver.loop
        self.state, self.rules = driver.table.game, driver.table.rules
        self.seats = [bot.label for bot in self.case.bots]
        self.hints = False
        self.made: list[str] = []
        self.events: list[list[Event]] = []
        """Those of the deal, and then those of each move."""

    @property
    @abstractmethod
    def is_over(self) -> bool: ...

    @property
    @abstractmethod
    def seat(self) -> int:
        """The seat to move, or NO_SEAT."""

    @property
    def mover(self) -> int | None:
        """The seat to move, if the game goes on and the step is one seat's."""
        return None if self.is_over or self.seat == NO_SEAT else self.seat

    @abstractmethod
    def name_of(self, move: int) -> str:
        """Of a move that is legal now."""

    @abstractmethod
    def _make(self, move: int) -> list[Event]: ...

    @abstractmethod
    def scene(self, viewer: int) -> Row:
        """What lies on the table, as plain data for the game's own page."""

    @abstractmethod
    def position(self, viewer: int) -> list[str]:
        """The same in words."""

    @abstractmethod
    def how_to_play(self) -> list[str]:
        """The aim, and what the moves mean."""

    @property
    @abstractmethod
    def ending(self) -> str: ...

    @abstractmethod
    def told(self) -> Told:
        """Once it is over: its story with every card shown, its record and its rows."""

    @property
    def humans(self) -> list[int]:
        return [seat for seat, label in enumerate(self.seats) if label == HUMAN]

    @property
    def guide(self) -> str:
        """The strategy that plays moves on to judge them, unless another is named."""
        game = self.case.game
        return game.learnt_best(None, at_once=True) or game.default_strategy

    @property
    def made_of(self) -> Row:
        """What must be stored with the game, since its designer may edit it."""
        game = self.case.game
        if not game.source:
            return {}
        return {"rules": flatten(game.rulebook.in_full(self.case.rules)), "code": game.version}

    @property
    def heading(self) -> Row:
        return heading_of(self.case, hints=self.hints) | self.made_of

    def legal(self) -> list[int]:
        return self.loop.legal_moves(self.state, self.rules)

    def bots_move(self) -> int:
        return self.driver.choice()

    def make(self, move: int) -> None:
        name = self.name_of(move)
        self.events.append(self._make(move))
        self.made.append(name)

    def _spelt(self, text: str) -> str:
        """A move as people type it, in the spelling of `name_of`."""
        return text

    def read_move(self, text: str) -> int:
        legal = {self.name_of(move): move for move in self.legal()}
        if text in legal:
            return legal[text]
        spelt = fold(self._spelt(text))
        if named := [move for name, move in legal.items() if fold(name) == spelt]:
            return named[0]
        raise InputError(f'"{text[:60]}" is not one of the moves')

    def log(self, viewer: int, steps: slice = slice(None)) -> list[Row]:
        told = ((e.kind, e.told_to(viewer)) for events in self.events[steps] for e in events)
        return [{"kind": kind, "text": text} for kind, text in told if text]

    def view(self) -> Any:
        """A copy of what the player to move sees."""
        kind = self.loop.engine.View
        copy = new(kind)
        copy_into(struct_at(self.loop.look(self.state, self.rules), kind), copy)
        return copy

    def odds(self, guide: str = "") -> MoveOdds:
        bot = Bot.parse(self.case.game, guide or self.guide)
        return MoveOdds(bot, self.case.rules, len(self.seats), self.rules)

    def play_out(self) -> Told:
        """Let bots make the moves that are left."""
        while not self.is_over:
            self.make(self.bots_move())
        return self.told()
