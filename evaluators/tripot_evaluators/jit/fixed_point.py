"""Arithmetic on vectors of signed whole numbers that stand for fractions.

It is exact, so every processor gets the same results. Lanes are 16 bits unless it says otherwise.
"""

from typing import Any

from numba.core import types

from tripot_evaluators.jit import Emitter, primitive
from tripot_evaluators.jit.lanes import Lanes, LanesType, call_llvm, shuffle


def _widened_products(builder: Any, vector: LanesType, left: Any, right: Any) -> Any:
    wide = LanesType(types.int32, vector.width).llvm
    return builder.mul(builder.sext(left, wide), builder.sext(right, wide))


def _emit_add(vector: Any, _: Any) -> tuple[Any, Emitter]:
    name = f"llvm.sadd.sat.{vector.suffix}"
    return vector, lambda _, builder, *pair: call_llvm(builder, name, vector.llvm, *pair)


@primitive(_emit_add)
def saturating_add(left: Lanes, right: Lanes) -> Lanes:
    """A sum that stops at the ends of its range."""
    raise TypeError("only compiled code has vectors")


def _emit_rectified(vector: Any) -> tuple[Any, Emitter]:
    name, zero = f"llvm.smax.{vector.suffix}", vector.llvm(None)
    return vector, lambda _, builder, value: call_llvm(builder, name, vector.llvm, value, zero)


@primitive(_emit_rectified)
def rectified(lanes: Lanes) -> Lanes:
    """Zero in place of each negative lane, of any size."""
    raise TypeError("only compiled code has vectors")


def _emit_high_product(vector: Any, _: Any) -> tuple[Any, Emitter]:
    def emit(_: Any, builder: Any, left: Any, right: Any) -> Any:
        products = _widened_products(builder, vector, left, right)
        return builder.trunc(
            builder.ashr(products, products.type([16] * vector.width)), vector.llvm
        )

    return vector, emit


@primitive(_emit_high_product)
def high_product(left: Lanes, right: Lanes) -> Lanes:
    """The upper 16 bits of each product."""
    raise TypeError("only compiled code has vectors")


def _emit_pair_products(vector: Any, _: Any) -> tuple[Any, Emitter]:
    def emit(_: Any, builder: Any, left: Any, right: Any) -> Any:
        products = _widened_products(builder, vector, left, right)
        halves = (shuffle(builder, products, products, range(n, vector.width, 2)) for n in range(2))
        return builder.add(*halves)

    return LanesType(types.int32, vector.width // 2), emit


@primitive(_emit_pair_products)
def pair_products(left: Lanes, right: Lanes) -> Lanes:
    """The products of each two neighbouring lanes, added up in 32 bits."""
    raise TypeError("only compiled code has vectors")


def _emit_floats(vector: Any) -> tuple[Any, Emitter]:
    result = LanesType(types.float32, vector.width)
    return result, lambda _, builder, value: builder.sitofp(value, result.llvm)


@primitive(_emit_floats)
def floats(lanes: Lanes) -> Lanes:
    raise TypeError("only compiled code has vectors")
