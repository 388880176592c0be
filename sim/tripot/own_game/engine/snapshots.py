"""A board as plain data, split into what is open and what is secret, and what a move would do."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from tripot.config.errors import RunError
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.declarations import EVERYONE, Cards
from tripot.own_game.language.piles import Pile, Piles


@dataclass
class Snapshot:
    open_piles: list[list[int]]
    secret_piles: list[list[int]]
    numbers: list[Any]
    pool: Counter[tuple[str, int]]
    """What the secret piles hold between them, by kind and card. Dice are not in it."""
    is_over: bool
    luck: int = field(compare=False)
    secret_numbers: list[int] = field(default_factory=list)
    marks: list[int] = field(default_factory=list)
    """Who knows what, in a game that tracks it."""

    @classmethod
    def of(cls, stepper: Stepper) -> "Snapshot":
        board = stepper.board
        found = cls([], [], [board.seat], Counter(), stepper.is_over, board._luck)
        for name, part in stepper.game.definition.layout.parts.items():
            value = getattr(board, name)
            if getattr(part, "secret", None):
                found.secret_numbers += value
                found.marks += map(value._mark_at, range(len(value)))
                continue
            if not isinstance(part, Cards):
                found.numbers.append(list(value) if isinstance(value, Pile) else value)
                continue
            held = list(value) if isinstance(value, Piles) else [value]
            piles = list(map(list, held))
            found.marks += (pile._mark_at(place) for pile in held for place in range(len(pile)))
            (found.open_piles if part.seen_by == EVERYONE else found.secret_piles).extend(piles)
            if part.seen_by != EVERYONE and not part.dice:
                found.pool.update((part.kind, card) for pile in piles for card in pile)
        return found

    @property
    def in_the_open(self) -> str:
        return repr((self.open_piles, list(map(len, self.secret_piles)), self.numbers))


def result_of(stepper: Stepper, move: int, luck: int | None = None) -> Snapshot | None:
    """What a move would lead to, perhaps with other luck, or None if the rules fail on it."""
    with stepper.trial(), suppress(RunError):
        if luck is not None:
            stepper.board._luck = luck
        stepper.make(move)
        return Snapshot.of(stepper)
    return None
