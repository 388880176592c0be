"""Values that compiled code reads from memory, so that other values need no compiling.

They are a strategy's settings, and the constants that its file derives from those. A twin may be
deep in calls, and may serve other values on another thread. So each thread has a pointer to the
values in force, which is kept in Python's thread-specific storage.
"""

import ast
import ctypes
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any

import llvmlite.binding as llvm
from llvmlite import ir
from numba import typeof, types
from numba.core import cgutils
from numba.extending import typeof_impl

from tripot.user_code.compiling.constants import TEXT, DictType, RowType, frozen, word_of
from tripot.user_code.compiling.obstacles import Unsupported
from tripot.user_code.syntax import expression
from tripot_evaluators.jit import Emitter, primitive

_WORD, _POINTER = ir.IntType(64), ir.IntType(8).as_pointer()
_NUMBERS: dict[Any, Any] = {
    types.boolean: ctypes.c_bool,
    types.int64: ctypes.c_int64,
    types.float64: ctypes.c_double,
}
_KEY = "tripot_variables_key"
_kinds: dict[str, Any] = {}


def _make_key() -> None:
    """Compiled code is cached, so it finds the key by name."""
    key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
    ctypes.pythonapi.PyThread_tss_create(ctypes.c_void_p(key))
    llvm.add_symbol(_KEY, key)


_make_key()


@dataclass(frozen=True)
class Variable:
    """All that compiled code knows of a value, and so all that its fingerprint holds."""

    kind: str
    offset: int


typeof_impl.register(Variable)(lambda variable, _: types.TypeRef(_kinds[variable.kind]))


@cache
def _record_of(*kinds: Any) -> Any:
    fields = [(f"part{place}", kind) for place, kind in enumerate(kinds)]
    return type("Record", (ctypes.Structure,), {"_fields_": fields})


def _record(parts: Iterable[Any]) -> Any:
    parts = list(parts)
    return _record_of(*map(type, parts))(*parts)


def _stored(kind: Any, value: Any) -> Any:
    """A value as numba lays it out in memory."""
    if kind in _NUMBERS:
        return _NUMBERS[kind](value)
    if kind == TEXT:
        return ctypes.c_int64(word_of(value))
    if isinstance(kind, RowType):
        items = _record(_stored(kind.dtype, item) for item in value)
        return _record([ctypes.c_int64(len(value)), ctypes.pointer(items)])
    if isinstance(kind, DictType):
        return _record([_stored(kind.keys, value.keys()), _stored(kind.values, value.values())])
    if isinstance(kind, types.BaseAnonymousTuple):
        return _record(map(_stored, kind, value))
    raise Unsupported  # None, or a NamedTuple, whose class belongs in the fingerprint.


class Variables:
    """Whatever a user's function reads by one of these names is a variable, if it can be."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names, self._values, self.words = set(names), list[Any](), bytearray()

    def add(self, kind: Any, value: Any) -> Variable:
        stored, offset = _stored(kind, value), len(self.words)
        self._values.append(stored)  # It holds what the words point to.
        self.words += bytes(stored) + bytes(-ctypes.sizeof(stored) % 8)
        _kinds[str(kind)] = kind
        return Variable(str(kind), offset)

    def stand_in(self, node: ast.expr, thing: Any) -> Variable | None:
        if not any(getattr(part, "id", None) in self._names for part in ast.walk(node)):
            return None
        try:
            return self.add(typeof(frozen(thing)), thing)
        except Unsupported:
            return None


def _use_storage(builder: Any, name: str, result: Any, *values: Any) -> Any:
    key = builder.module.globals.get(_KEY) or ir.GlobalVariable(
        builder.module, _POINTER.pointee, _KEY
    )
    signature = ir.FunctionType(result, [_POINTER] * (1 + len(values)))
    function = cgutils.get_or_insert_function(builder.module, signature, f"PyThread_tss_{name}")
    return builder.call(function, [key, *values])


def _emit_swap(_: Any, builder: Any, address: Any) -> Any:
    before = _use_storage(builder, "get", _POINTER)
    _use_storage(builder, "set", ir.IntType(32), builder.inttoptr(address, _POINTER))
    return builder.ptrtoint(before, _WORD)


@primitive(lambda _: (types.int64, _emit_swap))
def put_in_force(address: int) -> int:
    """Have this thread's twins read the words at an address. Give the address before."""
    raise TypeError("only compiled code has variables")


def _emit_in_force(_: Any, builder: Any) -> Any:
    """It stays the same while a twin runs, so LLVM may ask once."""
    address = _use_storage(builder, "get", _POINTER)
    for attribute in ("readnone", "nounwind"):
        address.callee.attributes.add(attribute)
    return builder.ptrtoint(address, _WORD)


@primitive(lambda: (types.int64, _emit_in_force))
def _in_force() -> int:
    raise TypeError("only compiled code has variables")


def _emit_value(_: Any, variable: Any) -> tuple[Any, Emitter]:
    kind = variable.instance_type
    return kind, lambda context, builder, address, _: context.unpack_value(
        builder, kind, builder.inttoptr(address, context.get_data_type(kind).as_pointer())
    )


@primitive(_emit_value)
def value_at(address: int, variable: Variable) -> Any:
    raise TypeError("only compiled code has variables")


class Reading(ast.NodeTransformer):
    """It turns each name of a variable in `space` into a read of the words in force."""

    def __init__(self, space: dict[str, Any]) -> None:
        self._space = space
        space |= {"_value_at": value_at, "_in_force": _in_force}

    def visit_Name(self, node: ast.Name) -> Any:
        if not isinstance(variable := self._space.get(node.id), Variable):
            return node
        return expression(f"_value_at(_in_force() + {variable.offset}, {node.id})", node)
