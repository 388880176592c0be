"""The strategies that are installed for a game, and loading one."""

from functools import lru_cache
from types import ModuleType
from typing import Any

from tripot.bots.strategy import Strategy
from tripot.config.errors import InputError
from tripot.game.installed import installed, load_entry
from tripot.user_code.given_function import Function
from tripot.user_code.source import Source


def installed_strategies(game: str) -> dict[str, Any]:
    """An entry point called `GAME.NAME` is for that game, and one with a bare name for any."""
    points = installed("strategies")
    shared = {name: point for name, point in points.items() if "." not in name}
    own = {n.removeprefix(f"{game}."): p for n, p in points.items() if n.startswith(f"{game}.")}
    return dict(sorted((shared | own).items()))


def _adapted(game: Any, script: Any) -> Strategy:
    from tripot.bots.adapter import adapt_script

    return adapt_script(script, game.kit)


@lru_cache(maxsize=64)
def load_strategy(game: Any, name: str, source: Source | Function | None) -> Strategy:
    found: Any = source or game.strategies[name]
    found = load_entry(found) if hasattr(found, "group") else found
    if isinstance(found, Strategy):
        return found
    if isinstance(found, ModuleType):
        found = Source.read(str(found.__file__), found.__package__ or "")
    if isinstance(found, Source | Function):
        from tripot.bots.script import script_of

        return _adapted(game, script_of(found))
    if not getattr(found, "makes_strategy", False):
        raise InputError(f'the entry point of the strategy "{name}" must name a module')
    strategy: Strategy = found(game)
    return strategy
