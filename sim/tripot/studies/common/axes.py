"""The things that a sweep or a search varies, and their values."""

from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import fold
from tripot.game.selection import Selection


def varied_name(selection: Selection, name: str) -> str:
    """The usual spelling of a name that `Selection.changed` takes."""
    if selection.is_condition(name):
        return fold(name).replace("-", "_")
    return ".".join(filter(None, selection.variant.locate(name)))


def _read(selection: Selection, name: str, value: Any, seat: int | None) -> Any:
    """The value as the rules or the strategy read it: 3 for "3", and 0.1 for "10%"."""
    if name.startswith("strategy."):
        bot = selection.changed({name: value}, seat).lineups[0].bots[(seat or 1) - 1]
        read = getattr(bot.settings, name.removeprefix("strategy."))
        return read if isinstance(read, int | float | str) else value
    if selection.is_condition(name):
        return value
    return selection.variant.book.read_value(selection.variant.locate(name)[1], value)


def axes_of(
    selection: Selection, vary: dict[str, list[Any]], seat: int | None
) -> dict[str, list[Any]]:
    axes: dict[str, list[Any]] = {}
    for given, values in vary.items():
        name = varied_name(selection, given)
        if selection.is_list(name):
            raise InputError(f"{name} is a list, and cannot be varied; vary rules files instead")
        axis = axes.setdefault(name, [])
        for value in values:
            if (read := _read(selection, name, value, seat)) not in axis:
                axis.append(read)
    return axes
