"""Teaching numba the board and its piles, with the very methods that plain Python runs."""

import hashlib
import inspect
import operator
from functools import cache, wraps
from pathlib import Path
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AttributeTemplate, infer_getattr
from numba.extending import (
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    overload,
    overload_attribute,
    overload_method,
    type_callable,
)

from tripot.own_game.language.board import READ_ONLY, Board
from tripot.own_game.language.layout import (
    HEADER,
    NUMBER,
    PILE,
    PILES,
    ROLES,
    SWITCH,
    TRACKED_PILE,
    TRACKED_PILES,
    Field,
)
from tripot.own_game.language.moves import Move
from tripot.own_game.language.outcomes import Outcome
from tripot.own_game.language.piles import Pile, Piles, cards_of
from tripot.own_game.language.tracking import TrackedPile, TrackedPiles
from tripot.user_code.compiling.constants import TEXT, RowType
from tripot_evaluators.jit import primitive
from tripot_evaluators.jit.methods import model_fields
from tripot_evaluators.jit.pipelines import HELPER
from tripot_evaluators.jit.structs import WORDS, array_at

_WORD = ir.IntType(64)
_OPTIONS = {"jit_options": {"pipeline_class": HELPER, "forceinline": True}}
_OPERATORS = {
    "__len__": len,
    "__bool__": bool,
    "__contains__": operator.contains,
    "__getitem__": operator.getitem,
    "__setitem__": operator.setitem,
}


class PileType(types.IterableType):
    iterator_type = types.ArrayIterator(WORDS)


class TrackedPileType(types.IterableType):
    iterator_type = types.ArrayIterator(WORDS)


class PilesType(types.IterableType):
    @property
    def iterator_type(self) -> Any:
        return types.List(_PILE).iterator_type


class TrackedPilesType(types.IterableType):
    @property
    def iterator_type(self) -> Any:
        return types.List(_TRACKED).iterator_type


_PILE, _TRACKED = PileType("pile"), TrackedPileType("tracked pile")
_TYPES = {
    **{NUMBER: types.int64, SWITCH: types.boolean, ROLES: RowType(TEXT, False)},
    **{PILE: _PILE, PILES: PilesType("piles")},
    **{TRACKED_PILE: _TRACKED, TRACKED_PILES: TrackedPilesType("tracked piles")},
}


class BoardType(types.Type):
    def __init__(self, fields: tuple[Field, ...], rules: Any, columns: tuple[str, ...]) -> None:
        self.fields, self.rules = {field.name: field for field in fields}, rules
        digest = hashlib.sha256(repr((fields, str(rules), columns)).encode()).hexdigest()[:12]
        super().__init__(f"game_{digest}")


def _build(context: Any, builder: Any, kind: Any, *values: Any) -> Any:
    return cgutils.make_anonymous_struct(builder, values, context.get_value_type(kind))


def _offer(plain: type, kind: type) -> None:
    """Compiled code gets the class's methods, properties and operators."""
    for name, member in {
        n: m for base in plain.__mro__[-2::-1] for n, m in vars(base).items()
    }.items():
        function = member.fget if isinstance(member, property) else member
        if not isinstance(function, FunctionType):
            continue

        def find(owner: Any, *_: Any, function: Any = function, **__: Any) -> Any:
            return function if isinstance(owner, kind) else None

        if isinstance(member, property):
            overload_attribute(kind, name, **_OPTIONS)(wraps(function)(find))
        elif name in _OPERATORS and function is not Pile.__getitem__:
            overload(_OPERATORS[name], **_OPTIONS)(wraps(function)(find))
        elif not name.startswith("__"):
            overload_method(kind, name, **_OPTIONS)(wraps(function)(find))


model_fields(PileType, ["words"], lambda _: [WORDS])
model_fields(PilesType, ["words", "stride"], lambda _: [WORDS, types.int64])
model_fields(TrackedPileType, ["words", "state", "start"], lambda _: [WORDS, WORDS, types.int64])
model_fields(
    TrackedPilesType, ["words", "stride", "state", "start"], lambda _: [WORDS, types.int64] * 2
)
model_fields(BoardType, ["address"], lambda _: [types.int64])
_offer(Pile, PileType)
_offer(Piles, PilesType)
_offer(TrackedPile, TrackedPileType)
_offer(TrackedPiles, TrackedPilesType)
_offer(Board, BoardType)


@overload(operator.getitem, strict=False, **_OPTIONS)
def _pick(pile: Any, index: Any) -> Any:
    method = Pile._slice if isinstance(index, types.SliceType) else Pile._card_at
    return method if pile in (_PILE, _TRACKED) else None


@overload(sum, strict=False, **_OPTIONS)
def _add_up(pile: Any) -> Any:
    return (lambda pile: sum(pile._cards())) if pile in (_PILE, _TRACKED) else None


@overload(cards_of, strict=False, **_OPTIONS)
def _cards_of(pile: Any) -> Any:
    if isinstance(pile, types.List) and isinstance(pile.dtype, types.Number):
        return lambda pile: pile
    return (lambda pile: pile._to_shuffle()) if pile in (_PILE, _TRACKED) else None


type_callable(Pile)(lambda _: lambda words: _PILE)
type_callable(TrackedPile)(lambda _: lambda words, state, start: _TRACKED)


@lower_builtin(Pile, types.Array)
@lower_builtin(TrackedPile, types.Array, types.Array, types.Integer)
def _new_pile(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _build(context, builder, signature.return_type, *values)


@lower_builtin("getiter", PileType)
@lower_builtin("getiter", PilesType)
@lower_builtin("getiter", TrackedPileType)
@lower_builtin("getiter", TrackedPilesType)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (kind,), result = signature.args, signature.return_type
    is_one = kind in (_PILE, _TRACKED)
    items, name = (WORDS, "_cards") if is_one else (types.List(result.yield_type), "_piles")
    method = context.typing_context.resolve_getattr(kind, name)
    called = method.get_call_type(context.typing_context, (), {})
    listed = context.get_function(method, called)(builder, values)
    iterator = context.get_function("getiter", result(items))(builder, [listed])
    context.nrt.decref(builder, items, listed)
    return iterator


@infer_getattr
class _Fields(AttributeTemplate):
    key = BoardType

    def generic_resolve(self, board: BoardType, name: str) -> Any:
        field = board.fields.get(name)
        return board.rules if name == "rules" else field and _TYPES[field.kind]


def _word(builder: Any, board: Any, place: int) -> Any:
    address = builder.add(builder.extract_value(board, 0), _WORD(8 * place))
    return builder.inttoptr(address, _WORD.as_pointer())


@lower_getattr_generic(BoardType)
def _read(context: Any, builder: Any, board: BoardType, value: Any, name: str) -> Any:
    if name == "rules":
        address = builder.load(_word(builder, value, HEADER.index("settings")))
        return builder.inttoptr(address, context.get_value_type(board.rules))
    _, kind, place, size = board.fields[name]
    if kind in (NUMBER, SWITCH):
        word = builder.load(_word(builder, value, place))
        return word if kind == NUMBER else builder.icmp_signed("!=", word, _WORD(0))
    start = _word(builder, value, place)
    players = builder.load(_word(builder, value, HEADER.index("players")))
    if kind == ROLES:
        roles = builder.bitcast(start, context.get_data_type(TEXT).as_pointer())
        return _build(context, builder, _TYPES[kind], players, roles)
    is_by_seat = kind in (PILES, TRACKED_PILES)
    length = builder.mul(players, _WORD(size)) if is_by_seat else _WORD(size)
    members = [array_at(context, builder, builder.ptrtoint(start, _WORD), length)]
    members += [_WORD(size)] * is_by_seat
    if kind in (TRACKED_PILE, TRACKED_PILES):
        end = _WORD(board.fields["_ledger"].place + board.fields["_ledger"].size)
        members += [array_at(context, builder, builder.extract_value(value, 0), end), _WORD(place)]
    return _build(context, builder, _TYPES[kind], *members)


@lower_setattr_generic(BoardType)
def _write(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    board, given = signature.args
    field = board.fields.get(name)
    fits = {NUMBER: (types.Integer, types.Boolean), SWITCH: (types.Boolean,)}
    if not field or name in READ_ONLY or not isinstance(given, fits.get(field.kind, ())):
        raise TypeError(f"{name} cannot be set to a value of the type {given}")
    builder.store(
        context.cast(builder, values[1], given, types.int64), _word(builder, values[0], field.place)
    )


@cache
def _digest() -> bytes:
    """No fingerprint reaches these methods from a designer's code, so their source stands in."""
    files = map(Path, (__file__, *map(inspect.getfile, (Pile, TrackedPile, Field, Move, Outcome))))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).digest()


def compiled_boards(kind: BoardType) -> Any:
    """For compiled code: a function from the address of a position to its Board."""

    def board_at(address: int) -> Any:
        raise TypeError("only compiled code makes such a board")

    def plan(_: Any) -> Any:
        return kind, lambda context, builder, address: _build(context, builder, kind, address)

    primitive(plan)(board_at)
    vars(board_at)["depends_on"] = kind.name, _digest(), Board  # for its fingerprint
    return board_at
