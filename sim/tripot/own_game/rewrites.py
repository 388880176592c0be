"""Two changes to a designer's code: loops that cannot hang, and moves that need no list."""

import ast
from typing import Any

from tripot.bots.rewrites import placed

MOST_TURNS_OF_A_LOOP = 10_000_000
_GUARD = f"""
_loops += 1
if _loops > {MOST_TURNS_OF_A_LOOP}:
    raise RuntimeError("this loop has gone round ten million times, and may never end")
"""


def _statements(text: str, like: ast.AST) -> list[Any]:
    return list(placed(ast.parse(text), like).body)


class _LoopGuard(ast.NodeTransformer):
    def __init__(self) -> None:
        self._loops: list[int] = []

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        self._loops.append(0)
        self.generic_visit(node)
        if self._loops.pop():
            start = int(ast.get_docstring(node) is not None)
            node.body[start:start] = _statements("_loops = 0", node)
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
            node.body[:0] = _statements(_GUARD, node)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        """Only a call, such as `itertools.count()`, can give items without end."""
        name = ast.unparse(node.iter.func) if isinstance(node.iter, ast.Call) else "range"
        is_bounded = name in ("range", "enumerate", "zip", "list", "sorted")
        return self.generic_visit(node) if is_bounded else self.visit_While(node)


def guard_loops(tree: ast.Module) -> ast.Module:
    guarded: ast.Module = _LoopGuard().visit(tree)
    return guarded


def _indented(lines: list[str]) -> list[str]:
    return [f"    {line}" for line in lines or ["pass"]]


def _offers(moves: ast.expr | None, game: str) -> list[str]:
    """Lines that offer each of these moves."""
    text = ast.unparse
    match moves:
        case None:
            return []
        case ast.Tuple(items) | ast.List(items):
            parts = (
                _offers(item.value, game)
                if isinstance(item, ast.Starred)
                else [f"{game}._offer({text(item)})"]
                for item in items
            )
            return [line for part in parts for line in part]
        case ast.BinOp(left, ast.Add(), right):
            return _offers(left, game) + _offers(right, game)
        case ast.IfExp(test, yes, no):
            return [
                f"if {text(test)}:",
                *_indented(_offers(yes, game)),
                "else:",
                *_indented(_offers(no, game)),
            ]
        case ast.ListComp(item, loops) | ast.GeneratorExp(item, loops):
            lines = [f"{game}._offer({text(item)})"]
            for loop in reversed(loops):
                for test in reversed(loop.ifs):
                    lines = [f"if {text(test)}:", *_indented(lines)]
                lines = [f"for {text(loop.target)} in {text(loop.iter)}:", *_indented(lines)]
            return lines
    return [f"for _move in {text(moves)}:", f"    {game}._offer(_move)"]


class _Offering(ast.NodeTransformer):
    def __init__(self, game: str) -> None:
        self._game = game

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Return(self, node: ast.Return) -> Any:
        return _statements("\n".join([*_offers(node.value, self._game), "return"]), node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        if isinstance(node.value, ast.Yield) and node.value.value:
            moves: ast.expr = ast.List([node.value.value])
        elif isinstance(node.value, ast.YieldFrom):
            moves = node.value.value
        else:
            return node
        return _statements("\n".join(_offers(moves, self._game) or ["pass"]), node)


def offering(moves: ast.FunctionDef) -> ast.FunctionDef:
    """The function `moves`, changed to hand each move to the table where it gave them back."""
    _Offering(moves.args.args[0].arg).generic_visit(moves)
    return moves
