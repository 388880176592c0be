"""Variables that may be read before they are set. Python raises there, where numba reads 0."""

import ast
from typing import Any

from tripot.user_code.compiling.scopes import own_names
from tripot.user_code.syntax import expression, statements

_JUMPS = (ast.Return, ast.Raise, ast.Break, ast.Continue)


def _names(nodes: list[Any], use: type) -> list[ast.Name]:
    found = (name for node in nodes for name in ast.walk(node) if isinstance(name, ast.Name))
    return [name for name in found if isinstance(name.ctx, use)]


def _targets(statement: Any) -> set[str]:
    nodes = statement.targets if isinstance(statement, ast.Assign) else []
    nodes = [statement.target] if isinstance(statement, ast.For) else nodes
    return {name.id for name in _names(nodes, ast.Store)}


def _doubts(block: list[Any], unset: set[str], found: set[ast.Name]) -> set[str]:
    """Add the reads of what may be unset to `found`, and give what may be unset at the end."""
    for statement in block:
        head = getattr(statement, "iter", None) or getattr(statement, "test", statement)
        updated = [statement.target] if isinstance(statement, ast.AugAssign) else []
        reads = _names([head, getattr(statement, "target", head)], ast.Load) + updated
        found |= {name for name in reads if isinstance(name, ast.Name) and name.id in unset}
        if isinstance(statement, ast.If):
            unset = _doubts(statement.body, unset, found) | _doubts(statement.orelse, unset, found)
        elif isinstance(statement, ast.For | ast.While):
            _doubts(statement.body, unset - _targets(statement), found)
            _doubts(statement.orelse, unset, found)
        else:
            unset = set() if isinstance(statement, _JUMPS) else unset - _targets(statement)
    return unset


class _Watching(ast.NodeTransformer):
    """Each doubtful variable gets a flag, which is raised wherever it is set."""

    def __init__(self, doubts: set[ast.Name]) -> None:
        self._doubts, self.names = doubts, {name.id for name in doubts}

    def flags(self, names: set[str], value: bool, like: ast.AST) -> list[Any]:
        return statements(
            "\n".join(f"_has_{n} = {value}" for n in sorted(names & self.names)), like
        )

    def visit_Name(self, node: ast.Name) -> Any:
        if node in self._doubts and isinstance(node.ctx, ast.Load):
            return expression(f"_if_set(_has_{node.id}, {node.id})", node)
        return node

    def visit_Assign(self, node: ast.Assign) -> Any:
        return [self.generic_visit(node), *self.flags(_targets(node), True, node)]

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        check = f"_if_set(_has_{node.target.id}, 0)" if node.target in self._doubts else ""
        return [*statements(check, node), self.generic_visit(node)]

    def visit_For(self, node: ast.For) -> Any:
        self.generic_visit(node)
        node.body[:0] = self.flags(_targets(node), True, node)
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        self.generic_visit(node)
        if node.target.id not in self.names:
            return node
        flag = f"(_has_{node.target.id} := True if _never() else True)"
        return expression(f"_first_of(VALUE, {flag})", node, VALUE=node)


def watch_unset(function: ast.FunctionDef) -> None:
    """Make a function with no inner scopes raise where it reads a variable that is not set."""
    doubts: set[ast.Name] = set()
    _doubts(function.body, own_names(function) - {a.arg for a in function.args.args}, doubts)
    watching = _Watching(doubts)
    watching.generic_visit(function)
    function.body[:0] = watching.flags(watching.names, False, function)
