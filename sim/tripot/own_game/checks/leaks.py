"""Finding what a search would know though a player cannot, and what it would forget.

A search deals the unseen cards again, so it knows which they are. That is fair only if a player
could work it out: if the same open events always leave the same cards hidden. And it knows nothing
of where they lie, which is enough only if no open event tells of that.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import suppress
from enum import Enum
from itertools import chain
from typing import Any

from tripot.config.errors import RunError
from tripot.game.cases.case import Case
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.engine.snapshots import Snapshot, result_of
from tripot.own_game.engine.stepper import Stepper
from tripot.own_game.language.moves import move_of

_GAMES, _MOST_MOVES, _TRIES = 16, 1500, 12
_EVERY_TIME = 8
"""A choice among the same kinds of move is looked at so often, and then more and more seldom."""
_CARDS_A_SEAT = 2
"""A chosen card among no more than these is as good as shown."""
_KEEP_SECRET = (
    "Keep a chosen secret in a secret_number(), or have the players choose_together(). Keep a card "
    "from a hand in a pile of the same kind. If the choice is no secret, keep it in a face_up() "
    "pile or a number too"
)


class Leak(Enum):
    CHOICE = (
        'a search would know what a player chose in secret, as in "{}", since it knows which cards '
        f"the hidden piles hold between them. {_KEEP_SECRET}"
    )
    PART_OF_CHOICE = (
        'a search would know which card a move such as "{}" adds to the hidden piles, though '
        f"nothing in the open shows it. {_KEEP_SECRET}"
    )
    CHANCE = (
        "chance decides which cards the hidden piles hold between them, and search would know it. "
        "Keep rolled numbers in hidden_dice(), and put a card that leaves the game unseen in a "
        "face_down() pile"
    )
    DROPPED = (
        'a search would know which cards leave the game in a move such as "{}", though nothing in '
        "the open shows it. Put them in a face_down() pile, or in a face_up() one if all see them"
    )
    FORGOTTEN = (
        'search cannot use what was seen: a move such as "{}" tells of cards that stay hidden, and '
        "a search deals those again at random. So it undervalues such moves, and graded may play "
        "worse at a higher skill. Say what is seen, with show() or hint(). Or use a @strategy of "
        "your own, or graded made from that up to skill 70"
    )


def _vary(pairs: Iterable[tuple[Any, Any]]) -> bool:
    """Whether the same first item comes with different second ones."""
    found: dict[Any, Any] = {}
    return any(found.setdefault(first, second) != second for first, second in pairs)


def _pool_varies(results: Iterable[Snapshot | None]) -> bool:
    return _vary((each.in_the_open, each.pool) for each in results if each)


def _made_up(before: Snapshot, after: Snapshot) -> Counter[tuple[str, int]]:
    """The cards that the hidden piles gained, unless from an open pile."""
    taken = Counter(chain(*before.open_piles)) - Counter(chain(*after.open_piles))
    gained = after.pool - before.pool
    return Counter({card: count for card, count in gained.items() if count > taken[card[1]]})


def _is_exposed(before: Snapshot, after: Snapshot, players: int) -> bool:
    made = _made_up(before, after)
    kinds = {kind for kind, _ in made}
    among = sum(count for (kind, _), count in after.pool.items() if kind in kinds)
    return 0 < among <= made.total() * players * _CARDS_A_SEAT


def _what_it_tells(before: Snapshot, after: Snapshot) -> str | None:
    """The open result of a move that brings no hidden card out, and shuffles none."""
    if any(before.marks) and before.marks != after.marks:
        return None
    if before.secret_piles == after.secret_piles:
        return "the end" if after.is_over else after.in_the_open
    stay_hidden = before.pool == after.pool and before.luck == after.luck
    return after.in_the_open if stay_hidden and not after.is_over else None


class _Probe:
    """Random games, in which other moves, other luck and other deals are tried along the way."""

    def __init__(self, case: Case) -> None:
        self.case, self.luck = case, random.Random(0)
        self.found: dict[Leak, str] = {}
        """With a move that shows each."""
        self._drops: dict[frozenset[int], str] = {}
        self._shows: set[frozenset[int]] = set()

    def _positions(self, steppers: list[Stepper]) -> Iterator[Stepper]:
        met = Counter[frozenset[int]]()
        for stepper in steppers:
            while not stepper.is_over and met.total() < _MOST_MOVES:
                kinds = frozenset(move.kind for move in stepper.board.moves)
                met[kinds] += 1
                if self.luck.random() * met[kinds] < _EVERY_TIME:
                    yield stepper
                stepper.make(self.luck.choice(list(stepper.board._legal)))

    def _note_drops(self, name: str, moves: Iterable[int], results: Iterable[Snapshot]) -> None:
        """Kinds of move whose result ever shows in the open are taken to be made in the open."""
        kinds = frozenset(move_of(move).kind for move in moves)
        results = [result for result in results if not result.is_over]
        if len({result.in_the_open for result in results}) > 1:
            self._shows.add(kinds)
        elif _pool_varies(results):
            self._drops.setdefault(kinds, name)

    def _try_moves(self, stepper: Stepper, moves: list[int]) -> None:
        before, players = Snapshot.of(stepper), stepper.board.players
        results = {m: r for m in moves if (r := result_of(stepper, m)) and not r.is_over}
        if players == 1 or not results:
            return
        name = stepper.name_of(max(results, key=lambda m: bool(_made_up(before, results[m]))))
        if _vary((each.in_the_open, _made_up(before, each)) for each in results.values()):
            is_exposed = any(_is_exposed(before, each, players) for each in results.values())
            self.found.setdefault(Leak.CHOICE if is_exposed else Leak.PART_OF_CHOICE, name)
        self._note_drops(name, results, results.values())

    def _try_luck(self, stepper: Stepper, move: int) -> None:
        lucks = (self.luck.getrandbits(63) for _ in range(_TRIES))
        if _pool_varies(result_of(stepper, move, luck) for luck in lucks):
            self.found[Leak.CHANCE] = ""

    def _try_deals(self, stepper: Stepper, move: int) -> None:
        """A card that a player can name only if they hold it is shown by being named."""
        name, tried = stepper.name_of(move), list[tuple[Snapshot, Snapshot]]()
        for _ in range(_TRIES):
            with stepper.trial():
                stepper.deal_again(self.luck.getrandbits(63), all_hands=True)
                if stepper.allows(move) and (after := result_of(stepper, move)):
                    tried.append((Snapshot.of(stepper), after))
        before, after = Snapshot.of(stepper), result_of(stepper, move)
        shows_card = (
            len(tried) < _TRIES
            and not stepper.is_choosing_together
            and "{card}" in stepper.game.definition.kinds.get(move_of(move).kind, "")
            and after is not None
            and (after.secret_piles, after.marks) == (before.secret_piles, before.marks)
            and not after.is_over
        )
        if shows_card or len({_what_it_tells(*pair) for pair in tried} - {None}) > 1:
            self.found.setdefault(Leak.FORGOTTEN, name)
        self._note_drops(name, [move], (after for _, after in tried))

    def _look_at(self, stepper: Stepper) -> None:
        by_kind = defaultdict[int, list[int]](list)
        legal = list(dict.fromkeys(stepper.board._legal))
        for move in self.luck.sample(legal, len(legal)):
            by_kind[move_of(move).kind].append(move)
        self._try_moves(stepper, [moves[0] for moves in by_kind.values()])
        for moves in by_kind.values():
            self._try_moves(stepper, moves[:_TRIES])
            self._try_luck(stepper, moves[0])
            self._try_deals(stepper, moves[0])

    def run(self) -> None:
        steppers = [Stepper(self.case, 0, number, guarded=False) for number in range(_GAMES)]
        if _pool_varies(map(Snapshot.of, steppers)):
            self.found[Leak.CHANCE] = ""
        for stepper in self._positions(steppers):
            self._look_at(stepper)
        drops = [name for kinds, name in self._drops.items() if kinds not in self._shows]
        if drops and not self.found.keys() - {Leak.FORGOTTEN}:
            self.found[Leak.DROPPED] = drops[0]


def leaks_in(case: Case) -> dict[Leak, str]:
    """Each in words. The case is one of random players."""
    game = RefereedGame.of(case)
    if not any(game.definition.layout.secrets(len(case.bots))):
        return {}
    probe = _Probe(case)
    with suppress(RunError):  # The study will meet it again.
        probe.run()
    return {leak: f"{game.name}: {leak.value.format(move)}" for leak, move in probe.found.items()}
