"""Flat records with named fields, declared as annotated classes.

A subclass starts with its parent's fields, so the parent is a view of its first bytes.
"""

import ctypes
from functools import cache
from typing import Annotated, Any, TypeVar, cast, get_args, get_origin, get_type_hints

import numba
import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import typeof_impl
from numpy.typing import NDArray

from tripot_evaluators.jit import Emitter, primitive

Array = NDArray[Any]
WORDS = types.int64[::1]
_CACHE_LINE = 64
_BYTES = ir.IntType(8).as_pointer()


class _StructClass(type):
    def layout(cls) -> np.dtype[Any]:
        return dtype_of(cls)


class Struct(metaclass=_StructClass):
    """Fields: `int`, `float`, `bool`, Structs, NamedTuples or `Annotated[Array, item, *shape]`."""


S = TypeVar("S", bound=Struct)


def _field(hint: Any) -> np.dtype[Any]:
    if get_origin(hint) is Annotated:
        _, item, *shape = get_args(hint)
        return np.dtype((_field(item), tuple(shape)))
    if isinstance(hint, _StructClass) or hasattr(hint, "_fields"):
        return dtype_of(hint)
    return np.dtype(np.int64 if hint is int else hint)


@cache
def dtype_of(kind: Any) -> np.dtype[Any]:
    hints = get_type_hints(kind, include_extras=True)
    if taken := [name for name in hints if hasattr(np.void, name)]:
        raise TypeError(f"numpy hides the fields {taken} of {kind.__name__} from Python")
    fields = [(name, _field(hint)) for name, hint in hints.items()]
    return np.dtype((np.record, np.dtype(fields, align=True)))


@cache
def numba_type(kind: Any) -> Any:
    return numba.from_dtype(dtype_of(kind))


@typeof_impl.register(_StructClass)
def _typeof_class(kind: Any, _: Any) -> Any:
    return types.DType(numba_type(kind))


def new_array(kind: Any, length: int) -> Any:
    """Zeroed structs that start on a cache line, which keeps vector loads whole."""
    size = dtype_of(kind).itemsize * length
    memory = np.zeros(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype_of(kind))


def new(kind: type[S]) -> S:
    return cast(S, new_array(kind, 1)[0])


def _emit_scratch(kind: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, *_: Any) -> Any:
        memory = cgutils.alloca_once(builder, ir.IntType(8), size=kind.dtype.size, zfill=False)
        memory.align = _CACHE_LINE
        return builder.bitcast(memory, context.get_value_type(kind.dtype))

    return kind.dtype, emit


@primitive(_emit_scratch)
def scratch(kind: type[S]) -> S:
    """A struct on the stack. It starts with any contents, and must not be returned."""
    return new(kind)


def _emit_address(record: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, value: Any) -> Any:
        if isinstance(record, types.Array):
            value = context.make_array(record)(context, builder, value).data
        return builder.ptrtoint(value, ir.IntType(64))

    return types.int64, emit


@primitive(_emit_address)
def address_of(record: Any) -> int:
    """Where a struct or an array lies. The caller keeps it alive."""
    return int(np.frombuffer(record, np.uint8).ctypes.data)


def _emit_at(_: Any, kind: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, address: Any, _: Any) -> Any:
        return builder.inttoptr(address, context.get_value_type(kind.dtype))

    return kind.dtype, emit


@primitive(_emit_at)
def struct_at(address: int, kind: type[S]) -> S:
    memory: Any = (ctypes.c_char * dtype_of(kind).itemsize).from_address(int(address))
    return cast(S, np.frombuffer(memory, dtype_of(kind))[0])


def _emit_clear(record: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, value: Any) -> Any:
        size = context.get_constant(types.intp, record.size)
        cgutils.memset(builder, builder.bitcast(value, _BYTES), size, 0)
        return context.get_dummy_value()

    return types.none, emit


@primitive(_emit_clear)
def clear(record: Any) -> None:
    ctypes.memset(address_of(record), 0, record.nbytes)


def _emit_copy(source: Any, target: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, origin: Any, destination: Any) -> Any:
        size = context.get_constant(types.intp, min(source.size, target.size))
        cgutils.raw_memcpy(builder, destination, origin, size, 1)
        return context.get_dummy_value()

    return types.none, emit


@primitive(_emit_copy)
def copy_into(source: Any, target: Any) -> None:
    """Copy the fields that two related structs share."""
    ctypes.memmove(address_of(target), address_of(source), min(source.nbytes, target.nbytes))


def array_at(context: Any, builder: Any, address: Any, length: Any) -> Any:
    """LLVM code for an array of whole numbers that owns no memory."""
    array, size = context.make_array(WORDS)(context, builder), ir.IntType(64)(8)
    data = builder.inttoptr(address, array.data.type)
    context.populate_array(
        array, data=data, shape=[length], strides=[size], itemsize=size, meminfo=None
    )
    return array._getvalue()


@primitive(lambda *_: (WORDS, array_at))
def words_at(address: int, length: int) -> Any:
    """The whole numbers that lie at an address. In Python they are a memoryview."""
    memory: Any = (ctypes.c_char * (8 * length)).from_address(int(address))
    return memoryview(memory).cast("B").cast("q")


def _emit_words(record: Any) -> tuple[Any, Emitter]:
    word = ir.IntType(64)
    return WORDS, lambda context, builder, value: array_at(
        context, builder, builder.ptrtoint(value, word), word(record.size // 8)
    )


@primitive(_emit_words)
def words_of(record: Any) -> Any:
    """A struct, read as whole numbers."""
    return words_at(address_of(record), record.nbytes // 8)
