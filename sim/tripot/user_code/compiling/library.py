"""Python's built-in functions, written again so that compiled code gives the same or raises."""

import builtins
import math
from typing import Any

from numba import types
from numba.extending import overload

from tripot.user_code.compiling.lowering import as_in_python
from tripot_evaluators.jit import checked, primitive

_FARTHEST = 2**62
_MOST_DIGITS, _NEAR_A_HALF, _LARGEST_ROUNDED = 12, 1e-6, 1e9


def _in_any_order(items: Any) -> Any:
    """For a function whose answer is the same in any order, and which may so take a set."""


@overload(_in_any_order, strict=False)
def _listed(items: Any) -> Any:
    return (lambda items: list(items)) if isinstance(items, types.Set) else (lambda items: items)


def _emit_present(kind: Any) -> Any:
    return kind.type, lambda context, builder, value: context.cast(builder, value, kind, kind.type)


@primitive(_emit_present)
def _present(value: Any) -> Any:
    return value


@overload(bool, strict=False)
def _truth(value: Any) -> Any:
    """Of a value that may be None."""
    if isinstance(value, types.Optional):
        return lambda value: value is not None and bool(_present(value))
    return None


@checked
def _int(number: Any) -> int:
    if not abs(number * 1.0) < 2.0**63:
        raise OverflowError
    return int(number)


@as_in_python
def _float(number: Any) -> float:
    return number * 1.0


@as_in_python
def _abs(number: Any) -> Any:
    return -number if number <= 0 else +number


@as_in_python
def _floor(number: Any) -> int:
    return _int(number // 1)


@as_in_python
def _ceil(number: Any) -> int:
    return -_floor(-number)


@as_in_python
def _round(number: Any) -> int:
    """A half goes to the even side."""
    whole = _int(number)
    over = _abs(number - whole)
    is_further = over > 0.5 or (over == 0.5 and whole % 2 == 1)
    return whole + is_further * (1 if number > 0 else -1)


@as_in_python
def round_to(number: Any, digits: int) -> float:
    """Python rounds the exact decimals, which only it can tell from a half."""
    scale = 10**digits
    scaled = number * 1.0 * scale
    if digits > _MOST_DIGITS or _abs(scaled) > _LARGEST_ROUNDED:
        raise OverflowError
    if _abs(scaled % 1 - 0.5) < _NEAR_A_HALF:
        raise ArithmeticError
    return _round(scaled) / scale


@as_in_python
def _divmod(number: Any, divisor: Any) -> Any:
    return number // divisor, number % divisor


@as_in_python
def _pow(base: Any, exponent: Any) -> Any:
    return base**exponent


def _finite(function: Any) -> Any:
    """Where compiled code gives no finite number, Python raises."""

    @as_in_python
    def finite(number: Any) -> float:
        result = function(number * 1.0)
        if not -math.inf < result < math.inf:
            raise ValueError
        return float(result)

    return finite


@as_in_python
def end_of_range(number: Any) -> Any:
    """numba works out a range's length in 64 bits."""
    if not -_FARTHEST < number < _FARTHEST:
        raise OverflowError
    return number | 0  # numba alone would take a fraction too.


@as_in_python
def _sum(items: Any, start: Any = 0) -> Any:
    total = start
    for item in _in_any_order(items):
        total = total + item
    return total


@as_in_python
def _any(items: Any) -> bool:
    for item in _in_any_order(items):
        if item:
            return True
    return False


@as_in_python
def _all(items: Any) -> bool:
    for item in _in_any_order(items):
        if not item:
            return False
    return True


@as_in_python
def _list(items: Any) -> list[Any]:
    made = []
    for item in items:
        made.append(item)
    return made


@as_in_python
def _reversed(items: Any) -> list[Any]:
    len(items)  # As in Python, it takes nothing that has no length.
    return _list(items)[::-1]


@as_in_python
def max_of_two(first: Any, second: Any) -> Any:
    return second if second > first else first


@as_in_python
def min_of_two(first: Any, second: Any) -> Any:
    return second if second < first else first


def _extreme(better: Any) -> Any:
    @as_in_python
    def extreme(items: Any) -> Any:
        is_first = True
        for item in _in_any_order(items):
            if is_first:
                best, is_first = item, False
            best = better(best, item)
        if is_first:
            raise ValueError
        return best

    return extreme


@as_in_python
def max_by(pairs: list[tuple[Any, Any]]) -> Any:
    """Each pair is a key and its item."""
    best = pairs[0]
    for pair in pairs:
        if pair[0] > best[0]:
            best = pair
    return best[1]


@as_in_python
def min_by(pairs: list[tuple[Any, Any]]) -> Any:
    best = pairs[0]
    for pair in pairs:
        if pair[0] < best[0]:
            best = pair
    return best[1]


@as_in_python
def sorted_by(pairs: list[tuple[Any, Any]], reverse: bool = False) -> list[Any]:
    """An insertion sort: equal keys keep their order, as in Python."""
    made = []
    for end in range(1, len(pairs)):
        place, pair = end, pairs[end]
        while place and (
            pairs[place - 1][0] < pair[0] if reverse else pair[0] < pairs[place - 1][0]
        ):
            pairs[place] = pairs[place - 1]
            place -= 1
        pairs[place] = pair
    for pair in pairs:
        made.append(pair[1])
    return made


@as_in_python
def _sorted(items: Any, reverse: bool = False) -> list[Any]:
    pairs = []
    for item in _in_any_order(items):
        pairs.append((item, item))
    return sorted_by(pairs, reverse)


@as_in_python
def or_else(extreme: Any, items: list[Any], default: Any) -> Any:
    if len(items) == 0:
        return default
    return extreme(items)


@as_in_python
def emptied(items: list[Any]) -> list[Any]:
    """Give what the list held."""
    held = items.copy()
    items.clear()
    return held


@as_in_python
def refill(items: list[Any], others: list[Any]) -> None:
    if len(items) > 0:
        raise ValueError
    items.extend(others)


@as_in_python
def if_set(is_set: bool, value: Any) -> Any:
    if not is_set:
        raise UnboundLocalError
    return value


@as_in_python
def first_of(value: Any, _: Any) -> Any:
    return value


@as_in_python
def never() -> bool:
    """For code that only tells numba a type."""
    return False


_OWN = (_int, _float, _abs, _round, _divmod, _pow, _sum, _any, _all, _list, _reversed, _sorted)
_NUMBAS = (bool, len, range, enumerate, zip, set, print, next)
STAND_INS: dict[Any, Any] = {
    **{function: function for function in _NUMBAS},
    **{getattr(builtins, function.__name__[1:]): function for function in _OWN},
    **{max: _extreme(max_of_two), min: _extreme(min_of_two), math.floor: _floor, math.ceil: _ceil},
    **{getattr(math, n): _finite(getattr(math, n)) for n in ("sqrt", "exp", "log", "tanh")},
}
"""By each function of Python's that compiled code may call: what it calls in its place."""
HELPERS = {
    f"_{function.__name__}": function
    for function in (
        *(round_to, end_of_range, max_of_two, min_of_two, max_by, min_by, sorted_by),
        *(or_else, emptied, refill, if_set, first_of, never),
    )
} | {f"_{function.__name__}": stand_in for function, stand_in in STAND_INS.items()}
"""The globals of rewritten code. `_sum` is what it calls for `sum`."""
