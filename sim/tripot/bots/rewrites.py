"""Everyday Python that numba lacks, written again in terms that it has."""

import ast
from typing import Any

from tripot_evaluators.jit import checked

_DEEPEST = 200
_KEYED = ("max", "min", "sorted")


@checked
def _max_by(pairs: list[tuple[Any, Any]]) -> Any:
    best = pairs[0]
    for pair in pairs:
        if pair[0] > best[0]:
            best = pair
    return best[1]


@checked
def _min_by(pairs: list[tuple[Any, Any]]) -> Any:
    best = pairs[0]
    for pair in pairs:
        if pair[0] < best[0]:
            best = pair
    return best[1]


@checked
def _sorted_by(pairs: list[tuple[Any, Any]], reverse: bool = False) -> list[Any]:
    """An insertion sort: equal keys keep their order, as in Python."""
    for end in range(1, len(pairs)):
        place, pair = end, pairs[end]
        while place and (
            pairs[place - 1][0] < pair[0] if reverse else pair[0] < pairs[place - 1][0]
        ):
            pairs[place] = pairs[place - 1]
            place -= 1
        pairs[place] = pair
    return [pair[1] for pair in pairs]


@checked
def _found(flag: list[bool], value: Any) -> bool:
    flag[0] = bool(value)
    return flag[0]


HELPERS = {"_ALWAYS": True} | {f.__name__: f for f in (_max_by, _min_by, _sorted_by, _found)}
"""The globals that rewritten code needs."""


def placed(node: Any, like: ast.AST) -> Any:
    """New code takes the line of what it stands for, so that numba's errors name that."""
    for inner in ast.walk(node):
        ast.copy_location(inner, like)
    return node


def _expression(text: str) -> Any:
    return ast.parse(text, mode="eval").body


def _with_key(call: ast.Call, name: str, key: ast.expr) -> ast.expr:
    """`max(items, key=f)` becomes `_max_by([(f(item), item) for item in items])`."""
    items = call.args[0] if len(call.args) == 1 else ast.List(call.args, ast.Load())
    item, score = "_item", f"({ast.unparse(key)})(_item)"
    if isinstance(key, ast.Lambda) and len(key.args.args) == 1:
        item, score = key.args.args[0].arg, ast.unparse(key.body)
    others = "".join(f", {ast.unparse(word)}" for word in call.keywords if word.arg != "key")
    return _expression(
        f"_{name}_by([(({score}), {item}) for {item} in ({ast.unparse(items)})]{others})"
    )


def _any_or_all(name: str, items: ast.GeneratorExp) -> ast.expr:
    """Once the answer is known, no further item is worked out."""
    wanted = f"{'' if name == 'any' else 'not'} ({ast.unparse(items.elt)})"
    loops = " ".join(ast.unparse(loop) for loop in items.generators)
    first = ast.unparse(items.generators[0].iter)
    loops = loops.replace(f" in {first}", f" in {first} if not _flag[0]", 1)
    hits = f"[0 for _flag in ([False],) {loops} if not _flag[0] if _found(_flag, {wanted})]"
    return _expression(f"len({hits}) {'>' if name == 'any' else '=='} 0")


class _Rewriter(ast.NodeTransformer):
    def __init__(self, own_names: set[str], recursive: str) -> None:
        self._own_names, self._recursive = own_names, recursive

    def visit_Call(self, node: ast.Call) -> Any:
        name = getattr(node.func, "id", "")
        lazy = [part for part in node.args[:1] if isinstance(part, ast.GeneratorExp)]
        self.generic_visit(node)
        key = next((word.value for word in node.keywords if word.arg == "key"), None)
        if name and name == self._recursive:
            node.keywords.append(placed(ast.keyword("_depth", _expression("_depth + 1")), node))
        elif name in self._own_names:
            return node
        elif name in ("any", "all") and lazy:
            return placed(_any_or_all(name, lazy[0]), node)
        elif name in _KEYED and key and node.args:
            return placed(_with_key(node, name, key), node)
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> ast.expr:
        """numba loses the value of `name := ...` unless it comes out of a branch."""
        self.generic_visit(node)
        value = ast.unparse(node.value)
        node.value = placed(_expression(f"({value}) if _ALWAYS else ({value})"), node)
        return node

    def visit_GeneratorExp(self, node: ast.GeneratorExp) -> ast.expr:
        self.generic_visit(node)
        return ast.copy_location(ast.ListComp(node.elt, node.generators), node)


def rewrite(function: ast.FunctionDef, own_names: set[str], *, recursive: bool) -> None:
    """A function that calls itself gains an argument `_depth`, lest it outgrow the stack."""
    _Rewriter(own_names, function.name if recursive else "").visit(function)
    if recursive:
        function.args.args.append(ast.arg("_depth"))
        function.body[:0] = placed(
            ast.parse(f"if _depth > {_DEEPEST}: raise RecursionError"), function
        ).body
