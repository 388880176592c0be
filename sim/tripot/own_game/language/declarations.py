"""What a game's file declares: its settings, the parts of its state, and its strategies."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])
USUAL_SIZE = 64
EVERYONE, OWNER, NOBODY = range(3)
"""Who may look at a pile."""


class _Declared:
    def __call__(self, *_: Any, **__: Any) -> None:
        raise TypeError(
            "a line above gave this name to a part of the game, as `hands = hands()` does. Put "
            "that line last, or give that part another name"
        )


@dataclass(frozen=True)
class Setting(_Declared):
    default: int | float | bool
    meaning: str
    limits: tuple[Any, ...]


@dataclass(frozen=True)
class Count(_Declared):
    meaning: str


@dataclass(frozen=True)
class Cards(_Declared):
    size: int
    seen_by: int = EVERYONE
    kind: str = ""
    dice: int = 0
    start: tuple[int, ...] = ()
    each_seat: bool = False


@dataclass(frozen=True)
class Numbers(_Declared):
    """One for each seat."""

    start: int
    meaning: str = ""
    """If they are tallies."""


def setting(default: Any, meaning: str, low: Any = None, high: Any = None) -> Any:
    """A rule that can be changed: a number from `low` to `high`, or True or False."""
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


def _pile(size: int, seen_by: int, kind: str = "", dice: int = 0) -> Cards:
    if type(size) is not int or type(dice) is not int or size < 1 or dice < 0:
        raise ValueError(
            "a pile's size and a die's sides are whole numbers; put its cards in it in start()"
        )
    return Cards(size, seen_by, str(kind), dice)


def face_up(*, size: int = USUAL_SIZE) -> Any:
    """A pile that everyone may look at. It starts empty, and holds up to `size` cards."""
    return _pile(size, EVERYONE)


def face_down(*, size: int = USUAL_SIZE, kind: str = "") -> Any:
    """A pile of which players know only the length.

    A card that you cannot see may be any unseen card of the same `kind`.
    """
    return _pile(size, NOBODY, kind)


def hands(*, size: int = USUAL_SIZE, kind: str = "") -> Any:
    """A pile for each seat, which only its owner may look at."""
    return replace(_pile(size, OWNER, kind), each_seat=True)


def hidden_dice(*, sides: int = 6, size: int = USUAL_SIZE, owned: bool = True) -> Any:
    """Rolled dice: a pile for each seat that only its owner sees, or else one that nobody does."""
    if not sides:
        raise ValueError("a die needs sides")
    return replace(_pile(size, OWNER if owned else NOBODY, dice=sides), each_seat=owned)


def per_seat(start: Any = 0) -> Any:
    """One for each seat: a number that starts at this value, a `tally`, or a pile."""
    if isinstance(start, Cards) and not start.each_seat:
        return replace(start, each_seat=True)
    if isinstance(start, Count):
        return Numbers(0, start.meaning)
    if not isinstance(start, int):
        raise TypeError("per_seat takes a whole number, tally(), face_up() or face_down()")
    return Numbers(int(start))


def strategy(function: F) -> F:
    """Offers `function(view)` as a strategy. Its other arguments are its settings."""
    vars(function)["is_strategy"] = True
    return function
