"""A strategy as a user wrote it: its settings, and its function as plain Python."""

import ast
import inspect
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic import create_model

from tripot.bots.function import Function
from tripot.bots.source import Source
from tripot.bots.strategy import StrategySettings
from tripot.config.errors import InputError
from tripot.config.settings import Number, Switch, Whole, setting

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
                is_free = name[0].isalpha() and not hasattr(ScriptSettings(), name.lower())
                if is_number and name.isupper() and is_free:
                    found[name.lower()] = node
    return found


class _Substitution(ast.NodeTransformer):
    def __init__(self, values: dict[ast.expr, Any]) -> None:
        self._values = values

    def visit(self, node: Any) -> Any:
        if node in self._values:
            return ast.copy_location(ast.Constant(self._values[node]), node)
        return self.generic_visit(node)


class Script:
    """A file's `choose`, whose settings are its numbers in capitals. Or a bare function."""

    def __init__(self, source: Source | Function) -> None:
        self.source = source
        self.name = source.name if isinstance(source, Function) else source.path
        tree = ast.Module([], []) if isinstance(source, Function) else source.parse()
        values = {name: ast.literal_eval(node) for name, node in _constants(tree).items()}
        fields: Any = {name: (KINDS[type(value)], value) for name, value in values.items()}
        self.settings = create_model("Settings", __base__=ScriptSettings, **fields)
        self._usual_values, self.usual = values, self._load({})
        told = ast.get_docstring(tree) or inspect.getdoc(self.usual)
        self.summary = (told or "A user's strategy").splitlines()[0]

    def function(self, settings: Mapping[str, Any]) -> Any:
        is_usual = self._usual_values.items() <= settings.items()
        return self.usual if is_usual else self._load(settings)

    def _load(self, settings: Mapping[str, Any]) -> Any:
        if isinstance(self.source, Function):
            return self.source.choose
        tree = self.source.parse()
        values = {node: settings[n] for n, node in _constants(tree).items() if n in settings}
        choose = getattr(self.source.run(_Substitution(values).visit(tree)), "choose", None)
        if not callable(choose):
            raise InputError(f"{self.name} has no function choose(view)")
        return choose
