"""Running a designer's functions from one choice to the next, as plain Python or compiled."""

from typing import Any

import numpy as np
from numba import from_dtype

from tripot.game.kernel.engine import MAX_LEGAL_MOVES
from tripot.own_game.engine.numba_types import BoardType, compiled_boards
from tripot.own_game.language.board import fields_of, plain_boards
from tripot.own_game.language.definition import Definition
from tripot.own_game.language.layout import HEADER
from tripot.own_game.language.moves import EVERY_SEAT, Move, Outcome, move_of
from tripot.own_game.language.rewrites import offering
from tripot.user_code.both_ways import BothWays
from tripot.user_code.compiling.twins import Twins
from tripot.user_code.faults import FAILED, Fault, note_fault
from tripot.user_code.file_reads import watching
from tripot_evaluators.jit import checked
from tripot_evaluators.jit.structs import address_of, words_at

START = -1
"""In place of a move."""
_LARGEST_COUNT = 1_000_000
_MOVES_MADE = HEADER.index("moves_made")
_CAUSES = {
    "endless": "gives no end after {game.moves_made:,} moves, so the game may never end. If it "
    "really lasts longer, set MAX_MOVES",
    "no seat": "left game.seat at {game.seat}, but the seats are 0 to {last_seat}",
    "no move": "gives player {player} no move, though the game is not over. Offer a pass, or end "
    "the game in outcome()",
    "not moves": "must give a list or a tuple of Move(KIND, ...), or yield them",
    "not numbers": "gives a Move that holds something other than whole numbers. A move is a kind "
    "and up to two of them, as in Move(PLAY, card, seat); split a longer choice into steps",
    "too many": f"gives more moves than the limit of {MAX_LEGAL_MOVES:,}; split the choice into "
    "steps",
    "no outcome": "must give None, WON, LOST, DRAW or won_by(seat)",
    "who won": "says WON, but not who: give won_by(seat), or set COOPERATIVE = True",
    "all win": "names a winner, but in a co-operative game all win or none: give WON",
    "no winner": "names a winner who has no seat; the seats are 0 to {last_seat}",
    "count": f"ends the game with a tally that is not from 0 to {_LARGEST_COUNT:,}",
}


class Broken(Exception):
    """What every game must keep to is broken. It holds a function's name, and a cause."""


def _advancing(definition: Definition, functions: tuple[Any, ...], finish: Any) -> Any:
    """`advance(game, code)`: make a move, then end the game or list the next moves."""
    start, offer_moves, play, outcome = functions
    most_moves, is_cooperative = definition.most_moves, definition.is_cooperative
    words, places = definition.layout.legal.place, (_MOVES_MADE, *definition.layout.counts.values())

    @finish
    def end(game: Any, result: Outcome) -> None:
        winners = result.winners
        if winners == EVERY_SEAT and not is_cooperative and game.players > 1:
            raise Broken("outcome", "who won")
        if winners >= 1 << game.players:
            raise Broken("outcome", "no winner")
        if is_cooperative and 0 < winners < (1 << game.players) - 1:
            raise Broken("outcome", "all win")
        for place in places:  # It starts with the moves, since numba cannot walk an empty tuple.
            if (
                place != _MOVES_MADE
                and not 0 <= words_at(game._address, words)[place] <= _LARGEST_COUNT
            ):
                raise Broken("outcome", "count")
        game._is_over, game._winners, game._drawn = 1, winners, result.drawn

    @finish
    def advance(game: Any, code: int) -> None:
        if code == START:
            start(game)
        else:
            play(game, move_of(code))
            words_at(game._address, words)[_MOVES_MADE] += 1
        game._legal.clear()
        result = outcome(game)
        if result is not None:
            end(game, result)
        elif game.moves_made >= most_moves:
            raise Broken("outcome", "endless")
        elif not 0 <= game.seat < game.players:
            raise Broken("play", "no seat")
        else:
            offer_moves(game)
            if len(game._legal) == 0:
                raise Broken("moves", "no move")

    return advance


def _no_start(game: Any) -> None:
    pass


def _plain_functions(names: dict[str, Any]) -> tuple[Any, ...]:
    """Plain Python has no types to keep a function from giving the wrong thing."""

    def offer_moves(game: Any) -> None:
        moves = names["moves"](game)
        if isinstance(moves, Move) or not hasattr(moves, "__iter__"):
            raise Broken("moves", "no move" if moves is None else "not moves")
        for move in moves:
            if not isinstance(move, Move):
                raise Broken("moves", "not moves")
            if not all(hasattr(number, "__index__") for number in move):
                raise Broken("moves", "not numbers")
            if len(game._legal) == MAX_LEGAL_MOVES:
                raise Broken("moves", "too many")
            game._offer(move)

    def outcome(game: Any) -> Outcome | None:
        if not isinstance(result := names["outcome"](game), Outcome | None):
            raise Broken("outcome", "no outcome")
        return result

    return names.get("start", _no_start), offer_moves, names["play"], outcome


class Referee:
    """Holds the code that the engine calls by address."""

    def __init__(self, definition: Definition) -> None:
        self.definition, layout = definition, definition.layout
        self._records: dict[tuple[Any, ...], Any] = {}
        self._settings: dict[int, Any] = {}
        """For plain Python, by the address of their record."""
        self.board_at = plain_boards(layout, self._settings.__getitem__)
        kind = BoardType(fields_of(layout), from_dtype(definition.rules_dtype))
        self.compiled_at = compiled_boards(kind)
        self._advance = _advancing(definition, _plain_functions(definition.names), lambda f: f)
        self.ways = BothWays(definition.source, definition.name, self._answer, self._memory_at)

    def address_of_settings(self, rules: Any) -> int:
        values = tuple(value for _, value in rules)
        record = np.array([(*values, 0)], self.definition.rules_dtype)
        address = address_of(self._records.setdefault(values, record))
        self._settings.setdefault(address, self.definition.rules_tuple(*values))
        return address

    def _memory_at(self, address: int, *_: int) -> memoryview:
        return self.board_at(address)._words.cast("B")

    def _answer(self, address: int, code: int, _: int) -> int:
        source, game = self.definition.source, self.board_at(address)
        try:
            with watching(source.note_read):
                self._advance(game, code)
        except Broken as broken:
            name, cause = broken.args
            facts = {"game": game, "player": game.seat + 1, "last_seat": game.players - 1}
            line = self.definition.line_of(name)
            text = f"{name}() on line {line} {_CAUSES[cause].format(**facts)}."
        except BaseException as error:
            text = f"the game {source.describe(error)}"
        else:
            return 0
        note_fault(Fault(f"{self.definition.name}: {text}", is_games=True))
        return FAILED

    def entry(self, twins: Twins) -> Any:
        """`advance`, to be compiled."""
        names, board_at = self.definition.names, self.compiled_at
        functions = (
            twins.of(names.get("start", _no_start)),
            twins.of(names["moves"], offering),
            twins.of(names["play"]),
            twins.of(names["outcome"]),
        )
        advance = _advancing(self.definition, functions, checked)

        def entry(address: int, code: int, _: int) -> int:
            advance(board_at(address), code)
            return 0

        return entry
