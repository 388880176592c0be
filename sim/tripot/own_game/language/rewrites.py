"""Two changes to a designer's code: loops that cannot hang, and moves that need no list."""

import ast
from typing import Any

from tripot.user_code.syntax import expression, is_generator, nested_loops, statements

MOST_TURNS_OF_A_LOOP = 10_000_000
_GUARD = f"""
_loops += 1
if _loops > {MOST_TURNS_OF_A_LOOP}:
    raise RuntimeError("this loop has gone round ten million times, and may never end")
"""


class _LoopGuard(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops: list[int] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._loops.append(0)
        self.generic_visit(node)
        if self._loops.pop():
            start = int(ast.get_docstring(node) is not None)
            node.body[start:start] = statements("_loops = 0", node)
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        """Compiled code cannot spread a list over arguments, and `won_by` takes it whole."""
        match node:
            case ast.Call(ast.Name("won_by"), [ast.Starred(seats)]):
                node.args = [seats]
        return self.generic_visit(node)

    def visit_While(self, node: ast.While | ast.For) -> ast.AST:
        self.generic_visit(node)
        if self._loops:
            self._loops[-1] += 1
            node.body[:0] = statements(_GUARD, node)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        """Only a call, such as `itertools.count()`, can give items without end."""
        name = ast.unparse(node.iter.func) if isinstance(node.iter, ast.Call) else "range"
        is_bounded = name in ("range", "enumerate", "zip", "list", "sorted")
        return self.generic_visit(node) if is_bounded else self.visit_While(node)


def guard_loops(tree: ast.Module) -> ast.Module:
    guarded: ast.Module = _LoopGuard().visit(tree)
    return guarded


def _is_list(moves: ast.expr) -> bool:
    """Python adds lists to lists only."""
    match moves:
        case ast.BinOp(first, ast.Add(), second) | ast.IfExp(_, first, second):
            return _is_list(first) and _is_list(second)
    return isinstance(moves, ast.List | ast.ListComp)


class _Offering(ast.NodeTransformer):
    def __init__(self, moves: ast.FunctionDef) -> None:
        self._game, self._yields = moves.args.args[0].arg, is_generator(moves)

    def _offer(self, move: ast.expr) -> list[Any]:
        if isinstance(move, ast.Starred):
            return self._offers(move.value)
        return statements("GAME._offer(MOVE)", move, GAME=self._game, MOVE=move)

    def _offers(self, moves: ast.expr) -> list[Any]:
        """Statements that offer each of these moves."""
        match moves:
            case ast.Tuple(items) | ast.List(items):
                offers = [line for item in items for line in self._offer(item)]
                return offers or statements("pass", moves)
            case ast.BinOp(left, _, right) if _is_list(moves):
                return self._offers(left) + self._offers(right)
            case ast.IfExp(test, yes, no):
                parts = {"TEST": test, "YES": self._offers(yes), "NO": self._offers(no)}
                return statements("if TEST: YES\nelse: NO", moves, **parts)
            case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
                return nested_loops(loops, self._offer(item), moves)
        each = self._offer(expression("_move", moves))
        return statements("for _move in MOVES: OFFER", moves, MOVES=moves, OFFER=each)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> Any:
        """What a function that yields returns is worked out, and dropped."""
        if not node.value:
            return node
        dropped = statements("VALUE", node, VALUE=node.value)
        return (dropped if self._yields else self._offers(node.value)) + statements("return", node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Yield(ast.expr() as move):
                return self._offer(move)
            case ast.YieldFrom(moves):
                return self._offers(moves)
        return node


def offering(moves: ast.FunctionDef) -> None:
    """Change the function `moves` to hand each move to the board, where it gave them back."""
    _Offering(moves).generic_visit(moves)
