"""How a game's settings are laid out as a form."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple


class Addition(NamedTuple):
    """A way to add a setting that the rules do not have yet."""

    label: str
    choices: Sequence[tuple[str, str, Any]]
    """The words, the setting and its first value. `{}` in a setting stands for a new name."""


class Section(NamedTuple):
    title: str
    fields: Mapping[str, str]
    """The words for each setting. If they are empty, its meaning is used."""
    note: str = ""
    additions: Sequence[Addition] = ()
    owns: str = ""
    """If the section can be removed: what the names of all its settings start with."""
    is_grid: bool = False
    """Its fields are many and alike."""


def plain(names: str | Sequence[str]) -> dict[str, str]:
    return dict.fromkeys(names.split() if isinstance(names, str) else names, "")


def entries(table: Mapping[str, Any], name: str) -> dict[str, str]:
    """A field for each entry of a setting that is a table."""
    return {f"{name}.{entry}": entry for entry in table}
