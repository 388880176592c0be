"""Comprehensions and inner functions become functions of their own.

Each is handed the variables that it reads from around it. So numba meets no closure, and `any`,
`all`, `next` and `sum` go through their items as lazily as in Python, with no list.
"""

import ast
from typing import Any

from tripot.user_code.compiling.scopes import own_names
from tripot.user_code.compiling.subset import called
from tripot.user_code.syntax import expression, nested_loops, statements

_SHAPES = {
    "list": ("_made = []\nLOOPS\nreturn _made", "_made.append(ITEM)"),
    "_sum": ("_total = 0\nLOOPS\nreturn _total", "_total = _total + ITEM"),
    "_any": ("LOOPS\nreturn False", "if ITEM: return True"),
    "_all": ("LOOPS\nreturn True", "if not ITEM: return False"),
    "_next": ("LOOPS\nraise StopIteration", "return ITEM"),
    "_next or": ("LOOPS\nreturn _default", "return ITEM"),
}
"""A function's body, and what it does with each item."""


class _Lifting(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef) -> None:
        self.functions: list[ast.FunctionDef] = []
        self._taken: dict[str, list[str]] = {}
        scopes = (
            n for n in ast.walk(function) if isinstance(n, ast.FunctionDef | ast.comprehension)
        )
        self._variables = set().union(*map(own_names, scopes))
        self._variables -= {n.name for n in function.body if isinstance(n, ast.FunctionDef)}

    def _lift(self, function: ast.FunctionDef) -> None:
        read = {node.id for node in ast.walk(function) if isinstance(node, ast.Name)}
        taken = self._taken[function.name] = sorted(read & self._variables - own_names(function))
        function.args.args[:0] = map(ast.arg, taken)
        self.functions.append(function)

    def _hand_over(self, call: ast.Call) -> ast.Call:
        call.args[:0] = (expression(name, call) for name in self._taken.get(called(call), ()))
        return call

    def _comprehension(self, node: Any, shape: str, *default: ast.expr) -> ast.Call:
        self.generic_visit(node)
        around, each = _SHAPES[shape]
        loops = nested_loops(node.generators, statements(each, node, ITEM=node.elt), node)
        name = f"_loop{len(self.functions)}"
        (function,) = statements(f"def {name}({'_default' * len(default)}): pass", node)
        function.body = statements(around, node, LOOPS=loops)
        self._lift(function)
        call = expression(f"{name}()", node)
        call.args = list(map(self.visit, default))
        return self._hand_over(call)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        self.generic_visit(node)
        self._lift(node)
        return statements("pass", node)

    def visit_ListComp(self, node: ast.ListComp | ast.GeneratorExp) -> Any:
        return self._comprehension(node, "list")

    visit_GeneratorExp = visit_ListComp

    def visit_Call(self, node: ast.Call) -> Any:
        match called(node), node.args, node.keywords:
            case "_sum" | "_any" | "_all" | "_next" as name, [ast.GeneratorExp() as items], []:
                return self._comprehension(items, name)
            case "_sum", [ast.ListComp() as items], []:
                return self._comprehension(items, "_sum")
            case "_next", [ast.GeneratorExp() as items, default], []:
                return self._comprehension(items, "_next or", default)
        self.generic_visit(node)
        return self._hand_over(node)


def lift(function: ast.FunctionDef) -> list[ast.FunctionDef]:
    """The functions that are taken out of this one. Its inner names must be unique."""
    lifting = _Lifting(function)
    lifting.generic_visit(function)
    return lifting.functions
