"""How a game's structs become the view that users read, and their move a code again."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Kit(NamedTuple):
    view: type
    rules: type
    read: Callable[..., Any]
    """`(view, rules, player)` to the readable view."""
    encode: Callable[..., int]
    """`(view, rules, move)` to the move's code, or FAILED if it is not legal."""
    show: Callable[[Any], str] = str
    read_plain: Callable[..., Any] | None = None
    """In place of `read`, where Python cannot call that."""
