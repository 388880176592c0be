"""Lists, dicts and texts that a user's code only reads, as constants of compiled code.

They have types of their own, which offer nothing but what gives Python's answer.
"""

import hashlib
import itertools
import operator
from dataclasses import dataclass
from functools import wraps
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl, lower_constant
from numba.extending import (
    lower_builtin,
    overload,
    overload_method,
    typeof_impl,
)

from tripot.user_code.compiling.obstacles import Unsupported
from tripot_evaluators.jit import primitive
from tripot_evaluators.jit.methods import model_fields
from tripot_evaluators.jit.pipelines import HELPER

LARGEST_EXACT = 2**53
"""No whole number beyond this is sure to be the same as a fraction."""
_LONGEST_TUPLE = 32
_OPTIONS = {"strict": False, "jit_options": {"pipeline_class": HELPER, "boundscheck": True}}
_MIXED = "A constant list or dict must hold things of one kind, such as numbers or lists of them"
_OPERATORS = {
    f"__{name}__"
    for name in "eq ne lt le gt ge add mul len bool iter getitem contains getattribute".split()
}
_WORD = ir.IntType(64)


class TextType(types.Type):
    """A text is a digest of it, so it can be compared with another and nothing more."""


TEXT = TextType("text")


def word_of(text: str) -> int:
    """What stands for a text in compiled code."""
    return int.from_bytes(hashlib.sha256(text.encode(errors="surrogatepass")).digest()[:7])


class RowType(types.IterableType):
    """A list, or a tuple that is too long or too uneven to be one of numba's."""

    def __init__(self, dtype: Any, is_list: bool) -> None:
        self.dtype, self.is_list = dtype, is_list
        super().__init__(f"constant {'list' if is_list else 'tuple'}({dtype})")

    @property
    def iterator_type(self) -> Any:
        return _RowIterator(self)


class DictType(types.IterableType):
    def __init__(self, keys: RowType, values: RowType) -> None:
        self.keys, self.values, self.dtype = keys, values, keys.dtype
        super().__init__(f"constant dict({keys}, {values})")

    @property
    def iterator_type(self) -> Any:
        return self.keys.iterator_type


class _RowIterator(types.SimpleIteratorType):
    def __init__(self, row: RowType) -> None:
        self.row = row
        super().__init__(f"iter({row})", row.dtype)


model_fields(TextType, ["digest"], lambda _: [types.int64])
model_fields(RowType, ["length", "items"], lambda row: [types.int64, types.CPointer(row.dtype)])
model_fields(DictType, ["keys", "values"], lambda table: [table.keys, table.values])
model_fields(_RowIterator, ["row", "place"], lambda i: [i.row, types.EphemeralPointer(types.int64)])


def _number_type(numbers: list[Any]) -> Any:
    whole = [abs(number) for number in numbers if not isinstance(number, float)]
    if max(whole, default=0) >= (2**63 if len(whole) == len(numbers) else LARGEST_EXACT):
        raise Unsupported("This number is too large. Keep below 2**63, or write it as in 1e30")
    if numbers and all(isinstance(number, bool) for number in numbers):
        return types.boolean
    return types.int64 if len(whole) == len(numbers) else types.float64


def _type_of(values: list[Any]) -> Any:
    """The type that serves for all of these."""
    if all(isinstance(value, int) or type(value) is float for value in values):
        return _number_type(values)
    kind, *others = set(map(type, values))
    if others or not (kind in (str, list, dict) or issubclass(kind, tuple)):
        raise Unsupported(_MIXED)
    if kind is str:
        return TEXT
    items = list(itertools.chain(*values))
    if kind is dict:
        entries = [entry for value in values for entry in value.values()]
        return DictType(RowType(_type_of(items), False), RowType(_type_of(entries), False))
    if kind is list or len(set(map(len, values))) > 1 or len(values[0]) > _LONGEST_TUPLE:
        return RowType(_type_of(items), kind is list)
    check_class(kind)
    return types.BaseTuple.from_types([_type_of(list(c)) for c in zip(*values, strict=True)], kind)


def check_class(kind: type) -> None:
    """Of tuples. Compiled code would pass over an operator that a user has written."""
    operators = {n for each in kind.__mro__[:-2] for n in vars(each) if n in _OPERATORS}
    is_named = hasattr(kind, "_fields") and (not operators or kind.__module__.startswith("tripot."))
    if not (kind is tuple or is_named):
        raise Unsupported(f"{kind.__name__} has operators of its own. Use a plain NamedTuple")


@dataclass(frozen=True, eq=False)
class Constant:
    value: Any

    @property
    def type(self) -> Any:
        if isinstance(self.value, tuple):
            return RowType(_type_of(list(self.value)), False)
        return _type_of([self.value])


typeof_impl.register(Constant)(lambda constant, _: constant.type)


def frozen(value: Any) -> Any:
    """What compiled code reads in place of a value. It raises Unsupported if there is nothing."""
    if value is None or type(value) in (bool, float):
        return value
    if isinstance(value, int):
        _number_type([value])
        return int(value)
    if isinstance(value, tuple):
        return _frozen_tuple(value)
    if type(value) in (str, list, dict):
        _type_of([value])
        return Constant(value)
    if type(value).__module__ == "numpy":
        raise Unsupported("Compiled code reads no NumPy values. Make plain ones with .tolist()")
    kind = type(value).__name__
    raise Unsupported(f"Compiled code reads no {kind}. Use numbers, tuples, lists or dicts of them")


def _frozen_tuple(items: Any) -> Any:
    """numba can go through a tuple only if its items are of one type."""
    check_class(type(items))
    if type(items) is not tuple:
        return type(items)._make(map(frozen, items))
    try:
        common = _type_of(list(items))
    except Unsupported:
        return tuple(map(frozen, items))
    is_even = all(_type_of([item]) == common for item in items)
    is_pair = len(items) == 2 and isinstance(common, types.Number)
    is_short = len(items) <= _LONGEST_TUPLE
    if is_short and (is_even or is_pair) and not isinstance(common, types.BaseTuple):
        return tuple(map(frozen, items))
    return Constant(items)


def _emit(context: Any, module: Any, kind: Any, value: Any, *, stored: bool) -> Any:
    """LLVM's constant for a value: as it lies in memory, or else in a register."""
    model = context.data_model_manager[kind]
    shape = model.get_data_type() if stored else model.get_value_type()
    if kind == TEXT:
        return shape([word_of(value)])
    if isinstance(kind, RowType):
        items = [_emit(context, module, kind.dtype, item, stored=True) for item in value]
        array = ir.ArrayType(context.get_data_type(kind.dtype), len(items))(items)
        start = cgutils.global_constant(module, "constant", array).gep([_WORD(0), _WORD(0)])
        return shape([len(items), start])
    if isinstance(kind, DictType):
        kind, value = (kind.keys, kind.values), (value.keys(), value.values())
    if isinstance(value, tuple):
        parts = zip(kind, value, strict=True)
        return shape([_emit(context, module, *part, stored=stored) for part in parts])
    return shape(float(value) if kind == types.float64 else int(value))


@lower_constant(TextType)
@lower_constant(RowType)
@lower_constant(DictType)
def _lower(context: Any, builder: Any, kind: Any, constant: Constant) -> Any:
    return _emit(context, builder.module, kind, constant.value, stored=False)


@lower_builtin("getiter", RowType)
@lower_builtin("getiter", DictType)
def _iterate(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    iterator = context.make_helper(builder, signature.return_type)
    is_dict = isinstance(signature.args[0], DictType)
    iterator.row = builder.extract_value(values[0], 0) if is_dict else values[0]
    iterator.place = cgutils.alloca_once_value(builder, _WORD(0))
    return iterator._getvalue()


@lower_builtin("iternext", _RowIterator)
@iternext_impl(RefType.UNTRACKED)
def _next(context: Any, builder: Any, signature: Any, values: Any, result: Any) -> None:
    iterator = context.make_helper(builder, signature.args[0], values[0])
    row = context.make_helper(builder, signature.args[0].row, iterator.row)
    place = builder.load(iterator.place)
    result.set_valid(is_valid := builder.icmp_signed("<", place, row.length))
    with builder.if_then(is_valid):
        item = builder.gep(row.items, [place])
        result.yield_(context.unpack_value(builder, signature.args[0].yield_type, item))
        builder.store(builder.add(place, _WORD(1)), iterator.place)


def _emit_item(row: RowType, _: Any) -> Any:
    return row.dtype, lambda context, builder, value, place: context.unpack_value(
        builder, row.dtype, builder.gep(builder.extract_value(value, 1), [place])
    )


@primitive(_emit_item)
def _item(row: Any, place: int) -> Any:
    raise TypeError("only compiled code reads a constant so")


def _item_at(row: Any, index: int) -> Any:
    if not -row._length <= index < row._length:
        raise IndexError
    return _item(row, index + row._length * (index < 0))


def _value_of(table: Any, key: Any) -> Any:
    return _item(table._values, table._keys.index(key))


def _index(row: Any, wanted: Any) -> int:
    for place, item in enumerate(row):
        if item == wanted:
            return place
    raise ValueError


def _count(row: Any, wanted: Any) -> int:
    found = 0
    for item in row:
        found += item == wanted
    return found


def _get(table: Any, key: Any, default: Any = None) -> Any:
    if key in table:
        return table[key]
    return default


@overload(operator.getitem, **_OPTIONS)
def _pick(owner: Any, index: Any) -> Any:
    if isinstance(owner, RowType) and isinstance(index, types.SliceType) and owner.is_list:
        return lambda row, index: list(row)[index]
    if isinstance(owner, RowType) and isinstance(index, types.Integer | types.Boolean):
        return _item_at
    return _value_of if isinstance(owner, DictType) else None


def _offer(operation: Any, kind: type, body: Any) -> None:
    def find(owner: Any, *_: Any, **__: Any) -> Any:
        return body if isinstance(owner, kind) else None

    register = overload_method(kind, operation, **_OPTIONS) if isinstance(operation, str) else None
    (register or overload(operation, **_OPTIONS))(wraps(body)(find))


_offer(len, RowType, lambda row: row._length)
_offer(len, DictType, lambda table: table._keys._length)
_offer(bool, RowType, lambda row: len(row) > 0)
_offer(bool, DictType, lambda table: len(table) > 0)
_offer(operator.contains, RowType, lambda row, item: row.count(item) > 0)
_offer(operator.contains, DictType, lambda table, key: key in table._keys)
_offer(operator.eq, TextType, lambda text, other: text._digest == other._digest)
_offer(operator.ne, TextType, lambda text, other: text._digest != other._digest)
_offer(word_of, TextType, lambda text: text._digest)
_offer("index", RowType, _index)
_offer("count", RowType, _count)
_offer("get", DictType, _get)
_offer("keys", DictType, lambda table: table._keys)
_offer("values", DictType, lambda table: table._values)
_offer("items", DictType, lambda table: list(zip(table._keys, table._values)))  # noqa: B905
