"""How two sets of rules differ, as plain data that a report can put into words."""
# ruff: noqa: RUF012 (pydantic copies a default for each instance)

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tripot.config.rulebook import Variant
from tripot.game.words.wording import Frozen

BASE = "base"
"""In place of a setting: a mode is new, and its `new` value is the mode that it starts from."""


class Change(Frozen):
    setting: str
    old: Any = None
    """None if it is not known."""
    new: Any
    modes: list[str] = []
    """Empty if it holds in every mode that was played."""


def gathered(by_mode: Mapping[str, Sequence[Change]]) -> list[Change]:
    """A change that several modes make is given once, and those that most modes make first."""
    alike: dict[str, tuple[Change, list[str]]] = {}
    for mode, changes in by_mode.items():
        for change in changes:
            alike.setdefault(repr(change), (change, []))[1].append(mode)
    return [
        change.model_copy(update={"modes": modes})
        if len(modes) < len(by_mode) or change.setting == BASE
        else change
        for change, modes in sorted(alike.values(), key=lambda each: -len(each[1]))
    ]


def _in_mode(old: Variant, new: Variant, mode: str) -> Iterator[Change]:
    base = mode
    while base and base not in old.modes:
        base = new.added_modes[base] or ""
    if base != mode:
        yield Change(setting=BASE, new=base or old.book.plain_mode)
    for name, was, now in old.book.differences(old.rules(base), new.rules(mode)):
        yield Change(setting=name, old=was, new=now)


def changes_between(old: Variant, new: Variant, modes: Sequence[str]) -> list[Change]:
    known = [mode for mode in modes if not mode or mode in new.modes]
    return gathered({mode: list(_in_mode(old, new, mode)) for mode in known})
