"""The fields and methods of a type, for compiled code to use."""

from collections.abc import Callable
from functools import wraps
from types import FunctionType
from typing import Any

from numba import types
from numba.core.typing.templates import infer_getattr, make_overload_method_template
from numba.extending import make_attribute_wrapper, models, overload, register_model

_methods: dict[str, dict[type, Any]] = {}
"""By name and class. numba takes one entry a name, so methods that share one share a signature."""


def model_fields(kind: type, names: list[str], types_of: Callable[[Any], Any]) -> None:
    """Lay one of numba's types out as a struct. Compiled code reads the field `x` as `_x`."""

    @register_model(kind)
    class Model(models.StructModel):
        def __init__(self, manager: Any, found: Any) -> None:
            super().__init__(manager, found, list(zip(names, types_of(found), strict=True)))

    for name in names:
        make_attribute_wrapper(kind, name, f"_{name}")


def _register(name: str, method: Any) -> None:
    """numba's `overload_method` would claim the name on every NamedTuple, and hide its fields."""
    owners = _methods[name] = {}

    @wraps(method)
    def find(view: Any, *_: Any) -> Any:
        return owners.get(view.instance_class)

    anywhere: Any = make_overload_method_template(types.BaseNamedTuple, name, find, inline="never")

    class OnOwners(anywhere):
        def _resolve(self, kind: Any, attribute: str) -> Any:
            return super()._resolve(kind, attribute) if kind.instance_class in owners else None

    infer_getattr(OnOwners)
    overload(find)(find)


def compile_methods(kind: Any) -> None:
    """Let compiled code call the public methods of a NamedTuple."""
    for name, method in vars(kind).items():
        if isinstance(method, FunctionType) and not name.startswith("_"):
            if name not in _methods:
                _register(name, method)
            _methods[name][kind] = method
