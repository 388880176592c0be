"""A game's sheet of cards as a setting. Rules hold only what differs from the sheet."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError, unknown
from tripot.config.files import read_bytes
from tripot.config.settings import MAX_ATTACHMENT_BYTES
from tripot.config.values import fold, one_of, unaccented
from tripot.own_game.language.card_sheets import (
    COPIES,
    COPIES_HEADINGS,
    MAX_KINDS,
    NAME,
    CardSheet,
    Cells,
    card_key,
    key_of,
    read_sheet,
)

ORDER = "in-order"
"""The entry that lists the cards in play, with `+` between. No card's key has a hyphen."""
ADDED, DROPPED = "added", "dropped"
Cards = Mapping[str, Cells]
Entries = Mapping[str, Any]
"""Values by `CARD.COLUMN`, and perhaps the ORDER."""


def _check_names(cards: Cards) -> None:
    first: dict[str, str] = {}
    for card, cells in cards.items():
        if not (key := card_key(cells[NAME])):
            raise InputError(f"the card {card} needs a name, with a letter or a digit")
        if first.setdefault(key, card) != card:
            raise InputError(f'the cards {first[key]} and {card} are both called "{cells[NAME]}"')
    if not 0 < len(cards) <= MAX_KINDS:
        raise InputError(f"a sheet has from 1 to {MAX_KINDS:,} kinds of card")


@dataclass(frozen=True, eq=False)
class Deck:
    """The sheet that a game's file loads, as the setting `name`."""

    name: str
    sheet: CardSheet
    folder: Path
    """The game's own."""
    spellings: Mapping[str, str]
    """Each text of the game's code and of its sheet, by its folded form."""

    @cached_property
    def _blank(self) -> Cells:
        return {key: column.holds() for key, column in self.sheet.columns.items()} | {COPIES: 1}

    @cached_property
    def _without_accents(self) -> dict[str, str]:
        return {unaccented(card): card for card in self.sheet.cards}

    @cached_property
    def example(self) -> str:
        """The name of one cell."""
        return f"{self.name}.{next(iter(self.sheet.cards))}.{COPIES}"

    def entry_named(self, text: str) -> str:
        """A card that is not in the sheet passes, since a change may add it."""
        if text == ORDER:
            return text
        card, _, column = text.rpartition(".")
        if not (card := card_key(card)):
            raise InputError(f"name a card and a column, as in {self.example}")
        if card not in self.sheet.cards:
            card = self._without_accents.get(unaccented(card), card)
        if column not in self.sheet.columns:
            aliases = dict.fromkeys(COPIES_HEADINGS, COPIES)
            column = one_of("column", key_of(column), self.sheet.columns, aliases)
        return f"{card}.{column}"

    def read(self, entry: str, value: Any) -> Any:
        if entry == ORDER:
            return str(value)
        key = entry.partition(".")[2]
        column = self.sheet.columns[key]
        try:
            return column.read(value)
        except InputError as error:
            raise InputError(f"{self.name}.{entry}: {error}{column.advice(key, value)}") from None

    def in_sheet(self, entry: str) -> Any:
        """A card that it lacks has no name."""
        card, _, column = entry.partition(".")
        cards = self.sheet.cards
        return "+".join(cards) if entry == ORDER else cards.get(card, self._blank)[column]

    def other_sheet(self, file: str, folder: Path) -> Cards:
        """It is looked for in `folder`, and then beside the game."""
        places = [place / Path(file).expanduser() for place in (folder, self.folder)]
        data = read_bytes(next(filter(Path.exists, places), places[0]), MAX_ATTACHMENT_BYTES)
        columns = self.sheet.columns
        cards = read_sheet(data, file, columns, ()).cards
        return {card: {key: cells[key] for key in columns} for card, cells in cards.items()}

    def cards_in(self, entries: Entries, other: Cards | None = None) -> Cards:
        """Those of the sheet or of an `other`, with these changes, in the order of their numbers.

        A card is added by giving it a name. A change to one that is left out has no effect.
        """
        base, edits = other or self.sheet.cards, dict[str, Cells]()
        for entry in entries.keys() - {ORDER}:
            card, _, column = entry.partition(".")
            edits.setdefault(card, {})[column] = entries[entry]
        new = sorted(edits.keys() - base.keys() - self.sheet.cards.keys())
        added = [card for card in new if edits[card].get(NAME)]
        order = entries[ORDER].split("+") if ORDER in entries else list(base)
        known = {*base, *added, *(card for card in edits if edits[card].get(NAME))}
        nameless = (card for card in new if NAME not in edits[card])
        for card in (*nameless, *(card for card in order if card not in known)):
            raise unknown("card", card, base)
        cards = {card: base.get(card, self._blank) for card in (*order, *added)}
        return cards | {card: cards[card] | own for card, own in edits.items() if card in cards}

    def entries_for(self, cards: Cards) -> dict[str, Any]:
        """The fewest that turn the sheet into these cards."""
        own = self.sheet.cards
        changed = {card: cells for card, cells in cards.items() if cells is not own.get(card)}
        if len(cards) != len(own) or any(
            cells[NAME] != own.get(card, self._blank)[NAME] for card, cells in changed.items()
        ):
            _check_names(cards)
        entries = {
            f"{card}.{column}": value
            for card, cells in changed.items()
            for column, value in cells.items()
            if value != own.get(card, self._blank)[column]
        }
        is_usual = list(cards) == [*own, *sorted(cards.keys() - own.keys())]
        return entries if is_usual else entries | {ORDER: "+".join(cards)}

    def every_entry(self, entries: Entries) -> dict[str, Any]:
        """They give the same cards, whatever becomes of the sheet."""
        cards = self.cards_in(entries)
        cells = {f"{card}.{key}": v for card, own in cards.items() for key, v in own.items()}
        return cells | {ORDER: "+".join(cards)}

    def differences(self, old: Entries, new: Entries) -> Iterator[tuple[str, Any, Any]]:
        """Each with its old value and its new one. Cards that come or go are told by name."""
        was, now = self.cards_in(old), self.cards_in(new)
        for what, has, lacks in ((ADDED, now, was), (DROPPED, was, now)):
            if names := [cells[NAME] for card, cells in has.items() if card not in lacks]:
                yield what, None, names
        kept = [card for card in now if card in was]
        for card in (card for card in kept if was[card] != now[card]):
            changed = (key for key, value in now[card].items() if value != was[card][key])
            yield from ((f"{card}.{key}", was[card][key], now[card][key]) for key in changed)
        if kept != [card for card in was if card in now]:
            yield ORDER, None, True

    def as_in_code(self, value: Any) -> Any:
        """So that `Food` in a cell equals "food" in the rules."""
        return self.spellings.get(fold(value), value) if isinstance(value, str) else value
