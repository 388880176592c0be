"""Reading a user's code for what no seed repeats."""

import ast
import re
from types import ModuleType
from typing import Any

from tripot.user_code.call_graph import definition_of, named_by, reachable
from tripot.user_code.file_reads import USERS_CODE

Piece = tuple[ast.AST, dict[str, Any]]
"""Some code, and what its names stand for."""

_LUCK = re.compile(
    r"(_?random|secrets|uuid|numpy\.random|(os|posix|nt)\.urandom|torch\.rand\w*)(\..*)?"
    r"|scipy\.stats\..*\.rvs"
)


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
