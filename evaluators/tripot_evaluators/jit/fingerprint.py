"""A digest of a function and of all that it uses: other functions, constants, tables and structs.

Comments, line numbers and whatever else stands in the same files do not count.
"""

import hashlib
import pickle
import sys
import sysconfig
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numpy as np

_PLAIN = (type(None), int, float, complex, str, bytes, range, np.generic, np.dtype)
_LIBRARY_FOLDERS = {"site-packages", "dist-packages"}


@cache
def is_installed(file: str) -> bool:
    """Whether a file belongs to Python or to an installed package."""
    path = Path(file)
    homes = (sysconfig.get_path(name) for name in ("stdlib", "platstdlib"))
    in_python = any(map(path.is_relative_to, homes)) or path.parent == Path(sys.base_prefix, "DLLs")
    return in_python or not _LIBRARY_FOLDERS.isdisjoint(path.parts)


def is_tripot(module: str) -> bool:
    return module.partition(".")[0] in ("tripot", "tripot_evaluators", "tripot_strategies")


def is_library(module: str) -> bool:
    """Whether a module is neither Tripot's nor its user's."""
    if module == "__main__" or module not in sys.modules or is_tripot(module):
        return False
    file = getattr(sys.modules[module], "__file__", None)
    return file is None or is_installed(file)


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """The code, and that of the functions and comprehensions inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def names_in(code: CodeType) -> list[str]:
    """The globals and attributes that some code names."""
    return sorted({name for inner in codes_in(code) for name in inner.co_names})


class _Walk:
    def __init__(self) -> None:
        self.digest = hashlib.sha256()
        self._seen: dict[int, tuple[int, Any]] = {}

    def _note(self, *parts: Any) -> None:
        self.digest.update(repr(parts).encode())

    def add(self, thing: Any) -> None:
        thing = getattr(thing, "py_func", thing)
        if isinstance(thing, _PLAIN):
            self._note(type(thing).__name__, thing)
        elif isinstance(thing, tuple | list | set | frozenset | dict):
            self._add_items(thing)
        elif id(thing) in self._seen:
            self._note("again", self._seen[id(thing)][0])
        else:
            self._seen[id(thing)] = len(self._seen), thing
            self._add_object(thing)

    def _add_items(self, items: Any) -> None:
        self._note(type(items).__name__, len(items))
        if isinstance(items, set | frozenset):
            items = sorted(items, key=repr)
        for item in items.items() if isinstance(items, dict) else items:
            self.add(item)

    def _add_object(self, thing: Any) -> None:
        home = thing.__name__ if isinstance(thing, ModuleType) else getattr(thing, "__module__", "")
        if isinstance(thing, np.ndarray) and not thing.dtype.hasobject:
            self._note(thing.dtype, thing.shape)
            self.digest.update(thing.tobytes())
        elif isinstance(thing, CodeType):
            self._note(thing.co_code, thing.co_exceptiontable, thing.co_names, thing.co_varnames)
            self.add(thing.co_consts)
        elif isinstance(thing, ModuleType | FunctionType | type) and is_library(str(home)):
            package = sys.modules.get(str(home).partition(".")[0])
            self._note(home, thing.__name__, getattr(package, "__version__", None))
        elif isinstance(thing, FunctionType):
            self._add_function(thing)
        elif isinstance(thing, type):
            self._add_class(thing)
        elif not isinstance(thing, ModuleType):
            self._add_other(thing)

    def _add_function(self, function: FunctionType) -> None:
        cells = [cell.cell_contents for cell in function.__closure__ or ()]
        self.add([function.__code__, function.__defaults__, function.__kwdefaults__])
        self.add(vars(function))
        names = names_in(function.__code__)
        found = [function.__globals__[name] for name in names if name in function.__globals__]
        self._add_used([*cells, *found], names, set())

    def _add_used(self, things: list[Any], names: list[str], opened: set[int]) -> None:
        """Of a module, only the attributes that are named count."""
        for thing in things:
            self.add(thing)
            is_new = isinstance(thing, ModuleType) and id(thing) not in opened
            if is_new and not is_library(thing.__name__):
                opened.add(id(thing))
                self._add_used([vars(thing)[n] for n in names if n in vars(thing)], names, opened)

    def _add_class(self, kind: type) -> None:
        self._note(kind.__name__, getattr(kind, "_fields", ()))
        self.add([kind.__bases__, getattr(kind, "_field_defaults", None)])
        self.add(getattr(type(kind), "layout", lambda _: None)(kind))
        for name, member in vars(kind).items():
            member = getattr(member, "__func__", getattr(member, "fget", member))
            if name != "__repr__" and (isinstance(member, FunctionType) or name[0] != "_"):
                self.add([name, None if hasattr(member, "__set__") else member])

    def _add_other(self, thing: Any) -> None:
        """What cannot be read is known by its address, and so never looks the same again."""
        if hasattr(thing, "__wrapped__"):
            self.add(thing.__wrapped__)
        elif hasattr(thing, "__dict__") and not is_library(type(thing).__module__):
            self.add([type(thing), vars(thing)])
        else:
            try:
                self.digest.update(pickle.dumps(thing))
            except Exception:
                self._note(thing)


def fingerprint(*things: Any) -> str:
    walk = _Walk()
    walk.add(things)
    return walk.digest.hexdigest()[:24]
