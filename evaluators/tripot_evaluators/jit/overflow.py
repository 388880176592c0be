"""Whole-number arithmetic that raises where 64 bits would not give Python's answer."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import lowering, types

_WIDEST_SHIFT = 63


def _overflows(name: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.extract_value(
        getattr(builder, f"{name}_with_overflow")(left, right), 1
    )


def _shifts_too_far(builder: Any, _: Any, places: Any) -> Any:
    return builder.icmp_unsigned(">", places, places.type(_WIDEST_SHIFT))


def _shifts_bits_out(builder: Any, number: Any, places: Any) -> Any:
    safe = builder.and_(places, places.type(_WIDEST_SHIFT))
    lost = builder.icmp_signed("!=", builder.ashr(builder.shl(number, safe), safe), number)
    return builder.or_(lost, _shifts_too_far(builder, number, places))


def _power_is_no_word(builder: Any, base: Any, exponent: Any) -> Any:
    """Python makes a fraction of a negative exponent."""
    real = ir.DoubleType()
    power = builder.module.declare_intrinsic("llvm.pow", [real])
    size = builder.call(power, [builder.sitofp(base, real), builder.sitofp(exponent, real)])
    too_large = builder.fcmp_ordered(">=", builder.fmul(size, size), real(2.0**126))
    return builder.or_(too_large, builder.icmp_signed("<", exponent, exponent.type(0)))


_CHECKS = {
    operator.add: _overflows("sadd"),
    operator.sub: _overflows("ssub"),
    operator.mul: _overflows("smul"),
    operator.lshift: _shifts_bits_out,
    operator.rshift: _shifts_too_far,
    operator.pow: _power_is_no_word,
}


class CheckedLowering(lowering.Lower):
    def lower_binop(self, resty: Any, expr: Any, op: Any) -> Any:
        signature = self.fndesc.calltypes[expr]
        whole = all(isinstance(kind, types.Integer) for kind in signature.args)
        if op in _CHECKS and whole and signature.return_type == types.int64:
            operands = (self._cast_var(side, types.int64) for side in (expr.lhs, expr.rhs))
            with self.builder.if_then(_CHECKS[op](self.builder, *operands), likely=False):
                self.return_exception(OverflowError, ("a whole number outgrew 64 bits",))
        return super().lower_binop(resty, expr, op)
