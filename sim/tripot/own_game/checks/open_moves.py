"""Finding a move that tells everyone of a card, though it was probably meant to be secret."""

from collections import Counter
from collections.abc import Iterator
from itertools import chain

from tripot.game.cases.case import Case
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.engine.snapshots import Snapshot
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.definition import BLANK, Definition
from tripot.own_game.language.moves import Move, move_of

_GAMES, _MOST_MOVES = 10, 300


def _cards_named(definition: Definition, move: Move) -> set[int]:
    if move.kind in definition.secret_kinds:
        return set()
    if "cards" in BLANK.findall(definition.kinds.get(move.kind, "")):
        return set(move.numbers())
    return {move[place]} if (place := definition.card_named_by(move.kind)) else set()


def _moved(before: list[list[int]], after: list[list[int]]) -> set[int]:
    pairs = list(zip(map(Counter, before), map(Counter, after), strict=True))
    return set(chain(*((old - new) + (new - old) for old, new in pairs)))


def _steps(case: Case) -> Iterator[tuple[list[Move], Snapshot, Snapshot]]:
    """Each move of some random games, or those that are made together."""
    for number in range(_GAMES):
        stepper = Stepper(case, 0, number, guarded=False)
        while not stepper.is_over and (made := stepper.board.moves_made) < _MOST_MOVES:
            before, moves = Snapshot.of(stepper), []
            while stepper.board.moves_made == made:
                moves.append(stepper.driver.choice())
                stepper.make(moves[-1])
            yield list(map(move_of, moves)), before, Snapshot.of(stepper)


def cards_named_aloud(case: Case) -> list[str]:
    """Those kinds whose cards mostly move between hidden piles, and so would not be seen."""
    definition, unseen = RefereedGame.of(case).definition, Counter[int]()
    for moves, before, after in _steps(case) if definition.layout.is_tracked else ():
        seen = _moved(before.open_piles, after.open_piles)
        hidden = _moved(before.secret_piles, after.secret_piles) - seen
        for move in moves:
            cards = _cards_named(definition, move)
            unseen[move.kind] += len(cards & hidden) - len(cards & seen)
    patterns = (definition.kinds[kind] for kind, count in sorted(unseen.items()) if count > 0)
    return [
        f'{definition.name}: the move "{pattern}" tells everyone of a card that stays hidden. If '
        f'it should not, write secret_move("{pattern}") in move_kinds.'
        for pattern in patterns
    ]
