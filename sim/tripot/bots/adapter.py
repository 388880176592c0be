"""Seating a user's strategy at a compiled table."""

from functools import lru_cache
from typing import Any

import numpy as np
from numba import typeof

from tripot.bots.delegation import asked_by, choosing
from tripot.bots.kits import Kit
from tripot.bots.script import Script
from tripot.bots.seat import Memory, Player
from tripot.bots.strategy import BOUNDS, Strategy
from tripot.config.errors import log
from tripot.user_code.both_ways import SLOWER, BothWays, Line
from tripot.user_code.compiling.constants import frozen
from tripot.user_code.compiling.obstacles import Obstacle, Obstacles, Unsupported, listed
from tripot.user_code.compiling.twins import Twins, compile_entry
from tripot.user_code.compiling.variables import Variable, put_in_force, value_at
from tripot.user_code.faults import FAILED, Fault, note_fault
from tripot.user_code.file_reads import watching
from tripot.user_code.unseeded_chance import own_luck, pieces_of
from tripot_evaluators.jit import inlined, kernel
from tripot_evaluators.jit.calls import attempt, call_back
from tripot_evaluators.jit.structs import address_of, copy_into, scratch, struct_at

_OWN_LUCK = "draws its own random numbers, so no seed repeats it; use view.random()"


@inlined
def _ask(line: Line, view: Any, rules: Any, player: Player) -> int:
    compiled = line.compiled  # Another thread may clear it.
    addresses = address_of(view), address_of(rules), address_of(player)
    if compiled:
        before = scratch(Memory)
        copy_into(player.memory, before)
        move = attempt(compiled, addresses[0], addresses[1], addresses[2])
        if move != FAILED:
            return move
        copy_into(before, player.memory)
    return call_back(line.plain, addresses[0], addresses[1], addresses[2])


@kernel
def _relay(view: Any, rules: Any, player: Player) -> int:
    line = struct_at(player.knowledge, Line)
    if not line.has_constants:
        return _ask(line, view, rules, player)
    before = put_in_force(line.variables)  # This strategy may have been asked by another.
    move = _ask(line, view, rules, player)
    put_in_force(before)
    return move


def _memory_of(view: int, rules: int, player: int) -> memoryview:
    return struct_at(player, Player).memory.words.data.cast("B")


class _WholeNumbers(np.ndarray):
    """It gives Python's whole numbers, and not NumPy's, with which True + True is True."""

    def __getitem__(self, index: Any) -> Any:
        found = np.asarray(self)[index]
        return found.item() if isinstance(found, np.generic) else found

    def __iter__(self) -> Any:
        return iter(self.data)


class _Seated:
    """A strategy with its settings, ready to be called."""

    def __init__(self, script: Script, kit: Kit, settings: Any) -> None:
        self.script, self.kit, self.choose = script, kit, script.function(dict(settings))
        self.arguments = tuple(getattr(settings, name) for name in script.arguments)
        self.ways = BothWays(script.source, script.name, self._answer, _memory_of)
        self.ways.line.has_constants = bool(script.varying)
        if settings.compiled:
            try:
                self.ways.use(*compile_entry(self._entry, script.varying))
            except Obstacles as error:
                obstacles = listed(error.args, script.source)
                log.warning(f"Note: {script.name} runs as {SLOWER} and uses one core. {obstacles}")

    def _arguments_in(self, twins: Twins) -> Variable:
        try:
            frozen(self.arguments)
        except Unsupported as error:
            code = self.choose.__code__
            raise Obstacles(Obstacle(code.co_filename, code.co_firstlineno, *error.args)) from None
        return twins.variables.add(typeof(self.arguments), self.arguments)

    def _entry(self, twins: Twins) -> Any:
        arguments = self._arguments_in(twins)
        twin, (views, rules_kind, read, encode, *_) = twins.of(self.choose), self.kit
        self._variables = twins.variables  # It keeps their memory.
        self.ways.line.variables = address_of(twins.variables.words)

        def entry(view_address: int, rules_address: int, player: int) -> int:
            view, rules = struct_at(view_address, views), struct_at(rules_address, rules_kind)  # type: ignore[var-annotated]
            seen = read(view, rules, struct_at(player, Player))
            line = struct_at(struct_at(player, Player).knowledge, Line)
            return encode(view, rules, twin(seen, *value_at(line.variables, arguments)))

        return entry

    def _answer(self, view: int, rules: int, player: int) -> int:
        kit, source = self.kit, self.script.source
        table = struct_at(view, kit.view), struct_at(rules, kit.rules)  # type: ignore[var-annotated]
        try:
            seen = (kit.read_plain or kit.read)(*table, struct_at(player, Player))
            if isinstance(seen, tuple):
                seen = seen._replace(memory=seen.memory.view(_WholeNumbers))  # type: ignore[attr-defined]
            legal = list(seen.moves)
            with watching(source.note_read), choosing(player):
                move = self.choose(seen, *self.arguments)
            if isinstance(move, tuple) and move in legal:
                return kit.encode(*table, legal[legal.index(move)])
            made, choices = kit.show(move), "; ".join(map(kit.show, legal))
            note_fault(Fault(f"made an illegal move: {made}. The legal ones were: {choices}."))
        except BaseException as error:
            note_fault(Fault(source.describe(error)))
        return FAILED


def adapt_script(script: Script, kit: Kit) -> Strategy:
    repeats, is_asking = own_luck(pieces_of(script.usual)) is None, bool(asked_by(script.usual))

    @lru_cache(maxsize=64)
    def seat(settings: Any) -> _Seated:
        return _Seated(script, kit, settings)

    def prepare(rules: Any, players: int, settings: Any) -> tuple[Any, ...]:
        bounds = {name: None for name in BOUNDS if isinstance(getattr(settings, name), str)}
        seated = seat(settings.model_copy(update={"mistakes": 0.0} | bounds))
        return seated.ways.line, seated

    def asks(settings: Any) -> list[str]:
        return asked_by(script.function(dict(settings))) if is_asking else []

    def caution(rules: Any, players: int, settings: Any) -> str | None:
        return None if repeats else f"{script.name} {_OWN_LUCK}"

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
