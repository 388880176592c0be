"""A user's functions: what each one names, and how it was written."""

import ast
import copy
import inspect
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any

from tripot.user_code.file_reads import USERS_CODE
from tripot.user_code.syntax import deep_stack
from tripot_evaluators.jit.fingerprint import is_library, is_tripot, names_in


def is_users(thing: Any) -> bool:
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


def used_by(function: FunctionType) -> list[Any]:
    """All that a function names, by way of the user's modules too."""
    things, opened = list(named_by(function).values()), set()
    for thing in things:
        if isinstance(thing, ModuleType) and is_users(thing) and thing not in opened:
            opened.add(thing)
            things += [vars(thing)[n] for n in names_in(function.__code__) if n in vars(thing)]
    return things


def callees(function: FunctionType) -> list[FunctionType]:
    return [t for t in used_by(function) if isinstance(t, FunctionType) and is_users(t)]


def reachable(*functions: Any) -> list[FunctionType]:
    """Those of the user's, and all of the user's that they name in turn."""
    found = [function for function in functions if isinstance(function, FunctionType)]
    for function in found:
        found += [callee for callee in dict.fromkeys(callees(function)) if callee not in found]
    return list(filter(is_users, found))


@lru_cache(maxsize=64)
def _parsed(text: str) -> ast.Module:
    return ast.parse(text)


def _definitions(function: FunctionType) -> Iterator[ast.FunctionDef]:
    code = function.__code__
    with suppress(OSError, TypeError, SyntaxError):
        tree = function.__globals__.get(USERS_CODE)
        for node in ast.walk(tree or _parsed("".join(inspect.findsource(function)[0]))):
            if isinstance(node, ast.Lambda) and code.co_name == "<lambda>":
                body: Any = [ast.copy_location(ast.Return(node.body), node)]
                node = ast.copy_location(ast.FunctionDef("_lambda", node.args, body, []), node)
            elif not (isinstance(node, ast.FunctionDef) and node.name == code.co_name):
                continue
            first = min([node.lineno, *(part.lineno for part in node.decorator_list)])
            arguments = tuple(argument.arg for argument in node.args.args)
            if (first, arguments) == (code.co_firstlineno, code.co_varnames[: code.co_argcount]):
                yield node


def definition_of(function: FunctionType) -> ast.FunctionDef | None:
    """A copy of the function as it was written, if that can be told."""
    found = list(_definitions(function))
    with deep_stack():
        return copy.deepcopy(found[0]) if len(found) == 1 else None
