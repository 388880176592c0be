"""What a step of Ruskof did, found from the states before and after it."""

from collections.abc import Iterator
from typing import NamedTuple

from tripot.config.values import Row, counted
from tripot.game.play.match import Event
from tripot.ruskof.engine.moves import STOP, TAP, THROW_ALL, Move, format_move, kept_dice
from tripot.ruskof.engine.state import CHARGE, OPENING, OVER, Rules, State
from tripot.ruskof.engine.turns import is_plain_charge
from tripot.ruskof.records import outcome_of
from tripot_evaluators.combinations import NAMES


def _phase(game: State) -> str:
    return "charge" if game.phase == CHARGE else "décharge"


def _outcome_told(outcome: Row) -> str:
    source = f"player {outcome['giver']}" if outcome["giver"] else "the pot"
    taking = f"player {outcome['taker']} takes from {source}. Tokens: {outcome['tokens']}"
    return f"  {outcome['results']}: {taking if outcome['taker'] else 'everyone ties'}."


class Step(NamedTuple):
    before: State
    move: Move
    after: State
    rules: Rules

    @property
    def outcome(self) -> Row:
        return outcome_of(self.before, self.after)

    @property
    def dice(self) -> str:
        """Those thrown in the step, which may have begun a new handful of them."""
        before, after = self.before, self.after
        left = before.rolled[before.place :].tolist()
        fresh = after.rolled[: after.place].tolist() if after.luck != before.luck else []
        used = after.dice_thrown - before.dice_thrown - len(fresh)
        return "".join(map(str, left[:used] + fresh))

    @property
    def is_fair_play(self) -> bool:
        return bool(self.after.counts.fair_plays > self.before.counts.fair_plays)

    def _opening(self) -> str:
        return f"Opening dice: {' '.join(self.dice)}. Player {self.after.leader + 1} starts."

    def _throw(self) -> str:
        kept, dice = kept_dice(self.before.dice, self.move & STOP), NAMES[self.after.dice]
        if self.move == STOP:
            return f"stops on {dice}"
        if kept:
            return "taps, " * (self.move >= TAP) + f"keeps {kept} and gets {dice}"
        return "taps and " * (self.move >= TAP) + f"throws {dice}"

    def _settling(self) -> Iterator[Event]:
        before, after, taker = self.before, self.after, int(self.after.taker)
        if taker < 0:
            yield Event("Everyone ties, and nothing moves.", "result")
            return
        if after.counts.playoffs > before.counts.playoffs:
            yield Event("A tie is played off, with one throw each.")
        tokens = counted(after.tokens[taker] - before.tokens[taker], "token")
        source = f"player {after.giver + 1}" if after.giver >= 0 else "the pot"
        yield Event(f"Player {taker + 1} takes {tokens} from {source}.", "result")
        for seat in range(after.players):
            if (before.playing ^ after.playing) >> seat & 1:
                yield Event(f"Player {seat + 1} holds no token, and is safe.", "result")

    def events(self) -> Iterator[Event]:
        before, after, outcome = self.before, self.after, self.outcome
        if before.phase == OPENING:
            has_tie = len(self.dice) > int(before.players)
            yield Event(self._opening() + " Those who tied threw again." * has_tie, "move")
        elif is_plain_charge(before, self.rules):
            yield Event(f"Everyone throws: {outcome['results'].replace(' ', ', ')}.", "move")
        else:
            yield Event(f"Player {before.seat + 1} {self._throw()}.", "move")
        if self.is_fair_play:
            yield Event("Fair play: the others throw just once.")
        if outcome:
            yield from self._settling()
        if (outcome or before.phase == OPENING) and after.phase != OVER:
            yield Event(f"Round {after.counts.rounds + 1}, {_phase(after)}.", "heading")

    def _tell_throw(self, story: list[str]) -> None:
        """A turn takes one line, however many throws it has."""
        before, move = self.before, self.move
        if before.throws == 0 and not before.best_seats:
            story += ["", f"Round {before.counts.rounds + 1}, {_phase(before)}."]
        told = [format_move(before.dice, move)] if before.throws or move != THROW_ALL else []
        told += [NAMES[self.after.dice]] if move != STOP else []
        told += ["fair play"] if self.is_fair_play else []
        opening = f"{story.pop()}; " if before.throws else f"  Player {before.seat + 1}: "
        story.append(opening + "; ".join(told))

    def tell(self, story: list[str]) -> None:
        """Add it to the short story of a whole session."""
        if self.before.phase == OPENING:
            story.append(self._opening())
            story += ["", "Charge."] if is_plain_charge(self.after, self.rules) else []
        elif not is_plain_charge(self.before, self.rules):
            self._tell_throw(story)
        if outcome := self.outcome:
            story.append(_outcome_told(outcome))
