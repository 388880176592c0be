"""Seating a user's strategy at a compiled table: compiled where numba can, or else called back.

Plain Python is the truth. A choice that compiled code cannot make is made there, and now and then
a choice is made both ways.
"""

import ctypes
import warnings
from functools import lru_cache
from typing import Any

from tripot.bots.asking import choosing
from tripot.bots.cautions import changed_by_compiling, own_luck, pieces_of
from tripot.bots.compiling import Twins, asked_by, obstacle
from tripot.bots.faults import Fault, note_fault
from tripot.bots.kits import Kit
from tripot.bots.reading import watching
from tripot.bots.script import Script
from tripot.bots.seat import FAILED, Memory, Player
from tripot.bots.strategy import BOUNDS, Strategy
from tripot.config.errors import log
from tripot_evaluators.jit import allocating, kernel
from tripot_evaluators.jit.calls import attempt, call_back, entry_address
from tripot_evaluators.jit.structs import Struct, address_of, copy_into, new, scratch, struct_at

_CALLBACK = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 4)
_FIRST_CHECKS, _CHOICES_A_CHECK = 200, 8192
_OUTGROWN, _DIFFERS = range(2)
_OWN_LUCK = "draws its own random numbers, so no seed repeats it; use view.random()"
_SLOWER = "plain Python, which is many times slower and uses one core"


class _Line(Struct):
    compiled: int  # an address, or 0
    plain: int
    tell: int
    first_checks: int  # still to make


@kernel
def _relay(view: Any, rules: Any, player: Player) -> int:
    line = struct_at(player.knowledge, _Line)
    compiled = line.compiled  # Another thread may clear it.
    addresses = address_of(view), address_of(rules), address_of(player)
    if not compiled:
        return call_back(line.plain, addresses[0], addresses[1], addresses[2])
    before, after = scratch(Memory), scratch(Memory)
    copy_into(player.memory, before)
    move = attempt(compiled, view, rules, player)
    player.choices += 1
    if move != FAILED and line.first_checks <= 0 and player.choices % _CHOICES_A_CHECK:
        return move
    line.first_checks -= 1
    copy_into(player.memory, after)
    copy_into(before, player.memory)
    plain = call_back(line.plain, addresses[0], addresses[1], addresses[2])
    if plain != move:
        call_back(line.tell, _OUTGROWN if move == FAILED else _DIFFERS, 0, 0)
    if move == FAILED:
        return plain
    copy_into(after, player.memory)
    return move


def _entry(choose: Any, kit: Kit) -> Any:
    twin, read, encode = Twins().of(choose), kit.read, kit.encode
    return allocating(
        lambda view, rules, player: encode(view, rules, twin(read(view, rules, player)))
    )


class _Seated:
    """A strategy with its settings, ready to be called."""

    def __init__(self, script: Script, kit: Kit, settings: Any, *, repeats: bool) -> None:
        self.script, self.kit, self.repeats = script, kit, repeats
        self.choose = script.function(dict(settings))
        self.line = line = new(_Line)
        self._callbacks = [_CALLBACK(self._answer), _CALLBACK(self._hear)]
        line.plain, line.tell = (
            ctypes.cast(c, ctypes.c_void_p).value or 0 for c in self._callbacks
        )
        line.first_checks = _FIRST_CHECKS
        if settings.compiled:
            self._try_compiling()

    def _try_compiling(self) -> None:
        try:
            with warnings.catch_warnings(action="ignore"):
                self._kernel = _entry(self.choose, self.kit)
                self.line.compiled = entry_address(
                    self._kernel, self.kit.view, self.kit.rules, Player
                )
        except Exception as error:
            cause = obstacle(error, self.script.source)
            log.warning(f"Note: {self.script.name} runs as {_SLOWER}. {cause}.")

    def _hear(self, news: int, *_: int) -> int:
        name, observed = self.script.name, self.script.source.observed
        if news == _OUTGROWN and self.line.compiled:
            self.line.compiled, observed.outgrew_compiling = 0, True
            log.warning(
                f"Note: {name} goes on as {_SLOWER}. Compiled code could not make one of its "
                "choices, as with a negative power or a whole number of over 64 bits."
            )
        elif news == _DIFFERS and self.repeats:
            observed.remarks.add(
                f"{name} makes other moves compiled than as plain Python; "
                "add @compiled=no to play it as it is written"
            )
        return 0

    def _answer(self, view: int, rules: int, player: int) -> int:
        kit, source = self.kit, self.script.source
        table = struct_at(view, kit.view), struct_at(rules, kit.rules)  # type: ignore[var-annotated]
        try:
            seen = (kit.read_plain or kit.read)(*table, struct_at(player, Player))
            legal = list(seen.moves)
            with watching(source.note_read), choosing(player):
                move = self.choose(seen)
            if isinstance(move, tuple) and move in legal:
                return kit.encode(*table, legal[legal.index(move)])
            made, choices = kit.show(move), "; ".join(map(kit.show, legal))
            note_fault(Fault(f"made an illegal move: {made}. The legal ones were: {choices}."))
        except BaseException as error:
            note_fault(Fault(source.describe(error)))
        return FAILED


def adapt_script(script: Script, kit: Kit) -> Strategy:
    pieces = pieces_of(script.usual)
    repeats, is_asking = own_luck(pieces) is None, bool(asked_by(script.usual))

    @lru_cache(maxsize=64)
    def seat(settings: Any) -> _Seated:
        return _Seated(script, kit, settings, repeats=repeats)

    def prepare(rules: Any, players: int, settings: Any) -> tuple[Any, ...]:
        bounds = {name: None for name in BOUNDS if isinstance(getattr(settings, name), str)}
        seated = seat(settings.model_copy(update={"mistakes": 0.0} | bounds))
        return seated.line, seated

    def asks(settings: Any) -> list[str]:
        return asked_by(script.function(dict(settings))) if is_asking else []

    def caution(rules: Any, players: int, settings: Any) -> str | None:
        if not repeats:
            return f"{script.name} {_OWN_LUCK}"
        if settings.compiled and (cause := next(changed_by_compiling(pieces), None)):
            return f"{script.name} may make other moves compiled than as plain Python: {cause}"
        return None

    return Strategy(
        script.summary,
        script.source.digest,
        _relay,
        script.settings,
        prepare,
        caution,
        generic=True,
        source=script.source,
        repeats=repeats,
        asks=asks,
    )
