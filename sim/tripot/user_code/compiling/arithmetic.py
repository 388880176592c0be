"""LLVM code for arithmetic, with the condition under which its answer is not Python's.

A name that holds a whole number at one time and a fraction at another holds a fraction throughout
in compiled code. That is the same for as long as it stays below 2**53, so that is checked too.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types

from tripot.user_code.compiling.constants import LARGEST_EXACT

DIVISIONS = (operator.truediv, operator.floordiv, operator.mod)
_BITWISE = (operator.and_, operator.or_, operator.xor)
_WORD, _REAL = ir.IntType(64), ir.DoubleType()
_WIDEST_SHIFT, _LEAST = 63, -(2**63)
_HIGHEST_POWER = 1024


def common_type(operation: Any, kinds: set[Any]) -> Any:
    if types.float64 in kinds or operation is operator.truediv:
        return types.float64
    return types.boolean if kinds == {types.boolean} and operation in _BITWISE else types.int64


def is_inexact(builder: Any, whole: Any) -> Any:
    shifted = builder.add(whole, _WORD(LARGEST_EXACT))
    return builder.icmp_unsigned(">", shifted, _WORD(2 * LARGEST_EXACT))


def cannot_divide(builder: Any, kind: Any, number: Any, divisor: Any) -> Any:
    if kind == types.float64:
        return builder.fcmp_ordered("==", divisor, _REAL(0))
    is_zero = builder.icmp_signed("==", divisor, _WORD(0))
    return builder.or_(is_zero, builder.icmp_signed("==", number, _WORD(_LEAST)))


def _overflows(name: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.extract_value(
        getattr(builder, f"{name}_with_overflow")(left, right), 1
    )


def _shifts_too_far(builder: Any, _: Any, places: Any) -> Any:
    return builder.icmp_unsigned(">", places, _WORD(_WIDEST_SHIFT))


def _shifts_bits_out(builder: Any, number: Any, places: Any) -> Any:
    safe = builder.and_(places, _WORD(_WIDEST_SHIFT))
    lost = builder.icmp_signed("!=", builder.ashr(builder.shl(number, safe), safe), number)
    return builder.or_(lost, _shifts_too_far(builder, number, places))


def _size(builder: Any, number: Any) -> Any:
    return builder.call(builder.module.declare_intrinsic("llvm.fabs", [_REAL]), [number])


def _power_is_no_word(builder: Any, base: Any, exponent: Any) -> Any:
    """Python makes a fraction of a negative exponent."""
    power = builder.module.declare_intrinsic("llvm.pow", [_REAL])
    size = builder.call(power, [builder.sitofp(base, _REAL), builder.sitofp(exponent, _REAL)])
    too_large = builder.fcmp_ordered(">=", _size(builder, size), _REAL(2.0**63))
    return builder.or_(too_large, builder.icmp_unsigned(">", exponent, _WORD(_HIGHEST_POWER)))


_WHOLE_FAILURES: dict[Any, Callable[..., Any]] = {
    operator.add: _overflows("sadd"),
    operator.sub: _overflows("ssub"),
    operator.mul: _overflows("smul"),
    operator.neg: lambda builder, number: builder.icmp_signed("==", number, _WORD(_LEAST)),
    operator.lshift: _shifts_bits_out,
    operator.rshift: _shifts_too_far,
    operator.pow: _power_is_no_word,
}


def _power(builder: Any, base: Any, exponent: Any) -> Any:
    """The C library's, as in Python. LLVM's short cuts for it round otherwise."""
    shape = ir.FunctionType(_REAL, [_REAL, _REAL])
    function = cgutils.get_or_insert_function(builder.module, shape, "pow")
    slot = cgutils.alloca_once_value(builder, function)
    return builder.call(builder.load_atomic(slot, "seq_cst", 8), [base, exponent])


def _leaves_the_exact(builder: Any, result: Any, values: list[Any]) -> Any:
    """Or is no number at all. What is beyond them already was a fraction in Python too."""
    fails = builder.fcmp_unordered(">=", _size(builder, result), _REAL(LARGEST_EXACT))
    for value in values:
        is_exact = builder.fcmp_ordered("<=", _size(builder, value), _REAL(LARGEST_EXACT))
        fails = builder.and_(fails, is_exact)
    return builder.or_(fails, builder.fcmp_unordered("uno", result, result))


def calculate(
    context: Any, builder: Any, operation: Any, kind: Any, values: list[Any]
) -> tuple[Any, Any, Any]:
    """The result for values of one type, its own type, and when it is wrong if it ever is."""
    if kind == types.float64 and operation is operator.pow:
        result = _power(builder, *values)
        is_endless = builder.fcmp_ordered("==", _size(builder, result), _REAL(math.inf))
        return result, kind, builder.or_(is_endless, _leaves_the_exact(builder, result, values))
    function = context.typing_context.resolve_value_type(operation)
    signature = function.get_call_type(context.typing_context, (kind,) * len(values), {})
    result, fails = context.get_function(function, signature)(builder, values), None
    if signature.return_type == types.float64:
        fails = _leaves_the_exact(builder, result, values)
    elif kind == types.int64 and operation in _WHOLE_FAILURES:
        fails = _WHOLE_FAILURES[operation](builder, *values)
    return result, signature.return_type, fails
