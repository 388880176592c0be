"""Cutting words into 16-bit parts, and joining those again, for a number or for each lane.

`quarter` leaves the lanes in the order that is quickest to reach, and `join` puts them back.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types

from tripot_evaluators.jit import Emitter, primitive
from tripot_evaluators.jit.lanes import LanesType, call_llvm, shuffle

_BLOCK_BITS = 128
"""Moving an item is cheap only while it stays within a block of this size."""


def _sorted_in_blocks(items: Sequence[int], per_block: int, rows: int) -> list[int]:
    """The items of some rows, laid end to end: each row's first block, then each one's second."""
    return np.reshape(items, (rows, -1, per_block)).swapaxes(0, 1).ravel().tolist()


def _pair_up(builder: Any, words: Any) -> Any:
    """In each block, put the like quarters of its two words together, as four 32-bit pairs."""
    size = 4 * words.type.count
    quarters = builder.bitcast(words, ir.VectorType(ir.IntType(16), size))
    order = np.arange(size).reshape(-1, 2, 4).swapaxes(1, 2).ravel().tolist()
    paired = shuffle(builder, quarters, quarters, order)
    # Without a fence, LLVM merges this shuffle with the next ones, into more instructions.
    pairs = builder.bitcast(paired, ir.VectorType(ir.FloatType(), size // 2))
    return call_llvm(builder, f"llvm.arithmetic.fence.v{size // 2}f32", pairs.type, pairs)


def _alternate(builder: Any, first: Any, second: Any, odd: int) -> Any:
    """Block by block: the even or the odd pairs of the first vector, then those of the second."""
    order = _sorted_in_blocks(range(2 * first.type.count), _BLOCK_BITS // 32, 2)
    return shuffle(builder, first, second, order[odd::2])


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
        rows = [_pair_up(builder, row) for row in rows]
        first, second = (_alternate(builder, rows[n], rows[n + 1], odd) for n in (0, 2))
        return builder.bitcast(_alternate(builder, first, second, upper), vector.llvm)

    vector = LanesType(types.uint16, word.width)
    return vector, emit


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
    words = _sorted_in_blocks(range(high.width), _BLOCK_BITS // 64, 4)
    order = [words.index(n) + half for n in range(high.width) for half in (0, high.width)]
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
