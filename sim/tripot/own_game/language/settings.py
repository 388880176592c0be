"""The rulebook of a designer's game: its settings, the cells of its sheet, and its modes."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, create_model

from tripot.bots.script import KINDS
from tripot.config import settings
from tripot.config.errors import InputError, unknown
from tripot.config.files import located, read_bytes
from tripot.config.rulebook import Changes, Rulebook, Variant
from tripot.config.values import flatten, fold, one_of, unaccented
from tripot.own_game.language.card_sheets import (
    COPIES,
    COPIES_HEADINGS,
    NAME,
    CardSheet,
    key_of,
    read_sheet,
)
from tripot.own_game.language.declarations import Setting

EDITION = "standard"


@dataclass(frozen=True, eq=False)
class Deck:
    """The sheet that a game's file loads, as the setting `name`. Its entries are `CARD.COLUMN`."""

    name: str
    sheet: CardSheet
    folder: Path
    """The game's own."""
    spellings: Mapping[str, str]
    """Each text of the game's code and of its sheet, by its folded form."""

    def entries(self, sheet: CardSheet) -> dict[str, Any]:
        columns = self.sheet.columns
        return {f"{card}.{c}": cells[c] for card, cells in sheet.cards.items() for c in columns}

    def entry_named(self, text: str) -> str:
        """A card that is not in the sheet passes, since a change may add it."""
        card, _, column = text.rpartition(".")
        card, cards = key_of(card), self.sheet.cards
        if card not in cards:
            card = next((known for known in cards if unaccented(known) == unaccented(card)), card)
        if not card:
            raise InputError(
                f"name a card and a column, as in {self.name}.{next(iter(cards))}.copies"
            )
        aliases = dict.fromkeys(COPIES_HEADINGS, COPIES)
        return f"{card}.{one_of('column', key_of(column), self.sheet.columns, aliases)}"

    def read(self, entries: Any) -> dict[str, Any]:
        found = {}
        for entry, value in dict(entries).items():
            with located(entry):
                found[entry] = self.sheet.columns[entry.partition(".")[2]].read(value)
        return found

    def cards_in(self, entries: Mapping[str, Any]) -> dict[str, dict[str, Any]]:
        """By key, in the order of their numbers. The sheet's own come first."""
        cards: dict[str, dict[str, Any]] = {}
        for entry, value in entries.items():
            card, _, column = entry.partition(".")
            cards.setdefault(card, {})[column] = value
        blank = {key: column.holds() for key, column in self.sheet.columns.items()} | {COPIES: 1}
        if nameless := [card for card, cells in cards.items() if NAME not in cells]:
            raise unknown("card", nameless[0], self.sheet.cards)
        return {card: blank | cells for card, cells in cards.items()}

    def changes_to(self, file: Any) -> dict[str, Any]:
        """The entries that turn the sheet into another. A card that it lacks gets no copies."""
        path = Path(str(file)).expanduser()
        path = path if path.exists() or not (self.folder / path).exists() else self.folder / path
        other = read_sheet(read_bytes(path), str(file), self.sheet.columns, ())
        old = self.entries(self.sheet)
        new = {f"{card}.{COPIES}": 0 for card in self.sheet.cards} | self.entries(other)
        return {entry: value for entry, value in new.items() if old.get(entry) != value}

    def as_in_code(self, value: Any) -> Any:
        """So that `Food` in a cell equals "food" in the rules."""
        return self.spellings.get(fold(value), value) if isinstance(value, str) else value


@dataclass(frozen=True, eq=False)
class OwnRulebook(Rulebook):
    deck: Deck | None = None

    def _entry_in(self, key: str) -> tuple[Deck, str] | None:
        head, _, entry = key.partition(".")
        return (self.deck, entry) if self.deck and fold(head) == fold(self.deck.name) else None

    def name_of(self, key: str) -> str:
        if not (found := self._entry_in(key)):
            return super().name_of(key)
        deck, entry = found
        return f"{deck.name}.{deck.entry_named(entry)}" if entry else deck.name

    def spelt_out(self, name: str, value: Any) -> Changes:
        if not (self.deck and name == self.deck.name):
            return super().spelt_out(name, value)
        return {f"{name}.{entry}": new for entry, new in self.deck.changes_to(value).items()}

    def read_value(self, name: str, value: Any) -> Any:
        return value if self.deck and name == self.deck.name else super().read_value(name, value)

    def build(self, changes: Changes) -> Any:
        rules = super().build(changes)
        if self.deck:
            self.deck.cards_in(getattr(rules, self.deck.name))
        return rules

    def unset_value(self, name: str) -> Any:
        assert self.deck
        return self.deck.sheet.columns[name.rpartition(".")[2]].holds()

    def meaning_of(self, name: str) -> str:
        if not ((found := self._entry_in(name)) and found[1]):
            return super().meaning_of(name)
        card, _, column = found[1].partition(".")
        card = found[0].sheet.cards.get(card, {}).get(NAME, card)
        return f"{card}: {column.replace('_', ' ').strip()}"


def _field(rule: Setting) -> tuple[Any, Any]:
    kind = Annotated[str, settings.named("choice", rule.limits)] if rule.is_choice else None
    field = settings.setting(rule.default, rule.meaning, *rule.limits)
    return kind or KINDS[type(rule.default)], field


def settings_model(declared: Mapping[str, Setting], deck: Deck | None) -> Any:
    fields: Any = {name: _field(rule) for name, rule in declared.items()}
    if deck:
        entries = Annotated[dict[str, Any], BeforeValidator(deck.read)]
        fields[deck.name] = (
            entries,
            settings.setting(deck.entries(deck.sheet), "The sheet of cards"),
        )
    return create_model("Rules", __base__=settings.Settings, **fields)


def rulebook_of(name: str, model: Any, modes: Any, deck: Deck | None) -> OwnRulebook:
    aliases = {fold(name.removesuffix(".py")): name}
    bare = OwnRulebook(name, model, {EDITION: {}}, {}, aliases, deck=deck)
    if not (isinstance(modes, dict) and all(isinstance(m, Mapping) for m in modes.values())):
        raise InputError('write MODES as {"easy": {"SETTING": VALUE}, "normal": {}}')
    changes, trial = {}, Variant(bare, EDITION)
    for mode, given in modes.items():
        with located(f"MODES, {mode}"):
            trial = trial.with_mode(mode, None)
            (layer,) = Variant(bare, EDITION).changed(flatten(given)).layers
            changes[trial.modes[-1]] = {k: bare.read_value(k, v) for (_, k), v in layer.items()}
    return OwnRulebook(name, model, {EDITION: {}}, changes, aliases, deck=deck)
