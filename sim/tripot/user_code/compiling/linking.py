"""Finding what each outside name in a user's function stands for."""

import ast
import builtins
import math
from collections.abc import Callable
from types import FunctionType, ModuleType
from typing import Any

from tripot.user_code.call_graph import named_by
from tripot.user_code.compiling.library import HELPERS, STAND_INS
from tripot.user_code.compiling.obstacles import Unsupported
from tripot.user_code.compiling.subset import called
from tripot.user_code.compiling.variables import Variables

_MISSING = object()
_CONSTANT_PARTS = (ast.Dict, ast.Tuple, ast.List, ast.Constant, ast.UnaryOp, ast.unaryop, ast.Load)
_IN_PLACE_OF = {
    "tuple": "Use list() in place of tuple()",
    "map": "Write map() as [f(x) for x in items]",
    "filter": "Write filter() as [x for x in items if ...]",
    "getattr": "Name the field, or keep such numbers in a list",
    "dict": "Only a constant dict is compiled. Keep numbers that change in a list",
    "str": "Compiled code makes no text. Use numbers, and words in card_name or move_name",
}


def is_namespace(thing: Any) -> bool:
    """A module, or a class that only holds constants."""
    return isinstance(thing, ModuleType | type) and thing not in STAND_INS


class Linking(ast.NodeTransformer):
    """Each outside thing gets a name of its own in `space`, where `stand_in` of it is put."""

    def __init__(
        self,
        function: FunctionType,
        own: set[str],
        stand_in: Callable[..., Any],
        variables: Variables,
    ) -> None:
        self._outside = vars(builtins) | named_by(function)
        self._own, self._stand_in, self._variables = own, stand_in, variables
        self.things: dict[str, Any] = {}
        self.space: dict[str, Any] = dict(HELPERS)
        self.obstacles: list[tuple[int, str]] = []

    def _find(self, node: Any) -> Any:
        if isinstance(node, ast.Name) and node.id not in self._own:
            return self._outside.get(node.id, _MISSING)
        if isinstance(node, ast.Attribute) and is_namespace(owner := self._find(node.value)):
            return getattr(owner, node.attr, _MISSING)
        return _MISSING

    def _link(self, node: ast.expr, thing: Any) -> ast.expr:
        if callable(thing) and any(thing is known for known in STAND_INS):
            return ast.copy_location(ast.Name(f"_{thing.__name__}", ast.Load()), node)
        if variable := self._variables.stand_in(node, thing):
            self.space[name := f"variable{len(self.space)}_"] = variable
            return ast.copy_location(ast.Name(name, ast.Load()), node)
        known = (name for name, other in self.things.items() if other is thing)
        name = next(known, f"outside{len(self.things)}_")
        self.things[name] = thing
        try:
            self.space[name] = self._stand_in(thing)
        except Unsupported as error:
            written = ast.unparse(node)
            advice = f"Compiled code has no {written}(). Write it out with numbers and loops"
            is_function = callable(thing) and not error.args
            self.obstacles.append(
                (node.lineno, _IN_PLACE_OF.get(written, advice) if is_function else error.args[0])
            )
        return ast.copy_location(ast.Name(name, ast.Load()), node)

    def visit_Name(self, node: ast.Name | ast.Attribute) -> Any:
        thing = self._find(node) if isinstance(node.ctx, ast.Load) else _MISSING
        return self.generic_visit(node) if thing is _MISSING else self._link(node, thing)

    visit_Attribute = visit_Name

    def visit_Constant(self, node: ast.Constant) -> Any:
        is_plain = node.value is None or type(node.value) in (bool, float)
        is_small = type(node.value) is int and node.value < 2**63
        return node if is_plain or is_small else self._link(node, node.value)

    def visit_Dict(self, node: ast.Dict) -> Any:
        """One that holds nothing of the function's own is a constant."""
        parts = (part for part in ast.walk(node) if not isinstance(part, _CONSTANT_PARTS))
        if not node.keys or any(self._find(part) is _MISSING for part in parts):
            return self.generic_visit(node)
        return self._link(node, eval(compile(ast.Expression(node), "", "eval"), self._outside))

    def visit_Call(self, node: ast.Call) -> Any:
        match self._find(node.func), node.args:
            case builtins.float, [ast.Constant("inf" | "-inf" as text)]:
                return self._link(node, -math.inf if text[0] == "-" else math.inf)
        node.func = self.visit(node.func)
        is_told = called(node) == "_print"
        node.args = [
            a if is_told and isinstance(a, ast.Constant) else self.visit(a) for a in node.args
        ]
        node.keywords = list(map(self.visit, node.keywords))
        return node

    def visit_Expr(self, node: ast.Expr) -> Any:
        return node if isinstance(node.value, ast.Constant) else self.generic_visit(node)

    def visit_Raise(self, node: ast.Raise) -> Any:
        node.exc = node.cause = None  # Only plain Python tells an error.
        return node

    def visit_ExceptHandler(self, node: ast.ExceptHandler) -> Any:
        return node  # Its `try` is the obstacle.

    def visit_Assert(self, node: ast.Assert) -> Any:
        node.msg = None
        return self.generic_visit(node)
