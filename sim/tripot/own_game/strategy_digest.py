"""A digest of how a designer's strategy plays, which an audience is checked against.

It is stored, so it rests on syntax and values. The compile cache's fingerprint rests on bytecode
and on Tripot's own code, and would change with each upgrade.
"""

import ast
from collections.abc import Iterable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from tripot.bots.delegation import BuiltIn
from tripot.bots.strategy import Bot
from tripot.own_game.language.moves import Kind
from tripot.user_code.call_graph import definition_of, is_users, named_by, reachable, used_by
from tripot.user_code.imports import imported_by
from tripot.user_code.source import Source, digest_of
from tripot.user_code.syntax import deep_stack
from tripot_evaluators.jit.fingerprint import fingerprint, is_library, is_tripot


def _is_imported(thing: Any) -> bool:
    """Whether it is a function or a class of a library, or of Tripot."""
    home = getattr(thing, "__module__", None) or type(thing).__module__
    is_named = callable(thing) and hasattr(thing, "__name__") and not is_users(thing)
    return is_named and (is_library(home) or is_tripot(home))


def _is_code(thing: Any) -> bool:
    return isinstance(thing, ModuleType) or is_users(thing)


def _goes_by(name: str, thing: Any, function: FunctionType) -> bool:
    """Whether the name alone says what it is."""
    if isinstance(thing, Kind):
        return name == next((n for n, t in function.__globals__.items() if t is thing), None)
    return _is_imported(thing) and name == thing.__name__


class _Description:
    def __init__(self, strategy: Any, source: Source) -> None:
        self._functions, self._modules = reachable(strategy), dict(source.modules)
        self._package, self._seen = source.package, dict[int, int]()

    def __iter__(self) -> Iterator[str]:
        for function in self._functions:  # Those that lie in tables are added on the way.
            yield from self._code(function)
            yield from self._values(function)

    def _code(self, function: FunctionType) -> Iterator[str]:
        if not (node := definition_of(function)):
            yield fingerprint(function.__code__, function.__defaults__, function.__kwdefaults__)
            return
        yield from map(ast.unparse, [node.args, *node.body[bool(ast.get_docstring(node)) :]])
        defaults = filter(None, [*node.args.defaults, *node.args.kw_defaults])
        if any(isinstance(part, ast.Name) for default in defaults for part in ast.walk(default)):
            yield self._text((function.__defaults__, function.__kwdefaults__))
        if self._modules.keys() & imported_by(ast.unparse(node), self._package):
            yield from (ast.unparse(ast.parse(module.code)) for module in self._modules.values())

    def _values(self, function: FunctionType) -> Iterator[str]:
        named = named_by(function)
        for name, thing in sorted(named.items()):
            if not (_is_code(thing) or _goes_by(name, thing, function)):
                yield f"{name}={self._text(thing)}"
        members = used_by(function)[len(named) :]
        yield from (self._text(member) for member in members if not _is_code(member))

    def _text(self, thing: Any) -> str:
        if isinstance(thing, Kind):
            return thing.pattern
        if isinstance(thing, BuiltIn):
            return thing.name
        if isinstance(thing, tuple | list | dict | set | frozenset):
            return self._items(thing)
        if isinstance(thing, FunctionType) and is_users(thing):
            self._functions += [f for f in reachable(thing) if f not in self._functions]
            return f"function {self._functions.index(thing)}"
        if hasattr(thing, "__wrapped__"):
            return self._text(thing.__wrapped__)
        if _is_imported(thing):
            return str(thing.__name__)
        return repr(thing) if type(thing) in (int, float, bool) else fingerprint(thing)

    def _items(self, items: Any) -> str:
        if isinstance(items, set | frozenset):
            return str(sorted(map(self._text, items)))
        if isinstance(items, list | dict):  # It may hold itself.
            if id(items) in self._seen:
                return f"table {self._seen[id(items)]}"
            self._seen[id(items)] = len(self._seen)
        parts = items.items() if isinstance(items, dict) else items
        return f"[{', '.join(map(self._text, parts))}]"


def strategy_digest(strategy: Any, source: Source, built_in: Iterable[Bot]) -> str:
    """Of a function, all the functions and values that it names, and the bots that it leans on.

    What is left unsaid, such as a bot's first version, is what release 1.1.0 left out. So its
    shorter digest starts this one exactly if it covered all that the play depends on.
    """
    bots = [f"{bot.name} {bot.strategy.version}" for bot in built_in if bot.strategy.version != 1]
    with deep_stack():
        return digest_of("\n".join([*_Description(strategy, source), *bots]).encode())
