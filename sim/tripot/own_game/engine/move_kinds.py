"""The kinds of move of a designer's game are those that its file names."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from typing import Any

from tripot.bots.seat import Player
from tripot.config.values import fold
from tripot.game.kernel.engine import Moves
from tripot.game.kernel.move_kinds import CARD_BITS, KIND_BITS, MAX_KINDS, Card, Kind, Kinds, Sieve
from tripot.own_game.engine.entries import LOOP, Rules
from tripot.own_game.language.card_sheets import COPIES, NAME
from tripot.own_game.language.definition import BLANK, Definition
from tripot.own_game.language.layout import Position
from tripot.own_game.language.moves import move_of
from tripot_evaluators.jit import inlined
from tripot_evaluators.rng import below

_GAMES_OF_OWN_STRATEGY, _GAMES_OF_SEARCH = 10_000, 1000
_MOST_NUMBERED, _LEAST_RANGE = 128, 4
_COSTS = ("cost", "price")


@inlined
def _kinds_of(view: Position, rules: Rules, move: int) -> int:
    kind = move_of(move).kind
    return 1 << kind if kind < MAX_KINDS else 0


@inlined
def _any_move(view: Position, rules: Rules, player: Player, moves: Moves) -> int:
    return moves.items[below(player, moves.length)]


@inlined
def _is_pick(move: int, pick: int) -> bool:
    kind, first, second = move_of(move)
    card = first if pick & 1 else second
    return card << KIND_BITS | kind << CARD_BITS == pick >> CARD_BITS << CARD_BITS


_SIEVE = Sieve(LOOP.engine, _kinds_of, _any_move, _is_pick)
narrow = _SIEVE.narrow


def _numbered_cards(definition: Definition) -> Iterator[Card]:
    """With no sheet, any small number may be a card."""
    name_of = definition.names.get("card_name", str)
    for number in range(_MOST_NUMBERED):
        with suppress(Exception):  # The designer's function need know only the real cards.
            yield Card(str(number), number, str(name_of(number)))


def _cards(definition: Definition, rules: Any) -> list[Card]:
    if not (deck := definition.deck):
        return list(_numbered_cards(definition))
    rows, columns = deck.cards_in(getattr(rules, deck.name)), deck.sheet.columns
    cards = [
        Card(key, number, cells[NAME], f"{deck.name}.{key}.{COPIES}")
        for number, (key, cells) in enumerate(rows.items())
        if cells[COPIES]
    ]
    if not (cost := next((n for n in _COSTS if n in columns and columns[n].holds is int), None)):
        return cards
    top = max(_LEAST_RANGE, *(cells[cost] * 3 // 2 for cells in rows.values()))
    low, high = columns[cost].limits or (0, top)
    span = f"{low}..{max(low, min(high, top))}"
    return [
        card._replace(cost=rows[card.key][cost], price=(f"{deck.name}.{card.key}.{cost}", span))
        for card in cards
    ]


def kinds_in(definition: Definition) -> Kinds:
    """A kind goes by the words of its pattern: `give-to` for "give {card} to {seat}"."""
    listed: list[Kind] = []
    for number in range(max(definition.kinds) + 1):
        pattern = definition.kinds.get(number, "")
        name = "-".join(re.findall(r"[^\W_]+", fold(re.sub(r"\{\w*\}", " ", pattern)))) or "move"
        while name in (kind.name for kind in listed):
            name += f"-{number + 1}"
        listed.append(Kind(name, pattern))
    own = next(iter(definition.strategies), None)  # A small search may be far weaker.
    watched = (own, _GAMES_OF_OWN_STRATEGY) if own else ("search@worlds=32", _GAMES_OF_SEARCH)
    left_out = [kind.name for kind in listed[MAX_KINDS:]]
    blanks = {kind.name: BLANK.findall(kind.meaning)[:2] for kind in listed[:MAX_KINDS]}
    naming = {name: own.index("card") + 1 for name, own in blanks.items() if "card" in own}
    cards = partial(_cards, definition)
    return Kinds(listed[:MAX_KINDS], _SIEVE, *watched, True, left_out, naming, cards)
