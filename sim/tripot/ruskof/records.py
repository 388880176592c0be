"""A session in words and as a record, and checking a record against the engine."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from tripot.config.errors import InputError
from tripot.config.settings import Whole, setting
from tripot.game.case import Case, Row
from tripot.game.driver import Driver
from tripot.game.interface import Told
from tripot.game.records import Mismatch, Record, check_outcome, heading_of
from tripot.ruskof.engine.entries import LOOP
from tripot.ruskof.engine.moves import STOP, THROW_ALL, Move, format_move, parse_move
from tripot.ruskof.engine.state import (
    CHARGE,
    DICE_IN_HAND,
    OPENING,
    OVER,
    State,
    View,
    compile_rules,
)
from tripot.ruskof.engine.turns import has_choice, is_plain_charge, take_step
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


def _steps(game: Any, rules: Any, choose: Callable[[], Move]) -> Iterator[tuple[Any, Move, Row]]:
    """Each step: the state before it, its move, and the outcome if it settled a round."""
    while game.phase != OVER:
        before, move = game.copy(), choose() if has_choice(game, rules) else THROW_ALL
        step(game, rules, move)
        results = (NAMES[r] if before.playing >> s & 1 else "-" for s, r in enumerate(game.results))
        outcome = {
            "phase": "charge" if before.phase == CHARGE else "decharge",
            "results": " ".join(list(results)[: game.players]),
            "giver": int(game.giver) + 1 or None,
            "taker": int(game.taker) + 1 or None,
            "tokens": " ".join(map(str, game.tokens[: game.players])),
        }
        yield before, move, outcome if game.counts.rounds > before.counts.rounds else {}


def _thrown(before: State, game: State) -> str:
    """The dice of a step, which may have begun a new handful of them."""
    left = before.rolled[before.place :].tolist()
    fresh = game.rolled[: game.place].tolist() if game.luck != before.luck else []
    return "".join(map(str, left[: game.dice_thrown - before.dice_thrown - len(fresh)] + fresh))


def _outcome_told(outcome: Row) -> str:
    source = f"player {outcome['giver']}" if outcome["giver"] else "the pot"
    taking = f"player {outcome['taker']} takes from {source}. Tokens: {outcome['tokens']}"
    return f"  {outcome['results']}: {taking if outcome['taker'] else 'everyone ties'}."


def _tell_step(story: list[str], before: State, game: State, move: Move) -> None:
    """A turn takes one line, however many throws it has."""
    if before.throws == 0 and not before.best_seats:
        phase = "charge" if before.phase == CHARGE else "décharge"
        story += ["", f"Round {before.counts.rounds + 1}, {phase}."]
    told = [format_move(before.dice, move)] if before.throws or move != THROW_ALL else []
    told += [NAMES[game.dice]] if move != STOP else []
    told += ["fair play"] if game.counts.fair_plays > before.counts.fair_plays else []
    opening = f"{story.pop()}; " if before.throws else f"  Player {before.seat + 1}: "
    story.append(opening + "; ".join(told))


def tell(case: Case, seed: int, number: int) -> Told:
    driver, story = Driver(case, seed), [f"Ruskof: {', '.join(bot.label for bot in case.bots)}."]
    LOOP.prepare(driver.table, number)
    game, rules = driver.table.game, driver.table.rules
    dice, moves, rounds = list[str](), list[str](), list[Row]()
    for before, move, outcome in _steps(game, rules, driver.choice):
        dice += filter(None, [_thrown(before, game)])
        moves += [format_move(before.dice, move)] if has_choice(before, rules) else []
        if before.phase == OPENING:
            story += [f"Opening dice: {' '.join(dice[0])}. Player {game.leader + 1} starts."]
            story += ["", "Charge."] if is_plain_charge(game, rules) else []
        elif not is_plain_charge(before, rules):
            _tell_step(story, before, game, move)
        if outcome:
            rounds.append(outcome)
            story.append(_outcome_told(outcome))
    loser = int(game.counts.loser) + 1
    played = {"players": len(case.bots), "dice": " ".join(dice), "moves": moves, "rounds": rounds}
    record = heading_of(case) | played | {"loser": loser}
    return Told([*story, "", f"Player {loser} pays."], record, rounds)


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
    game, dice = new(State), list(map(int, re.sub(r"\s", "", record.dice)))
    # Real dice follow the record's, so that a play-off ends even if those run out.
    tape = dice + roll(DICE_IN_HAND, 0).ravel().tolist()
    game.players, game.rolled[:] = record.players, tape[:DICE_IN_HAND]
    for before, _, outcome in _steps(game, rules, choose):
        if game.dice_thrown > len(dice):
            return f"the dice run out in round {before.counts.rounds + 1}"
        if fault := outcome and check_outcome(record.rounds, before.counts.rounds, outcome):
            return fault
        game.rolled[:], game.place = tape[game.dice_thrown : game.dice_thrown + DICE_IN_HAND], 0
    for what, recorded, played in (
        ("moves", len(record.moves), len(made)),
        ("dice", len(dice), game.dice_thrown),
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
