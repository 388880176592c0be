"""A user's strategy that asks what a built-in one would do.

Each one that is asked sits beside the asker with a memory of its own, and is handed the same view.
"""

import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Annotated, Any, cast

import numpy as np

from tripot.bots.seat import USERS_WORDS, Memory, Player
from tripot.user_code.call_graph import reachable, used_by
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import checked, inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import (
    Array,
    Struct,
    address_of,
    clear,
    copy_into,
    dtype_of,
    scratch,
    struct_at,
)
from tripot_evaluators.rng import split

MAX_ASKED = 8
_NOT_ASKED, _ABSENT = -2, -3
_HAS_BEGUN = USERS_WORDS
"""The word of the asker's memory that tells a game's first choice from the others."""
_MEMORY_OFFSET = cast(Any, dtype_of(Player).fields)["memory"][1]


class Panel(Struct):
    """Those whom one seat may ask."""

    owner: int  # the address of that seat
    decide: int  # the asker's own kernel, and its knowledge
    knowledge: int
    view_address: int  # for the choice in hand
    rules_address: int
    length: int
    numbers: Annotated[Array, np.int64, MAX_ASKED]
    answers: Annotated[Array, np.int64, MAX_ASKED]
    members: Annotated[Array, Player, MAX_ASKED]


def number_of(name: str) -> int:
    """What stands for a strategy's name in compiled code."""
    return zlib.crc32(name.encode())


@inlined
def _begin_game(panel: Panel, player: Player) -> None:
    """They get the seat's own luck, so that following one of them gives the games that it plays."""
    for member in panel.members[: panel.length]:
        clear(member.memory)
        member.seat, member.stop = player.seat, player.stop
        member.luck, member.shared_luck = player.luck, player.shared_luck
    player.luck, player.memory.words[_HAS_BEGUN] = split(player.luck, 1), 1


@kernel
def choose_with_panel(view: Any, rules: Any, player: Player) -> int:
    home = player.knowledge
    panel = struct_at(home, Panel)
    if panel.owner != address_of(player):  # A search's guide is copied to many seats and threads.
        panel = scratch(Panel)
        copy_into(struct_at(home, Panel), panel)
        player.memory.words[_HAS_BEGUN] = 0
    if not player.memory.words[_HAS_BEGUN]:
        _begin_game(panel, player)
    panel.view_address, panel.rules_address = address_of(view), address_of(rules)
    for place in range(panel.length):
        panel.answers[place] = _NOT_ASKED
    player.knowledge, player.workspace[0] = panel.knowledge, address_of(panel)
    move = call(panel.decide, view, rules, player)
    player.knowledge = home
    return move


@kernel
def _answer(address: int, number: int) -> int:
    """For the seat at that address. Each is asked once a choice, and then repeats its answer."""
    player = struct_at(address, Player)
    if not player.memory.words[_HAS_BEGUN]:
        return _ABSENT
    panel = struct_at(player.workspace[0], Panel)
    view = struct_at(panel.view_address, Memory)  # Any struct serves to hand an address on.
    rules = struct_at(panel.rules_address, Memory)
    for place in range(panel.length):
        if panel.numbers[place] == number:
            member = panel.members[place]
            if panel.answers[place] == _NOT_ASKED:
                panel.answers[place] = call(member.decide, view, rules, member)
            return panel.answers[place]
    return _ABSENT


_choosing = threading.local()


@contextmanager
def choosing(player: int) -> Iterator[None]:
    """While plain Python chooses for the seat at that address."""
    before, _choosing.player = getattr(_choosing, "player", 0), player
    try:
        yield
    finally:
        _choosing.player = before


@dataclass(frozen=True)
class BuiltIn:
    """`read(view, code)` gives a move as its game's kit shows it."""

    name: str
    read: Callable[[Any, int], Any]

    def __post_init__(self) -> None:
        if not isinstance(self.name, str):
            raise TypeError('built_in takes the name of a strategy, as in built_in("search")')

    def __call__(self, view: Any) -> Any:
        if not (player := getattr(_choosing, "player", 0)):
            raise RuntimeError(f"{self.name} can be asked only while a strategy chooses its move")
        code = _answer(player, number_of(self.name))
        if code == _ABSENT:
            raise RuntimeError(
                f'give built_in("{self.name}") a name of its own, outside any function or class'
            )
        if code == FAILED:
            raise RuntimeError(f"{self.name} gave no move")
        return self.read(view, code)

    def twin(self) -> Any:
        """For compiled code to call. A view's memory lies in its seat."""
        number, read = number_of(self.name), self.read

        def ask(view: Any) -> Any:
            code = _answer(address_of(view.memory) - _MEMORY_OFFSET, number)
            if code < 0:
                raise RuntimeError
            return read(view, code)

        return checked(ask)


def asked_by(choose: Any) -> list[str]:
    """The built-in strategies that a user's functions name, alone or in a list or a dict."""
    things = [choose, *(thing for function in reachable(choose) for thing in used_by(function))]
    groups = [list(t.values()) if isinstance(t, dict) else t for t in things]
    things += [item for group in groups if isinstance(group, list | tuple) for item in group]
    return sorted({thing.name for thing in things if isinstance(thing, BuiltIn)})
