"""What the network is told of a designer's game: its view, part by part, and each legal move.

An input is a row of the network, found by hashing a part's name with what it holds. So the rows
need no plan, and most keep their meaning when the game's file is edited. Seats are counted from the
player to move.
"""

from collections.abc import Iterator
from typing import Annotated, Any, NamedTuple

import numpy as np

from tripot.game.kernel.engine import MAX_SEATS
from tripot.own_game.language.declarations import Cards, Numbers, Roles
from tripot.own_game.language.definition import BLANK, Definition
from tripot.own_game.language.layout import HEADER, Position
from tripot.own_game.language.moves import LARGEST, MAX_KINDS, move_of
from tripot.own_game.language.piles import FIRST_CARD, IS_HIDDEN, LENGTH
from tripot.own_game.language.tracking import words_for
from tripot.user_code.compiling.constants import word_of
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined
from tripot_evaluators.jit.structs import Array, Struct, new, words_of
from tripot_evaluators.rng import GAMMA, mix

INPUT_ROWS, MOVE_ROWS = 1 << 15, 1 << 14
MAX_INPUTS, MAX_ROWS_A_MOVE, _MAX_PARTS, _MAX_SETTINGS = 320, 18, 4096, 64
_SHORT_PILE, _FEW_MOVES, _COUNTED_COPIES = 6, 12, 24
_NUMBER, _NAME, _SECRET, _PILE, _LIST = range(5)
"""How a part is read."""
_VALUE, _FOURS, _SIXTEENS, _ROOT, _CARD, _PLACE, _HINT, _LENGTH = range(8)
"""The sorts of input that one part gives."""
_NOBODY = MAX_SEATS
_ALWAYS, _LEGAL = word_of("always"), word_of("legal")
_VALUE_IS_SEAT, _SECOND_IS_SEAT, _HOLDS_NUMBERS = 1, 2, 4


class Part(NamedTuple):
    how: int
    name: int
    place: int
    owner: int
    marks: int
    """The place of the marks that say who knows it, or 0."""


class Reading(Struct):
    """How one game is read, at one number of players and under one set of rules."""

    part_count: int
    setting_count: int
    parts: Annotated[Array, Part, _MAX_PARTS]
    settings: Annotated[Array, np.int64, _MAX_SETTINGS, 2]  # names and values, where not usual
    kind_names: Annotated[Array, np.int64, MAX_KINDS]
    kind_shapes: Annotated[Array, np.int64, MAX_KINDS]


class Inputs(Struct):
    length: int
    rows: Annotated[Array, np.uint16, MAX_INPUTS]
    levels: Annotated[Array, np.float32, MAX_INPUTS]


def _parts_of(definition: Definition, players: int) -> Iterator[Part]:
    layout = definition.layout
    for name in ("seat", "players", "moves_made"):
        yield Part(_NUMBER, word_of(name), HEADER.index(name), _NOBODY, 0)
    for name, part in layout.parts.items():
        (_, _, place, size), word = layout.fields[name], word_of(name)
        to_marks = (FIRST_CARD + (size - words_for(0)) // 2) * layout.is_tracked
        if isinstance(part, Cards):
            for seat in range(players if part.each_seat else 1):
                start, owner = place + seat * size, seat if part.each_seat else _NOBODY
                marks = (start + to_marks) * layout.is_tracked
                yield Part(_LIST if part.start else _PILE, word, start, owner, marks)
        elif isinstance(part, Numbers):
            how = _SECRET if part.secret else _NUMBER
            for seat in range(players):
                yield Part(how, word, place + FIRST_CARD + seat, seat, place + to_marks + seat)
        elif isinstance(part, Roles):
            yield from (Part(_NAME, word, place + seat, seat, 0) for seat in range(players))
        else:
            yield Part(_NUMBER, word, place, _NOBODY, 0)


def _shape_of(pattern: str) -> int:
    blanks = [*BLANK.findall(pattern), "", ""]
    seats = _VALUE_IS_SEAT * (blanks[0] == "seat") + _SECOND_IS_SEAT * (blanks[1] == "seat")
    return seats + _HOLDS_NUMBERS * (blanks[0] in ("cards", "numbers"))


def reading_of(definition: Definition, rules: Any, players: int) -> Reading:
    reading, parts = new(Reading), list(_parts_of(definition, players))
    reading.part_count, reading.parts[: len(parts)] = len(parts), parts
    usual = definition.rulebook.defaults
    changes = [(name, value) for name, value in rules.flat().items() if value != usual.get(name)]
    reading.setting_count = len(changes := changes[:_MAX_SETTINGS])
    for place, (name, value) in enumerate(changes):
        is_whole = isinstance(value, int)
        key = f"rules.{name}" if is_whole else f"rules.{name}={value}"
        reading.settings[place] = word_of(key), value if is_whole else 1
    for kind, pattern in definition.kinds.items():
        reading.kind_names[kind], reading.kind_shapes[kind] = word_of(pattern), _shape_of(pattern)
    return reading


@inlined
def _hashed(name: int, sort: int, first: int, second: int) -> Any:
    key = (np.uint64(name) + np.uint64(sort)) * GAMMA + np.uint64(first)
    return np.int64(mix(key * GAMMA + np.uint64(second)) >> np.uint64(1))


@inlined
def _mark(inputs: Inputs, name: int, sort: int, first: int, second: int, level: float) -> None:
    """What there is no room for is left out."""
    place = at(min(inputs.length, MAX_INPUTS - 1))
    inputs.rows[place], inputs.levels[place] = (
        _hashed(name, sort, first, second) % INPUT_ROWS,
        level,
    )
    inputs.length = min(inputs.length + 1, MAX_INPUTS)


@compiled
def _mark_number(inputs: Inputs, name: int, number: int) -> None:
    """Near numbers share inputs, so that one which is seldom met starts from its neighbours."""
    _mark(inputs, name, _VALUE, number, 0, 1.0)
    if not 0 <= number <= 1:
        size = min(abs(number), 1024) ** 0.5 / 4
        _mark(inputs, name, _ROOT, 0, 0, size if number > 0 else -size)
    if not 0 <= number < 4:
        _mark(inputs, name, _FOURS, number >> 2, 0, 1.0)
    if not 0 <= number < 16:
        _mark(inputs, name, _SIXTEENS, number >> 4, 0, 1.0)


@inlined
def _copies_before(cards: Array, place: int) -> int:
    copies = 0
    for earlier in range(max(0, place - _COUNTED_COPIES), place):
        copies += cards[at(earlier)] == cards[at(place)]
    return copies


@compiled
def _mark_pile(inputs: Inputs, name: int, words: Array, part: Part, viewer: int) -> None:
    """Of a hidden pile, only the cards that are known: the others lie there in no true order."""
    length, is_hidden = words[at(part.place + LENGTH)], words[at(part.place + IS_HIDDEN)]
    cards = words[part.place + FIRST_CARD : part.place + FIRST_CARD + length]
    if part.how == _PILE:
        _mark_number(inputs, name + _LENGTH, length)
    for place in range(0 if is_hidden and not part.marks else length):
        card, mark = cards[at(place)], words[at(part.marks + place)] if is_hidden else viewer
        if not mark & viewer:
            if mark >> MAX_SEATS:
                _mark(inputs, name, _HINT, place, mark >> MAX_SEATS, 1.0)
            continue
        if part.how == _LIST:
            _mark(inputs, name, _PLACE, place, card, 1.0)
            _mark(inputs, name, _ROOT, place, 0, min(abs(card), 1024) ** 0.5 / 4 * (card > 0))
        else:
            _mark(inputs, name, _CARD, card, 0 if is_hidden else _copies_before(cards, place), 1.0)
            if place == length - 1 or (is_hidden and length <= _SHORT_PILE):
                _mark(inputs, name, _PLACE, length - 1 - place, card, 1.0)


@compiled
def note_view(inputs: Inputs, reading: Reading, view: Position) -> None:
    words, viewer = words_of(view), 1 << view.seat
    inputs.length = 0
    _mark(inputs, _ALWAYS, 0, 0, 0, 1.0)
    for setting in range(reading.setting_count):
        _mark_number(inputs, reading.settings[setting, 0], reading.settings[setting, 1])
    for part in reading.parts[: reading.part_count]:
        turns_away = _NOBODY if part.owner == _NOBODY else (part.owner - view.seat) % view.players
        name = part.name + (turns_away << 8)
        if part.how in (_PILE, _LIST):
            _mark_pile(inputs, name, words, Part(part.how, 0, part.place, 0, part.marks), viewer)
        elif part.how == _NAME:
            _mark(inputs, name, _VALUE, words[at(part.place)], 0, 1.0)
        elif part.how == _NUMBER or words[at(part.marks)] & viewer:
            _mark_number(inputs, name, words[at(part.place)])
    moves = words[view.legal + LENGTH]
    for place in range(moves if moves <= _FEW_MOVES else 0):
        _mark(inputs, _LEGAL, 0, words[at(view.legal + FIRST_CARD + place)], 0, 1.0)


@compiled
def note_move(rows: Array, reading: Reading, code: int, seat: int, players: int) -> int:
    """Fill in a move's rows, and give how many: for its kind, with each number, and with all."""
    kind, value, second = move_of(code)
    name, shape, length = reading.kind_names[at(kind)], reading.kind_shapes[at(kind)], 2
    value = (value - seat) % players if shape & _VALUE_IS_SEAT else value
    second = (second - seat) % players if shape & _SECOND_IS_SEAT else second
    rows[0], rows[1] = (
        _hashed(name, 0, 0, 0) % MOVE_ROWS,
        _hashed(name, 1, value, second) % MOVE_ROWS,
    )
    if shape & _HOLDS_NUMBERS:
        packed, last, copies = value + second * LARGEST, -1, 0
        width, packed = max(1, packed & 31), packed >> 5
        while packed > 1 and length < MAX_ROWS_A_MOVE:
            number, packed = packed & (1 << width) - 1, packed >> width
            last, copies = number, copies + 1 if number == last else 0
            rows[length] = _hashed(name, 2, number, copies) % MOVE_ROWS
            length += 1
    elif second:
        rows[2], rows[3] = (
            _hashed(name, 2, value, 0) % MOVE_ROWS,
            _hashed(name, 3, second, 0) % MOVE_ROWS,
        )
        length = 4
    return length
