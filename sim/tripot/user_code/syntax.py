"""Writing pieces of Python's syntax tree, and walking deep ones."""

import ast
import copy
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
SCOPES = (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)
_DEEPEST_STACK = 20_000
_deepening = threading.RLock()


@contextmanager
def deep_stack() -> Iterator[None]:
    """Each `elif` lies inside the one before, so a long chain makes a tree hundreds deep."""
    with _deepening:
        before = sys.getrecursionlimit()
        sys.setrecursionlimit(max(before, _DEEPEST_STACK))
        try:
            yield
        finally:
            sys.setrecursionlimit(before)


class _Filling(ast.NodeTransformer):
    def __init__(self, parts: dict[str, Any]) -> None:
        self._parts, self._used = parts, set[str]()

    def visit_Expr(self, node: ast.Expr) -> Any:
        part = self._parts.get(getattr(node.value, "id", ""))
        return part if isinstance(part, list) else self.generic_visit(node)

    def visit_Name(self, node: ast.Name) -> Any:
        part = self._parts.get(node.id, node.id)
        if isinstance(part, str):
            return ast.copy_location(ast.Name(part, node.ctx), node)
        is_first = node.id not in self._used
        self._used.add(node.id)
        return part if is_first else copy.deepcopy(part)


def statements(template: str, like: ast.AST, **parts: Any) -> list[Any]:
    """A name in the template stands for its part: another name, an expression or statements.

    The new code takes the line of `like`, so that errors name that.
    """
    tree = ast.parse(template)
    for node in ast.walk(tree):
        ast.copy_location(node, like)
    return list(_Filling(parts).visit(tree).body)


def expression(template: str, like: ast.AST, **parts: Any) -> Any:
    return statements(template, like, **parts)[0].value


def nested_loops(loops: list[ast.comprehension], body: list[Any], like: ast.AST) -> list[Any]:
    """The `for` and `if` of a comprehension, as statements around a body."""
    for loop in reversed(loops):
        for test in reversed(loop.ifs):
            body = statements("if TEST: BODY", like, TEST=test, BODY=body)
        body = statements("for EACH in ALL: BODY", like, EACH=loop.target, ALL=loop.iter, BODY=body)
    return body


def in_own_scope(node: ast.AST) -> Iterator[ast.AST]:
    """All within a function, but not within the functions and comprehensions inside it."""
    waiting = list(ast.iter_child_nodes(node))
    while waiting:
        yield (inner := waiting.pop())
        if not isinstance(inner, SCOPES):
            waiting += ast.iter_child_nodes(inner)


def is_generator(function: ast.FunctionDef) -> bool:
    return any(isinstance(node, ast.Yield | ast.YieldFrom) for node in in_own_scope(function))
