"""numba stops at its first obstacle. With the known ones taken out, it finds the next."""

import ast
from typing import Any

from tripot.user_code.syntax import expression, statements


def _heads(statement: Any) -> list[Any]:
    """The parts that stand on its own lines, and not in a block under it."""
    blocks = ast.stmt | ast.match_case | ast.ExceptHandler
    return [part for part in ast.iter_child_nodes(statement) if not isinstance(part, blocks)]


def _filled_by(statement: ast.stmt) -> set[str]:
    """The names that may have no type without it."""
    if isinstance(statement, ast.AugAssign) and not isinstance(statement.value, ast.List):
        return set()
    nodes: list[Any] = list(ast.walk(statement))
    filled = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    filled += [node.value for node in nodes if getattr(node, "attr", "") in ("append", "extend")]
    named = {node.name for node in nodes if isinstance(node, ast.FunctionDef | ast.alias)}
    return named | {node.id for node in filled if isinstance(node, ast.Name)}


class _Pruning(ast.NodeTransformer):
    def __init__(self, lines: set[int], lost: set[str]) -> None:
        self._lines, self.lost, self._functions = lines, lost, list[str]()

    def _is_hit(self, statement: ast.stmt) -> bool:
        nodes: list[Any] = [node for head in _heads(statement) for node in ast.walk(head)]
        lines = {statement.lineno, *(getattr(node, "lineno", 0) for node in nodes)}
        return bool(lines & self._lines or {getattr(node, "id", "") for node in nodes} & self.lost)

    def visit(self, node: Any) -> Any:
        if not isinstance(node, ast.stmt) or not self._is_hit(node):
            return self.enter(node)
        if isinstance(node, ast.If | ast.While):
            self.lost |= _filled_by(ast.Expr(node.test))
            node.test = expression("_never()", node)
            return self.enter(node)
        self.lost |= _filled_by(node)
        if any(isinstance(inner, ast.Return) for inner in ast.walk(node)):
            self.lost.add(self._functions[-1])
        return statements("raise RuntimeError" if isinstance(node, ast.Return) else "pass", node)

    def enter(self, node: Any) -> Any:
        self._functions.append(getattr(node, "name", None) or self._functions[-1])
        self.generic_visit(node)
        self._functions.pop()
        return node


def prune(function: ast.FunctionDef, lines: set[int], lost: set[str]) -> bool:
    """Drop these lines, and all that need them or a lost name. Tell if its result is known."""
    if function.lineno in lines:
        function.body = statements("raise RuntimeError", function)
        return False
    pruning, known = _Pruning(lines, lost), None
    while (lines or lost) and known != pruning.lost:
        known = pruning.lost.copy()
        pruning.enter(function)
    return function.name not in pruning.lost
