"""Who knows which card, kept up as the cards move. The same methods run plain and compiled.

Each card of a tracked pile has a *mark*: a bit for each seat that knows it, and a bit for each card
that a hint has ruled out. A card that is taken is a bare number in a designer's code, so its mark
waits in the *ledger* until a card of that number is added somewhere, within the same move.
"""

from typing import Any

from tripot.game.kernel.engine import MAX_SEATS
from tripot.own_game.language.piles import (
    FIRST_CARD,
    IS_HIDDEN,
    LENGTH,
    Pile,
    Piles,
    for_rules,
    whole,
)
from tripot_evaluators.jit import compiled

ALL_SEATS = (1 << MAX_SEATS) - 1
HINTED_CARDS = 64 - MAX_SEATS
VIEWERS, LOWEST, HIGHEST = -3, -2, -1
"""The last words of a tracked pile, after its cards and their marks. Only numbers have a range."""
TRAILER = 3
NAMED, SHOWN, FIRST_ENTRY = 1, 2, 3
"""In the ledger, after its length: the card that the move has named, and who was shown any."""
NO_CARD = -(1 << 62)
_CARD, _MARK, _FROM, _TO, _ENTRY = range(5)
"""The words of an entry. The last two bound the pile in which it was picked unseen, if it was."""
LEDGER_WORDS = FIRST_ENTRY + 64 * _ENTRY
_ANY = 1 << 30


def words_for(size: int) -> int:
    return FIRST_CARD + 2 * size + TRAILER


@for_rules
def marks_in(words: Any) -> Any:
    size = (len(words) - FIRST_CARD - TRAILER) // 2
    return words[FIRST_CARD + size : FIRST_CARD + 2 * size]


@compiled
def is_ruled_out(mark: int, card: int) -> bool:
    return 0 <= card < HINTED_CARDS and mark >> MAX_SEATS + card & 1 == 1


@for_rules
def open_ledger(ledger: Any, named: int) -> None:
    """Before each move."""
    ledger[LENGTH], ledger[NAMED], ledger[SHOWN] = 0, named, 0


class TrackedPile(Pile):
    """In a view, its word IS_HIDDEN is the viewer's bit."""

    __slots__ = ("_start", "_state")

    def __init__(self, words: Any, state: Any, start: int) -> None:
        """`state` is all the words of the position, in which this pile's are from `start` on."""
        self._words, self._state, self._start = words, state, start

    def _mark_at(self, place: int) -> int:
        return marks_in(self._words)[place] | self._words[VIEWERS]

    def _marks(self) -> Any:
        return marks_in(self._words)

    def _is_known(self, place: int) -> bool:
        return self._mark_at(place) & self._words[IS_HIDDEN] == self._words[IS_HIDDEN]

    def _place(self, index: int) -> int:
        place = self._counted_up(index)
        if not self._is_known(place):
            raise LookupError(
                "the player does not know what lies there; known() lists what they do"
            )
        return FIRST_CARD + place

    def _put(self, card: int, mark: int) -> None:
        place, marks = self._words[LENGTH], self._marks()
        if place == len(marks):
            raise OverflowError("this pile is full; give it more room, as in face_up(size=200)")
        self._words[FIRST_CARD + place], marks[place] = card, mark
        self._words[LENGTH] += 1

    def _hand_in(self, card: int, mark: int, is_picked: bool) -> None:
        """With a full ledger, the card is forgotten."""
        ledger = self._state[-LEDGER_WORDS:]
        entry = FIRST_ENTRY + ledger[LENGTH] * _ENTRY
        if entry < LEDGER_WORDS:
            ledger[entry + _CARD], ledger[entry + _MARK] = card, mark
            ledger[entry + _FROM] = self._start
            ledger[entry + _TO] = self._start + len(self._words) * is_picked
            ledger[LENGTH] += 1

    def _after_pick(self, mark: int, source: Any) -> int:
        """Whoever sees neither pile cannot tell which card moved, and so loses track of all."""
        if len(source) == 0 or self._words[VIEWERS] == ALL_SEATS or source[VIEWERS] == ALL_SEATS:
            return mark
        marks, watchers = marks_in(source), source[VIEWERS] | self._words[VIEWERS]
        for place in range(len(marks)):
            marks[place] &= watchers
        return mark & watchers

    def _claim(self, card: int) -> int:
        """The mark of a card that arrives."""
        ledger = self._state[-LEDGER_WORDS:]
        if card == ledger[NAMED]:
            return ALL_SEATS
        for entry in range(FIRST_ENTRY + (ledger[LENGTH] - 1) * _ENTRY, 0, -_ENTRY):
            if ledger[entry + _CARD] == card:
                ledger[entry + _CARD] = NO_CARD
                source = self._state[ledger[entry + _FROM] : ledger[entry + _TO]]
                return self._after_pick(ledger[entry + _MARK], source)
        return 0

    def _take(self, place: int, is_picked: bool) -> int:
        card, marks = self._card_at(place), self._marks()
        self._hand_in(card, self._mark_at(place), is_picked and len(self) > 1)
        for later in range(place + 1, len(self)):
            self._words[FIRST_CARD + later - 1] = self._words[FIRST_CARD + later]
            marks[later - 1] = marks[later]
        self._words[LENGTH] -= 1
        return card

    def __setitem__(self, index: int, card: int) -> None:
        place, card, words = self._place(index) - FIRST_CARD, whole(card), self._words
        if words[LOWEST] == words[HIGHEST]:
            mark = self._claim(card)
            self._hand_in(words[FIRST_CARD + place], self._mark_at(place), False)
        elif words[LOWEST] <= card <= words[HIGHEST]:
            mark = 1 << place
        else:
            raise ValueError("this secret_number would leave its range")
        words[FIRST_CARD + place], marks_in(words)[place] = card, mark

    def add(self, card: int) -> None:
        self._put(whole(card), self._claim(whole(card)))

    def draw(self) -> int:
        if self._words[LENGTH] == 0:
            raise IndexError("a card is drawn from an empty pile")
        return self._take(len(self) - 1, False)

    def pop(self, index: int = -1) -> int:
        return self._take(self._counted_up(index), False)

    def remove(self, card: int) -> None:
        """Whoever knew of a card like it takes this to be that one."""
        first, marks, cards = self.index(card), self._marks(), self._cards()
        for place in range(first + 1, len(cards)):
            if cards[place] == card:
                others = marks[place] & ~marks[first] & ALL_SEATS
                marks[place], marks[first] = marks[place] ^ others, marks[first] | others
        self._take(first, True)

    def sort(self) -> None:
        cards, marks = self._cards(), self._marks()
        for end in range(1, len(cards)):
            for place in range(end, 0, -1):
                if cards[place - 1] > cards[place]:
                    cards[place - 1], cards[place] = cards[place], cards[place - 1]
                    marks[place - 1], marks[place] = marks[place], marks[place - 1]

    def clear(self) -> None:
        for place in range(len(self)):
            self._hand_in(self._words[FIRST_CARD + place], self._mark_at(place), len(self) > 1)
        self._words[LENGTH] = 0

    def take_all(self, other: Pile) -> None:
        for place in range(len(other)):
            self._put(other._card_at(place), other._mark_at(place))
        other._words[LENGTH] = 0

    def could_be(self, index: int, card: int) -> bool:
        place = self._counted_up(index)
        if self._is_known(place):
            return self._card_at(place) == card
        return not is_ruled_out(self._mark_at(place), card)

    def _to_shuffle(self) -> Any:
        marks = self._marks()
        for place in range(len(self)):
            marks[place] = 0
        return self._cards()


class TrackedPiles(Piles):
    __slots__ = ("_start", "_state")

    def __init__(self, words: Any, stride: int, state: Any, start: int) -> None:
        self._words, self._stride, self._state, self._start = words, stride, state, start

    def _pile_at(self, start: int) -> Pile:
        words = self._words[start : start + self._stride]
        return TrackedPile(words, self._state, self._start + start)


@for_rules
def show(pile: Any, place: int = _ANY, to: int = _ANY) -> None:
    """Show a pile, or the card at one place in it, to the seat `to` or else to everyone."""
    if not (to == _ANY or 0 <= to < MAX_SEATS):
        raise IndexError("there is no such seat; seats count from 0")
    marks, seats = pile._marks(), ALL_SEATS if to == _ANY else 1 << to
    pile._state[SHOWN - LEDGER_WORDS] |= seats
    for each in range(len(pile)):
        if place == _ANY or each == pile._counted_up(place):
            marks[each] |= seats


@compiled
def _hint_bit(card: int) -> int:
    """The last card's is the sign of a word."""
    if not 0 <= card < HINTED_CARDS:
        raise ValueError("a hint can only be about the cards 0 to 51")
    return -(1 << 62) * 2 if card == HINTED_CARDS - 1 else 1 << MAX_SEATS + card


@for_rules
def hint(pile: Any, cards: Any, place: int = _ANY) -> None:
    """Tell everyone, of each card in a pile or the one at a place, whether it is one of these."""
    marks, listed = pile._marks(), 0
    for card in cards:
        listed |= _hint_bit(card)
    for each in range(len(pile)):
        if place == _ANY or each == pile._counted_up(place):
            marks[each] |= ~(listed | ALL_SEATS) if listed & _hint_bit(pile[each]) else listed
