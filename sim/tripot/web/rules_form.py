"""The Rules screen's form: every setting with its value, and the reason beside any bad one."""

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
from tripot.game.words.form import Addition, Section
from tripot.web import requests

_MOST_SUSPECTS = 12


def _playable(game: Game, asked: requests.Form, changes: Row) -> Variant:
    variant = asked.variant(game.rulebook, changes).checked()
    game.cases(variant, Lineup((Bot(game, "random"),) * asked.players), {})
    return variant


def _bad_values(game: Game, asked: requests.Form) -> dict[str, str]:
    """The changes that are wrong whatever the others are."""
    variant, faults = game.rulebook.open(asked.edition), {}
    for key in sorted(asked.changes, key=lambda key: not variant.adds_mode(key)):
        try:
            if variant.adds_mode(key):
                variant = variant.changed({key: asked.changes[key]})
            else:
                game.rulebook.read_value(variant.locate(key)[1], asked.changes[key])
        except InputError as error:
            faults[key] = str(error)
    return faults


def _judged(game: Game, asked: requests.Form) -> tuple[Variant, dict[str, str]]:
    """The nearest rules that can be played, and the fault of each change that was left out.

    Where changes clash, the latest one without which they do not is blamed.
    """
    faults = _bad_values(game, asked)
    changes = {key: value for key, value in asked.changes.items() if key not in faults}
    try:
        return _playable(game, asked, changes), faults
    except InputError as error:
        cause = str(error)
    for suspect in list(reversed(changes))[:_MOST_SUSPECTS]:
        with suppress(InputError):
            others = {key: value for key, value in changes.items() if key != suspect}
            return _playable(game, asked, others), faults | {suspect: cause}
    return game.rulebook.open(asked.edition), faults | {[EVERY_MODE, *changes][-1]: cause}


def _value(variant: Variant, rules: Any, name: str) -> Any:
    try:
        return variant.book.value_of(rules, name)
    except (KeyError, InputError):
        return None


def _spelt(value: Any) -> str:
    return ("no", "yes")[value] if isinstance(value, bool) else shown(value)


def _field(game: Game, variant: Variant, by_mode: Row, scope: str, name: str) -> Row:
    """`by_mode` holds each mode's flat settings."""
    own = {mode: flat.get(name) for mode, flat in by_mode.items() if mode != EVERY_MODE}
    shared = by_mode[EVERY_MODE].get(name)
    others = [f"{mode}: {_spelt(v)}" for mode, v in own.items() if v not in (shared, None)]
    return {
        "key": f"{scope}.{name}" if scope else name,
        "name": name,
        "allowed": game.allowed(name),
        "modes": [] if scope else others,
    }


def _addition(addition: Addition, scope: str) -> Row:
    prefix = f"{scope}." if scope else ""
    choices = [[words, prefix + key, value] for words, key, value in addition.choices]
    return {"label": addition.label, "choices": choices}


def _sections(game: Game, variant: Variant, scope: str) -> list[Row]:
    book, published = variant.book, Variant(variant.book, variant.edition)
    rules, usual = variant.rules(scope), published.rules(scope if scope in book.modes else "")
    by_mode = {mode: variant.rules(mode).flat() for mode in (EVERY_MODE, *variant.modes)}

    def laid_out(section: Section) -> Row:
        fields = [
            _field(game, variant, by_mode, scope, name)
            | {"label": words or book.meaning_of(name), "value": _value(variant, rules, name)}
            | {"published": _value(variant, usual, name)}
            for name, words in section.fields.items()
        ]
        additions = [_addition(addition, scope) for addition in section.additions]
        return section._asdict() | {"fields": fields, "additions": additions}

    return list(map(laid_out, game.sections(rules)))


def form(game: Game, asked: requests.Form) -> Row:
    if asked.players not in game.players:
        raise InputError(f"{game.name} is not for {asked.players} players")
    variant, faults = _judged(game, asked)
    scope = asked.scope if asked.scope in variant.modes else EVERY_MODE
    return {
        "modes": variant.modes,
        "added_modes": list(variant.added_modes),
        "scope": scope,
        "openings": {mode: game.openings(variant.rules(mode)) for mode in variant.modes},
        "sections": _sections(game, variant, scope),
        "faults": faults,
        "doubts": variant.doubts,
        "file": variant.to_toml(complete=False),
    }


def load(game: Game, upload: requests.Upload) -> Row:
    """An uploaded rules file, as an edition and changes."""
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "rules.toml")).write_bytes(upload.content)
        try:
            table = read_toml(path)
            with located(path):
                variant = game.rulebook.from_table(table)
            variant.checked()
        except InputError as error:
            cause = str(error).replace(str(path), upload.name)
            raise InputError(cause) from None
    return {"edition": variant.edition, "changes": variant.as_changes()}
