"""Games of the network against itself, as samples to learn from. Each seat is a learner of its own.

A sample's advantage is how much better its move turned out than was expected, by generalised
advantage estimation (Schulman and others, 2016).
"""

from typing import Annotated, Any

import numpy as np

from tripot.game.kernel.engine import MAX_LEGAL_MOVES, MAX_SEATS, OVER, WIN
from tripot.own_game.engine import entries as engine
from tripot.own_game.engine.entries import LOOP, Rules, State
from tripot.own_game.language.layout import Position
from tripot.own_game.language.piles import FIRST_CARD, LENGTH
from tripot.user_code.faults import FAILED
from tripot_evaluators.jit import compiled, inlined, kernel
from tripot_evaluators.jit.calls import call
from tripot_evaluators.jit.structs import Array, Struct, address_of, scratch, words_of
from tripot_evaluators.rng import uniform
from tripot_strategies.generic.learned.inputs import Inputs, Reading, note_view
from tripot_strategies.generic.learned.network import Network, Thought, drawn_by_chance, think

CHOICES_A_STINT, MAX_SAMPLES, _MAX_MOVES_KEPT = 1024, 4096, 1 << 17
_OWN_MOVES_WHEN_TAUGHT = 0.1
_clear_table = LOOP.clear_table


class Sample(Struct):
    inputs: Inputs
    seat: int
    first_move: int  # the place of its legal moves among the stint's
    move_count: int
    chosen: int  # a place among those
    chance: float
    value: float
    standing: float  # by the score so far
    advantage: float


class Aims(Struct):
    is_taught: bool  # it copies the strategy that sits at the table
    win_worth: float
    point_worth: float
    trust: float  # in what happens later, over what the network expects next


class Stint(Aims):
    """Some whole games of one case."""

    reading: int  # its address
    players: int
    games: int
    wins: int
    points: float
    squared_points: float
    length: int
    moves_kept: int
    samples: Annotated[Array, Sample, MAX_SAMPLES]
    moves: Annotated[Array, np.int64, _MAX_MOVES_KEPT]


@inlined
def legal_moves(view: Position, moves: Array) -> int:
    """Copy them there, and give how many."""
    words = words_of(view)
    for place in range(words[view.legal + LENGTH]):
        moves[place] = words[view.legal + FIRST_CARD + place]
    return words[view.legal + LENGTH]


@compiled
def _choose(table: Any, network: Network, reading: Reading, stint: Stint) -> int:
    """With no room left, a sample is written over the last one."""
    game, thought = table.game, scratch(Thought)
    view, player = engine.look(game, table.rules), table.seats[engine.turn(game)]
    has_room = (
        stint.length < MAX_SAMPLES - 1 and stint.moves_kept < _MAX_MOVES_KEPT - 2 * MAX_LEGAL_MOVES
    )
    sample, moves = stint.samples[stint.length], stint.moves[stint.moves_kept :]
    moves = moves[: legal_moves(view, moves)]
    if len(moves) == 1:
        return moves[0]
    note_view(sample.inputs, reading, view)
    think(network, reading, thought, sample.inputs, moves, view.seat, view.players)
    sample.chosen = made = drawn_by_chance(thought, len(moves), uniform(player))
    if stint.is_taught:
        taught = call(player.decide, view, table.rules, player)
        if taught == FAILED:
            return FAILED
        for place in range(len(moves)):
            sample.chosen = place if moves[place] == taught else sample.chosen
        made = made if uniform(player) < _OWN_MOVES_WHEN_TAUGHT else sample.chosen
    sample.seat, sample.first_move, sample.move_count = view.seat, stint.moves_kept, len(moves)
    sample.chance, sample.value = thought.chances[sample.chosen], thought.value
    sample.standing = stint.point_worth * engine.standing(view, table.rules, view.seat)
    stint.length += has_room
    stint.moves_kept += has_room * len(moves)
    return moves[made]


class _Later(Struct):
    """For each seat: what its next choice was worth, and that choice's advantage."""

    worth: Annotated[Array, np.float64, MAX_SEATS]
    advantage: Annotated[Array, np.float64, MAX_SEATS]


@compiled
def _look_back(stint: Stint, first: int, game: State, rules: Rules) -> None:
    later = scratch(_Later)
    for seat in range(stint.players):
        points = engine.standing(game.position, rules, seat)
        later.worth[seat] = (
            stint.win_worth * engine.score(game, seat) / WIN + stint.point_worth * points
        )
        later.advantage[seat] = 0
    for place in range(stint.length - 1, first - 1, -1):
        sample = stint.samples[place]
        seat, worth = sample.seat, sample.value + sample.standing
        sample.advantage = later.worth[seat] - worth + stint.trust * later.advantage[seat]
        later.worth[seat], later.advantage[seat] = worth, sample.advantage


@kernel
def play_stint(table: Any, network: Network, reading: Reading, stint: Stint, first: int) -> bool:
    """From game `first` on, until there are samples enough. False if a game failed."""
    game, rules = table.game, table.rules
    stint.reading, stint.players = address_of(reading), table.players
    stint.length = stint.moves_kept = stint.games = stint.wins = 0
    stint.points = stint.squared_points = 0
    while stint.length < CHOICES_A_STINT and stint.games < CHOICES_A_STINT:
        _clear_table(table, first + stint.games)
        engine.start(game, rules)
        start = stint.length
        while engine.turn(game) >= 0:
            move = _choose(table, network, reading, stint)
            if move == FAILED:
                return False
            engine.apply(game, rules, move)
        if engine.turn(game) != OVER:
            return False
        _look_back(stint, start, game, rules)
        points = engine.standing(game.position, rules, 0)
        stint.games, stint.wins = stint.games + 1, stint.wins + (game.position.winners != 0)
        stint.points, stint.squared_points = stint.points + points, stint.squared_points + points**2
        if stint.moves_kept >= _MAX_MOVES_KEPT - 2 * MAX_LEGAL_MOVES:
            break
    return True
