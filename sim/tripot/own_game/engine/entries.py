"""One engine for every designer's game. It calls their rules by address."""

from typing import Annotated

import numpy as np

from tripot.bots.seat import TABLE_STREAM, Player, users_memory
from tripot.game.kernel import engine
from tripot.game.kernel.engine import (
    DRAW,
    FAULT,
    LOSS,
    MAX_LEGAL_MOVES,
    MAX_SEATS,
    OVER,
    WIN,
    Moves,
)
from tripot.game.kernel.loop import Loop
from tripot.own_game.engine.hidden_cards import copy_position, rearrange
from tripot.own_game.engine.referee import START
from tripot.own_game.language.layout import MAX_COUNTS, MAX_WORDS, Position, Secret
from tripot.own_game.language.piles import FIRST_CARD, LENGTH
from tripot.own_game.language.together import CHOOSERS, FIRST_CHOICE, WAITING
from tripot.own_game.language.tracking import SHOWN
from tripot.user_code.both_ways import Line
from tripot_evaluators.indexing import at
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import attempt, call_back
from tripot_evaluators.jit.structs import Array, Struct, address_of, struct_at, words_of
from tripot_evaluators.rng import below, split

GAMES, WINS, DRAWS, MOVES, FIRST_OWN_COUNT = range(5)
"""The places of the counts. After the game's own, each seat has one for its wins."""


class Rules(Struct):
    line: int  # the address of the Line that leads to `advance`
    careful: bool  # a move that compiled code fails on is made again in plain Python
    own_counts: int
    count_places: Annotated[Array, np.int64, MAX_COUNTS]
    first_score: int  # its place, or 0. Rivals each have one
    score_sign: int
    has_rivals: bool
    choices: int  # their place, if the players may choose together
    has_secrets: bool
    secret_count: int
    secrets: Annotated[Array, Secret, MAX_WORDS // FIRST_CARD]


class State(Struct):
    position: Position
    seen: Position
    spare: Position  # a copy that a user's strategy may spoil
    has_failed: bool
    points: Annotated[Array, np.int64, MAX_SEATS]
    counts: Annotated[Array, np.int64, FIRST_OWN_COUNT + MAX_COUNTS + MAX_SEATS]


@inlined
def _place(source: Position, game: State, luck: int) -> None:
    game.position.spare = game.seen.spare = address_of(game.spare)
    copy_position(source, game.position)
    game.position.luck, game.has_failed = luck, False


@inlined
def set_table(game: State, first: Position, players: int, stream: int) -> None:
    _place(first, game, split(stream, TABLE_STREAM))


@compiled
def standing(position: Position, rules: Rules, seat: int) -> int:
    """By how much the scores favour a seat. A rival plays for the lead over all others."""
    if not rules.first_score:
        return 0
    scores, best = words_of(position)[rules.first_score :], 0
    for step in range(1, position.players * rules.has_rivals):
        other = rules.score_sign * scores[(seat + step) % position.players]
        best = other if step == 1 else max(best, other)
    return rules.score_sign * scores[seat * rules.has_rivals] - best


@compiled
def _count(game: State, rules: Rules) -> None:
    position, counts, first_seat = game.position, game.counts, FIRST_OWN_COUNT + rules.own_counts
    counts[GAMES], counts[WINS] = 1, position.winners != 0
    counts[DRAWS], counts[MOVES] = position.drawn, position.moves_made
    for count in range(rules.own_counts):
        counts[FIRST_OWN_COUNT + count] = words_of(position)[rules.count_places[count]]
    for seat in range(position.players):
        counts[first_seat + seat] = position.winners >> seat & 1
    for seat in range(position.players if rules.first_score else 0):
        game.points[seat] = standing(position, rules, seat)


@compiled
def _advance_with_care(game: State, line: Line, move: int) -> bool:
    compiled = line.compiled
    if compiled:
        copy_position(game.position, game.seen)
        if attempt(compiled, address_of(game.position), move, 0) == 0:
            return True
        copy_position(game.seen, game.position)
    return call_back(line.plain, address_of(game.position), move, 0) == 0


@inlined
def apply(game: State, rules: Rules, move: int) -> None:
    line = struct_at(rules.line, Line)
    compiled = line.compiled  # Another thread may clear it.
    if compiled and not rules.careful:
        game.has_failed = attempt(compiled, address_of(game.position), move, 0) != 0
    else:
        game.has_failed = not _advance_with_care(game, line, move)
    if game.position.is_over:
        _count(game, rules)


@inlined
def start(game: State, rules: Rules) -> None:
    apply(game, rules, START)


@inlined
def turn(game: State) -> int:
    return FAULT if game.has_failed else OVER if game.position.is_over else game.position.seat


@inlined
def _forget_choices(choices: Array) -> None:
    choices[WAITING] = choices[CHOOSERS]
    for seat in range(MAX_SEATS):
        choices[FIRST_CHOICE + seat] = 0


@inlined
def look(game: State, rules: Rules) -> Position:
    """With nothing to hide, the position is its own view."""
    if not rules.has_secrets:
        return game.position
    copy_position(game.position, game.seen)
    game.seen.luck = 0
    rearrange(game.seen, rules.secrets[: rules.secret_count], True)
    if rules.choices:
        _forget_choices(words_of(game.seen)[rules.choices :])
    return game.seen


@inlined
def list_moves(view: Position, rules: Rules, moves: Moves) -> None:
    words = words_of(view)
    moves.length = words[view.legal + LENGTH]
    for place in range(moves.length):
        moves.items[place] = words[view.legal + FIRST_CARD + place]


@inlined
def any_move(game: State, player: Player) -> int:
    words, legal = words_of(game.position), game.position.legal
    return words[at(legal + FIRST_CARD + below(player, words[at(legal + LENGTH)]))]


@inlined
def imagine(view: Position, rules: Rules, luck: int, world: State) -> int:
    _place(view, world, luck)
    rearrange(world.position, rules.secrets[: rules.secret_count], False)
    return world.position.luck


@inlined
def score(game: State, seat: int) -> int:
    return WIN if game.position.winners >> seat & 1 else DRAW if game.position.drawn else LOSS


@inlined
def points(game: State, seat: int) -> int:
    return game.points[seat]


@inlined
def _ledger_of(position: Position) -> int:
    return position.legal + FIRST_CARD + MAX_LEGAL_MOVES


@inlined
def was_shown(game: State, seat: int) -> int:
    return words_of(game.position)[_ledger_of(game.position) + SHOWN] >> seat & 1


@kernel
def copy_for(view: Position, player: Player) -> int:
    """The address of a copy of the view, with a user's strategy's own memory and luck."""
    copy, (memory, luck) = struct_at(view.spare, Position), users_memory(player)
    copy_position(view, copy)
    copy.luck = luck[0] = split(luck[0], 0)
    words_of(copy)[_ledger_of(copy) + LENGTH] = 0
    copy.memory = address_of(memory)
    return view.spare


LOOP = Loop(
    engine.Engine(
        State,
        Position,
        Rules,
        Position,
        set_table,
        start,
        turn,
        look,
        list_moves,
        apply,
        imagine,
        score,
        points=points,
        was_shown=was_shown,
        any_move=any_move,
    )
)
