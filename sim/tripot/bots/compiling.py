"""Compiling a user's function, with every function of theirs that it calls."""

import ast
import copy
import inspect
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path
from types import CellType, CodeType, FunctionType, ModuleType
from typing import Any

from tripot.bots.asking import BuiltIn
from tripot.bots.reading import USERS_CODE
from tripot.bots.rewrites import HELPERS, rewrite
from tripot.bots.source import Code, Source
from tripot_evaluators.jit import checked
from tripot_evaluators.jit.fingerprint import is_library, is_tripot, names_in

_LONGEST_TUPLE = 300


def _is_users(thing: Any) -> bool:
    if not isinstance(thing, FunctionType | ModuleType):
        return False
    space = thing.__globals__ if isinstance(thing, FunctionType) else vars(thing)
    home = str(space.get("__name__"))
    return USERS_CODE in space or not (is_library(home) or is_tripot(home))


def named_by(function: FunctionType) -> dict[str, Any]:
    """The globals and the outer variables that a function uses."""
    code, space = function.__code__, function.__globals__
    cells = zip(code.co_freevars, function.__closure__ or (), strict=True)
    outer = {name: cell.cell_contents for name, cell in cells}
    return {name: space[name] for name in names_in(code) if name in space} | outer


def _members(module: ModuleType, function: FunctionType) -> dict[str, Any]:
    return {
        name: vars(module)[name] for name in names_in(function.__code__) if name in vars(module)
    }


def _used_by(function: FunctionType) -> list[Any]:
    """All that a function names, by way of the user's modules too."""
    things, opened = list(named_by(function).values()), set()
    for thing in things:
        if isinstance(thing, ModuleType) and _is_users(thing) and thing not in opened:
            opened.add(thing)
            things += _members(thing, function).values()
    return things


def _callees(function: FunctionType) -> list[FunctionType]:
    return [t for t in _used_by(function) if isinstance(t, FunctionType) and _is_users(t)]


def reachable(*functions: Any) -> list[FunctionType]:
    """Those of the user's, and all of the user's that they name in turn."""
    found = [function for function in functions if isinstance(function, FunctionType)]
    for function in found:
        found += [callee for callee in dict.fromkeys(_callees(function)) if callee not in found]
    return list(filter(_is_users, found))


def asked_by(choose: Any) -> list[str]:
    """The built-in strategies that a user's functions name, alone or in a list or a dict."""
    things = [choose, *(thing for function in reachable(choose) for thing in _used_by(function))]
    groups = [list(t.values()) if isinstance(t, dict) else t for t in things]
    things += [item for group in groups if isinstance(group, list | tuple) for item in group]
    return sorted({thing.name for thing in things if isinstance(thing, BuiltIn)})


@lru_cache(maxsize=64)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _definitions(function: FunctionType) -> Iterator[ast.FunctionDef]:
    code = function.__code__
    with suppress(OSError, TypeError, SyntaxError):
        tree = function.__globals__.get(USERS_CODE)
        for node in ast.walk(tree or _parsed("".join(inspect.findsource(function)[0]))):
            if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
                body: Any = [ast.Return(node.body)]
                node = ast.copy_location(ast.FunctionDef("_lambda", node.args, body, []), node)
            elif not (isinstance(node, ast.FunctionDef) and node.name == code.co_name):
                continue
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            arguments = tuple(argument.arg for argument in node.args.args)
            if (first, arguments) == (code.co_firstlineno, code.co_varnames[: code.co_argcount]):
                yield copy.deepcopy(node)


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """A copy of the function as it was written, if that can be told."""
    found = list(_definitions(function))
    return found[0] if len(found) == 1 else None


def _rewritten(function: FunctionType, node: ast.FunctionDef | None, *, recursive: bool) -> Any:
    """None if the function needs no rewriting, or its text is not at hand."""
    original = definition_of(function)
    if not (original and (node := node or copy.deepcopy(original))):
        return None
    rewrite(node, {*named_by(function), *function.__code__.co_varnames}, recursive=recursive)
    if ast.dump(node) == ast.dump(original):
        return None
    node.args.defaults, node.decorator_list = [], []
    tree = ast.fix_missing_locations(ast.Module([node], []))
    module = compile(tree, function.__code__.co_filename, "exec")
    return next(part for part in module.co_consts if isinstance(part, CodeType))


@cache
def _with_defaults(kind: Any) -> Any:
    """numba would make a shorter tuple where a NamedTuple's last fields are left out."""
    fields, space = ", ".join(kind._fields), {"__name__": __name__, "_kind": kind}
    make = eval(f"lambda {fields}: _kind({fields})", space)
    make.__defaults__ = tuple(kind._field_defaults.values())
    return checked(make)


def _frozen(items: Any) -> Any:
    """numba reads a global tuple, but no global list."""
    is_short = isinstance(items, list) and len(items) <= _LONGEST_TUPLE
    return tuple(map(_frozen, items)) if is_short else items


class Twins:
    """Makes the compiled twin of a function. numba compiles it when a kernel first calls it."""

    def __init__(self) -> None:
        self._made: dict[FunctionType | BuiltIn, Any] = {}

    def of(self, function: FunctionType | BuiltIn) -> Any:
        if function not in self._made:
            twin = function.twin() if isinstance(function, BuiltIn) else self.make(function)
            self._made[function] = twin
        return self._made[function]

    def make(self, function: FunctionType, node: ast.FunctionDef | None = None) -> Any:
        """`node` is a changed definition to use in its place."""
        callees = _callees(function)
        recursive = function in callees
        code = _rewritten(function, node, recursive=recursive)
        others = reachable(*(callee for callee in callees if callee is not function))
        if function in others or (recursive and not code):
            raise RecursionError(f"{function.__name__} calls itself by way of another function")
        twin = self._twin(function, code or function.__code__, recursive)
        # numba links a call to itself only if the types are the same, as they are from inside.
        return self._twin(function, code, recursive, twin) if recursive else twin

    def _twin(
        self, function: FunctionType, code: CodeType, recursive: bool, inner: Any = None
    ) -> Any:
        defaults = (*(function.__defaults__ or ()), *[0] * recursive) or None
        space: dict[str, Any] = {"__name__": __name__, **HELPERS}
        cells = {name: CellType() for name in code.co_freevars}
        twin = checked(
            FunctionType(code, space, function.__name__, defaults, tuple(cells.values()))
        )
        for name, thing in named_by(function).items():
            is_itself = thing is function
            space[name] = (inner or twin) if is_itself else self._stand_in(thing, function, {})
        for name, cell in cells.items():
            cell.cell_contents = space[name]
        return twin

    def _stand_in(self, thing: Any, user: FunctionType, modules: dict[Any, Any]) -> Any:
        if isinstance(thing, BuiltIn):
            return self.of(thing)
        if isinstance(thing, list):
            return _frozen(thing)
        if isinstance(thing, type) and getattr(thing, "_field_defaults", None):
            return _with_defaults(thing)
        is_kit = isinstance(thing, ModuleType) and is_tripot(thing.__name__)
        if not (_is_users(thing) or is_kit):
            return thing
        if isinstance(thing, FunctionType):
            return self.of(thing)
        if thing not in modules:
            twin = modules[thing] = ModuleType("twin")
            for name, member in _members(thing, user).items():
                setattr(twin, name, self._stand_in(member, user, modules))
        return modules[thing]


def obstacle(error: Exception, source: Code) -> str:
    """Why numba could not compile a file, in a line."""
    text = re.sub(r"\x1b\[\d+m", "", str(error))
    remarks = (line.strip() for line in text.splitlines())
    reason = next((line for line in remarks if line and "Failed in" not in line), repr(error))
    reason = re.sub(r"function Function\(<.*function (\w+).*", r"\1 for such values", reason)
    said = f"numba says: {reason[:160].rstrip(':. ')}"
    if place := re.search(rf'{re.escape(Path(source.path).name)}", line (\d+)', text):
        lines = source.text.splitlines() if isinstance(source, Source) else []
        code = "".join(f": {line.strip()[:80]}" for line in lines[int(place[1]) - 1 :][:1])
        return f"{said} (line {place[1]}{code})"
    return said
