import os
import random
import subprocess
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scenes import places, run_on_tape, seated, tables
from support import ROOT
from tripot.bots.strategy import Bot
from tripot.game.cases.case import Case
from tripot.game.cases.driver import Driver
from tripot.game.cases.lineup import Lineup
from tripot.game.registry import find_game
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.fight_rules import compile_rules
from tripot.river_rats.engine.moves import CARDS_NAMED, card_in, incoming, kind_of, move_of
from tripot.river_rats.engine.state import OVER, TAPE, State, View
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.engine.worlds import imagine
from tripot.river_rats.fights import fights_of
from tripot_evaluators.cards import DECK, KING, KINGS, SUIT_BITS, cards_in
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import copy_into, new

SEEDS = st.integers(0, 2**32)
CHECKING_BOUNDS = bool(os.environ.get("NUMBA_BOUNDSCHECK"))


def random_game(table, seed):
    """Each position of a game of random moves, with the moves and the cards dealt so far."""
    rules, chooser = compile_rules(table[0]), random.Random(seed)
    game, moves, dealt = seated(*table, luck=seed), [], []
    LOOP.start(game, rules)
    while game.phase != OVER:
        dealt += [int(game.tape[place % TAPE]) for place in range(len(dealt), game.dealt)]
        yield game, moves, dealt
        moves.append(chooser.choice(LOOP.legal_moves(game, rules)))
        LOOP.step(game, rules, moves[-1])


def copied(game, kind):
    copy = new(kind)
    copy_into(game, copy)
    return copy


def view_in(game):
    return copied(game, View)


def check_cards(game):
    masks = places(game)
    assert (sum(masks), sum(mask.bit_count() for mask in masks)) == (DECK, 52)


@kernel
def redeal(view, luck, world):
    imagine(view, luck, world)


@settings(max_examples=150)
@given(tables(), SEEDS)
def test_every_card_is_in_exactly_one_place_and_games_end(table, seed):
    cap = 0
    for game, moves, _ in random_game(table, seed):
        check_cards(game)
        cap = max(cap, rules_of(game).market_cap)
        assert game.market.bit_count() <= cap
        assert len(moves) < 20_000


@settings(max_examples=60)
@given(tables(), SEEDS)
def test_an_imagined_world_is_a_whole_game_with_the_same_view(table, seed):
    world = new(State)
    for game, moves, _ in random_game(table, seed):
        redeal(view_in(game), len(moves), world)
        check_cards(world)
        assert view_in(world).tobytes() == view_in(game).tobytes()
        held = [
            [int(g.hands[s]).bit_count() for s in range(4) if s != g.seat] for g in (game, world)
        ]
        assert held[0] == held[1]


def twin_of(table, seed, length):
    """A position, and the same game played again with all that its player never saw swapped.

    The Rats still hidden are swapped too, for any others that the unseen Kings can be.
    """
    rules, seen = compile_rules(table[0]), [0] * 4
    for game, moves, dealt in random_game(table, seed):
        public = game.market | game.collective | game.rat_cards | game.discards | game.set_aside
        public |= game.showdown.crew_cards | game.showdown.rat_cards | game.ever_shuffled
        for seat in range(game.players):
            seen[seat] |= public | 1 << game.prediction_card | game.hands[seat]
        if rules_of(game).open_hands:
            seen = [seen[0] | seen[1] | seen[2] | seen[3]] * 4
        seen[game.seat] |= game.hand
        position = copied(game, State), list(moves), list(dealt)
        if len(moves) == length:
            break
    game, moves, dealt = position
    never, fights = DECK & ~int(seen[game.seat]), fights_of(table[0])
    met = int(rules_of(game).rats_beaten) + 1

    def hidden_kings(order):
        return [rat.suit * SUIT_BITS + KING for rat in fights.by_order[order].rats[met:]]

    orders = [order for order in fights.orders if order[:met] == table[2][:met]]
    orders = [order for order in orders if all(never >> k & 1 for k in hidden_kings(order))]
    other = random.Random(seed).choice([order for order in orders if order != table[2]] or orders)
    kings, cards = cards_in(never & KINGS), cards_in(never & ~KINGS)
    old, others = (list(dict.fromkeys(hidden_kings(o) + kings)) for o in (table[2], other))
    swap = dict(zip(cards + old, cards[1:] + cards[:1] + others, strict=True))
    twin = seated(table[0], table[1], other)
    dealt = [swap.get(card, card) for card in dealt]
    run_on_tape(LOOP.start, twin, rules, dealt)
    for move in moves:
        cards = [card_in(move), incoming(move)][: CARDS_NAMED[kind_of(move)]]
        move = move_of(kind_of(move), *(swap.get(card, card) for card in cards))
        run_on_tape(LOOP.step, twin, rules, dealt[twin.dealt :], move)
    return game, twin


@settings(max_examples=200)
@given(tables(), SEEDS, st.integers(0, 40))
def test_a_view_tells_nothing_of_cards_or_rats_that_its_player_never_saw(table, seed, length):
    game, twin = twin_of(table, seed, length)
    assert view_in(twin).tobytes() == view_in(game).tobytes()
    assert rules_of(twin).tobytes() == rules_of(game).tobytes()


@pytest.mark.parametrize("name", [*find_game("river-rats").strategies, "search@guide=heuristic"])
@settings(max_examples=40)
@given(tables(), SEEDS, st.integers(0, 40))
def test_dealing_unseen_cards_and_rats_again_changes_no_move(name, table, seed, length):
    bots = (Bot.parse(find_game("river-rats"), name),) * len(table[1])
    case = Case(
        find_game("river-rats"),
        "retail",
        table[0],
        Lineup(bots),
        {},
        {"order": "-".join(table[2]), "crew": ""},
        "",
    )
    game, twin = twin_of(table, seed, length)
    world, moves = new(State), set()
    redeal(view_in(game), seed, world)
    for state in (game, twin, world):
        driver = Driver(case, 0)
        LOOP.prepare(driver.table, seed)
        driver.table.game = state
        moves.add(driver.choice())
    assert len(moves) == 1
    assert moves <= set(LOOP.legal_moves(game, compile_rules(table[0])))


@pytest.mark.skipif(CHECKING_BOUNDS, reason="this is that run")
@pytest.mark.slow
@pytest.mark.parametrize("chosen", ["one_place or imagined or conserved", "no_move"])
def test_no_index_is_out_of_bounds(chosen):
    """The cache keeps code that checks bounds apart from code that does not."""
    files = [__file__, ROOT / "tests" / "ruskof" / "test_engine.py"]
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", *files, "-k", chosen]
    done = subprocess.run(
        command,
        env=os.environ | {"NUMBA_BOUNDSCHECK": "1"},
        capture_output=True,
        text=True,
        check=False,
    )
    assert done.returncode == 0, done.stdout
