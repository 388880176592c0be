"""Finding hidden cards that a search would know.

A search deals the unseen cards again, so it knows which they are. That is fair only if a player
could work it out: if the same public events always leave the same cards hidden.
"""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from tripot.config.errors import RunError
from tripot.game.case import Case
from tripot.own_game.declarations import EVERYONE
from tripot.own_game.layout import Layout
from tripot.own_game.piles import Piles
from tripot.own_game.stepper import Stepper
from tripot_evaluators.jit.structs import words_of

_TRIES, _MOVES = 16, 100


def _split(layout: Layout, table: Any) -> tuple[str, dict[str, list[int]]]:
    """What is public, and the cards of each kind that are hidden from somebody."""
    public, hidden = [table.seat], dict[str, list[int]]()
    for name, part in layout.parts.items():
        value = getattr(table, name)
        if getattr(part, "seen_by", EVERYONE) == EVERYONE:
            public.append(value)
        elif not part.dice:
            piles = list(value) if isinstance(value, Piles) else [value]
            public += map(len, piles)
            hidden.setdefault(part.kind, []).extend(card for pile in piles for card in pile)
    return repr(public), {kind: sorted(cards) for kind, cards in hidden.items()}


def _depends_on_luck(layout: Layout, tables: Iterator[Any]) -> bool:
    found: dict[str, Any] = {}
    splits = (_split(layout, table) for table in tables)
    return any(found.setdefault(public, hidden) != hidden for public, hidden in splits)


def _with_other_luck(stepper: Stepper, move: int) -> Iterator[Any]:
    """The table after this move, time and again. The stepper is left after the last."""
    words = np.asarray(words_of(stepper.state.position))
    before = words.copy()
    for luck in range(_TRIES):
        words[:] = before
        stepper.state.position.luck ^= luck << 32
        stepper.make(move)
        yield stepper.table


def leak_in(case: Case) -> str | None:
    game: Any = case.game
    case, layout = game.random_case(case.rules, len(case.bots)), game.definition.layout
    if all(secret.dice for secret in layout.secrets(len(case.bots))):
        return None
    leaks = False
    with suppress(RunError):  # The study will meet it again.
        steppers = [Stepper(case, 0, number) for number in range(_TRIES)]
        leaks, stepper = _depends_on_luck(layout, (s.table for s in steppers)), steppers[0]
        while not (leaks or stepper.is_over) and stepper.table.moves_made < _MOVES:
            leaks = _depends_on_luck(layout, _with_other_luck(stepper, stepper.driver.choice()))
    if not leaks:
        return None
    return (
        f"{game.name}: chance decides which cards the hidden piles hold between them, and search "
        "would know it. Keep rolled numbers in hidden_dice(), and put a card that leaves the "
        "game unseen in a face_down() pile"
    )
