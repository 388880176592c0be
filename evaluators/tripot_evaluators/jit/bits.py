"""Single instructions on the bits of a number, or of each lane of a vector."""

from typing import Any

from llvmlite import ir
from numba.core import types

from tripot_evaluators.jit import Emitter, primitive
from tripot_evaluators.jit.lanes import LanesType, as_lanes, call_llvm


def _emit_count(bits: Any) -> tuple[Any, Emitter]:
    if isinstance(bits, LanesType):
        name = f"llvm.ctpop.{bits.suffix}"
        return bits, lambda _, builder, value: call_llvm(builder, name, bits.llvm, value)
    return types.int64, lambda context, builder, value: builder.ctpop(
        context.cast(builder, value, bits, types.int64)
    )


@primitive(_emit_count)
def count(bits: Any) -> Any:
    """How many bits are set: the number of cards in a mask."""
    return int(bits).bit_count()


def _emit_has_at_least(bits: Any, _: Any) -> tuple[Any, Emitter]:
    """Lanes are counted by the byte. One product then puts twice their sum in the upper byte."""
    if not isinstance(bits, LanesType):
        return types.boolean, lambda context, builder, value, least: builder.icmp_signed(
            ">=", builder.ctpop(context.cast(builder, value, bits, types.int64)), least
        )
    pairs = LanesType(types.uint8, 2 * bits.width)

    def emit(context: Any, builder: Any, value: Any, least: Any) -> Any:
        halves = builder.bitcast(value, pairs.llvm)
        counts = call_llvm(builder, f"llvm.ctpop.{pairs.suffix}", pairs.llvm, halves)
        sums = builder.mul(builder.bitcast(counts, bits.llvm), bits.llvm([0x0202] * bits.width))
        bar = builder.mul(least, least.type(0x0200))
        return builder.icmp_signed(">=", sums, as_lanes(context, builder, bar, types.int64, bits))

    return LanesType(types.boolean, bits.width), emit


@primitive(_emit_has_at_least)
def has_at_least(bits: Any, least: int) -> Any:
    """`count(bits) >= least`, in fewer instructions for 16-bit lanes."""
    return int(bits).bit_count() >= least


def _emit_first(bits: Any) -> tuple[Any, Emitter]:
    return types.int64, lambda context, builder, value: builder.cttz(
        context.cast(builder, value, bits, types.int64), ir.IntType(1)(0)
    )


@primitive(_emit_first)
def first(bits: int) -> int:
    """The place of the lowest set bit: the first card of a mask. 64 if there is none."""
    return int(bits & -bits).bit_length() - 1 if bits else 64


def _emit_last(bits: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, value: Any) -> Any:
        word = context.cast(builder, value, bits, types.int64)
        return builder.sub(word.type(63), builder.ctlz(word, ir.IntType(1)(0)))

    return types.int64, emit


@primitive(_emit_last)
def last(bits: int) -> int:
    """The place of the highest set bit. -1 if there is none."""
    return int(bits).bit_length() - 1


def _emit_mirror(bits: Any) -> tuple[Any, Emitter]:
    if isinstance(bits, LanesType):
        name = f"llvm.bitreverse.{bits.suffix}"
        return bits, lambda _, builder, value: call_llvm(builder, name, bits.llvm, value)
    return types.int64, lambda _, builder, value: builder.zext(
        builder.bitreverse(builder.trunc(value, ir.IntType(16))), value.type
    )


@primitive(_emit_mirror)
def mirror(bits: Any) -> Any:
    """The low 16 bits in reverse order."""
    return int(f"{bits & 0xFFFF:016b}"[::-1], 2)
