"""Cutting words into 16-bit parts, and joining those again, for a number or for each lane.

`quarter` leaves the lanes in the order that is quickest to reach, and `join` puts them back.
"""

from typing import Any

from llvmlite import ir
from numba.core import types

from tripot_evaluators.jit import Emitter, primitive
from tripot_evaluators.jit.lanes import LanesType, shuffle


def _merge(builder: Any, first: Any, second: Any, bits: int, upper: int) -> Any:
    """One half of each item of two vectors, in turns: a shift and a blend, with no lane crossed."""
    size = first.type.count * first.type.element.width // bits
    narrow, wide = (
        ir.VectorType(ir.IntType(bits), size),
        ir.VectorType(ir.IntType(2 * bits), size // 2),
    )
    pair, shift = (
        [builder.bitcast(each, wide) for each in (first, second)],
        wide([bits] * wide.count),
    )
    pair = (
        [builder.lshr(pair[0], shift), pair[1]] if upper else [pair[0], builder.shl(pair[1], shift)]
    )
    order = [lane + lane % 2 * size for lane in range(size)]
    return shuffle(
        builder, builder.bitcast(pair[0], narrow), builder.bitcast(pair[1], narrow), order
    )


def _emit_quarter(word: Any, index: Any) -> tuple[Any, Emitter] | None:
    if not isinstance(word, LanesType):
        return types.int64, lambda _, builder, value, place: builder.and_(
            builder.lshr(value, builder.mul(place, place.type(16))), value.type(0xFFFF)
        )
    if not isinstance(index, types.IntegerLiteral):
        return None

    def emit(_: Any, builder: Any, value: Any, __: Any) -> Any:
        size, (upper, odd) = word.width // 4, divmod(index.literal_value, 2)
        rows = [shuffle(builder, value, value, range(n * size, (n + 1) * size)) for n in range(4)]
        halves = [_merge(builder, rows[n], rows[n + 2], 32, upper) for n in range(2)]
        return _merge(builder, halves[0], halves[1], 16, odd)

    return LanesType(types.uint16, word.width), emit


@primitive(_emit_quarter)
def quarter(word: Any, index: int) -> Any:
    """Bits 16 * index and the next 15 of a 64-bit word, or of each lane."""
    return word >> 16 * index & 0xFFFF


def _emit_join(high: Any, _: Any) -> tuple[Any, Emitter]:
    if not isinstance(high, LanesType):
        return types.int64, lambda _, builder, top, bottom: builder.or_(
            builder.shl(top, top.type(16)), builder.and_(bottom, bottom.type(0xFFFF))
        )
    vector = LanesType(types.uint32, high.width)
    size = high.width // 4
    order = [
        4 * (n % size) + n // size + half for n in range(high.width) for half in (0, high.width)
    ]
    return vector, lambda _, builder, top, bottom: builder.bitcast(
        shuffle(builder, bottom, top, order), vector.llvm
    )


@primitive(_emit_join)
def join(high: Any, low: Any) -> Any:
    """Two 16-bit halves as one 32-bit number."""
    return high << 16 | low & 0xFFFF


def _emit_upper_half(word: Any) -> tuple[Any, Emitter]:
    if not isinstance(word, LanesType):
        return types.int64, lambda _, builder, value: builder.lshr(value, value.type(16))

    def emit(_: Any, builder: Any, value: Any) -> Any:
        halves = builder.bitcast(value, LanesType(types.uint16, 2 * word.width).llvm)
        return shuffle(builder, halves, halves, range(1, 2 * word.width, 2))

    return LanesType(types.uint16, word.width), emit


@primitive(_emit_upper_half)
def upper_half(word: Any) -> Any:
    """The upper 16 bits of a 32-bit number, or of each lane."""
    return word >> 16
