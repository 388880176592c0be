"""The last step of compiling a user's function, once numba has found the type of each value.

An operation that would part from Python is an obstacle. One that parts from it only for some
values, as when a whole number outgrows 64 bits, raises for those, and plain Python takes over.
"""

import operator
from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

from numba import types
from numba.core import errors, ir, lowering
from numba.core.compiler_machinery import register_pass

from tripot.user_code.compiling import arithmetic, operations
from tripot.user_code.compiling.list_types import ListInference
from tripot.user_code.compiling.obstacles import Obstacle, Obstacles, quoted
from tripot_evaluators.jit import checked, primitive
from tripot_evaluators.jit.pipelines import LowerHelper, pipeline

IS_USERS = "_is_users"
"""A global of each function that a user wrote."""
found: ContextVar[list[Obstacle]] = ContextVar("found")
"""Where the obstacles in such functions are gathered."""


class _WatchedContext:
    """numba's own, but that each change of type goes through `cast`."""

    def __init__(self, context: Any, cast: Callable[..., Any]) -> None:
        self.real, self.cast = context, cast

    def __getattr__(self, name: str) -> Any:
        return getattr(self.real, name)


class _Lowering(lowering.Lower):
    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.context: Any = _WatchedContext(self.context, self._cast)
        self._is_test = False

    def _refuse(self, advice: str | None) -> None:
        """A user's function goes on, so that all its obstacles are found at once."""
        if advice and IS_USERS not in self.func_ir.func_id.func.__globals__:
            raise errors.TypingError(quoted(advice))
        if advice:
            found.get().append(Obstacle(self.loc.filename, self.loc.line, advice))

    def _raise_if(self, condition: Any) -> None:
        with self.builder.if_then(condition, likely=False):
            self.return_exception(ArithmeticError)

    def _cast(self, builder: Any, value: Any, source: Any, target: Any) -> Any:
        if not self._is_test:
            self._refuse(operations.loss(source, target))
        if operations.bare(source) == types.int64 and operations.bare(target) == types.float64:
            whole = self.context.real.cast(builder, value, source, types.int64)
            self._raise_if(arithmetic.is_inexact(builder, whole))
        return self.context.real.cast(builder, value, source, target)

    def lower_inst(self, statement: Any) -> None:
        self.loc, self._is_test = statement.loc, isinstance(statement, ir.Branch)
        self._refuse(operations.fault_in(statement, self.typeof))
        super().lower_inst(statement)

    def _number(self, variable: Any) -> Any:
        kind = operations.bare(self.typeof(variable.name))
        return kind if kind in operations.NUMBERS else None

    def _calculate(self, result: Any, operation: Any, kind: Any, values: list[Any]) -> Any:
        value, kind, fails = arithmetic.calculate(
            self.context.real, self.builder, operation, kind, values
        )
        if fails is not None:
            self._raise_if(fails)
        return self._cast(self.builder, value, kind, result)

    def lower_binop(self, result: Any, expression: Any, operation: Any) -> Any:
        sides = expression.lhs, expression.rhs
        kinds = set(map(self._number, sides))
        if None in kinds or operation in (operator.is_, operator.is_not):
            return super().lower_binop(result, expression, operation)
        kind = arithmetic.common_type(operation, kinds)
        values = [self._cast_var(side, kind) for side in sides]
        if operation in arithmetic.DIVISIONS:
            self._raise_if(arithmetic.cannot_divide(self.builder, kind, *values))
        return self._calculate(result, operation, kind, values)

    def lower_expr(self, result: Any, expression: Any) -> Any:
        is_sign = expression.op == "unary" and expression.fn is not operator.not_
        if is_sign and (kind := self._number(expression.value)):
            kind = arithmetic.common_type(expression.fn, {kind})
            value = self._cast_var(expression.value, kind)
            return self._calculate(result, expression.fn, kind, [value])
        return super().lower_expr(result, expression)


@register_pass(mutates_CFG=True, analysis_only=False)
class _LowerAsInPython(LowerHelper):
    _name = "tripot_lower_as_in_python"
    lowering_class = _Lowering


_PIPELINE = pipeline(_LowerAsInPython, ListInference)


def as_in_python(function: Any) -> Any:
    """For kernels to call. It gives Python's answer, or raises."""
    return checked(function, _PIPELINE)


def _emit_stop(context: Any, _: Any) -> Any:
    if found.get():
        raise Obstacles
    return context.get_dummy_value()


@primitive(lambda: (types.none, _emit_stop))
def stop_at_obstacles() -> None:
    """A kernel is lowered after all that it calls. With this in it, no faulty one is cached."""
