"""Everyday Python that numba lacks or gets wrong, written again in terms that it gets right.

Built-in functions go by their names in `library.HELPERS` here: `_max` for `max`.
"""

import ast
import copy
import itertools
from functools import reduce
from typing import Any

from tripot.user_code.compiling.subset import called, takes_key
from tripot.user_code.syntax import expression, nested_loops, statements

_DEEPEST = 200


def _is_new_list(node: ast.expr) -> bool:
    if isinstance(node, ast.BinOp):
        return _is_new_list(node.left) or _is_new_list(node.right)
    return isinstance(node, ast.List | ast.ListComp) or called(node) in ("_list", "_sorted")


def _lists_of(function: ast.FunctionDef) -> set[str]:
    """The names that only ever hold a list that the function makes, and then changes."""
    nodes, made, others = list(ast.walk(function)), set(), set()
    for node in nodes:
        if isinstance(node, ast.Assign) and _is_new_list(node.value) and not node.targets[1:]:
            made.add(node.targets[0])
        elif isinstance(node, ast.AugAssign):
            others.add(node.target)
    stores = [n for n in nodes if isinstance(n, ast.Name) and isinstance(n.ctx, ast.Store)]
    mixed = {node.id for node in stores if node not in made and node not in others}
    mixed |= {node.arg for node in nodes if isinstance(node, ast.arg)}
    changed = [node for node in nodes if isinstance(getattr(node, "ctx", None), ast.Store)]
    changed += [node for node in nodes if getattr(node, "attr", "") in ("append", "extend")]
    owners = [*others, *(getattr(node, "value", None) for node in changed)]
    return {getattr(n, "id", "") for n in made} & {getattr(n, "id", 0) for n in owners} - mixed


def _test_of(pattern: Any, subject: str) -> Any:
    if isinstance(pattern, ast.MatchOr):
        tests = [_test_of(each, subject) for each in pattern.patterns]
        return ast.copy_location(ast.BoolOp(ast.Or(), tests), pattern)
    if isinstance(pattern, ast.MatchValue):
        return expression("SUBJECT == VALUE", pattern, SUBJECT=subject, VALUE=pattern.value)
    return expression("True", pattern)


class _Rewriter(ast.NodeTransformer):
    def __init__(self, function: ast.FunctionDef) -> None:
        self._lists, self._numbers = _lists_of(function), itertools.count()

    def _new_name(self) -> str:
        return f"_value{next(self._numbers)}"

    def visit_Raise(self, node: ast.Raise) -> Any:
        """Plain Python makes the move again, and tells the error."""
        return statements("raise RuntimeError", node)

    def visit_Assert(self, node: ast.Assert) -> Any:
        return statements("if not TEST: raise RuntimeError", node, TEST=self.visit(node.test))

    def visit_AnnAssign(self, node: ast.AnnAssign) -> Any:
        if not node.value:
            return statements("pass", node)
        return self.visit(ast.copy_location(ast.Assign([node.target], node.value), node))

    def visit_Match(self, node: ast.Match) -> Any:
        self.generic_visit(node)
        subject, chain = self._new_name(), statements("pass", node)
        for case in reversed(node.cases):
            test = _test_of(case.pattern, subject)
            if case.guard:
                test = expression("TEST and GUARD", test, TEST=test, GUARD=case.guard)
            chain = [ast.copy_location(ast.If(test, case.body, chain), test)]
        return statements("NAME = VALUE", node, NAME=subject, VALUE=node.subject) + chain

    def visit_For(self, node: ast.For) -> Any:
        """Each item of a generator is made only when its turn comes."""
        if isinstance(items := node.iter, ast.GeneratorExp) and not items.generators[1:]:
            body = statements("EACH = ITEM", node, EACH=node.target, ITEM=items.elt) + node.body
            (loop,) = nested_loops(items.generators, body, node)
            loop.orelse, node = node.orelse, loop
        return self.generic_visit(node)

    def _widening(self, target: Any, value: ast.expr) -> list[Any]:
        """A list of whole numbers is to hold fractions if one is ever put in it."""
        is_item = isinstance(target, ast.Subscript) and not isinstance(target.slice, ast.Slice)
        if not (is_item and getattr(target.value, "id", "") in self._lists):
            return []
        value = copy.deepcopy(value)
        return statements("if _never(): NAME.append(ITEM)", value, NAME=target.value.id, ITEM=value)

    def visit_Assign(self, node: ast.Assign) -> Any:
        is_written_out = isinstance(node.value, ast.List) and not any(
            isinstance(item, ast.Starred) for item in node.value.elts
        )
        self.generic_visit(node)
        name = getattr(node.targets[0], "id", "")
        if (
            name in self._lists and not is_written_out
        ):  # numba widens only a list that it sees made.
            made = self._new_name()
            start = statements(
                "MADE = ITEMS\nNAME = []", node, MADE=made, ITEMS=node.value, NAME=name
            )
            return start + self._appending(name, expression(made, node))
        return [*self._widening(node.targets[0], node.value), node]

    def _appending(self, name: str, items: ast.expr) -> list[Any]:
        parts = {"NAME": name, "ITEMS": items, "EACH": self._new_name()}
        return statements("for EACH in ITEMS: NAME.append(EACH)", items, **parts)

    def visit_AugAssign(self, node: ast.AugAssign) -> Any:
        self.generic_visit(node)
        name = getattr(node.target, "id", "")
        if name in self._lists and isinstance(node.op, ast.Add):
            return self._appending(name, expression("_list(ITEMS)", node, ITEMS=node.value))
        old = copy.deepcopy(node.target)
        old.ctx = ast.Load()
        result = ast.copy_location(ast.BinOp(old, node.op, node.value), node)
        return [*self._widening(node.target, result), node]

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Call(ast.Attribute(ast.Name(name), "extend"), [items]) if name in self._lists:
                items = expression("_list(ITEMS)", node, ITEMS=self.visit(items))
                return self._appending(name, items)
            case ast.Call(ast.Attribute(items, "sort"), [], [_, *_] as words):
                return self._sorting(items, words)
        return self.generic_visit(node)

    def _sorting(self, items: ast.expr, words: list[ast.keyword]) -> list[Any]:
        """In Python, a list looks empty for as long as it is being sorted."""
        name, given = self._new_name(), {word.arg: word.value for word in words}
        ordered = expression(f"_sorted(_emptied({name}), reverse={name}_reverse)", items)
        ordered.keywords += [word for word in words if word.arg != "reverse"]
        parts = {"ITEMS": items, "REVERSE": given.get("reverse"), "NEW": ordered}
        reverse = "REVERSE" if "reverse" in given else "False"
        template = f"{name} = ITEMS\n{name}_reverse = {reverse}\n_refill({name}, NEW)"
        return [self.generic_visit(line) for line in statements(template, items, **parts)]

    def visit_List(self, node: ast.List) -> Any:
        self.generic_visit(node)
        if not any(isinstance(item, ast.Starred) for item in node.elts):
            return node
        parts = (
            expression("_list(ITEMS)", node, ITEMS=item.value)
            if isinstance(item, ast.Starred)
            else expression("[ITEM]", node, ITEM=item)
            for item in node.elts
        )
        return reduce(lambda a, b: expression("A + B", node, A=a, B=b), parts)

    def visit_Set(self, node: ast.Set) -> Any:
        items = self.visit(ast.copy_location(ast.List(node.elts, ast.Load()), node))
        return expression("_set(ITEMS)", node, ITEMS=items)

    def visit_SetComp(self, node: ast.SetComp) -> Any:
        items = self.visit(ast.copy_location(ast.ListComp(node.elt, node.generators), node))
        return expression("_set(ITEMS)", node, ITEMS=items)

    def visit_BinOp(self, node: ast.BinOp) -> Any:
        """A negative power is a fraction."""
        self.generic_visit(node)
        is_negative = isinstance(getattr(node.right, "op", None), ast.USub)
        if isinstance(node.op, ast.Pow) and is_negative:
            node.left = expression("_float(BASE)", node, BASE=node.left)
        return node

    def visit_UnaryOp(self, node: ast.UnaryOp) -> Any:
        """`~True` is a number."""
        self.generic_visit(node)
        if isinstance(node.op, ast.Invert):
            node.operand = expression("VALUE + 0", node, VALUE=node.operand)
        return node

    def visit_NamedExpr(self, node: ast.NamedExpr) -> Any:
        """numba loses the value of `name := ...` unless it comes out of a branch."""
        self.generic_visit(node)
        node.value = expression("VALUE if _never() else VALUE", node, VALUE=node.value)
        return node

    def _keyed(self, items: Any, key: Any) -> Any:
        """A list of pairs: the key of each item, and the item."""
        name = key.args.args[0].arg if isinstance(key, ast.Lambda) else self._new_name()
        score = getattr(key, "body", None) or expression("KEY(EACH)", key, KEY=key, EACH=name)
        parts = {"SCORE": score, "EACH": name}
        if not isinstance(items, ast.GeneratorExp):
            return expression("[(SCORE, EACH) for EACH in ITEMS]", key, ITEMS=items, **parts)
        pairs = expression("[(SCORE, EACH) for EACH in (ITEM,)]", key, ITEM=items.elt, **parts)
        pairs.generators[:0] = items.generators
        return pairs

    def _ranking(self, node: ast.Call, name: str) -> Any:
        """`max`, `min` or `sorted`."""
        words = {word.arg: word for word in node.keywords}
        if "key" in words and node.args:
            several = ast.copy_location(ast.List(node.args, ast.Load()), node)
            items = several if node.args[1:] else node.args[0]
            items = expression("_list(ITEMS)", node, ITEMS=items) if name == "_sorted" else items
            node.args, name = [self._keyed(items, words.pop("key").value)], f"{name}_by"
        default = words.pop("default", None) if len(node.args) == 1 else None
        node.func, node.keywords = expression(name, node), list(words.values())
        self.generic_visit(node)
        if default:
            parts = {"ITEMS": node.args[0], "DEFAULT": self.visit(default.value)}
            return expression(f"_or_else({name}, _list(ITEMS), DEFAULT)", node, **parts)
        if node.args[1:] and name != "_sorted" and not words:
            return reduce(
                lambda a, b: expression(f"{name}_of_two(A, B)", node, A=a, B=b), node.args
            )
        return node

    def visit_Call(self, node: ast.Call) -> Any:
        name = called(node)
        if name and takes_key(node):
            return self._ranking(node, name)
        if name == "_pow" and len(node.args) == 2:
            return self.visit(expression("A ** B", node, A=node.args[0], B=node.args[1]))
        if name == "_list" and not node.args:
            return expression("[]", node)
        self.generic_visit(node)
        if name == "_round" and len(node.args) + len(node.keywords) == 2:
            node.func = expression("_round_to", node)
        elif name == "_range":
            node.args = [expression("_end_of_range(END)", node, END=end) for end in node.args]
        return node


def rewrite(function: ast.FunctionDef) -> None:
    _Rewriter(function).generic_visit(function)


class _Collecting(ast.NodeTransformer):
    def visit_FunctionDef(self, node: ast.FunctionDef) -> Any:
        return node

    def visit_Return(self, node: ast.Return) -> Any:
        unused = statements("VALUE", node, VALUE=node.value) if node.value else []
        return unused + statements("return _yielded", node)

    def visit_Expr(self, node: ast.Expr) -> Any:
        match node.value:
            case ast.Yield(ast.expr() as item):
                return statements("_yielded.append(ITEM)", node, ITEM=item)
            case ast.YieldFrom(items):
                return statements("for _item in ITEMS: _yielded.append(_item)", node, ITEMS=items)
        return node


def collect_yields(function: ast.FunctionDef) -> None:
    """A function that yields is made to return a list."""
    _Collecting().generic_visit(function)
    function.body = statements("_yielded = []\nBODY\nreturn _yielded", function, BODY=function.body)


def limit_depth(function: ast.FunctionDef, name: str) -> None:
    """A function that calls itself by that name gains an argument, lest it outgrow the stack."""
    for node in ast.walk(function):
        if called(node) == name:
            deeper = expression("_depth + 1", node)
            node.keywords.append(ast.copy_location(ast.keyword("_depth", deeper), node))  # type: ignore[attr-defined]
    function.args.args.append(ast.arg("_depth"))
    function.body[:0] = statements(f"if _depth > {_DEEPEST}: raise RecursionError", function)
