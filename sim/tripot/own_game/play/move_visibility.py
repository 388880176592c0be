"""How much of a move the other players are told.

A game that tracks its cards says which moves are secret. In any other, a move is told only as far
as the open parts of the board bear it out.
"""

import re
from collections import Counter
from collections.abc import Callable

from tripot.own_game.engine.snapshots import Snapshot, result_of
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.definition import BLANK
from tripot.own_game.language.moves import Move, move_of

_DEALS = 16
_SECRET = "a secret move"


def _cards_seen(before: Snapshot, after: Snapshot) -> set[int]:
    changed = zip(map(Counter, before.open_piles), map(Counter, after.open_piles), strict=True)
    return {card for old, new in changed for card in (old - new) + (new - old)}


def _always_seen(stepper: Stepper, move: int, before: Snapshot, after: Snapshot) -> set[int]:
    """The cards that enter or leave an open pile however the unseen cards and the dice fall."""
    seen = _cards_seen(before, after)
    for luck in range(_DEALS):
        with stepper.trial():
            stepper.deal_again(luck)
            if seen and (result := result_of(stepper, move, ~luck)):
                seen &= _cards_seen(before, result)
    return seen


def veiled_name(stepper: Stepper, code: int) -> str:
    """Of a move that is about to be made."""
    definition, move = stepper.game.definition, move_of(code)
    if not definition.layout.is_tracked:
        return _as_borne_out(stepper, code)
    if move.kind not in definition.secret_kinds:
        return stepper.name_of(code)
    return _SECRET if len(definition.secret_kinds) > 1 else _name(stepper, move, lambda *_: False)


def _as_borne_out(stepper: Stepper, code: int) -> str:
    """A card is named if the move takes it to or from an open pile, and no other card would leave
    the board looking the same. Any other number is named unless such moves change a secret pile.
    """
    move, before = move_of(code), Snapshot.of(stepper)
    results = {move_of(m): r for m in set(stepper.board._legal) if (r := result_of(stepper, m))}
    if not (after := results.get(move)):
        return _SECRET
    alike = {m: r for m, r in results.items() if r.in_the_open == after.in_the_open}
    if any(other.kind != move.kind and result != after for other, result in alike.items()):
        return _SECRET
    twins = {other: result for other, result in alike.items() if other.kind == move.kind}
    seen = _always_seen(stepper, code, before, after)
    seen -= {own for twin in twins for own, other in zip(move, twin, strict=True) if own != other}
    is_open = all(result.secret_piles == before.secret_piles for result in twins.values())

    def is_told(blank: str | None, number: int) -> bool:
        return blank == "seat" or number in seen or (is_open and blank not in ("card", "cards"))

    return _name(stepper, move, is_told)


def _name(stepper: Stepper, move: Move, is_told: Callable[[str | None, int], bool]) -> str:
    definition = stepper.game.definition
    pattern = definition.kinds.get(move.kind, "?")
    blanks, numbers = BLANK.findall(pattern), [move.value, move.second]
    used = 2 if move.second else bool(move.value or "move_name" in definition.names)
    if all(map(is_told, [*blanks, "", ""], numbers[: max(len(blanks), used)])):
        return stepper.names.of_move(move)

    def fill(blank: re.Match[str]) -> str:
        number = numbers.pop(0)
        if not is_told(blank[1], number):
            return {"card": "a card", "cards": "some cards", "seat": "a player"}.get(blank[1], "?")
        return stepper.names.of_blank(blank[1], move, number)

    return BLANK.sub(fill, pattern)
