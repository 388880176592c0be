"""People's seats in a terminal. All that they are shown goes to standard error."""

import sys
import textwrap
import time
from collections.abc import Iterable
from contextlib import suppress

from tripot.config.errors import InputError, RunError
from tripot.config.values import Row, fold, tidy
from tripot.game.play.match import ONLOOKER, Match
from tripot.game.play.review import Choice, hint
from tripot.running.pools import interruptibly

_CLEAR_SCREEN = "\x1b[2J\x1b[3J\x1b[H"
_WIDTH, _LONGEST_MOVE = 96, 1000
_HAND_OVER_SECONDS = 1
"""A held key repeats within this time."""


def _say(*lines: str) -> None:
    print(*lines, sep="\n", file=sys.stderr, flush=True)


def _say_wrapped(items: Iterable[str]) -> None:
    """No item is cut at the end of a line."""
    text = "   ".join(item.replace(" ", "\0") for item in items)
    lines = textwrap.wrap(text, _WIDTH, break_on_hyphens=False, break_long_words=False)
    _say(*("  " + line.replace("\0", " ") for line in lines))


def _say_filled(lines: Iterable[str], margin: str = "") -> None:
    for line in lines:
        _say(textwrap.fill(line, _WIDTH, initial_indent=margin, subsequent_indent=f"{margin}  "))


def _shortened(text: str, names: list[str]) -> list[str]:
    """The names that start with the same word, and hold the other words in their order."""

    def holds(words: list[str], typed: list[str]) -> bool:
        rest = iter(words)
        return words[:1] == typed[:1] and all(word in rest for word in typed)

    return [name for name in names if holds(name.lower().split(), text.lower().split())]


def _chance(row: Row) -> str:
    return f"{row['move']} {row['chance']:.0%} [{100 * row['low']:.0f}, {100 * row['high']:.0f}]"


class Left(Exception):
    """A person has given up the game."""


def _answer(prompt: str) -> str:
    try:
        return input(prompt)
    except EOFError:
        raise RunError("the input ended before the game did, so nothing was recorded") from None
    except UnicodeDecodeError:
        return "?"


def _wait_for_player(seat: int) -> None:
    """An Enter that follows hard on the last is the previous player's."""
    while True:
        asked = time.monotonic()
        _answer(f"\nGive the screen to player {seat + 1}, who presses Enter. ")
        if not sys.stdin.isatty() or time.monotonic() - asked >= _HAND_OVER_SECONDS:
            return


def starts_a_round(match: Match) -> bool:
    """Whether the last move did. Everyone then looks at the screen, so it must show no hand."""
    return any(event.kind == "heading" for event in match.events[-1])


class Terminal:
    """Where several people share it, each is shown their cards only once they have the screen."""

    def __init__(self, match: Match) -> None:
        self.match, self.humans = match, match.humans
        self.viewer = self.humans[0] if len(self.humans) == 1 else ONLOOKER
        self._told = 0
        self._last_seen = dict.fromkeys(self.humans, 0)
        self._odds = match.hints and match.odds()

    def _catch_up(self) -> None:
        for event in self.match.log(self.viewer, slice(self._told, None)):
            _say_filled([*[""] * (event["kind"] == "heading"), event["text"]])
        self._told = len(self.match.events)

    def _turn_to(self, viewer: int, since: int) -> None:
        """Wipe the screen, and tell the game from there on as this viewer may see it."""
        _say(_CLEAR_SCREEN if sys.stderr.isatty() else "")
        self.viewer, self._told = viewer, since

    def _hand_over(self, seat: int) -> None:
        if self.viewer != seat and self.match.has_secrets:
            _wait_for_player(seat)
            self._turn_to(seat, self._last_seen[seat])
            self._catch_up()

    def _put_hand_away(self) -> None:
        """Before anyone else looks. Its player is told the last move in full on their next turn."""
        match = self.match
        is_shared = len(self.humans) > 1 and self.viewer != ONLOOKER
        if is_shared and (match.mover != self.viewer or starts_a_round(match)):
            self._last_seen[self.viewer] = self._told
            self._turn_to(ONLOOKER, self._told)

    def _show_hint(self) -> None:
        if odds := self._odds:
            rows = interruptibly(lambda: hint(Choice.of(self.match), odds))
            about = (
                f"Hint: the chance of {self.match.goal}, in {rows[0]['games']:,} games a move that "
                f"{odds.guide.label} played on, with 95% intervals:"
            )
            _say_filled([about])
            _say_wrapped(map(_chance, rows[:6]))

    def _ask(self) -> int:
        match, moves = self.match, self.match.legal()
        names = list(map(match.name_of, moves))
        numbers = map(str, range(1, len(moves) + 1))
        numbered = {} if any(map(str.isdigit, names)) else dict(zip(numbers, moves, strict=True))
        _say("")
        _say_filled(match.position(match.seat), "  | ")
        self._show_hint()
        while True:
            _say_wrapped(f"{n}) {name}" if numbered else name for n, name in enumerate(names, 1))
            text = tidy(_answer(f"Player {match.seat + 1}, your move: ")[:_LONGEST_MOVE])
            move = numbered[text] if text in numbered else self._read(text, names)
            if move is not None:
                return move

    def _read(self, text: str, names: list[str]) -> int | None:
        """A move. For anything else, say what is due."""
        with suppress(InputError):
            return self.match.read_move(text)
        if fold(text) == "quit":
            raise Left
        if fold(text) in ("help", "?"):
            _say_filled(["", *self.match.how_to_play(), ""])
        elif len(meant := _shortened(text, names)) == 1:
            return self.match.read_move(meant[0])
        else:
            _say("That is no move here. Type one of these, its number, help or quit.")
        return None

    def _next_move(self) -> int:
        match = self.match
        if match.seat not in self.humans:
            return interruptibly(match.bots_move)
        if len(moves := match.legal()) == 1:
            return moves[0]
        self._hand_over(match.seat)
        return self._ask()

    def play(self) -> None:
        seats = (f"Player {seat}: {label}." for seat, label in enumerate(self.match.seats, 1))
        _say_filled([" ".join([*seats, "Type help to see how to play."])])
        self._catch_up()
        while not self.match.is_over:
            self.match.make(self._next_move())
            self._put_hand_away()
            self._catch_up()
        _say("", self.match.ending)
