"""The part of Python that is compiled. Whatever else a function holds is an obstacle."""

import ast
from collections.abc import Callable, Iterator
from typing import Any

from tripot.user_code.syntax import COMPREHENSIONS, in_own_scope

_KNOWN = (
    *(ast.Assign, ast.AugAssign, ast.AnnAssign, ast.Expr, ast.Return, ast.Pass, ast.Delete),
    *(ast.If, ast.For, ast.While, ast.Break, ast.Continue, ast.Raise, ast.Assert, ast.FunctionDef),
    *(ast.Match, ast.MatchValue, ast.MatchOr, ast.MatchAs, ast.match_case),
    *(ast.Name, ast.Constant, ast.Attribute, ast.Subscript, ast.Slice, ast.Call, ast.Starred),
    *(ast.BinOp, ast.UnaryOp, ast.BoolOp, ast.Compare, ast.IfExp, ast.NamedExpr, ast.Lambda),
    *(ast.Tuple, ast.List, ast.Set, ast.ListComp, ast.SetComp, ast.GeneratorExp),
    *(ast.comprehension, ast.keyword, ast.arguments, ast.arg),
    *(ast.operator, ast.unaryop, ast.boolop, ast.cmpop, ast.expr_context),
)
_PARTS_OF_OTHERS = (ast.FormattedValue, ast.alias, ast.ExceptHandler)
_CHANGING_DICT = "Only a constant dict is compiled. Keep numbers that change in a list"
_ADVICE: dict[type, str] = {
    ast.Dict: _CHANGING_DICT,
    ast.DictComp: _CHANGING_DICT,
    ast.JoinedStr: "Compiled code makes no text. Use numbers, and words in card_name or move_name",
    ast.Try: "Compiled code catches no errors. Ask first, with `if`",
    ast.Global: "Keep all that changes in the state, or in view.memory",
    ast.Nonlocal: "Return the new value in place of `nonlocal`",
    ast.Import: "Import at the top of the file",
    ast.ImportFrom: "Import at the top of the file",
    ast.Yield: "Write `yield` on a line of its own, in a function at the top of the file",
}
_OTHER = "This kind of statement is not compiled. Write it with `if`, `for` and plain functions"
_LAZY = "These items are made one by one as they are used. Put list() around them"
_KEYED = ("_max", "_min", "_sorted")
_CONSUMERS = (*_KEYED, "_sum", "_list", "_set")
_FUSED = (*_CONSUMERS, "_any", "_all", "_next")
_CHANGERS = (
    *("append", "extend", "insert", "pop", "remove", "clear", "reverse", "sort", "discard"),
    *("add", "draw", "take_all", "shuffle", "roll", "random", "next_player"),
    *("swap", "fill", "pass_on"),
)


def called(node: Any) -> str:
    """The name of the function, if a node is a call of one."""
    return getattr(node.func, "id", "") if isinstance(node, ast.Call) else ""


def takes_key(call: Any) -> bool:
    return called(call) in _KEYED or getattr(call.func, "attr", "") == "sort"


def changes_things(tree: ast.AST) -> bool:
    """Whether some code changes a list or the state by itself, or draws chance."""
    return any(
        (isinstance(node, ast.Attribute) and node.attr in _CHANGERS)
        or (isinstance(node, ast.Attribute | ast.Subscript) and not isinstance(node.ctx, ast.Load))
        or (isinstance(node, ast.AugAssign) and isinstance(node.value, ast.List | ast.ListComp))
        for node in ast.walk(tree)
    )


class Subset:
    """`lazy` names the functions that yield, and `changing` those that change things."""

    def __init__(self, function: ast.FunctionDef, lazy: set[str], changing: set[str]) -> None:
        self._function, self._lazy = function, lazy
        nodes = list(ast.walk(function))
        self._parents = {child: node for node in nodes for child in ast.iter_child_nodes(node)}
        self._inner = {n.name: n for n in nodes[1:] if isinstance(n, ast.FunctionDef)}
        is_any_changing = self._changes(ast.Module(list(self._inner.values()), []), changing)
        self._changing = changing | (set(self._inner) if is_any_changing else set())

    def obstacles(self) -> Iterator[tuple[int, str]]:
        """Each with its line."""
        for node in ast.walk(self._function):
            check: Callable[[Any], Any] = getattr(self, f"_in_{type(node).__name__}", bool)
            if not isinstance(node, _KNOWN):
                advice = _ADVICE.get(type(node), _OTHER)
                if hasattr(node, "lineno") and not isinstance(node, _PARTS_OF_OTHERS):
                    yield node.lineno, advice
            elif isinstance(advice := check(node), str):
                yield getattr(node, "lineno", self._function.lineno), advice

    @staticmethod
    def _changes(tree: ast.AST, changing: set[str]) -> bool:
        return changes_things(tree) or any(called(node) in changing for node in ast.walk(tree))

    def _is_key(self, node: ast.AST) -> bool:
        word = self._parents[node]
        is_key = isinstance(word, ast.keyword) and word.arg == "key"
        return is_key and takes_key(self._parents[word])

    def _consumer(self, node: ast.AST) -> Any:
        """The loop, comprehension or call that goes through these items at once, if one does."""
        parent: Any = self._parents[node]
        if getattr(parent, "iter", None) is node:
            return self._parents[parent] if isinstance(parent, ast.comprehension) else parent
        if called(parent) in ("_enumerate", "_zip"):
            return self._consumer(parent)
        return parent if called(parent) in _FUSED and parent.args[:1] == [node] else None

    def _may_be_made_first(self, call: ast.Call) -> bool:
        """Compiled code makes all the items before it uses one."""
        consumer = self._consumer(call)
        if called(consumer) in _CONSUMERS and consumer.args == [call] and not consumer.keywords:
            return True
        is_fresh = call.args and called(call.args[0]) in ("_range", "_sorted", "_list")
        if called(call) == "_reversed" and is_fresh:
            return consumer is not None
        return consumer is not None and not self._changes(consumer, self._changing)

    def _is_in_order(self, call: ast.Call) -> bool:
        """Python works out every argument before any item or key, and compiled code does not."""
        has_key = called(call) in _KEYED and any(word.arg == "key" for word in call.keywords)
        is_lazy = any(isinstance(items, ast.GeneratorExp) for items in call.args[:1])
        others = [word.value for word in call.keywords if word.arg != "key"]
        others += call.args[1:] if is_lazy else []
        are_plain = all(isinstance(other, ast.Constant | ast.Name) for other in others)
        return are_plain or not ((has_key or is_lazy) and self._changes(call, self._changing))

    def _in_Call(self, node: ast.Call) -> str | None:
        name, words = called(node), [word.arg for word in node.keywords]
        if None in words or (name == "_zip" and words):
            return "Compiled code cannot take these named arguments. Leave them out"
        if name in (*self._lazy, "_reversed") and not self._may_be_made_first(node):
            return _LAZY
        if name in ("_enumerate", "_zip") and not self._consumer(node):
            return _LAZY
        if name == "_next" and not isinstance(next(iter(node.args), None), ast.GeneratorExp):
            return "Compiled code has next() only as in next(c for c in hand if c > 3)"
        if not self._is_in_order(node):
            return "Work out the other arguments of this on lines of their own"
        if name in self._inner and words:
            return "Give a function that lies inside another its arguments without their names"
        if getattr(node.func, "attr", "") == "sort" and words:
            is_alone = isinstance(self._parents[node], ast.Expr)
            return None if is_alone else "Write .sort() on a line of its own, or use sorted()"
        return None

    def _in_GeneratorExp(self, node: ast.GeneratorExp) -> str | None:
        consumer = self._consumer(node)
        if isinstance(consumer, ast.For) and consumer.iter is node and not node.generators[1:]:
            return None
        if isinstance(consumer, ast.Call) and consumer.args[0] is node:
            return None
        if consumer is None or self._changes(consumer, self._changing):
            return "These items are made one by one as they are used. Write [ ] around them"
        return None

    def _in_Lambda(self, node: ast.Lambda) -> str | None:
        if self._is_key(node) and len(node.args.args) == 1 and not node.args.defaults:
            return None
        return "A lambda is compiled only as the key= of max, min or a sort. Write it with `def`"

    def _in_FunctionDef(self, node: ast.FunctionDef) -> str | None:
        given = node.args
        if given.vararg or given.kwarg or given.kwonlyargs or given.posonlyargs:
            return "Give this function plain arguments, without * or /"
        is_plain = node in self._function.body and not (node.decorator_list or given.defaults)
        if node is self._function or (is_plain and self._inner[node.name] is node):
            return None
        return "Move this function to the top of the file"

    def _in_Name(self, node: ast.Name) -> str | None:
        is_called = getattr(self._parents[node], "func", None) is node
        if isinstance(node.ctx, ast.Del):
            return "Leave out `del`"
        if node.id in self._inner:
            is_defined = node.lineno > (self._inner[node.id].end_lineno or 0)
            if not (is_defined and (is_called or self._is_key(node))):
                return f"Move {node.id} to the top of the file"
        elif node.id in self._lazy and not is_called:
            return _LAZY
        return None

    def _in_Compare(self, node: ast.Compare) -> str | None:
        for operator, other in zip(node.ops, node.comparators, strict=True):
            is_none = isinstance(other, ast.Constant) and other.value is None
            if isinstance(operator, ast.Is | ast.IsNot) and not is_none:
                return 'This compares with "is". Write == or !='
            if isinstance(operator, ast.Eq | ast.NotEq) and is_none:
                return 'Compare with None by "is"'
        return None

    def _in_NamedExpr(self, node: ast.NamedExpr) -> str | None:
        scope = self._parents[node]
        while not isinstance(scope, (ast.FunctionDef, ast.Lambda, *COMPREHENSIONS)):
            scope = self._parents[scope]
        return None if isinstance(scope, ast.FunctionDef) else "Write this := as a `for` loop"

    def _in_Starred(self, node: ast.Starred) -> str | None:
        parent = self._parents[node]
        if isinstance(parent, ast.List) and isinstance(node.ctx, ast.Load):
            return None
        is_spread = isinstance(parent, ast.Call) and not called(parent).startswith("_")
        return None if is_spread else "Write this without *, with slices or a loop"

    def _in_MatchAs(self, node: ast.MatchAs) -> str | None:
        return "Write this `case` with `if`" if node.name else None

    def _in_AugAssign(self, node: ast.AugAssign) -> str | None:
        sets = (inner for inner in in_own_scope(node) if isinstance(inner, ast.NamedExpr))
        return "Write the := on a line of its own" if next(sets, None) else None
