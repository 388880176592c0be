"""A strategy file as a user wrote it: its settings, and its code as plain Python."""

import ast
import sys
import traceback
from collections.abc import Mapping
from types import ModuleType
from typing import Any

from pydantic import create_model

from tripot.bots.strategy import StrategySettings
from tripot.config.errors import InputError
from tripot.config.files import decode
from tripot.config.settings import Attachment, Number, Switch, Whole, setting

_KINDS = {bool: Switch, int: Whole, float: Number}


class ScriptSettings(StrategySettings):
    compiled: Switch = setting(True, "Compile it, where numba can")


def _constants(tree: ast.Module) -> dict[str, ast.Assign | ast.AnnAssign]:
    """The lines such as `RAISE_ABOVE = 0.6`, by the name of the setting that each one makes."""
    found = {}
    for node in tree.body:
        if isinstance(node, ast.Assign | ast.AnnAssign) and node.value:
            name = ast.unparse(node.targets[0] if isinstance(node, ast.Assign) else node.target)
            value = node.value.operand if isinstance(node.value, ast.UnaryOp) else node.value
            is_number = isinstance(value, ast.Constant) and type(value.value) in _KINDS
            is_free = name[0].isalpha() and not hasattr(ScriptSettings(), name.lower())
            if is_number and name.isidentifier() and name.isupper() and is_free:
                found[name.lower()] = node
    return found


class Script:
    def __init__(self, source: Attachment, package: str | None) -> None:
        self.source, self.package = source, package
        self.text = decode(source.data, source.path)
        try:
            tree = ast.parse(self.text)
            values = {n: ast.literal_eval(node.value or "") for n, node in _constants(tree).items()}
        except (SyntaxError, ValueError, RecursionError) as error:
            place = f"{source.path}, line {getattr(error, 'lineno', None) or 1}"
            raise InputError(f"{place}: {getattr(error, 'msg', error)}") from None
        fields: Any = {name: (_KINDS[type(value)], value) for name, value in values.items()}
        self.settings = create_model("Settings", __base__=ScriptSettings, **fields)
        self.summary = (ast.get_docstring(tree) or "A user's strategy").splitlines()[0]
        self.draws_own_luck = any(
            ast.unparse(node).startswith(
                ("import random", "from random ", "np.random", "numpy.random")
            )
            for node in ast.walk(tree)
            if isinstance(node, ast.Import | ast.ImportFrom | ast.Attribute)
        )
        self.load({})

    def load(self, settings: Mapping[str, Any]) -> ModuleType:
        """Run the file, with these values in place of its constants."""
        tree = ast.parse(self.text)
        for name, node in _constants(tree).items():
            if name in settings:
                node.value = ast.Constant(settings[name])
        module = ModuleType(f"strategy_{self.source.digest()}")
        module.__file__, module.__package__ = self.source.path, self.package
        sys.modules[module.__name__] = module
        try:
            exec(compile(ast.fix_missing_locations(tree), self.source.path, "exec"), vars(module))
        except (Exception, SystemExit) as error:
            raise InputError(f"{self.source.path} {self.describe(error)}") from None
        if not callable(getattr(module, "choose", None)):
            raise InputError(f"{self.source.path} has no function choose(view)")
        return module

    def describe(self, error: BaseException) -> str:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == self.source.path]
        return f"raised {type(error).__name__}{f' on line {lines[-1]}' if lines else ''}: {error}"
