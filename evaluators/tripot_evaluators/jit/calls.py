"""Calling a kernel by its address, so that a cached engine can run any strategy."""

from typing import Any

from llvmlite import ir
from numba.core import types
from numba.core.types.misc import unliteral

from tripot_evaluators.jit import Emitter, primitive
from tripot_evaluators.jit.structs import numba_type

_WORD = ir.IntType(64)


def entry_address(dispatcher: Any, *arguments: Any) -> int:
    """Compile a kernel that takes these Structs (or `int`) and returns an int. Give its address."""
    kinds = tuple(types.int64 if kind is int else numba_type(kind) for kind in arguments)
    dispatcher.compile(types.int64(*kinds))
    result = dispatcher.overloads[kinds]
    return int(result.library.get_pointer_to_function(result.fndesc.llvm_func_name))


def _status_and_result(context: Any, builder: Any, kinds: Any, address: Any, values: Any) -> Any:
    convention, kinds = context.call_conv, tuple(map(unliteral, kinds))
    signature = convention.get_function_type(types.int64, kinds)
    function = builder.inttoptr(address, signature.as_pointer())
    return convention.call_function(builder, function, types.int64, kinds, values)


def _emit_call(_: Any, *kinds: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, address: Any, *values: Any) -> Any:
        status, result = _status_and_result(context, builder, kinds, address, values)
        with builder.if_then(status.is_error, likely=False):
            context.call_conv.return_status_propagate(builder, status)
        return result

    return types.int64, emit


@primitive(_emit_call)
def call(address: int, *arguments: Any) -> int:
    """Call the kernel at an `entry_address`, and pass on what it raises."""
    raise TypeError("only compiled code can call an address")


def _emit_attempt(_: Any, *kinds: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, address: Any, *values: Any) -> Any:
        status, result = _status_and_result(context, builder, kinds, address, values)
        return builder.select(status.is_error, _WORD(-1), result)

    return types.int64, emit


@primitive(_emit_attempt)
def attempt(address: int, *arguments: Any) -> int:
    """Like `call`, but it gives -1 if the kernel raises."""
    raise TypeError("only compiled code can call an address")


def _emit_call_back(*_: Any) -> tuple[Any, Emitter]:
    signature = ir.FunctionType(_WORD, [_WORD] * 3).as_pointer()
    return types.int64, lambda _, builder, address, *values: builder.call(
        builder.inttoptr(address, signature), values
    )


@primitive(_emit_call_back)
def call_back(address: int, first: int, second: int, third: int) -> int:
    """Call a C function of three 64-bit integers, such as a ctypes callback into Python."""
    raise TypeError("only compiled code can call an address")


def _emit_is_raised(_: Any) -> tuple[Any, Emitter]:
    def emit(_: Any, builder: Any, address: Any) -> Any:
        flag = builder.load_atomic(builder.inttoptr(address, _WORD.as_pointer()), "monotonic", 8)
        return builder.icmp_signed("!=", flag, _WORD(0))

    return types.boolean, emit


@primitive(_emit_is_raised)
def is_raised(address: int) -> bool:
    """Read a 64-bit flag that another thread may set at any time."""
    raise TypeError("only compiled code can poll an address")
