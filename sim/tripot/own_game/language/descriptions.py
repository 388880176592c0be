"""A designer's cards, moves and state in words."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

from tripot.config.errors import RunError
from tripot.own_game.language.card_sheets import NAME
from tripot.own_game.language.declarations import Cards, Roles
from tripot.own_game.language.definition import BLANK, Definition
from tripot.own_game.language.moves import Move
from tripot.own_game.language.piles import IS_HIDDEN, Pile, Piles


class Names:
    """The rules may add cards to a sheet, so names go by them."""

    def __init__(self, definition: Definition, rules: Any = None) -> None:
        self._definition, deck = definition, definition.deck
        cards = deck and (deck.cards_in(getattr(rules, deck.name)) if rules else deck.sheet.cards)
        self._in_sheet = dict(enumerate(cells[NAME] for cells in (cards or {}).values()))

    @contextmanager
    def _by_the_designer(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            cause = self._definition.source.describe(error)
            raise RunError(f"{self._definition.name}: the game {cause}") from None

    def _card(self, card: int) -> str:
        usual = self._in_sheet.__getitem__ if self._in_sheet else str
        return str(self._definition.names.get("card_name", usual)(card))

    def of_pile(self, part: Any, pile: Iterable[int]) -> list[str]:
        """A pile that holds a number which names no card is a list of plain numbers."""
        is_of_sheet = isinstance(part, Cards) and not (part.dice or part.start)
        if isinstance(part, Cards) and (is_of_sheet or "card_name" in self._definition.names):
            with self._by_the_designer():
                try:
                    return list(map(self._card, pile))
                except LookupError:
                    pass
        return list(map(str, pile))

    def of_blank(self, blank: str, move: Move, number: int) -> str:
        """What fills `{}`, `{card}` and their like in the name of a move."""
        with self._by_the_designer():
            if blank in ("cards", "numbers"):
                name = self._card if blank == "cards" else str
                return (" + " if blank == "cards" else " ").join(
                    map(name, move.numbers())
                ) or "nothing"
            if blank == "card":
                return self._card(number)
        return f"player {number + 1}" if blank == "seat" else str(number)

    def of_move(self, move: Move) -> str:
        with self._by_the_designer():
            if own := "move_name" in self._definition.names and self._definition.names["move_name"](
                move
            ):
                return str(own)
        numbers = [move.value, move.second]

        def fill(blank: re.Match[str]) -> str:
            name = self.of_blank(blank[1], move, numbers.pop(0))
            del numbers[: blank[1] in ("cards", "numbers")]
            return name

        name = BLANK.sub(fill, self._definition.kinds.get(move.kind, "?"))
        while numbers and not numbers[-1]:
            numbers.pop()
        return " ".join([name, *map(str, numbers)])

    def _of_part(self, part: Any, value: Any) -> str:
        if isinstance(value, Piles):
            return " | ".join(self._of_part(part, pile) for pile in value)
        if isinstance(value, Pile):
            hidden = f"{len(value)} hidden" if value._words[IS_HIDDEN] else ""
            return hidden or ", ".join(self.of_pile(part, value)) or "none"
        return ", ".join(value) if isinstance(part, Roles) else str(value).lower()

    def of_parts(self, board: Any) -> dict[str, str]:
        """Each part of a state, or of a view."""
        parts = self._definition.layout.parts.items()
        return {n.replace("_", " "): self._of_part(part, getattr(board, n)) for n, part in parts}
