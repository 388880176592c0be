"""The rulebook of a designer's game: its settings, the cells of its sheet, and its modes."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any

from pydantic import create_model

from tripot.bots.script import KINDS
from tripot.config import settings
from tripot.config.errors import InputError, unknown
from tripot.config.files import located
from tripot.config.rulebook import Changes, Rulebook, Variant
from tripot.config.values import flatten, fold
from tripot.own_game.language.card_sheets import NAME
from tripot.own_game.language.deck import ORDER, Deck
from tripot.own_game.language.declarations import Setting

EDITION = "standard"


@dataclass(frozen=True, eq=False, kw_only=True)
class SheetRulebook(Rulebook):
    """Of a game with a sheet. Changes to cells hold whichever sheet is in play."""

    deck: Deck

    def _entry_in(self, name: str) -> str:
        """Empty for any other setting, and for the sheet as a whole."""
        head, _, entry = name.partition(".")
        return entry if head == self.sheet else ""

    def has(self, name: str) -> bool:
        entry = self._entry_in(name)
        is_of_sheet = entry == ORDER or entry.partition(".")[2] in self.deck.sheet.columns
        return is_of_sheet or super().has(name)

    def name_of(self, key: str) -> str:
        head, dot, entry = key.partition(".")
        if head != self.sheet and fold(head) != fold(self.sheet):
            return super().name_of(key)
        return f"{self.sheet}.{self.deck.entry_named(entry)}" if dot else self.sheet

    def loaded(self, name: str, value: Any, folder: Path | None) -> Any:
        if name != self.sheet:
            return value
        if folder is None:
            raise InputError(
                f"another sheet cannot be named here; change a cell, such as {self.deck.example}"
            )
        return self.deck.other_sheet(str(value), folder)

    def read_value(self, name: str, value: Any) -> Any:
        if entry := self._entry_in(name):
            return self.deck.read(entry, value)
        return value if name == self.sheet else super().read_value(name, value)

    def build(self, changes: Changes) -> Any:
        cells = {e: self.deck.read(e, v) for k, v in changes.items() if (e := self._entry_in(k))}
        others = {name: value for name, value in changes.items() if not self._entry_in(name)}
        cards = self.deck.cards_in(cells, changes.get(self.sheet))
        return super().build(others | {self.sheet: self.deck.entries_for(cards)})

    def value_of(self, rules: Any, name: str) -> Any:
        if not (entry := self._entry_in(name)):
            return getattr(rules, name)
        entries, card = getattr(rules, self.sheet), entry.partition(".")[0]
        if not (entry == ORDER or card in self.deck.sheet.cards or f"{card}.{NAME}" in entries):
            raise unknown("card", card, self.deck.sheet.cards)
        return entries[entry] if entry in entries else self.deck.in_sheet(entry)

    def unset_value(self, name: str) -> Any:
        return self.deck.in_sheet(self._entry_in(name))

    def in_full(self, rules: Any) -> dict[str, Any]:
        every = self.deck.every_entry(getattr(rules, self.sheet))
        return super().in_full(rules) | {self.sheet: every}

    def listed(self, rules: Any) -> list[str]:
        cards = self.deck.cards_in(getattr(rules, self.sheet))
        cells = (f"{card}.{key}" for card, own in cards.items() for key in own if key != NAME)
        return [*self.defaults, *(f"{self.sheet}.{cell}" for cell in cells)]

    def differences(self, old: Any, new: Any) -> Iterator[tuple[str, Any, Any]]:
        yield from (each for each in super().differences(old, new) if not self._entry_in(each[0]))
        cells = self.deck.differences(getattr(old, self.sheet), getattr(new, self.sheet))
        yield from ((f"{self.sheet}.{entry}", was, now) for entry, was, now in cells)

    def range_text(self, name: str) -> str:
        if not (key := self._entry_in(name).partition(".")[2]):
            return super().range_text(name)
        holds, limits = self.deck.sheet.columns[key]
        return "{:,} to {:,}".format(*limits) if limits else "false, true" * (holds is bool)

    def meaning_of(self, name: str) -> str:
        card, _, column = self._entry_in(name).partition(".")
        if not column:
            return super().meaning_of(name)
        card = self.deck.sheet.cards.get(card, {}).get(NAME, card)
        return f"{card}: {column.replace('_', ' ').strip()}"

    def group_of(self, name: str) -> str:
        return name.partition(".")[0]


def _field(rule: Setting) -> tuple[Any, Any]:
    kind = Annotated[str, settings.named("choice", rule.limits)] if rule.is_choice else None
    field = settings.setting(rule.default, rule.meaning, *rule.limits)
    return kind or KINDS[type(rule.default)], field


def settings_model(declared: Mapping[str, Setting], deck: Deck | None) -> Any:
    fields: Any = {name: _field(rule) for name, rule in declared.items()}
    if deck:
        fields[deck.name] = dict[str, Any], settings.setting({}, "What differs from the sheet")
    return create_model("Rules", __base__=settings.Settings, **fields)


def rulebook_of(name: str, model: Any, modes: Any, deck: Deck | None) -> Rulebook:
    book = partial(SheetRulebook, sheet=deck.name, deck=deck) if deck else Rulebook
    bare = book(name, model, {EDITION: {}}, {}, {fold(name.removesuffix(".py")): name})
    if not (isinstance(modes, dict) and all(isinstance(m, Mapping) for m in modes.values())):
        raise InputError('write MODES as {"easy": {"SETTING": VALUE}, "normal": {}}')
    changes, trial = {}, Variant(bare, EDITION)
    for mode, given in modes.items():
        with located(f"MODES, {mode}"):
            trial = trial.with_mode(mode, None)
            (layer,) = Variant(bare, EDITION).changed(flatten(given)).layers
            changes[trial.modes[-1]] = {k: bare.read_value(k, v) for (_, k), v in layer.items()}
            bare.build(changes[trial.modes[-1]])
    return replace(bare, modes=changes)
