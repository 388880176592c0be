"""Reading a user's code for what no seed repeats, and for what compiling changes."""

import ast
import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from tripot.bots.compiling import definition_of, named_by, reachable
from tripot.bots.reading import USERS_CODE

Piece = tuple[ast.AST, dict[str, Any]]
"""Some code, and what its names stand for."""

_LUCK = re.compile(
    r"(_?random|secrets|uuid|numpy\.random|(os|posix|nt)\.urandom|torch\.rand\w*)(\..*)?"
    r"|scipy\.stats\..*\.rvs"
)
_KEEPS_ORDER = ("list", "tuple", "enumerate", "zip", "iter")


def pieces_of(*functions: Any) -> list[Piece]:
    """The whole of each file that the functions use, or else each function by itself."""
    pieces: dict[int, Piece] = {}
    for function in reachable(*functions):
        space = function.__globals__
        if USERS_CODE in space:
            pieces[id(space)] = space[USERS_CODE], space
        elif node := definition_of(function):
            pieces[id(function)] = node, named_by(function)
    return list(pieces.values())


def _origins(node: ast.AST, space: dict[str, Any]) -> list[str]:
    """The full names of what a node imports or stands for, such as `numpy.random.rand`."""
    if isinstance(node, ast.Import | ast.ImportFrom):
        prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
        return [prefix + alias.name for alias in node.names]
    if isinstance(node, ast.Attribute):
        return [f"{origin}.{node.attr}" for origin in _origins(node.value, space)]
    if not (isinstance(node, ast.Name) and node.id in space):
        return []
    thing = space[node.id]
    if isinstance(thing, ModuleType):
        return [thing.__name__]
    home = getattr(thing, "__module__", None) or type(getattr(thing, "__self__", thing)).__module__
    return [f"{home}.{getattr(thing, '__name__', '')}"]


def own_luck(pieces: list[Piece]) -> int | None:
    """A line that draws random numbers of its own, or else one that imports the means to."""
    nodes = [
        node
        for tree, space in pieces
        for node in ast.walk(tree)
        if any(map(_LUCK.fullmatch, _origins(node, space)))
    ]
    uses = [node for node in nodes if isinstance(node, ast.expr)]
    return getattr((uses or nodes)[0], "lineno", None) if nodes else None


def _is_set(node: ast.AST, names: set[str]) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_set(node.left, names)
    made = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "set"
    return made or isinstance(node, ast.Set | ast.SetComp) or getattr(node, "id", "") in names


def _read_in_order(node: ast.AST) -> list[ast.expr]:
    if isinstance(node, ast.For | ast.comprehension):
        return [node.iter]
    if not isinstance(node, ast.Call):
        return []
    if isinstance(node.func, ast.Attribute) and node.func.attr == "pop":
        return [node.func.value]
    keyed = any(word.arg == "key" for word in node.keywords)
    return node.args if keyed or getattr(node.func, "id", "") in _KEEPS_ORDER else []


def _asks_for_identity(node: ast.Compare) -> bool:
    is_singleton = ast.unparse(node.comparators[0]) in ("None", "True", "False")
    return isinstance(node.ops[0], ast.Is | ast.IsNot) and not is_singleton


def changed_by_compiling(pieces: list[Piece]) -> Iterator[str]:
    for tree, _ in pieces:
        nodes = list(ast.walk(tree))
        assignments = (n for n in nodes if isinstance(n, ast.Assign) and _is_set(n.value, set()))
        sets = {ast.unparse(node.targets[0]) for node in assignments}
        for node in nodes:
            if isinstance(node, ast.Compare) and _asks_for_identity(node):
                yield f'line {node.lineno} compares with "is", where == is meant'
            for items in _read_in_order(node):
                if _is_set(items, sets):
                    yield f"line {items.lineno} goes through a set, which has no fixed order"
