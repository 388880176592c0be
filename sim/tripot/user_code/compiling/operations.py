"""Which operations, on values of which types, mean the same compiled as in Python.

Each check gives advice, or None if all is well. What numba cannot do at all never comes this far.
"""

import operator
from collections.abc import Callable
from typing import Any

from numba import types
from numba.core import ir

from tripot.user_code.compiling.constants import TEXT, DictType, RowType
from tripot.user_code.compiling.obstacles import MIXTURE

NUMBERS = (types.boolean, types.int64, types.float64)
"""Each can stand for those before it."""
_ORDERINGS = (operator.lt, operator.le, operator.gt, operator.ge)
_EQUALITIES = (operator.eq, operator.ne)
_SET_OPERATORS = (operator.and_, operator.or_, operator.sub, operator.xor)
_METHODS = {
    types.List: "append extend insert pop remove index count clear copy reverse sort",
    types.Set: "add discard remove clear copy",
    types.Array: "",
    types.Number: "",
}
_SEARCHES = ("index", "count", "remove", "get", "discard")

_FRACTION = (
    "A number that may be a fraction is used where a whole one is needed. Divide with //, write "
    "int(), or start the list with 0.0"
)
_UNORDERED = "A set has no fixed order. Go through sorted() of it"
_NESTED = "A list of lists can only be read, set and appended to. Write this out with a loop"
_MEMORY = "Compiled code uses view.memory one number at a time, as in view.memory[0]"
_UNKNOWN = "Compiled code has no such value. Use numbers, tuples and lists"


def bare(kind: Any) -> Any:
    """Reading None as a value raises, so a value that may be None counts as that value."""
    return types.unliteral(kind.type if isinstance(kind, types.Optional) else kind)


def _is_flat(kind: Any) -> bool:
    """numba miscounts the references to a list that lies in another, in all but a few uses."""
    if isinstance(kind := bare(kind), types.BaseTuple):
        return all(map(_is_flat, kind))
    return not isinstance(kind, types.List | types.Set)


def _is_whole(kind: Any) -> bool:
    return all(map(_is_whole, kind)) if isinstance(kind, types.BaseTuple) else kind == types.int64


def _class_of(kind: Any) -> Any:
    return getattr(kind, "instance_class", tuple)


def loss(source: Any, target: Any) -> str | None:
    """Of a value that is made into one of another type."""
    source, target = bare(source), bare(target)
    if source in (target, types.none):
        return None
    if source == types.float64 and isinstance(target, types.Integer):
        return _FRACTION
    if source in NUMBERS and target in NUMBERS:
        return None if NUMBERS.index(source) < NUMBERS.index(target) else _FRACTION
    if isinstance(source, types.BaseTuple) and isinstance(target, types.BaseTuple):
        losses = filter(None, map(loss, source, target))
        return next(losses, None) if _class_of(source) is _class_of(target) else MIXTURE
    if isinstance(source, types.List | types.Set) and type(source) is type(target):
        return None if source.dtype == target.dtype else MIXTURE
    is_opaque = isinstance(source, types.Array | types.SliceType | types.Callable | types.Omitted)
    return None if is_opaque else MIXTURE


def _comparable(left: Any, right: Any, *, ordered: bool = False) -> bool:
    left, right = types.unliteral(left), types.unliteral(right)
    if isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple):
        return all(_comparable(*pair, ordered=ordered) for pair in zip(left, right, strict=False))
    if isinstance(left, types.List) and isinstance(right, types.List):
        return left.dtype == right.dtype and _comparable(left.dtype, right.dtype, ordered=ordered)
    if isinstance(left, types.Set) or left == TEXT:
        return left == right and not ordered
    return left in NUMBERS and right in NUMBERS


def _search(owner: Any, item: Any) -> str | None:
    """Looking for an item among others. numba makes it one of their type first."""
    if isinstance(owner, types.BaseTuple):
        return None if all(_comparable(each, item) for each in owner) else MIXTURE
    held = getattr(owner, "dtype", types.int64)
    if not _comparable(held, item):
        return MIXTURE
    return loss(item, held) if isinstance(owner, types.Set | types.RangeType) else None


def _binary(operation: Any, left: Any, right: Any) -> str | None:
    if operation in (operator.is_, operator.is_not):
        return None  # Only `is None` is let through to here.
    if operation is operator.contains:
        return _search(bare(left), right)
    left, right = bare(left), bare(right)
    if left in NUMBERS and right in NUMBERS:
        return None
    if operation in (*_ORDERINGS, *_EQUALITIES):
        return None if _comparable(left, right, ordered=operation in _ORDERINGS) else MIXTURE
    if isinstance(left, types.Set):
        return None if operation in _SET_OPERATORS and left == right else MIXTURE
    if isinstance(left, types.BaseTuple) and isinstance(right, types.BaseTuple):
        return None if operation is operator.add else MIXTURE
    if isinstance(right, types.List) and operation is operator.mul:
        left, right = right, left
    if not isinstance(left, types.List):
        return _MEMORY if isinstance(left, types.Array) else MIXTURE
    if not _is_flat(left.dtype):
        return _NESTED
    if operation is operator.add:
        return loss(right, left)
    return None if operation is operator.mul and right == types.int64 else _FRACTION


def _attribute(owner: Any, name: str) -> str | None:
    known = next((m.split() for kind, m in _METHODS.items() if isinstance(owner, kind)), [name])
    if name not in known:
        return _MEMORY if isinstance(owner, types.Array) else f"Write .{name} out with a loop"
    if isinstance(owner, types.List) and not _is_flat(owner.dtype) and name != "append":
        return _NESTED
    if isinstance(owner, types.List) and name == "sort":
        return None if _comparable(owner.dtype, owner.dtype, ordered=True) else MIXTURE
    return None


def _item(owner: Any, index: Any, *, changes: bool) -> str | None:
    owner, is_slice = bare(owner), isinstance(index, types.SliceType)
    if isinstance(owner, DictType):
        return _search(owner, index)
    if isinstance(owner, types.Array) and bare(index) != types.int64:
        return _MEMORY
    if is_slice and changes:
        return "Compiled code changes one place of a list at a time. Write a loop, or a new list"
    if is_slice and isinstance(owner, types.List) and not _is_flat(owner.dtype):
        return _NESTED
    return _UNKNOWN if isinstance(owner, types.Record) else None


def _call(function: Any, arguments: list[Any]) -> str | None:
    """The library's own functions are checked as the user's are, so these are numba's."""
    is_method = isinstance(function, types.BoundFunction)
    name = str(function.typing_key) if is_method else ""
    if is_method and any(search in name for search in _SEARCHES) and arguments:
        owner = bare(function.this)
        is_plain = isinstance(owner, types.BaseTuple | types.Container | RowType | DictType)
        if is_plain and len(arguments) > 1 and not isinstance(owner, DictType):
            return "Compiled code looks through a whole list. Slice it first"
        return _search(owner, arguments[0]) if is_plain else None
    is_extending = "extend" in name
    keeps_order = is_extending or getattr(function, "typing_key", None) in (list, enumerate, zip)
    if keeps_order and any(isinstance(bare(argument), types.Set) for argument in arguments):
        return _UNORDERED
    if is_extending:
        item = bare(arguments[0]).iterator_type.yield_type
        return loss(item, function.this.dtype)
    return None


def _value(kind: Any) -> str | None:
    kind = bare(kind)
    if isinstance(kind, types.Number):
        return None if kind in NUMBERS else "This number is too large. Keep below 2**63"
    if isinstance(kind, types.LiteralList):
        return MIXTURE
    if isinstance(kind, types.Set):
        return None if _is_whole(kind.dtype) else "A compiled set holds whole numbers. Use a list"
    if isinstance(kind, types.List):
        return _value(kind.dtype)
    if isinstance(kind, types.BaseTuple):
        return next(filter(None, map(_value, kind)), None)
    return _UNKNOWN if isinstance(kind, types.FunctionType | types.Generator) else None


def _expression(node: Any, type_of: Callable[[Any], Any]) -> str | None:
    match node.op:
        case "binop":
            return _binary(node.fn, type_of(node.lhs), type_of(node.rhs))
        case "inplace_binop" if node.immutable_fn is operator.mul and type_of(node.lhs).mutable:
            return "Write `a = a * n` for a list"
        case "inplace_binop":
            return _binary(node.immutable_fn, type_of(node.lhs), type_of(node.rhs))
        case "unary":
            return _MEMORY if isinstance(type_of(node.value), types.Array) else None
        case "getattr":
            return _attribute(bare(type_of(node.value)), node.attr)
        case "getitem" | "static_getitem":
            index = node.index if node.op == "getitem" else node.index_var
            return index and _item(type_of(node.value), type_of(index), changes=False)
        case "getiter" | "exhaust_iter":
            return _UNORDERED if isinstance(bare(type_of(node.value)), types.Set) else None
        case "call":
            return _call(type_of(node.func), list(map(type_of, node.args)))
    return None


def fault_in(statement: Any, type_named: Callable[[str], Any]) -> str | None:
    """Of a statement of numba's intermediate code."""

    def type_of(variable: Any) -> Any:
        return type_named(variable.name)

    if isinstance(statement, ir.SetItem | ir.StaticSetItem | ir.DelItem):
        owner = bare(type_of(statement.target))
        index = type_of(getattr(statement, "index_var", None) or statement.index)
        if isinstance(statement, ir.DelItem):
            return _item(owner, index, changes=True) or _attribute(owner, "pop")
        held = owner.dtype if isinstance(owner, types.Array) else type_of(statement.value)
        return _item(owner, index, changes=True) or loss(type_of(statement.value), held)
    if isinstance(statement, ir.SetAttr) and isinstance(type_of(statement.target), types.Record):
        return "A setting cannot be changed during a game. Keep the number in the state"
    if isinstance(statement, ir.Assign):
        is_expression = isinstance(statement.value, ir.Expr)
        fault = _expression(statement.value, type_of) if is_expression else None
        return fault or _value(type_of(statement.target))
    return None
