"""Playing one game, to tell it and to write its record."""

from tripot.game.case import Case, Row
from tripot.game.driver import Driver
from tripot.game.interface import Told
from tripot.game.records import heading_of
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.moves import PASS, PUSH, format_move, kind_of
from tripot.river_rats.engine.state import OVER, PUSHING, TAPE, Showdown, State
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.fights import fights_of
from tripot.river_rats.records import story
from tripot_evaluators.cards import (
    HAND_NAMES,
    SUIT_LETTERS,
    SUIT_NAMES,
    Card,
    card_name,
    format_cards,
)


def outcome_of(last: Showdown) -> Row:
    return {
        "winner": "crew" if last.won else "rat",
        "crew_hand": HAND_NAMES[last.crew_hand],
        "rat_hand": HAND_NAMES[last.rat_hand],
        "crew_debt": int(last.crew_debt),
        "rat_debt": int(last.rat_debt),
        "jokers": int(last.jokers),
    }


def result_of(game: State) -> str:
    return "win" if game.counts.wins else "loss"


class _Recorder:
    def __init__(self, case: Case, seed: int, number: int) -> None:
        self.driver = Driver(case, seed)
        self.game, self.rules = self.driver.table.game, self.driver.table.rules
        self.order = tuple(case.setup["order"].split("-"))
        self.lines: list[str] = []
        self.draws: list[Card] = []
        self.turns: list[str] = []
        self.rounds: list[Row] = []
        LOOP.prepare(self.driver.table, number)
        self.game.taped = True
        LOOP.start(self.game, self.rules)
        self._newly_dealt()

    def _newly_dealt(self) -> list[Card]:
        cards = [int(self.game.tape[i % TAPE]) for i in range(len(self.draws), self.game.dealt)]
        self.draws += cards
        return cards

    def _play_entry(self) -> None:
        """One turn, or one push."""
        game = self.game
        opening = f"  Player {game.seat + 1} ({format_cards(game.hand) or 'no cards'}): "
        start, moves, told = (game.turns, game.showdowns), [], []
        pushing, busts = game.phase == PUSHING, game.counts.busts
        while (game.turns, game.showdowns) == start and game.phase != OVER:
            move = self.driver.choice()
            LOOP.step(game, self.rules, move)
            dealt = self._newly_dealt()
            if kind_of(move) != PASS:
                moves.append(move)
                told.append(story.step_told(move, dealt))
        if moves:
            steps = ", ".join(map(format_move, moves))
            self.turns.append(f"push {moves.count(PUSH)}" if pushing else steps)
            self.lines.append(opening + ", ".join(told) + ": bust" * int(game.counts.busts - busts))

    def play(self) -> None:
        game = self.game
        while game.phase != OVER:
            self.lines += story.round_opening(game, self.order, len(self.rounds) + 1)
            wild = bool(rules_of(game).rat_has_wild)
            while game.phase != OVER and game.showdowns == len(self.rounds):
                self._play_entry()
            if game.showdowns > len(self.rounds):
                self.rounds.append(outcome_of(game.showdown))
                self.lines += story.showdown_told(game.showdown, rat_had_wild=wild)
        self.lines += ["", f"The crew {'wins' if game.counts.wins else 'loses'}."]


def tell(case: Case, seed: int, number: int) -> Told:
    recorder = _Recorder(case, seed, number)
    table = recorder.driver.table
    recorder.play()
    fights = fights_of(case.rules)
    has_new_rats = any(rat.name not in SUIT_NAMES for rat in fights.box)
    record: Row = heading_of(case) | {
        "crew": [f"A{SUIT_LETTERS[suit]}" for suit in table.game.aces[: table.players]],
        "rats": [f"K{SUIT_LETTERS[rat.suit]}" for rat in fights.by_order[recorder.order].rats],
        **({"rat_names": list(recorder.order)} if has_new_rats else {}),
        "draws": " ".join(map(card_name, recorder.draws)),
        "turns": recorder.turns,
        "rounds": recorder.rounds,
        "result": result_of(recorder.game),
    }
    heading = (
        f"River Rats, {case.labels['mode']}, {case.labels['strategy']}. "
        f"Crew: {' '.join(record['crew'])}. Rats: {' then '.join(record['rats'])}."
    )
    return Told([heading, *recorder.lines], record, recorder.rounds)
