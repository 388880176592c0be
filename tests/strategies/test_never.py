"""Holding a bot to kinds of move that it never or always makes."""

import numpy as np
import pytest

import tripot
from support import cases, counts_of
from tripot.bots.strategy import Bot
from tripot.game.registry import find_game
from tripot.river_rats.engine import moves

THREE_DOORS = """
from tripot.kit import DRAW, LOST, WON, Move, move_kinds, strategy, tally

PLAYERS = 1
LOSE, TIE, WIN = move_kinds("lose {}", "Tie {card} with {seat}", "win")

class State:
    door = tally("The door that was opened, from 1")

def moves(game):
    return [Move(LOSE, 1), Move(LOSE, 2), Move(TIE), Move(WIN)]

def play(game, move):
    game.door = move.kind + 1

def outcome(game):
    return [None, LOST, DRAW, WON][game.door]

@strategy
def bold(view):
    return Move(WIN)
"""


def played(game, strategy, games=20, **options):
    case = cases(game, strategy=strategy, **options)[0]
    return dict(zip(case.game.counts, counts_of(case, games).T, strict=True))


def made(counts, kind):
    return counts[f"moves.{kind}"].sum()


@pytest.fixture
def doors(tmp_path):
    (tmp_path / "doors.py").write_text(THREE_DOORS)
    return f"{tmp_path / 'doors.py'}@compiled=no"


@pytest.mark.parametrize(
    "strategy",
    ["random", "heuristic", "heuristic@mistakes=0.5", "learned", "search@worlds=2", "graded"],
)
def test_a_denied_kind_is_never_made(strategy):
    free, denied = (played("river-rats", strategy + s, 6) for s in ("", "@never=raise+take"))
    for kind in (moves.RAISE, moves.TAKE):
        assert made(free, kind) > 0 == made(denied, kind)


@pytest.mark.parametrize("mode", ["normal", "advanced", "expert"])
def test_joker_stands_for_every_use_of_one(mode):
    options = {"mode": mode, "set": {"starting_jokers": 2}}
    for strategy, is_used in (("heuristic", True), ("heuristic@never=joker", False)):
        assert played("river-rats", strategy, **options)["jokers_used"].any() == is_used
    assert played("river-rats", "naive@always=joker", **options)["jokers_used"].all()


def test_a_denied_kind_is_made_where_nothing_else_is_legal():
    free, denied = (played("river-rats", name) for name in ("naive", "naive@never=play"))
    assert made(denied, moves.PLAY) > 0
    assert np.array_equal(list(free.values()), list(denied.values()))


def test_never_comes_before_always():
    counts = played("river-rats", "naive@never=raise@always=free-raise")
    assert (
        made(counts, moves.RAISE)
        == 0
        < made(played("river-rats", "naive@always=raise"), moves.RAISE)
    )


def test_a_free_raise_is_one_that_cannot_cost_the_crew():
    """With room for one Debt every raise is free, and with room for 30 none is, in one round."""
    for limit, is_free in ((1, True), (30, False)):
        rules = {"crew_debt_limit": limit, "rat_debt_limit": 30, "opening_stake": 1}
        every, free = (
            played("river-rats", f"naive@always={kind}", set=rules, mode="intro")
            for kind in ("raise", "free-raise")
        )
        assert (made(free, moves.RAISE) == made(every, moves.RAISE)) == is_free
    assert made(every, moves.RAISE) > 4 * made(free, moves.RAISE)


def test_ruskofs_bots_are_held_too():
    assert played("ruskof", "random")["taps"].any()
    assert not played("ruskof", "random@never=tap")["taps"].any()
    assert played("ruskof", "solver@always=tap")["taps"].any()


def test_search_makes_the_best_move_that_is_left(doors):
    for strategy in ("search@worlds=2", "graded@skill=90"):
        assert played(doors, strategy)["wins"].all()
        assert played(doors, f"{strategy}@never=win")["draws"].all()


def test_a_users_strategy_makes_any_move_that_is_left(doors):
    opened = played(doors, "bold@compiled=no@never=win", 300)["door"]
    assert np.bincount(opened).tolist() == pytest.approx([0, 200, 100], abs=35)
    assert played(doors, "bold@compiled=no@always=tie-with")["draws"].all()


def test_one_set_of_kinds_has_one_label_and_one_key():
    game = find_game("river-rats")
    first, second = (
        Bot.parse(game, f"naive@{text}") for text in ("never=raise+take", "Never=TAKE + raise")
    )
    assert (first.label, first.key) == (second.label, second.key)
    assert first.label == "naive@never=take+raise"
    plain = {"version": 1, "name": "naive", "settings": {}, "leans_on": {}}
    assert Bot.parse(game, "naive").key == Bot.parse(game, "naive@never=none").key == plain
    assert first.key not in (plain, Bot.parse(game, "naive@always=take+raise").key)


def test_a_files_own_number_called_never_is_still_its_setting(tmp_path):
    (file := tmp_path / "old.py").write_text("NEVER = 0\nchoose = lambda view: view.moves[NEVER]\n")
    first, last = (played("ruskof", f"{file}@compiled=no@never={n}") for n in (0, -1))
    assert first["fair_plays"].any()
    assert not last["fair_plays"].any()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("never=rase", 'unknown kind of move "rase"; did you mean "raise"'),
        ("never=raise+", "unknown kind of move"),
        ("never=raise+take@always=take", "cannot name the same kind"),
    ],
)
def test_bad_kinds_are_refused(setting, message):
    with pytest.raises(tripot.InputError, match=message):
        tripot.simulate("river-rats", strategy=f"naive@{setting}", games=1, seed=1)
