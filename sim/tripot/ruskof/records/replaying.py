"""Playing a record through the engine."""

import re
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import take_header
from tripot.config.settings import Settings, Whole, setting
from tripot.config.values import flatten
from tripot.game.interface import Mismatch, Row
from tripot.game.records import check_outcome
from tripot.ruskof.engine import entries as engine
from tripot.ruskof.engine.moves import THROW_ALL, Move, parse_move
from tripot.ruskof.engine.state import DECHARGE, DICE_IN_HAND, OVER, State, compile_rules
from tripot.ruskof.engine.turns import has_choice, legal_moves
from tripot.ruskof.records.recording import RECORD_VERSION, outcome_of
from tripot.ruskof.rules import MAX_PLAYERS, NAME, RULEBOOK
from tripot_evaluators.dice import roll
from tripot_evaluators.jit.structs import new


class Record(Settings):
    edition: str = "house"
    settings: dict[str, Any] | None = None
    players: Whole = setting(..., "", 2, MAX_PLAYERS)
    dice: str
    moves: list[str]
    rounds: list[dict[str, Any]]
    loser: Whole


class Replay:
    def __init__(self, fields: Row) -> None:
        fields = dict(fields)
        take_header(fields, RECORD_VERSION, NAME, RULEBOOK.game_aliases)
        self.record = record = Record.read(fields, "key")
        variant = RULEBOOK.open(record.edition).changed(flatten(record.settings or {}))
        self.rules = compile_rules(variant.rules())
        self.game = new(State)
        self.game.players, self.made = record.players, 0
        if wrong := re.search(r"[^1-6\s]", record.dice):
            raise Mismatch(f'before turn 1: no die shows "{wrong[0]}"')
        dice = [int(die) for die in re.sub(r"\s", "", record.dice)]
        self.recorded = len(dice)
        # Real dice follow the record's, so that a play-off ends even if those run out.
        self.dice = dice + roll(DICE_IN_HAND, 0).ravel().tolist()

    def _mismatch(self, fault: str) -> Mismatch:
        return Mismatch(f"turn {max(1, self.made)}: {fault}")

    def _next_move(self) -> Move:
        game = self.game
        if game.phase != DECHARGE or not has_choice(game, self.rules):
            return THROW_ALL
        self.made += 1
        if self.made > len(self.record.moves):
            raise self._mismatch("the moves end, but the session is not over")
        text = self.record.moves[self.made - 1]
        try:
            move = parse_move(game.dice, text)
        except InputError as error:
            raise self._mismatch(str(error)) from None
        if not legal_moves(game, self.rules) >> move & 1:
            raise self._mismatch(f'"{text}" is not legal in round {game.counts.rounds + 1}')
        return move

    def _step(self) -> None:
        game = self.game
        phase, playing, rounds = game.phase, game.playing, game.counts.rounds
        game.rolled[:], game.place = (
            self.dice[game.dice_thrown : game.dice_thrown + DICE_IN_HAND],
            0,
        )
        engine.step(game, self.rules, self._next_move())
        if game.dice_thrown > self.recorded:
            raise self._mismatch(f"the dice run out in round {rounds + 1}")
        if game.counts.rounds == rounds:
            return
        if fault := check_outcome(self.record.rounds, rounds, outcome_of(game, phase, playing)):
            raise self._mismatch(fault)

    def check(self) -> None:
        game, record = self.game, self.record
        while game.phase != OVER:
            self._step()
        for what, recorded, played in (
            ("moves", len(record.moves), self.made),
            ("dice", self.recorded, game.dice_thrown),
            ("rounds", len(record.rounds), game.counts.rounds),
        ):
            if recorded != played:
                raise self._mismatch(f"{recorded} {what} are recorded, not {played}")
        if record.loser != game.counts.loser + 1:
            raise self._mismatch(f"the loser is player {game.counts.loser + 1}, not {record.loser}")
