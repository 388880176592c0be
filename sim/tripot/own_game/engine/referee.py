"""Running a designer's functions from one choice to the next, as plain Python or compiled."""

from typing import Any, NamedTuple

from tripot.game.kernel.engine import MAX_LEGAL_MOVES
from tripot.own_game.engine.numba_types import BoardType, compiled_boards
from tripot.own_game.engine.settings_record import SettingsRecords
from tripot.own_game.engine.turn_order import steps_of
from tripot.own_game.language.board import fields_of, plain_boards
from tripot.own_game.language.definition import Definition
from tripot.own_game.language.layout import HEADER
from tripot.own_game.language.moves import Move
from tripot.own_game.language.outcomes import BEST_SCORES, EVERY_SEAT, Outcome
from tripot.own_game.language.rewrites import offering
from tripot.user_code.both_ways import BothWays
from tripot.user_code.compiling.constants import word_of
from tripot.user_code.compiling.twins import Twins
from tripot.user_code.faults import FAILED, Fault, note_fault
from tripot.user_code.file_reads import watching
from tripot_evaluators.jit import checked
from tripot_evaluators.jit.structs import words_at

START = -1
"""In place of a move."""
_LARGEST_COUNT = 1_000_000
_WINNERS = HEADER.index("winners")
_CAUSES = {
    "endless": "gives no end after {game.moves_made:,} moves, so the game may never end. If it "
    "really lasts longer, set MAX_MOVES",
    "no seat": "left game.seat at {game.seat}, but the seats are 0 to {last_seat}",
    "no move": "gives player {player} no move, though the game is not over. Offer a pass, or end "
    "the game in outcome()",
    "not moves": "must give a list or a tuple of Move(KIND, ...), or yield them",
    "not numbers": "gives a Move that holds something other than whole numbers. A move is a kind "
    "and up to two of them, as in Move(PLAY, card, seat). For more, use move_with(KEEP, [2, 2, 5])",
    "too many": f"gives more moves than the limit of {MAX_LEGAL_MOVES:,}; split the choice into "
    "steps",
    "no outcome": "must give None, WON, LOST, DRAW, BY_SCORE or won_by(seat)",
    "no score": "says BY_SCORE, but the State has no score()",
    "no name": 'names an ending that is not written out there, as in LOST.ending("too late")',
    "who won": "says WON, but not who: give won_by(seat), or set COOPERATIVE = True",
    "all win": "names a winner, but in a co-operative game all win or none: give WON",
    "no winner": "names a winner who has no seat; the seats are 0 to {last_seat}",
    "count": f"ends the game with a tally that is not from 0 to {_LARGEST_COUNT:,}, or a score "
    "that is further than that from 0",
}


class Broken(Exception):
    """What every game must keep to is broken. It holds a function's name, and a cause."""


class Functions(NamedTuple):
    """A designer's, as plain Python or compiled."""

    start: Any
    offer_moves: Any
    play: Any
    play_together: Any
    outcome: Any


def _ending(definition: Definition, finish: Any) -> Any:
    """`end(game, outcome)`. Each tuple starts with a spare item: numba cannot walk an empty one."""
    layout, is_cooperative = definition.layout, definition.is_cooperative
    words, first_score, sign = layout.legal.place, layout.first_score, layout.score_sign
    limits = (
        (_WINNERS, EVERY_SEAT),
        *((place, -_LARGEST_COUNT * n.startswith("_score")) for n, place in layout.counts.items()),
    )
    places = (layout.counts[f"_ended.{number}"] for number in range(len(definition.endings)))
    endings = ((0, _WINNERS), *zip(map(word_of, definition.endings), places, strict=True))

    @finish
    def leaders(game: Any) -> int:
        if not first_score:
            raise Broken("outcome", "no score")
        scores, found, best = words_at(game._address, words)[first_score:], 0, 0
        for seat in range(0 if is_cooperative else game.players):
            if seat == 0 or sign * scores[seat] > best:
                found, best = 0, sign * scores[seat]
            found |= (sign * scores[seat] == best) << seat
        return found

    @finish
    def note_ending(game: Any, how: int) -> None:
        for word, place in endings:
            if word == how:
                words_at(game._address, words)[place] = 1
                return
        raise Broken("outcome", "no name")

    @finish
    def end(game: Any, result: Outcome) -> None:
        winners = leaders(game) if result.winners == BEST_SCORES else result.winners
        if winners == EVERY_SEAT and not is_cooperative and game.players > 1:
            raise Broken("outcome", "who won")
        if winners >= 1 << game.players:
            raise Broken("outcome", "no winner")
        if is_cooperative and 0 < winners < (1 << game.players) - 1:
            raise Broken("outcome", "all win")
        for place, lowest in limits:
            if not lowest <= words_at(game._address, words)[place] <= _LARGEST_COUNT:
                raise Broken("outcome", "count")
        if result.how:
            note_ending(game, result.how)
        game._is_over, game._winners, game._drawn = 1, winners, result.drawn

    return end


def _advancing(definition: Definition, functions: Functions, finish: Any) -> Any:
    """`advance(game, code)`: make a move, then end the game or list the next moves."""
    (start, make), end = steps_of(definition, functions, finish), _ending(definition, finish)
    offer_moves, outcome, most_moves = (
        functions.offer_moves,
        functions.outcome,
        definition.most_moves,
    )

    @finish
    def advance(game: Any, code: int) -> None:
        if code == START:
            start(game)
        else:
            make(game, code)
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


def _no_play(game: Any, move: Any) -> None:
    raise RuntimeError(
        "nobody is asked to choose: call choose_together(game) again, or write play(game, move)"
    )


def _written(definition: Definition) -> Functions:
    names = definition.names
    together = names["play_together"] if definition.layout.has_choices else _no_play
    start, play = names.get("start", _no_start), names.get("play", _no_play)
    return Functions(start, names["moves"], play, together, names["outcome"])


def _plain_functions(written: Functions) -> Functions:
    """Plain Python has no types to keep a function from giving the wrong thing."""

    def offer_moves(game: Any) -> None:
        moves = written.offer_moves(game)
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
        if not isinstance(result := written.outcome(game), Outcome | None):
            raise Broken("outcome", "no outcome")
        return result

    return written._replace(offer_moves=offer_moves, outcome=outcome)


class Referee:
    """Holds the code that the engine calls by address."""

    def __init__(self, definition: Definition) -> None:
        self.definition, layout = definition, definition.layout
        self.settings = SettingsRecords(definition)
        self.board_at = plain_boards(layout, self.settings.plain.__getitem__)
        kind = BoardType(fields_of(layout), self.settings.type, self.settings.columns)
        self.compiled_at = compiled_boards(kind)
        self._advance = _advancing(definition, _plain_functions(_written(definition)), lambda f: f)
        self.ways = BothWays(definition.source, definition.name, self._answer, self._memory_at)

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
        board_at, written = self.compiled_at, _written(self.definition)
        changes = Functions(None, offering, None, None, None)
        functions = Functions(*map(twins.of, written, changes))
        advance = _advancing(self.definition, functions, checked)

        def entry(address: int, code: int, _: int) -> int:
            advance(board_at(address), code)
            return 0

        return entry
