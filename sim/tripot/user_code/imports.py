"""Running a user's file with modules of its own, apart from those of any other file.

Two files may each have a `helper.py`, and an edited one is read anew, so they stay out of Python's
own table of modules. Libraries, and modules that the user's program has imported, are shared.
"""

import ast
import builtins
import itertools
import operator
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import reduce
from importlib.util import find_spec, resolve_name
from pathlib import Path
from types import ModuleType
from typing import Any, NamedTuple

from tripot.user_code.file_reads import USERS_CODE
from tripot.user_code.syntax import deep_stack
from tripot_evaluators.jit.fingerprint import is_installed, is_tripot

_numbers = itertools.count()


def _sum(items: Iterable[Any], /, start: Any = 0) -> Any:
    """From left to right. Python's own rounds fractions otherwise from version 3.12 on."""
    return reduce(operator.add, items, start)


class Module(NamedTuple):
    file: str
    code: bytes

    @property
    def is_package(self) -> bool:
        return self.file.endswith("__init__.py")


Finder = Callable[[str], Module | None]
Change = Callable[[ast.Module], ast.Module]


def _file_under(root: Path, name: str) -> Path | None:
    stem = root.joinpath(*name.split("."))
    return next((f for f in (stem / "__init__.py", stem.with_suffix(".py")) if f.is_file()), None)


def _root_of(top: str, script: Path, package: str) -> Path | None:
    """The folder that holds a top-level module, if it is the user's and no library."""
    if top in sys.stdlib_module_names or is_tripot(top):
        return None
    if top == package.partition(".")[0]:
        return script.parents[package.count(".") + 1]
    roots = [Path(folder).absolute() for folder in (str(script.parent), *sys.path)]
    for root in roots:
        if (file := _file_under(root, top)) and file != script:
            return None if is_installed(str(file)) else root
    bare = next((root for root in roots if (root / top).is_dir()), None)
    with suppress(ValueError):
        if bare and not is_installed(str(bare)) and not getattr(find_spec(top), "origin", None):
            return bare
    return None


def find_module(name: str, script: Path, package: str) -> Module | None:
    """One of the user's own modules: beside the script, or on the path but not installed."""
    root = _root_of(name.partition(".")[0], script, package)
    if root and (file := _file_under(root, name)):
        return Module(str(file), file.read_bytes())
    if root and (folder := root.joinpath(*name.split("."))).is_dir():
        return Module(str(folder / "__init__.py"), b"")
    return None


def package_of(name: str, module: Module) -> str:
    return name if module.is_package else name.rpartition(".")[0]


def imported_by(code: str | bytes, package: str) -> Iterator[str]:
    """Every module that some code may import, from inside its functions too."""
    with suppress(SyntaxError, ValueError, ImportError), deep_stack():
        for node in ast.walk(ast.parse(code)):
            names = [alias.name for alias in node.names] if isinstance(node, ast.Import) else []
            if isinstance(node, ast.ImportFrom):
                base = resolve_name("." * node.level + (node.module or ""), package)
                names = [f"{base}.{alias.name}" for alias in node.names]
            for name in names:
                yield from itertools.accumulate(name.split("."), "{}.{}".format)


class Importer:
    """`find` gives an own module by its name, and `place` the path that a file has here.

    `change` may alter each file's code before it runs.
    """

    def __init__(self, find: Finder, place: Callable[[str], str], change: Change) -> None:
        self._find, self._place, self._change = find, place, change
        self._modules: dict[str, ModuleType] = {}
        self._builtins = vars(builtins) | {"__import__": self._import, "sum": _sum}

    def run(self, name: str, file: str, tree: ast.Module, package: str) -> ModuleType:
        module = self._modules[name] = ModuleType(f"users_module_{next(_numbers)}")
        with deep_stack():
            tree = ast.fix_missing_locations(self._change(tree))
            code = compile(tree, file, "exec")
        vars(module).update({USERS_CODE: tree, "__builtins__": self._builtins})
        module.__file__, module.__package__ = self._place(file), package
        sys.modules[module.__name__] = module  # Dataclasses and pickle look for it there.
        exec(code, vars(module))
        return module

    def _is_shared(self, name: str) -> bool:
        top = name.partition(".")[0]
        own, imported = self._find(top), sys.modules.get(top)
        file = getattr(imported, "__file__", None)
        return not own or not self._find(name) or bool(file and Path(file) == Path(own.file))

    def _load(self, name: str) -> ModuleType:
        parent, _, child = name.rpartition(".")
        package = self._load(parent) if parent else None
        if name not in self._modules and (found := self._find(name)):
            tree = ast.parse(found.code, found.file)
            module = self.run(name, found.file, tree, package_of(name, found))
            if package:
                setattr(package, child, module)
        return self._modules[name]

    def _import(
        self,
        name: str,
        globals: Mapping[str, Any] | None = None,
        locals: Mapping[str, Any] | None = None,
        fromlist: tuple[str, ...] = (),
        level: int = 0,
    ) -> ModuleType:
        full = resolve_name("." * level + name, (globals or {}).get("__package__"))
        if self._is_shared(full):
            return builtins.__import__(name, globals, locals, fromlist, level)
        module = self._load(full)
        for item in fromlist or ():
            if not hasattr(module, item) and self._find(f"{full}.{item}"):
                self._load(f"{full}.{item}")
        return module if fromlist else self._load(full.partition(".")[0])
