"""A sheet of cards on the page: as a part of its form, and as text at its table."""

from typing import Any

from tripot.game.words.form import Section
from tripot.own_game.language.card_sheets import COPIES, LARGEST, NAME, Column
from tripot.own_game.language.deck import Deck

_MOST_CELLS = 2000


def cell_range(column: Column) -> list[Any]:
    """With none, a cell is typed as text."""
    usual: dict[type, tuple[Any, ...]] = {int: (-LARGEST, LARGEST), bool: (False, True)}
    return list(column.limits or usual.get(column.holds, ()))


def card_texts(deck: Deck, rules: Any) -> dict[str, str]:
    """By its name, what is printed on each card. An empty cell or a 0 is left out."""

    def printed(key: str, value: Any) -> str:
        return key.replace("_", " ").strip() + f" {value}" * (value is not True)

    return {
        cells[NAME]: ", ".join(
            printed(key, value)
            for key, value in cells.items()
            if value and key not in (NAME, COPIES)
        )
        for cells in deck.cards_in(getattr(rules, deck.name)).values()
    }


def card_sections(deck: Deck, rules: Any) -> list[Section]:
    """One for each card. A large sheet shows its first cards, and any that are changed."""
    entries = getattr(rules, deck.name)
    cards, changed = deck.cards_in(entries), {entry.partition(".")[0] for entry in entries}
    words = {key: key.replace("_", " ").strip() for key in deck.sheet.columns if key != NAME}
    most = _MOST_CELLS // len(words)
    shown = [card for place, card in enumerate(cards) if place < most or card in changed]
    note = f"A card. This page shows {len(shown):,} of {len(cards):,}; change others in the sheet."
    return [
        Section(
            f"Card: {cards[card][NAME]}",
            {f"{deck.name}.{card}.{key}": label for key, label in words.items()},
            note if len(shown) < len(cards) else "A card of the sheet.",
        )
        for card in shown
    ]
