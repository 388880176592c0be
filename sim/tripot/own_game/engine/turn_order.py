"""What happens around a designer's `start` and `play`: roles, the ledger, and moves made together.

Each part is wrapped around them only in a game that has it. `finish` compiles a function, or leaves
it as plain Python.
"""

from typing import Any

from tripot.own_game.language.definition import Definition
from tripot.own_game.language.layout import HEADER
from tripot.own_game.language.moves import move_of
from tripot.own_game.language.together import ASKER, CHOOSERS, FIRST_CHOICE, WAITING
from tripot.own_game.language.tracking import NO_CARD, open_ledger
from tripot_evaluators.jit.structs import words_at

_MOVES_MADE = HEADER.index("moves_made")
_HEADER_WORDS = len(HEADER)


def _with_roles(definition: Definition, start: Any, finish: Any) -> Any:
    first = definition.layout.fields[definition.layout.roles].place
    words = definition.layout.legal.place

    @finish
    def deal_and_start(game: Any) -> None:
        """A seat that the case gives no role gets one of those that are left."""
        game.shuffle(game._roles_left)
        state = words_at(game._address, words)
        for seat in range(game.players):
            state[first + seat] = state[first + seat] or game._roles_left.draw()
        start(game)

    return deal_and_start


def _with_ledger(definition: Definition, start: Any, play: Any, finish: Any) -> tuple[Any, Any]:
    named = tuple(definition.card_named_by(kind) for kind in range(max(definition.kinds) + 1))

    @finish
    def open_and_start(game: Any) -> None:
        open_ledger(game._ledger._words, NO_CARD)
        start(game)

    @finish
    def open_and_play(game: Any, move: Any) -> None:
        place = named[move.kind] if move.kind < len(named) else 0
        open_ledger(game._ledger._words, (NO_CARD, move.value, move.second)[place])
        play(game, move)

    return open_and_start, open_and_play


def _in_turn(play: Any, finish: Any) -> Any:
    @finish
    def make(game: Any, code: int) -> None:
        play(game, move_of(code))
        words_at(game._address, _HEADER_WORDS)[_MOVES_MADE] += 1

    return make


def _together(start: Any, make: Any, play_together: Any, finish: Any) -> tuple[Any, Any]:
    @finish
    def ask_next(game: Any) -> None:
        choices = game._choices._words
        if choices[WAITING] and choices[WAITING] == choices[CHOOSERS]:
            choices[ASKER] = game.seat
        for seat in range(game.players - 1, -1, -1):
            if choices[WAITING] >> seat & 1:
                game.seat = seat

    @finish
    def reveal(game: Any) -> None:
        """It has no comprehension: numba would then drop the last line, as if nothing read it."""
        choices, made = game._choices._words, []
        for seat in range(game.players):
            if choices[CHOOSERS] >> seat & 1:
                made.append((seat, move_of(choices[FIRST_CHOICE + seat])))
        game.seat, choices[CHOOSERS], moves = choices[ASKER], 0, len(made)
        open_ledger(game._ledger._words, NO_CARD)
        play_together(game, made)
        words_at(game._address, _HEADER_WORDS)[_MOVES_MADE] += moves

    @finish
    def start_and_ask(game: Any) -> None:
        start(game)
        ask_next(game)

    @finish
    def choose(game: Any, code: int) -> None:
        choices = game._choices._words
        if choices[WAITING]:
            choices[FIRST_CHOICE + game.seat] = code
            choices[WAITING] ^= 1 << game.seat
            if not choices[WAITING]:
                reveal(game)
        else:
            make(game, code)
        ask_next(game)

    return start_and_ask, choose


def steps_of(definition: Definition, functions: Any, finish: Any) -> tuple[Any, Any]:
    """`start(game)`, and `make(game, code)`."""
    start, play, layout = functions.start, functions.play, definition.layout
    if layout.roles:
        start = _with_roles(definition, start, finish)
    if layout.is_tracked:
        start, play = _with_ledger(definition, start, play, finish)
    if layout.has_choices:
        return _together(start, _in_turn(play, finish), functions.play_together, finish)
    return start, _in_turn(play, finish)
