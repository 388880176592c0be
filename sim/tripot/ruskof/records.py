"""A session's record, and checking one against the engine."""

import re
from typing import Any

from tripot.config.errors import InputError
from tripot.config.settings import Whole, setting
from tripot.config.values import Row
from tripot.game.play.records import Mismatch, Record, check_outcome
from tripot.ruskof.engine.entries import LOOP
from tripot.ruskof.engine.moves import THROW_ALL, Move, parse_move
from tripot.ruskof.engine.state import (
    CHARGE,
    DICE_IN_HAND,
    OVER,
    State,
    View,
    compile_rules,
)
from tripot.ruskof.engine.turns import has_choice, take_step
from tripot.ruskof.rules import MAX_PLAYERS, RULEBOOK
from tripot_evaluators.combinations import NAMES
from tripot_evaluators.dice import roll
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import new

step = kernel(lambda game, rules, move: take_step(game, rules, move))


class RuskofRecord(Record):
    players: Whole = setting(..., "", 2, MAX_PLAYERS)
    dice: str
    moves: list[str]
    rounds: list[dict[str, Any]]
    loser: Whole


def describe(view: View) -> str:
    finished = [seat for seat in range(view.players) if (view.playing ^ view.waiting) >> seat & 1]
    results = ", ".join(f"player {seat + 1} {NAMES[view.results[seat]]}" for seat in finished)
    dice = NAMES[view.dice] if view.throws else "no dice yet"
    tokens = view.tokens[: view.players].tolist()
    pot = f", and {view.pot} in the pot" if view.pot else ""
    return (
        f"  Player {view.seat + 1} has {dice}, with {view.throws} of {view.allowed} throws used.\n"
        f"  Results so far: {results or 'none'}. Tokens: {tokens}{pot}."
    )


def outcome_of(before: State, game: State) -> Row:
    """Of the round that a step settled, if it did."""
    if game.counts.rounds == before.counts.rounds:
        return {}
    results = (NAMES[r] if before.playing >> s & 1 else "-" for s, r in enumerate(game.results))
    return {
        "phase": "charge" if before.phase == CHARGE else "decharge",
        "results": " ".join(list(results)[: game.players]),
        "giver": int(game.giver) + 1 or None,
        "taker": int(game.taker) + 1 or None,
        "tokens": " ".join(map(str, game.tokens[: game.players])),
    }


def tape_of(dice: str) -> list[int]:
    """Real dice follow a record's, so that a play-off ends even if those run out."""
    return [*map(int, re.sub(r"\s", "", dice)), *roll(DICE_IN_HAND, 0).ravel().tolist()]


def load_dice(game: State, tape: list[int]) -> None:
    game.rolled[:], game.place = tape[game.dice_thrown : game.dice_thrown + DICE_IN_HAND], 0


def _check(record: RuskofRecord, rules: Any, made: list[Move]) -> str | None:
    """What is wrong with a record. It adds each move that it gets through to `made`."""

    def choose() -> Move:
        made.append(THROW_ALL)
        if len(made) > len(record.moves):
            raise InputError("the moves end, but the session is not over")
        text = record.moves[len(made) - 1]
        if (move := parse_move(game.dice, text)) not in LOOP.legal_moves(game, rules):
            raise InputError(f'"{text}" is not legal in round {game.counts.rounds + 1}')
        return move

    if wrong := re.search(r"[^1-6\s]", record.dice):
        return f'no die shows "{wrong[0]}"'
    game: Any = new(State)
    game.players, tape = record.players, tape_of(record.dice)
    dice = len(re.sub(r"\s", "", record.dice))
    while game.phase != OVER:
        load_dice(game, tape)
        before = game.copy()
        step(game, rules, choose() if has_choice(game, rules) else THROW_ALL)
        if game.dice_thrown > dice:
            return f"the dice run out in round {before.counts.rounds + 1}"
        outcome = outcome_of(before, game)
        if fault := outcome and check_outcome(record.rounds, before.counts.rounds, outcome):
            return fault
    for what, recorded, played in (
        ("moves", len(record.moves), len(made)),
        ("dice", dice, game.dice_thrown),
        ("rounds", len(record.rounds), game.counts.rounds),
    ):
        if recorded != played:
            return f"{recorded} {what} are recorded, not {played}"
    loser = game.counts.loser + 1
    return f"the loser is player {loser}, not {record.loser}" if loser != record.loser else None


def replay(fields: Row) -> None:
    (record, settings), made = RuskofRecord.open(fields, RULEBOOK), list[Move]()
    record.check_seats(record.players)
    try:
        fault = _check(record, compile_rules(settings), made)
    except InputError as error:
        fault = str(error)
    if fault:
        raise Mismatch(f"turn {max(1, len(made))}: {fault}")
