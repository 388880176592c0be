"""SIMD vectors for compiled code, with the usual operators.

They are LLVM's generic vectors, so every processor runs them and gets the same results. A plain
number beside a vector stands for that number in every lane. Integer lanes are unsigned and wrap.
"""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, codegen, config, types
from numba.core.types.misc import unliteral
from numba.core.typing.templates import AbstractTemplate, infer_global
from numba.extending import lower_builtin, models, register_model

from tripot_evaluators.jit import Emitter, primitive

Lanes = Any
"""A vector in compiled code; Python never holds one."""

_FEATURES = codegen.get_host_cpu_features() if config.CPU_FEATURES is None else config.CPU_FEATURES
VECTOR_BITS = 512 if "+avx512bw" in _FEATURES else 256
"""The size of vector to work in. Narrower registers take it in two parts."""

_INDEX = ir.IntType(32)


class LanesType(types.Type):
    def __init__(self, item: Any, width: int) -> None:
        self.item, self.width = item, width
        super().__init__(f"{item}x{width}")

    @property
    def llvm(self) -> Any:
        if isinstance(self.item, types.Float):
            return ir.VectorType(ir.FloatType(), self.width)
        return ir.VectorType(ir.IntType(getattr(self.item, "bitwidth", 1)), self.width)

    @property
    def suffix(self) -> str:
        """How LLVM names this type in an intrinsic."""
        return f"v{self.width}{self.llvm.element.intrinsic_name}"


@register_model(LanesType)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, kind.llvm)


def first_vector(*kinds: Any) -> LanesType | None:
    return next((kind for kind in kinds if isinstance(kind, LanesType)), None)


def call_llvm(builder: Any, name: str, result: Any, *values: Any) -> Any:
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, name), values)


def shuffle(builder: Any, first: Any, second: Any, order: Any) -> Any:
    order = list(order)
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(order))(order))


def as_lanes(context: Any, builder: Any, value: Any, kind: Any, vector: LanesType) -> Any:
    if isinstance(kind, LanesType):
        return value
    item = context.cast(builder, value, kind, vector.item)
    single = builder.insert_element(vector.llvm(None), item, _INDEX(0))
    return shuffle(builder, single, single, [0] * vector.width)


def _define(function: Any, instruction: str, float_instruction: str = "") -> None:
    compares = not instruction[0].isalpha()

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, _: Any) -> Any:
            vector = first_vector(*arguments)
            if vector is None:
                return None
            result = LanesType(types.boolean, vector.width) if compares else vector
            return result(*map(unliteral, arguments))

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        vector = first_vector(*signature.args)
        assert vector is not None
        pairs = zip(values, signature.args, strict=True)
        left, right = (as_lanes(context, builder, value, kind, vector) for value, kind in pairs)
        floating = isinstance(vector.item, types.Float)
        if compares:
            if floating:
                return builder.fcmp_ordered(instruction, left, right)
            compare = builder.icmp_signed if vector.item.signed else builder.icmp_unsigned
            return compare(instruction, left, right)
        return getattr(builder, float_instruction if floating else instruction)(left, right)

    infer_global(function)(Template)
    for kinds in ((LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)):
        lower_builtin(function, *kinds)(lower)


for _name, _instructions in {
    "add": ("add", "fadd"),
    "sub": ("sub", "fsub"),
    "mul": ("mul", "fmul"),
    "and": ("and_",),
    "or": ("or_",),
    "xor": ("xor",),
    "lshift": ("shl",),
    "rshift": ("lshr",),
}.items():
    _define(getattr(operator, f"__{_name}__"), *_instructions)
    _define(getattr(operator, f"__i{_name}__"), *_instructions)
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "gt": ">", "ge": ">="}.items():
    _define(getattr(operator, _name), _sign)


def _emit_where(condition: Any, yes: Any, no: Any) -> tuple[Any, Emitter]:
    if not isinstance(condition, LanesType):
        result = types.float64 if isinstance(yes, types.Float) else types.int64
        return result, lambda context, builder, test, first, second: builder.select(
            context.cast(builder, test, condition, types.boolean),
            context.cast(builder, first, yes, result),
            context.cast(builder, second, no, result),
        )
    vector = first_vector(yes, no) or LanesType(types.uint16, condition.width)
    return vector, lambda context, builder, test, first, second: builder.select(
        test,
        as_lanes(context, builder, first, yes, vector),
        as_lanes(context, builder, second, no, vector),
    )


@primitive(_emit_where)
def where(condition: Any, yes: Any, no: Any) -> Any:
    """A choice without a branch, lane by lane. Two plain numbers give 16-bit lanes."""
    return yes if condition else no


def _emit_spread(number: Any, item: Any, width: Any) -> tuple[Any, Emitter] | None:
    if not isinstance(width, types.IntegerLiteral):
        return None
    vector = LanesType(item.dtype, width.literal_value)
    return vector, lambda context, builder, value, *_: as_lanes(
        context, builder, value, number, vector
    )


@primitive(_emit_spread)
def spread(number: float, item: Any, width: int) -> Lanes:
    """The same number in every lane."""
    return np.full(width, number, item)


def _place(context: Any, builder: Any, kind: Any, array: Any, start: Any, vector: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [start]), vector.llvm.as_pointer())


def _emit_load(array: Any, _: Any, width: Any) -> tuple[Any, Emitter] | None:
    if not isinstance(width, types.IntegerLiteral):
        return None
    vector = LanesType(array.dtype, width.literal_value)
    return vector, lambda context, builder, values, start, _: builder.load(
        _place(context, builder, array, values, start, vector), align=1
    )


@primitive(_emit_load)
def load(array: Any, start: int, width: int) -> Lanes:
    """`width` items from a contiguous array, with no check of its bounds."""
    return array.ravel()[start : start + width]


def _emit_store(array: Any, _: Any, vector: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, values: Any, start: Any, lanes: Any) -> Any:
        builder.store(lanes, _place(context, builder, array, values, start, vector), align=1)
        return context.get_dummy_value()

    return types.none, emit


@primitive(_emit_store)
def store(array: Any, start: int, lanes: Lanes) -> None:
    """Write the lanes' bytes from item `start` on, with no check of the array's bounds."""
    array.ravel()[start : start + len(lanes)] = lanes


def _emit_view(lanes: Any, item: Any) -> tuple[Any, Emitter]:
    vector = LanesType(item.dtype, lanes.width * lanes.item.bitwidth // item.dtype.bitwidth)
    return vector, lambda _, builder, value, __: builder.bitcast(value, vector.llvm)


@primitive(_emit_view)
def view_as(lanes: Lanes, item: Any) -> Lanes:
    """The same bits, cut into lanes of another type."""
    return lanes.view(item)


def _emit_how_many(flags: Any) -> tuple[Any, Emitter]:
    def emit(context: Any, builder: Any, value: Any) -> Any:
        if not isinstance(flags, LanesType):
            return context.cast(builder, value, flags, types.int64)
        word = builder.zext(builder.bitcast(value, ir.IntType(flags.width)), ir.IntType(64))
        return builder.ctpop(word)

    return types.int64, emit


@primitive(_emit_how_many)
def how_many(flags: Any) -> int:
    """The number of lanes in which a comparison holds."""
    return int(flags)


def _emit_multiply_add(left: Any, right: Any, vector: Any) -> tuple[Any, Emitter]:
    return vector, lambda context, builder, first, second, addend: call_llvm(
        builder,
        f"llvm.fma.{vector.suffix}",
        vector.llvm,
        as_lanes(context, builder, first, left, vector),
        as_lanes(context, builder, second, right, vector),
        addend,
    )


@primitive(_emit_multiply_add)
def multiply_add(left: Any, right: Any, addend: Lanes) -> Lanes:
    """`left * right + addend`, rounded once on every processor."""
    return left * right + addend


def _emit_total(vector: Any) -> tuple[Any, Emitter]:
    def emit(_: Any, builder: Any, value: Any) -> Any:
        add = builder.fadd if isinstance(vector.item, types.Float) else builder.add
        while (half := value.type.count // 2) >= 1:
            low = shuffle(builder, value, value, range(half))
            value = add(low, shuffle(builder, value, value, range(half, 2 * half)))
        return builder.extract_element(value, _INDEX(0))

    return vector.item, emit


@primitive(_emit_total)
def total(lanes: Lanes) -> Any:
    """The sum of the lanes, always added in the same order."""
    return lanes.sum()
