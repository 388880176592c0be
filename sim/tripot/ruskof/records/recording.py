"""Playing one session, to tell it and to write its record."""

from tripot.game.interface import Case, Row
from tripot.ruskof.driver import RuskofDriver
from tripot.ruskof.engine import entries as engine
from tripot.ruskof.engine.moves import STOP, THROW_ALL, format_move
from tripot.ruskof.engine.state import CHARGE, DECHARGE, NONE, OVER, Seats, State
from tripot.ruskof.engine.turns import has_choice
from tripot.ruskof.rules import NAME
from tripot_evaluators.combinations import NAMES

RECORD_VERSION = 1


def outcome_of(game: State, phase: int, playing: Seats) -> Row:
    """Of the round just settled, which began in this phase with these players."""
    seats = range(game.players)
    return {
        "phase": "charge" if phase == CHARGE else "decharge",
        "results": " ".join(NAMES[game.results[s]] if playing >> s & 1 else "-" for s in seats),
        "giver": None if game.giver == NONE else int(game.giver) + 1,
        "taker": None if game.taker == NONE else int(game.taker) + 1,
        "tokens": " ".join(str(game.tokens[seat]) for seat in seats),
    }


def _outcome_told(outcome: Row) -> str:
    if outcome["taker"] is None:
        return f"  {outcome['results']}: everyone ties."
    source = f"player {outcome['giver']}" if outcome["giver"] else "the pot"
    taking = f"player {outcome['taker']} takes from {source}"
    return f"  {outcome['results']}: {taking}. Tokens: {outcome['tokens']}."


class _Recorder:
    def __init__(self, case: Case, seed: int, number: int) -> None:
        self.driver = RuskofDriver(case, seed)
        self.game, self.rules = self.driver.table.game, self.driver.table.rules
        self.lines: list[str] = []
        self.dice: list[str] = []
        self.moves: list[str] = []
        self.rounds: list[Row] = []
        engine.prepare(self.driver.table, number)

    def _step(self, move: int = THROW_ALL) -> None:
        """Take a step, and note its dice. It may have begun a new handful of them."""
        game = self.game
        luck, thrown, left = game.luck, game.dice_thrown, game.rolled[game.place :].tolist()
        engine.step(game, self.rules, move)
        new = game.rolled[: game.place].tolist() if game.luck != luck else []
        if used := left[: game.dice_thrown - thrown - len(new)] + new:
            self.dice.append("".join(map(str, used)))

    def _play_turn(self) -> None:
        game, seat, told = self.game, self.game.seat, list[str]()
        while not told or (game.throws and game.phase != OVER):
            move = THROW_ALL
            if has_choice(game, self.rules):
                move = self.driver.choice()
                self.moves.append(format_move(game.dice, move))
                told += [self.moves[-1]] if game.throws or move != THROW_ALL else []
            fair_plays = game.counts.fair_plays
            self._step(move)
            told += [NAMES[game.dice]] if move != STOP else []
            told += ["fair play"] if game.counts.fair_plays > fair_plays else []
        self.lines.append(f"  Player {seat + 1}: {'; '.join(told)}")

    def play(self) -> None:
        game = self.game
        self._step()
        self.lines += [f"Opening dice: {' '.join(self.dice[0])}. Player {game.leader + 1} starts."]
        self.lines += ["", "Charge."]
        while game.phase != OVER:
            phase, playing = game.phase, game.playing
            if phase == DECHARGE:
                self.lines += ["", f"Round {len(self.rounds) + 1}, décharge."]
            while game.counts.rounds == len(self.rounds):
                self._step() if phase == CHARGE else self._play_turn()
            self.rounds.append(outcome_of(game, phase, playing))
            self.lines.append(_outcome_told(self.rounds[-1]))
        self.lines += ["", f"Player {game.counts.loser + 1} pays."]


def tell(case: Case, seed: int, number: int) -> tuple[list[str], Row]:
    recorder = _Recorder(case, seed, number)
    recorder.play()
    _, changes = case.departures()
    record = {
        "version": RECORD_VERSION,
        "game": NAME,
        "edition": case.edition,
        **({"settings": changes} if changes else {}),
        "players": len(case.bots),
        "dice": " ".join(recorder.dice),
        "moves": recorder.moves,
        "rounds": recorder.rounds,
        "loser": int(recorder.game.counts.loser) + 1,
    }
    return [f"Ruskof: {', '.join(bot.label for bot in case.bots)}.", *recorder.lines], record
