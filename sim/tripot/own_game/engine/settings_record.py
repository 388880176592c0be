"""A game's settings as its rules read them: a named tuple in Python, and compiled a record."""

import struct
from collections import namedtuple
from typing import Any

import numpy as np
from numba import types
from numba.extending import models, register_model

from tripot.own_game.language.deck import Deck
from tripot.own_game.language.definition import Definition
from tripot.user_code.compiling.constants import TEXT, RowType, word_of
from tripot_evaluators.jit.structs import Array, address_of

_TYPES = {bool: types.boolean, int: types.int64, float: types.float64, str: TEXT}
_WORD = 8


class _Record(types.Record):
    """Its fields may be of types that NumPy lacks."""

    @property
    def dtype(self) -> Any:
        return np.dtype((np.void, self.size))


register_model(_Record)(models.RecordModel)


def _packed(values: list[Any]) -> Array:
    """A word for each, and one more so that there is an address."""
    parts = (
        struct.pack("=d" if isinstance(v, float) else "=q", word_of(v) if isinstance(v, str) else v)
        for v in (*values, 0)
    )
    return np.frombuffer(bytearray().join(parts), np.int64)


class SettingsRecords:
    """`type` is numba's for them. The sheet comes last, as its length and its rows' address."""

    def __init__(self, definition: Definition) -> None:
        self._definition, deck = definition, definition.deck
        kinds = {name: _TYPES[type(rule.default)] for name, rule in definition.settings.items()}
        self.columns = tuple(deck.sheet.columns) if deck else ()
        if deck:
            self._card: Any = namedtuple("Card", self.columns, rename=True)  # type: ignore[misc]
            held = (column.holds for column in deck.sheet.columns.values())
            cells = [_TYPES[int if kind is bool else kind] for kind in held]
            kinds[deck.name] = RowType(types.NamedTuple(cells, self._card), False)
        fields = [(n, {"type": t, "offset": _WORD * i}) for i, (n, t) in enumerate(kinds.items())]
        self.type = _Record(fields, _WORD * (len(kinds) + 1), True)
        self._tuple: Any = namedtuple("Rules", kinds)  # type: ignore[misc]
        self._rows: dict[tuple[Any, ...], tuple[Any, Array]] = {}
        """By its cells: a card as Python reads it, and packed. Most rules share most cards."""
        self._placed: dict[Any, tuple[Array, ...]] = {}
        self.plain: dict[int, Any] = {}
        """By the address of their record."""

    def address_of(self, rules: Any) -> int:
        """They stay there for as long as the game is loaded."""
        if rules not in self._placed:
            self._place(rules)
        return address_of(self._placed[rules][0])

    def _row(self, deck: Deck, *cells: Any) -> tuple[Any, Array]:
        if cells not in self._rows:
            card = self._card(*map(deck.as_in_code, cells))
            self._rows[cells] = card, _packed(card)[:-1]
        return self._rows[cells]

    def _place(self, rules: Any) -> None:
        values = [getattr(rules, name) for name in self._definition.settings]
        plain, rows = values.copy(), _packed([])
        if deck := self._definition.deck:
            own = deck.cards_in(getattr(rules, deck.name)).values()
            cards, packed = zip(*(self._row(deck, *cells.values()) for cells in own), strict=True)
            rows = np.concatenate(packed)
            plain, values = [*plain, cards], [*values, len(cards), address_of(rows)]
        record = _packed(values)
        self.plain[address_of(record)] = self._tuple(*plain)
        self._placed.setdefault(rules, (record, rows))
