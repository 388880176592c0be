"""Telling a function's own names from those that it takes from outside."""

import ast
import itertools
from typing import Any

from tripot.user_code.syntax import COMPREHENSIONS, in_own_scope


def own_names(scope: Any) -> set[str]:
    """The arguments of a function, a lambda or a comprehension, and the names that it sets."""
    names = set()
    for node in in_own_scope(scope):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.arg | ast.FunctionDef):
            names.add(node.arg if isinstance(node, ast.arg) else node.name)
    return names


class _Renaming(ast.NodeTransformer):
    def __init__(self) -> None:
        self.names: dict[str, str] = {}
        self.made: set[str] = set()
        self._numbers = itertools.count()

    def _within(self, scope: Any) -> Any:
        outer, number = self.names, next(self._numbers)
        self.names = outer | {name: f"{name}__{number}" for name in own_names(scope)}
        self.made |= set(self.names.values())
        self.generic_visit(scope)
        self.names = outer
        return scope

    def visit(self, node: Any) -> Any:
        if isinstance(node, COMPREHENSIONS):  # Its first `in` belongs to the scope around it.
            first = self.visit(node.generators[0].iter)
            node.generators[0].iter = ast.Constant(None)
            self._within(node).generators[0].iter = first
            return node
        if isinstance(node, ast.FunctionDef):
            node.name = self.names.get(node.name, node.name)
        if isinstance(node, ast.FunctionDef | ast.Lambda):
            return self._within(node)
        if isinstance(node, ast.Name):
            node.id = self.names.get(node.id, node.id)
        elif isinstance(node, ast.arg):
            node.arg = self.names.get(node.arg, node.arg)
        return self.generic_visit(node)


def make_names_unique(function: ast.FunctionDef) -> set[str]:
    """Give each name of an inner scope a number, so that code can be moved. Give all own names."""
    renaming = _Renaming()
    renaming.generic_visit(function)
    return own_names(function) | renaming.made


def without_annotations(function: ast.FunctionDef) -> None:
    for node in ast.walk(function):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, ast.FunctionDef):
            node.returns = None
        elif isinstance(node, ast.AnnAssign):
            node.annotation = ast.copy_location(ast.Constant(None), node)
