"""A strategy as a user wrote it: its settings, and its function as plain Python."""

import ast
import inspect
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from pydantic import create_model

from tripot.bots.strategy import BOUNDS, StrategySettings
from tripot.config.errors import InputError
from tripot.config.settings import Number, Switch, Whole, setting
from tripot.user_code.given_function import Function
from tripot.user_code.source import Code, Source
from tripot.user_code.syntax import deep_stack

KINDS = {bool: Switch, int: Whole, float: Number}


class ScriptSettings(StrategySettings):
    compiled: Switch = setting(True, "Compile it, where numba can")


def _assigned(target: ast.expr, value: ast.expr) -> Iterator[tuple[str, ast.expr]]:
    if isinstance(target, ast.Name):
        yield target.id, value
    elif isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
        for pair in zip(target.elts, value.elts, strict=False):
            yield from _assigned(*pair)


def _constants(tree: ast.Module) -> dict[str, ast.expr]:
    """The numbers in lines such as `RAISE_ABOVE = 0.6`, by the setting that each one makes."""
    found = {}
    for line in tree.body:
        if isinstance(line, ast.Assign | ast.AnnAssign) and line.value:
            target = line.targets[0] if isinstance(line, ast.Assign) else line.target
            for name, node in _assigned(target, line.value):
                signed = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.USub | ast.UAdd)
                bare: Any = getattr(node, "operand", None) if signed else node
                is_number = isinstance(bare, ast.Constant) and type(bare.value) in KINDS
                is_free = name.lower() in BOUNDS or not hasattr(ScriptSettings(), name.lower())
                if is_number and name.isupper() and name[0].isalpha() and is_free:
                    found[name.lower()] = node
    return found


def _varying(tree: ast.Module, settings: Iterable[str]) -> frozenset[str]:
    """Each name that shares a statement with a setting, or with an earlier such name.

    A name too many or too few costs time, and changes no move.
    """
    found = {setting.upper() for setting in settings}
    for line in tree.body:
        names = {node.id for node in ast.walk(line) if isinstance(node, ast.Name)}
        if names & found:
            found |= {line.name} if isinstance(line, ast.FunctionDef | ast.ClassDef) else names
    return frozenset(found)


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[ast.expr, Any]) -> None:
        self._values = values

    def visit(self, node: Any) -> Any:
        if node in self._values:
            return ast.copy_location(ast.Constant(self._values[node]), node)
        return self.generic_visit(node)


class Script(NamedTuple):
    name: str
    summary: str
    source: Code
    settings: Any
    function: Callable[[Mapping[str, Any]], Any]
    """Gives `choose` for some settings."""
    arguments: tuple[str, ...] = ()
    """The settings that it takes after the view."""
    varying: frozenset[str] = frozenset()
    """The names in its file that stand for settings, or for what is derived from them."""

    @property
    def usual(self) -> Any:
        return self.function(dict(self.settings()))


def settings_like(values: Mapping[str, Any]) -> Any:
    fields: Any = {name: (KINDS[type(value)], value) for name, value in values.items()}
    return create_model("Settings", __base__=ScriptSettings, **fields)


def summary_of(text: str | None) -> str:
    return (text or "A user's strategy").splitlines()[0]


def _file_script(source: Source) -> Script:
    """A file's `choose`, whose settings are its numbers in capitals."""

    @lru_cache(maxsize=64)
    def load(*numbers: Any) -> Any:
        tree = source.parse()
        values = dict(zip(_constants(tree).values(), numbers, strict=True))
        with deep_stack():
            tree = _Substitution(values).visit(tree)
        choose = getattr(source.run(tree), "choose", None)
        if not callable(choose):
            raise InputError(f"{source.path} has no function choose(view)")
        return choose

    tree = source.parse()
    usual = {name: ast.literal_eval(node) for name, node in _constants(tree).items()}
    summary, settings = summary_of(ast.get_docstring(tree)), settings_like(usual)
    varying = _varying(tree, usual)
    return Script(
        source.path, summary, source, settings, lambda s: load(*map(s.get, usual)), (), varying
    )


def script_of(source: Source | Function) -> Script:
    if isinstance(source, Source):
        return _file_script(source)
    summary = summary_of(inspect.getdoc(source.choose))
    return Script(source.name, summary, source, ScriptSettings, lambda _: source.choose)
