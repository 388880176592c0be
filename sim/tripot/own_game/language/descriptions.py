"""The parts of a designer's state in words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from tripot.config.errors import RunError
from tripot.own_game.language.declarations import Cards
from tripot.own_game.language.definition import Definition
from tripot.own_game.language.piles import IS_HIDDEN, Pile, Piles


def _numbers(pile: Pile) -> Iterator[str]:
    return map(str, pile)


def _part_text(value: Any, names: Any) -> str:
    if isinstance(value, Piles):
        return " | ".join(_part_text(pile, names) for pile in value)
    if isinstance(value, Pile):
        hidden = f"{len(value)} hidden" if value._words[IS_HIDDEN] else ""
        return hidden or ", ".join(names(value)) or "none"
    return str(value).lower()


@contextmanager
def naming(definition: Definition) -> Iterator[None]:
    """Around any use of the designer's `card_name` or `move_name`."""
    try:
        yield
    except Exception as error:
        raise RunError(f"{definition.name}: the game {definition.source.describe(error)}") from None


def parts_of(definition: Definition, board: Any) -> dict[str, str]:
    """Each part of a state, or of a view, in words."""
    with naming(definition):
        return {
            name.replace("_", " "): _part_text(
                getattr(board, name), definition.card_names if isinstance(part, Cards) else _numbers
            )
            for name, part in definition.layout.parts.items()
        }
