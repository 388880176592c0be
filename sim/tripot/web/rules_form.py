"""The Rules screen's form: every setting with its value, and the reason beside any bad one.

The page keeps the rules as one list of changes, bad ones included. All that it shows comes from it.
"""

import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Any

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError
from tripot.config.files import located, read_toml
from tripot.config.rulebook import EVERY_MODE, Variant
from tripot.config.values import Row, shown
from tripot.game.cases.lineup import Lineup
from tripot.game.interface import Game
from tripot.game.words.changes import changes_between
from tripot.game.words.form import Addition, Section
from tripot.reporting.prose.changes import in_words
from tripot.web import requests

_MOST_TOLD = 30


def told(game: Game, old: Variant, new: Variant) -> str:
    """How some rules differ from others, in words."""
    changes = changes_between(old, new, new.modes or [EVERY_MODE])
    return in_words(changes, game.wording, _MOST_TOLD)


def _without(changes: Row, *keys: str) -> Row:
    return {key: value for key, value in changes.items() if key not in keys}


def _playable(game: Game, asked: requests.Form, changes: Row) -> Variant:
    requests.check_changes(changes)
    variant = asked.variant(game.rulebook, changes).checked()
    game.cases(variant, Lineup((Bot(game, "random"),) * asked.players), {})
    return variant


def _faults(game: Game, asked: requests.Form, changes: Row) -> dict[str, str]:
    """Of each change that cannot join the others. Of two that clash, the later is blamed."""
    faults = dict.fromkeys(changes, "")

    def admit(keys: list[str]) -> None:
        try:
            _playable(game, asked, _without(changes, *faults.keys() - keys))
        except InputError as error:
            faults.update(dict.fromkeys(keys, str(error)))
            for half in (keys[: len(keys) // 2], keys[len(keys) // 2 :]) if keys[1:] else ():
                admit(half)
        else:
            for key in keys:
                del faults[key]

    left = None
    while faults and left != list(faults):  # A change may need one that comes after it.
        admit(left := list(faults))
    return faults


def _value(variant: Variant, mode: str, name: str) -> Any:
    try:
        return variant.book.value_of(variant.rules(mode), name)
    except (KeyError, InputError):
        return None


def _is_set_back(game: Game, asked: requests.Form) -> bool:
    """Whether the latest change only gives a setting the value that it has anyway."""
    with suppress(InputError, KeyError):
        others = _without(asked.changes, asked.latest)
        before = asked.variant(game.rulebook, _without(others, *_faults(game, asked, others)))
        mode, name = before.locate(asked.latest)
        has_field = any(name in section.fields for section in game.sections(before.rules(mode)))
        value = game.rulebook.read_value(name, asked.changes[asked.latest])
        return has_field and shown(value) == shown(_value(before, mode, name))
    return False


def _spelt(value: Any) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else shown(value)


class _Layout:
    """The fields of one mode, or of all. `changes` includes those that `variant` left out."""

    def __init__(self, game: Game, variant: Variant, scope: str, changes: Row) -> None:
        self._game, self._variant, self._scope, self._changes = game, variant, scope, changes
        self._published = Variant(variant.book, variant.edition, variant.added_modes)
        self._prefix = f"{scope}." if scope else ""
        self._flat, self._published_flat = (
            {mode: each.rules(mode).flat() for mode in (EVERY_MODE, *variant.modes)}
            for each in (variant, self._published)
        )

    def _own_values(self, flat: Row, name: str) -> dict[str, str]:
        """Of the modes that do not share the value."""
        own = {mode: flat[mode].get(name) for mode in flat if not self._scope}
        return {
            mode: f"{mode}: {_spelt(value)}"
            for mode, value in own.items()
            if value not in (own[EVERY_MODE], None)
        }

    def _field(self, name: str, words: str) -> Row:
        allowed, own = self._game.allowed(name), self._own_values(self._flat, name)
        usual = self._own_values(self._published_flat, name) if name in self._changes else {}
        value = _value(self._variant, self._scope, name)
        return {
            **{"key": self._prefix + name, "name": name, "allowed": allowed, "value": value},
            "is_whole": not any(isinstance(each, float) for each in (*allowed, value)),
            "label": words or self._variant.book.meaning_of(name),
            "published": _value(self._published, self._scope, name),
            "modes": list(own.values()),
            "replaces": [usual[mode] for mode in usual if self._flat[mode].get(name) == value],
        }

    def _addition(self, addition: Addition) -> Row:
        scoped = ([words, self._prefix + key, value] for words, key, value in addition.choices)
        return {
            "label": addition.label,
            "choices": [c for c in scoped if c[1] not in self._changes],
        }

    def _section(self, section: Section) -> Row:
        """An addition keeps its field while it is bad, or does nothing."""
        choices = (choice for addition in section.additions for choice in addition.choices)
        added = {key: words for words, key, _ in choices if self._prefix + key in self._changes}
        fields = [self._field(*each) for each in {**section.fields, **added}.items()]
        additions = list(map(self._addition, section.additions))
        return section._asdict() | {"fields": fields, "additions": additions}

    def sections(self) -> list[Row]:
        return list(map(self._section, self._game.sections(self._variant.rules(self._scope))))


def form(game: Game, asked: requests.Form) -> Row:
    if asked.players not in game.players:
        raise InputError(f"{game.name} is not for {asked.players} players")
    changes = _without(asked.changes, *[asked.latest] * _is_set_back(game, asked))
    faults = _faults(game, asked, changes)
    variant = asked.variant(game.rulebook, good := _without(changes, *faults))
    try:
        _playable(game, asked, good)
    except InputError as error:
        faults[EVERY_MODE] = str(error)
    scope = asked.scope if asked.scope in variant.modes else EVERY_MODE
    return {
        "changes": changes,
        "modes": variant.modes,
        "added_modes": list(variant.added_modes),
        "scope": scope,
        "openings": {mode: game.openings(variant.rules(mode)) for mode in variant.modes},
        "sections": _Layout(game, variant, scope, changes).sections(),
        "faults": faults,
        "doubts": variant.doubts,
        "told": told(game, Variant(variant.book, variant.edition), variant),
        "file": variant.to_toml(complete=False),
    }


def new_key(game: Game, asked: requests.Naming) -> Row:
    """The key of a new mode or Rat, spelt as the form will spell it. Its name must be free."""
    good = _without(asked.changes, *_faults(game, asked, asked.changes))
    variant = asked.variant(game.rulebook, good)
    if variant.adds_mode(asked.key):
        added = variant.with_mode(asked.key.removesuffix(".base"), None)
        return {"key": f"{added.modes[-1]}.base"}
    mode, name = variant.locate(asked.key)
    if name in variant.rules(mode).flat():
        raise InputError("that name is taken")
    return {"key": f"{mode}.{name}".removeprefix(".")}


def as_rules(variant: Variant) -> Row:
    """As the page keeps them."""
    requests.check_changes(changes := variant.as_changes())
    return {"edition": variant.edition, "changes": changes}


def load(game: Game, upload: requests.Upload) -> Row:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "rules.toml")).write_bytes(upload.content)
        try:
            table = read_toml(path)
            with located(path):
                return as_rules(game.rulebook.from_table(table).checked())
        except InputError as error:
            raise InputError(str(error).replace(str(path), upload.name)) from None
