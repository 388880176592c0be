"""What designers write by mistake either works, or is told in their words."""

from pathlib import Path

import pytest

import tripot
from tripot.game.registry import find_game

GAME = """from tripot.kit import *
PLAYERS = 2
PICK = move_kinds("pick {}")
class State:
    hands = hands()
    got = tally("What was picked")
def start(game):
    pass
def moves(game):
    return [Move(PICK, 1), Move(PICK, 2)]
def play(game, move):
    game.got = move.value
def outcome(game):
    return won_by(game.got % 2) if game.got else None
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(old, new):
    assert old in GAME
    Path("g.py").write_text(GAME.replace(old, new))


def row_of(game):
    return tripot.simulate(game, games=600, seed=1, workers=1).rows[0]


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("    got =", "    picked = hands()\n    got =", "give that part another name"),
        ("PICK = ", "PICK, PASS = ", "as many names before the ="),
        (
            "pass",
            "game.hands[0], game.hands[1] = game.hands[1], game.hands[0]",
            "swap(game.hands[1])",
        ),
        ("pass", "game.shuffle(game.hands)", "only one pile or a list can be shuffled"),
        ("Move(PICK, 2)", "Move(PICK, (1, 2))", "other than whole numbers"),
        ("Move(PICK, 2)", "Move(PICK, 1 / 2)", "other than whole numbers"),
        ("PLAYERS = 2", "PLAYERS = 2, 4, 6", "taken as every number from 2 to 6"),
        ("PLAYERS = 2", "PLAYERS = range(2, 7, 2)", "taken as every number from 2 to 6"),
    ],
)
def test_a_slip_is_told_by_a_study_and_by_a_check(cli, old, new, told):
    write(old, new)
    for command in ("simulate g.py --games 5", "games --check g.py@compiled=no"):
        _, out, err = cli(command)
        assert told in out + err, out + err


@pytest.mark.parametrize("players", ["2, 4", "2, 3, 4", "range(2, 5)", "[2]"])
def test_players_with_no_gap_get_no_warning(players):
    write("PLAYERS = 2", f"PLAYERS = {players}")
    assert tripot.simulate("g.py@compiled=no", games=1, workers=1).meta["warnings"] == []


def test_one_kind_of_move_may_be_unpacked():
    write("PICK = ", "PICK, = ")
    assert row_of("g.py@compiled=no")["got"] == pytest.approx(1.5, abs=0.08)


def test_a_list_is_shuffled_as_a_pile_is(caplog):
    write("game.got = move.value", "cards = [1, 2, 6]; game.shuffle(cards); game.got = cards[0]")
    assert (row := row_of("g.py")) == row_of("g.py@compiled=no")
    assert (row["got"], "plain Python" in caplog.text) == (pytest.approx(3, abs=0.35), False)


def test_hundreds_of_branches_play():
    branches = "".join(f"\n    elif move.value == {n}: game.got = {n}" for n in range(300, 0, -1))
    write("game.got = move.value", f"if move.value == 0: pass{branches}")
    assert row_of("g.py")["got"] == pytest.approx(1.5, abs=0.08)


def test_a_pile_of_plain_numbers_is_shown_as_numbers(cli):
    write("pass", "game.hands[0].add(1); game.hands[1].add(40)\ncard_name = lambda n: 'AB'[n]")
    assert "hands: B | 40" in cli("play g.py@compiled=no").out


@pytest.mark.parametrize("strategy", [None, "random"])
def test_players_who_move_at_random_unasked_are_pointed_out(tmp_path, strategy):
    (file := tmp_path / "mine.py").write_text(
        find_game("pig").source.text.partition("@strategy")[0]
    )
    found = tripot.compare(f"{file}@compiled=no", vs={"goal": 9}, strategy=strategy, games=2)
    assert ("add --strategy learned" in " ".join(found.meta["notes"])) == (strategy is None)
