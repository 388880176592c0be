"""A session of Ruskof in progress. Every throw is a step, even one that leaves no choice."""

from tripot.config.values import Row
from tripot.game.cases.case import Case, PlayedGame
from tripot.game.cases.driver import Driver
from tripot.game.play.match import NO_SEAT, Event, Match, Told, people
from tripot.ruskof import records
from tripot.ruskof.engine.entries import LOOP
from tripot.ruskof.engine.moves import THROW_ALL, Move, format_move, parse_move
from tripot.ruskof.engine.state import OPENING, OVER
from tripot.ruskof.engine.turns import has_choice, is_plain_charge
from tripot.ruskof.events import Step
from tripot.ruskof.rules import RULEBOOK
from tripot_evaluators.combinations import NAMES

_HOW_TO_PLAY = [
    "Throw three dice for a good combination; 421 is the best. The worst of a round takes tokens, "
    "and whoever is left holding tokens pays.",
    "keep 41: keep those dice, and throw the rest. throw all: keep none. stop: stay with these.",
    "tap, after a move: as a follower, make that throw your last.",
]
_PHASES = ("opening", "charge", "décharge", "over")


class RuskofMatch(Match):
    """With `dice`, it throws those."""

    goal = "not paying"

    def __init__(self, case: Case, seed: int, number: int, dice: str | None = None) -> None:
        super().__init__(Driver(case, seed))
        self.steps: list[Step] = []
        self._tape = None if dice is None else records.tape_of(dice)
        LOOP.prepare(self.driver.table, number)
        self.events.append([Event("Everyone throws one die, to see who starts.")])

    @property
    def is_over(self) -> bool:
        return bool(self.state.phase == OVER)

    @property
    def seat(self) -> int:
        all_throw = self.state.phase == OPENING or is_plain_charge(self.state, self.rules)
        return NO_SEAT if all_throw else int(self.state.seat)

    @property
    def ending(self) -> str:
        return f"Player {self.state.counts.loser + 1} pays."

    def legal(self) -> list[Move]:
        return super().legal() if has_choice(self.state, self.rules) else [THROW_ALL]

    def bots_move(self) -> Move:
        return super().bots_move() if has_choice(self.state, self.rules) else THROW_ALL

    def name_of(self, move: Move) -> str:
        return format_move(self.state.dice, move)

    def _spelt(self, text: str) -> str:
        return self.name_of(parse_move(self.state.dice, text))

    def _make(self, move: Move) -> list[Event]:
        if self._tape:
            records.load_dice(self.state, self._tape)
        before = self.state.copy()
        records.step(self.state, self.rules, move)
        self.steps.append(Step(before, move, self.state.copy(), self.rules))
        return list(self.steps[-1].events())

    def _player(self, seat: int) -> Row:
        game = self.state
        has_thrown = (game.playing ^ game.waiting) >> seat & 1
        return {
            "tokens": int(game.tokens[seat]),
            "is_safe": bool(game.phase != OPENING and not game.playing >> seat & 1),
            "result": NAMES[game.results[seat]] if has_thrown else None,
        }

    def scene(self, viewer: int) -> Row:
        game, settings = self.state, self.case.rules
        return {
            "phase": _PHASES[game.phase],
            "pot": settings.pot if game.phase == OPENING else int(game.pot),
            "players": [self._player(seat) for seat in range(game.players)],
            "leader": int(game.leader),
            "dice": NAMES[game.dice] if game.throws else None,
            "throws": int(game.throws),
            "allowed": int(game.allowed),
            "settled": (self.steps and self.steps[-1].outcome) or None,
            "rules": settings.model_dump(mode="json"),
        }

    def position(self, viewer: int) -> list[str]:
        return [line.strip() for line in records.describe(self.state).splitlines()]

    def how_to_play(self) -> list[str]:
        return _HOW_TO_PLAY

    def told(self) -> Told:
        story = [f"Ruskof: {', '.join(self.seats)}."]
        for step in self.steps:
            step.tell(story)
        chosen = (step for step in self.steps if has_choice(step.before, self.rules))
        record: Row = self.heading | {
            "players": len(self.seats),
            "dice": " ".join(filter(None, (step.dice for step in self.steps))),
            "moves": [format_move(step.before.dice, step.move) for step in chosen],
            "rounds": list(filter(None, (step.outcome for step in self.steps))),
            "loser": int(self.state.counts.loser) + 1,
        }
        return Told([*story, "", self.ending], record, record["rounds"])


def reopen(game: PlayedGame, fields: Row) -> tuple[RuskofMatch, list[Move]]:
    records.replay(fields)
    record, settings = records.RuskofRecord.open(fields, RULEBOOK)
    case = Case(game, "", settings, people(game, record.players), {}, {}, "")
    trial, texts = RuskofMatch(case, 0, 0, record.dice), iter(record.moves)
    while not trial.is_over:
        is_choice = has_choice(trial.state, trial.rules)
        trial.make(trial.read_move(next(texts)) if is_choice else THROW_ALL)
    return RuskofMatch(case, 0, 0, record.dice), [step.move for step in trial.steps]
