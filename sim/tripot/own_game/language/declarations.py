"""What a game's file declares: its settings, the parts of its state, and its strategies."""

import re
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from tripot.config.settings import MAX_ATTACHMENT_BYTES
from tripot.config.values import fold
from tripot.own_game.language.card_sheets import Column, key_of
from tripot.user_code.file_reads import read_data

F = TypeVar("F", bound=Callable[..., Any])
USUAL_SIZE = 64
MOST_SIDES = 1_000_000
MAX_ROLES = 24
EVERYONE, OWNER, NOBODY, OTHERS = range(4)
"""Who may look at a pile."""
TALLY, SCORE, ROUNDS = "tally", "score", "rounds"


class _Declared:
    def __call__(self, *_: Any, **__: Any) -> None:
        raise TypeError(
            "a line above gave this name to a part of the game, as `hands = hands()` does. Put "
            "that line last, or give that part another name"
        )


@dataclass(frozen=True)
class Setting(_Declared):
    default: int | float | bool | str
    meaning: str
    limits: tuple[Any, ...]
    """The two ends of a number's range, or all the choices."""

    @property
    def is_choice(self) -> bool:
        return isinstance(self.default, str)


@dataclass(frozen=True)
class CardFile(_Declared):
    path: Path
    data: bytes
    columns: dict[str, Column]


@dataclass(frozen=True)
class Count(_Declared):
    """A number whose final value is measured."""

    meaning: str
    role: str = TALLY
    low_is_good: bool = False


@dataclass(frozen=True)
class Cards(_Declared):
    size: int
    seen_by: int = EVERYONE
    kind: str = ""
    dice: int = 0
    start: tuple[int, ...] = ()
    each_seat: bool = False
    remembered: bool = False


@dataclass(frozen=True)
class Numbers(_Declared):
    """One for each seat."""

    start: int
    count: Count | None = None
    """If they are measured."""
    secret: tuple[int, int] | None = None
    """Their range, if each is known to its own seat alone."""


@dataclass(frozen=True)
class Roles(_Declared):
    names: tuple[str, ...]


def _names(names: Sequence[Any], what: str) -> tuple[str, ...]:
    """They go in lists on a command line, and in tables."""
    are_words = all(isinstance(n, str) and re.fullmatch(r"\w[\w '’-]{0,39}", n) for n in names)
    if not (are_words and len(set(map(fold, names))) == len(names) > 1):
        raise ValueError(f"the {what} need two or more different names, of up to 40 letters each")
    return tuple(names)


def setting(default: Any, meaning: str, low: Any = None, high: Any = None) -> Any:
    """A rule that can be changed: a number from `low` to `high`, True or False, or a choice.

    A choice has a list of names in place of `low`.
    """
    if isinstance(default, str) and isinstance(meaning, str):
        if not isinstance(low, list | tuple) or default not in _names(low, "choices"):
            raise ValueError('write a choice as setting("low", "What it means", ["low", "high"])')
        return Setting(default, meaning, tuple(low))
    if type(default) not in (bool, int, float) or not isinstance(meaning, str):
        raise TypeError('write setting(100, "What it means", 1, 500), or setting(True, "...")')
    if isinstance(default, bool):
        return Setting(default, meaning, ())
    if low is None or high is None or not low <= default <= high:
        raise ValueError(f"a setting of {default} needs a lowest and a highest value around it")
    if float in map(type, (default, low, high)):
        return Setting(float(default), meaning, (float(low), float(high)))
    return Setting(default, meaning, (low, high))


def tally(meaning: str) -> Any:
    """A number that starts at 0, and whose final value Tripot averages over the games."""
    return Count(str(meaning) or "A tally")


def sheet(file: str, **columns: Any) -> Any:
    """For `Rules`: the cards of a CSV, xlsx or ods file that lies beside the game's.

    A column may be given a range, as in `cost=(0, 12)`, or be declared text, as in `rank=str`.
    """
    path = Path(sys._getframe(1).f_globals["__file__"]).parent / file
    declared = {}
    for key, given in columns.items():
        is_range = isinstance(given, tuple | list) and len(given) == 2
        if not (given is str or (is_range and {type(end) for end in given} <= {int, float})):
            raise TypeError(f"write {key}=(LOWEST, HIGHEST) for a range, or {key}=str for text")
        holds = given if given is str else float if float in map(type, given) else int
        declared[key_of(key)] = Column(holds, tuple(given) if is_range else ())
    return CardFile(path, read_data(path, MAX_ATTACHMENT_BYTES), declared)


def score(*, low_is_good: bool = False) -> Any:
    """The number that the players play for. It starts at 0, and may be negative."""
    return Count("Score", SCORE, bool(low_is_good))


def rounds() -> Any:
    """A number that starts at 0, and whose final value is the length of the game."""
    return Count("Rounds a game", ROUNDS)


def roles(*names: str) -> Any:
    """The name of each seat's faction or character. Tripot deals them before `start`."""
    if len(names) > MAX_ROLES or "any" in map(fold, _names(names, "roles")):
        raise ValueError(f'a game has up to {MAX_ROLES} roles, and none is called "any"')
    return Roles(names)


def secret_number(low: int, high: int) -> Any:
    """A number for each seat, which starts at `low`. Once it is set, only that seat knows it."""
    if not (type(low) is type(high) is int and 0 < high - low <= MOST_SIDES):
        raise ValueError("write secret_number(LOWEST, HIGHEST), up to a million apart")
    return Numbers(low, secret=(low, high))


def _pile(size: int, seen_by: int, kind: str = "", dice: int = 0) -> Cards:
    if type(size) is not int or type(dice) is not int or size < 1 or dice < 0:
        raise ValueError(
            "a pile's size and a die's sides are whole numbers; put its cards in it in start()"
        )
    return Cards(size, seen_by, str(kind), dice)


def face_up(*, size: int = USUAL_SIZE) -> Any:
    """A pile that everyone may look at. It starts empty, and holds up to `size` cards."""
    return _pile(size, EVERYONE)


def face_down(*, size: int = USUAL_SIZE, kind: str = "", remembered: bool = False) -> Any:
    """A pile of which players know only the length.

    A card that you cannot see may be any unseen card of the same `kind`. With `remembered`, the
    players of this game remember the cards that they have seen, in any pile.
    """
    return replace(_pile(size, NOBODY, kind), remembered=remembered)


def hands(
    *, size: int = USUAL_SIZE, kind: str = "", remembered: bool = False, facing_out: bool = False
) -> Any:
    """A pile for each seat, which only its owner may look at, or if `facing_out` all the others."""
    pile = _pile(size, OTHERS if facing_out else OWNER, kind)
    return replace(pile, each_seat=True, remembered=remembered or facing_out)


def hidden_dice(*, sides: int = 6, size: int = USUAL_SIZE, owned: bool = True) -> Any:
    """Rolled dice: a pile for each seat that only its owner sees, or else one that nobody does."""
    if not sides:
        raise ValueError("a die needs sides")
    return replace(_pile(size, OWNER if owned else NOBODY, dice=sides), each_seat=owned)


def per_seat(start: Any = 0) -> Any:
    """One for each seat: a number that starts at this value, a `tally`, a `score`, or a pile."""
    if isinstance(start, Cards) and not start.each_seat:
        return replace(start, each_seat=True)
    if isinstance(start, Count) and start.role != ROUNDS:
        return Numbers(0, start)
    if not isinstance(start, int):
        raise TypeError("per_seat takes a whole number, tally(), score(), face_up() or face_down()")
    return Numbers(int(start))


def strategy(function: F) -> F:
    """Offers `function(view)` as a strategy. Its other arguments are its settings."""
    vars(function)["is_strategy"] = True
    return function
