"""Factions: dealt evenly or as they are picked, and rated by role and by matchup."""

from collections import Counter
from pathlib import Path

import pytest

import tripot
from support import near
from tripot.game.results.table_specs import APART
from tripot.own_game.results.roles import setups_of

GAME = """from tripot.kit import *
from tripot.kit import roles
PLAYERS = 2, 4
GO = move_kinds("go")
BEATS = {"rock": "shears", "shears": "paper", "paper": "rock"}
class State:
    side = roles("rock", "paper", "shears")
    rocks = tally("Rocks at the table")
def start(game):
    game.rocks = sum(side == "rock" for side in game.side)
def moves(game):
    return [Move(GO)]
def play(game, move):
    pass
def outcome(game):
    return won_by([s for s in range(game.players) if BEATS[game.side[s]] in game.side])
"""
PLAIN = "g.py@compiled=no"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.py").write_text(GAME)


def rows(game=PLAIN, **options):
    return tripot.simulate(game, **{"seed": 1, "workers": 1, "games": 10} | options).rows


def test_roles_are_dealt_evenly_and_alike_when_compiled(caplog):
    two, _, three, *_ = found = rows("g.py", players=[2, 3, 4], games=900)
    assert near(two["win_rate"], 1 / 2, 900)
    assert near(two["rocks"], 2 / 3, 900)
    assert (three["rocks"], found[-1]["rocks"]) == (1, pytest.approx(4 / 3, abs=0.08))
    assert found == rows(players=[2, 3, 4], games=900)
    assert "plain Python" not in caplog.text


def test_picked_roles_take_the_first_seats_and_the_rest_are_dealt():
    assert [row["win_rate"] for row in rows(roles="Rock,shears")] == [1, 0]
    assert rows(roles="any,rock", games=50)[0]["rocks"] == 1
    assert len(rows(roles="rock,rock,paper")) == 3
    options = {"roles": "rock,shears", "vs": "roles=rock+paper", "games": 10, "workers": 1}
    assert tripot.compare(PLAIN, **options).rows[0]["difference"] == -1


def test_each_role_and_each_matchup_has_its_rate():
    by_role = {row["role"]: (row["games"], row["win_rate"]) for row in rows(by="role")}
    assert by_role == dict.fromkeys(("rock", "paper", "shears"), (40, 0.5))
    assert rows(by="side") == rows(by="role")
    winners = {(row["role"], row["against"]): row["win_rate"] for row in rows(by="matchup")}
    assert {pair for pair, rate in winners.items() if rate} == {
        ("rock", "shears"),
        ("shears", "paper"),
        ("paper", "rock"),
    }
    assert (len(winners), set(winners.values())) == (6, {0, 1})


def test_of_very_many_seatings_each_role_gets_each_seat_as_often():
    names = [f"r{number}" for number in range(10)]
    seatings = [each.options["roles"].split(",") for each in setups_of(names, 5, {APART: ["role"]})]
    seated = Counter(pair for seating in seatings for pair in enumerate(seating))
    assert (len(seatings), len(seated), set(seated.values())) == (120, 50, {12})


def test_a_game_with_picked_roles_is_recorded_and_replays(cli):
    out = cli(f"play {PLAIN} --roles any,paper --seed 3 --record r.jsonl").out
    assert ", paper\n" in out
    assert cli(f"replay r.jsonl --game {PLAIN}").status == 0
    Path("r.jsonl").write_text(Path("r.jsonl").read_text().replace("any,paper", "any,glue"))
    assert 'unknown role "glue"' in "".join(cli(f"replay r.jsonl --game {PLAIN}")[1:])


@pytest.mark.parametrize(
    ("command", "told"),
    [
        (f"simulate {PLAIN} --roles rok", 'unknown role "rok"; did you mean "rock"?'),
        (f"simulate {PLAIN} --roles rock,paper,rock --players 2", "names 3 roles"),
        ("simulate pig --roles rock", 'pig has no option "roles"'),
    ],
)
def test_a_slip_in_roles_is_told(cli, command, told):
    status, _, err = cli(command)
    assert (status, told in err) == (2, True), err
