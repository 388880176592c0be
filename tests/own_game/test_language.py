"""Choices, moves of several numbers, rounds, endings, and the names that older files may use."""

import itertools
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tripot
from support import near
from tripot import kit
from tripot.own_game.language.moves import code_of, move_of

GAME = """from tripot.kit import *
from tripot.kit import BY_SCORE, rounds, score
PLAYERS = 2
ROLL = move_kinds("roll")
class Rules:
    die = setting("small", "The die", ["small", "large"])
class State:
    points = per_seat(score(low_is_good=True))
    turn = rounds()
def moves(game):
    return [Move(ROLL)]
def play(game, move):
    game.points[game.seat] = -game.roll(2 if game.rules.die == "small" else 4)
    game.next_player()
    game.turn += game.seat == 0
def outcome(game):
    if game.turn:
        return BY_SCORE.ending("level" if game.points[0] == game.points[1] else "clear")
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.py").write_text(GAME)


@pytest.mark.parametrize(("die", "sides"), [("small", 2), ("Large", 4)])
def test_a_choice_scores_rounds_and_endings_give_their_exact_figures(caplog, die, sides):
    options = {"set": {"die": die}, "games": 20_000, "seed": 1}
    row = tripot.simulate("g.py", **options).rows[0]
    assert near(row["win_rate"], (1 + 1 / sides) / 2, 20_000)
    assert row["score_low"] < -(sides + 1) / 2 < row["score_high"] < row["score_low"] + 0.04
    assert (row["mean_rounds"], row["mean_moves"]) == (1, 2)
    level, clear = tripot.simulate("g.py", table="endings", **options).rows
    assert (level["measure"], level["count"] + clear["count"]) == ("ended_level", 20_000)
    assert near(level["value"], 1 / sides, 20_000)
    assert [r["rounds"] for r in tripot.simulate("g.py", table="lengths", **options).rows] == [1]
    assert "plain Python" not in caplog.text


def test_the_lowest_score_wins_where_low_is_good():
    for game in range(1, 9):
        told = tripot.play("g.py@compiled=no", set="die=large", seed=1, game=game)
        scores = [int(n) for n in told.meta["story"][-1].split("Score: ")[1][:-1].split(", ")]
        assert told.meta["record"]["winners"] == [s + 1 for s in (0, 1) if scores[s] == min(scores)]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ('== "small"', '== "smal"', 'line 13 compares with an unknown die "smal"'),
        ("from tripot.kit import BY_SCORE, ", "from tripot.kit import ", "import BY_SCORE`"),
        ("per_seat(score(low_is_good=True))", "score()", "write per_seat(score())"),
        ("per_seat(score(low_is_good=True))", "per_seat(0)", "the State has no score()"),
        ('"level" if', "str(1) if", "names an ending that is not written out"),
        ('["small", "large"]', '["large", "huge"]', "write a choice as"),
        ("    turn =", "    other = per_seat(score())\n    turn =", "a State has one score()"),
    ],
)
def test_a_slip_is_told(cli, old, new, told):
    assert old in GAME
    Path("g.py").write_text(GAME.replace(old, new))
    assert told in cli("simulate g.py@compiled=no --games 50 --workers 1").err


@given(st.lists(st.integers(0, 7), max_size=15) | st.lists(st.integers(0, 2047), max_size=4))
def test_a_move_gives_back_its_numbers(numbers):
    assert move_of(code_of(kit.move_with(3, numbers))).numbers() == numbers


@given(st.lists(st.integers(1, 6), max_size=6))
def test_each_different_handful_is_one_move(dice):
    sizes = range(len(dice) + 1)
    wanted = {picked for size in sizes for picked in itertools.combinations(sorted(dice), size)}
    moves = kit.handfuls(0, dice)
    assert sorted(moves) == sorted(kit.move_with(0, picked) for picked in wanted)


@pytest.mark.parametrize("numbers", [[7] * 16, [-1], [2**40], [0] * 60])
def test_too_much_for_one_move_is_refused(numbers):
    with pytest.raises(ValueError, match="move"):
        kit.move_with(0, numbers)


def test_a_file_that_asks_for_nothing_new_may_use_the_new_names_for_itself():
    Path("old.py").write_text("""score, show, roles = 3, 4, 5
from tripot.kit import *
PLAYERS = 1
GO = move_kinds("go")
class Rules:
    cards = setting(2, "Cards", 1, 9)
    roles = setting(1, "Roles", 1, 9)
class State:
    hint = 0
    mean_score = tally("A")
    rounds = tally("B")
def play_together(): pass
def moves(game):
    return [Move(GO)]
def play(game, move):
    game.hint, game.mean_score, game.rounds = 1, score + show + roles, game.rules.roles
def outcome(game):
    return WON if game.hint else None
""")
    vary = {"roles": [7], "cards": [3]}
    (row,) = tripot.sweep("old.py@compiled=no", vary=vary, games=1, workers=1).rows
    assert (row["mean_score"], row["rounds"]) == (12, 7)
