"""How much of a move the other players are told.

A game's file says which piles are secret, but not which moves. So a move is told only as far as
the open parts of the table bear it out.
"""

import re
from collections import Counter
from typing import Any, NamedTuple

from tripot.own_game.declarations import EVERYONE, Cards
from tripot.own_game.definition import Definition
from tripot.own_game.moves import Move
from tripot.own_game.piles import Pile, Piles

_BLANK = re.compile(r"\{(card|seat)?\}")


class Snapshot(NamedTuple):
    open_piles: list[list[int]]
    secret_piles: list[list[int]]
    numbers: list[Any]

    @classmethod
    def of(cls, definition: Definition, table: Any) -> "Snapshot":
        found = cls([], [], [table.seat])
        for name, part in definition.layout.parts.items():
            value = getattr(table, name)
            if isinstance(part, Cards):
                piles = found.open_piles if part.seen_by == EVERYONE else found.secret_piles
                piles += map(list, value if isinstance(value, Piles) else [value])
            else:
                found.numbers.append(list(value) if isinstance(value, Pile) else value)
        return found

    @property
    def in_the_open(self) -> Any:
        return self.open_piles, list(map(len, self.secret_piles)), self.numbers


def veiled_name(definition: Definition, move: Move, before: Snapshot, after: Snapshot) -> str:
    """A card is named if it entered or left an open pile, and so is any other number unless the
    move changed a secret pile.
    """
    changed = zip(map(Counter, before.open_piles), map(Counter, after.open_piles), strict=True)
    seen = {card for old, new in changed for card in (old - new) + (new - old)}
    is_open = before.secret_piles == after.secret_piles

    def is_told(blank: str | None, number: int) -> bool:
        return blank == "seat" or number in seen or (is_open and blank != "card")

    pattern = definition.kinds.get(move.kind, "?")
    blanks, numbers = _BLANK.findall(pattern), [move.value, move.second]
    used = 2 if move.second else bool(move.value or "move_name" in definition.names)
    if all(map(is_told, [*blanks, "", ""], numbers[: max(len(blanks), used)])):
        return definition.move_name(move)

    def fill(blank: re.Match[str]) -> str:
        number = numbers.pop(0)
        if not is_told(blank[1], number):
            return "a card" if blank[1] else "?"
        return definition.blank_name(blank[1] or "", number)

    return _BLANK.sub(fill, pattern)
