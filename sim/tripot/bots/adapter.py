"""Seating a user's strategy at a compiled table: compiled where numba can, or else called back."""

import ctypes
import re
import warnings
import weakref
from collections.abc import Callable
from functools import lru_cache
from types import FunctionType, ModuleType
from typing import Any, NamedTuple

from numba import njit

from tripot.bots.script import Script
from tripot.bots.seat import FAILED, Player
from tripot.bots.strategy import Strategy
from tripot.config.errors import log
from tripot.config.settings import Attachment
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.calls import call, call_back, entry_address
from tripot_evaluators.jit.structs import Struct, address_of, copy_into, new, struct_at

_CALLBACK = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)


class Kit(NamedTuple):
    """How a game's structs become the view that users read, and their move a code again."""

    view: type
    rules: type
    read: Callable[..., Any]
    """`(view, rules, player)` to the readable view."""
    encode: Callable[..., int]
    """`(view, rules, move)` to the move's code, or FAILED if it is not legal."""


class _Line(Struct):
    address: int
    compiled: bool


@kernel
def _relay(view: Any, rules: Any, player: Player) -> int:
    line = struct_at(player.knowledge, _Line)
    if line.compiled:
        copy_into(player.memory, player.earlier)
        return call(line.address, view, rules, player)
    return call_back(line.address, address_of(view), address_of(rules), address_of(player))


def _compile(module: ModuleType, kit: Kit) -> Any:
    """Every function of the file is compiled too, when another calls it."""
    space = dict(vars(module))
    for name, found in vars(module).items():
        if isinstance(found, FunctionType) and found.__module__ == module.__name__:
            twin = FunctionType(found.__code__, space, name, found.__defaults__, found.__closure__)
            space[name] = njit(boundscheck=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)(
                twin
            )
    choose, read, encode = space["choose"], kit.read, kit.encode
    return njit(no_cfunc_wrapper=True)(
        lambda view, rules, player: encode(view, rules, choose(read(view, rules, player)))
    )


def _obstacle(error: Exception) -> str:
    lines = re.sub(r"\x1b\[\d+m", "", str(error)).splitlines()
    reason = next(
        (line for line in lines if line and not line.startswith("Failed in")), repr(error)
    )
    return reason[:160].rstrip(":. ")


class _Seated:
    """A file with its settings, ready to be called."""

    def __init__(self, script: Script, kit: Kit, settings: Any) -> None:
        self.script, self.kit, self.module = script, kit, script.load(dict(settings))
        self.faults: dict[int, str] = {}
        self.line = new(_Line)
        _seated[address_of(self.line)] = self
        self.code: Any = settings.compiled and self._try_compiling()
        if not self.code:
            self.code = _CALLBACK(self._answer)
            self.line.address = ctypes.cast(self.code, ctypes.c_void_p).value or 0

    def _try_compiling(self) -> Any:
        try:
            with warnings.catch_warnings(action="ignore"):
                code = _compile(self.module, self.kit)
                self.line.address = entry_address(code, self.kit.view, self.kit.rules, Player)
        except Exception as error:
            log.warning(
                f"Note: {self.script.source.path} runs as plain Python, which is many times slower "
                f"and uses one core. numba says: {_obstacle(error)}."
            )
            return None
        self.line.compiled = True
        return code

    def _answer(self, view: int, rules: int, player: int) -> int:
        kit = self.kit
        table = struct_at(view, kit.view), struct_at(rules, kit.rules)  # type: ignore[var-annotated]
        try:
            seen = kit.read(*table, struct_at(player, Player))
            legal = list(seen.moves)
            move = self.module.choose(seen)
            if isinstance(move, tuple) and move in legal:
                return kit.encode(*table, legal[legal.index(move)])
            choices = "; ".join(map(str, legal))
            self.faults[player] = f"made an illegal move: {move}. The legal ones were: {choices}."
        except BaseException as error:
            self.faults[player] = self.script.describe(error)
        return FAILED

    def explain(self, view: Any, rules: Any, player: Player, error: Exception | None) -> str:
        """Compiled code knows no lines, so the choice is made again in plain Python."""
        if self.line.compiled:
            copy_into(player.earlier, player.memory)
            self._answer(address_of(view), address_of(rules), address_of(player))
        fallback = self.script.describe(error) if error else "made an illegal move."
        return self.faults.pop(address_of(player), fallback)


_seated: weakref.WeakValueDictionary[int, _Seated] = weakref.WeakValueDictionary()
"""By the address that a Player holds as its knowledge."""


def adapt_script(source: Attachment, package: str | None, kit: Kit) -> Strategy:
    script = Script(source, package)

    @lru_cache(maxsize=64)
    def seat(settings: Any) -> _Seated:
        return _Seated(script, kit, settings)

    def prepare(rules: Any, players: int, settings: Any) -> tuple[Any, ...]:
        seated = seat(settings.model_copy(update={"mistakes": 0.0}))
        return seated.line, seated

    def caution(*_: Any) -> str | None:
        warning = (
            f"{source.path} draws its own random numbers, so no seed repeats it; use view.random()"
        )
        return warning if script.draws_own_luck else None

    def explain(view: Any, rules: Any, player: Player, error: Exception | None) -> str:
        return _seated[player.knowledge].explain(view, rules, player, error)

    return Strategy(
        script.summary, source.digest(), _relay, script.settings, prepare, caution, explain
    )
