"""Every study, and its report, on games that a designer wrote."""

import html
import re
from pathlib import Path

import pytest

import tripot
from tripot.reporting.prose.sentences import sentences_of

PIG = {"strategy": "hold", "games": 500, "seed": 1}
LIGHTHOUSE = {"strategy": "careful", "games": 500, "seed": 1}
TEAMS = """
from tripot.kit import Move, tally, move_kinds, won_by

PLAYERS = 4
TOSS = move_kinds("toss")

class State:
    coin = 0
    toss_rate = tally("Tosses")

def moves(game):
    return [Move(TOSS)]

def play(game, move):
    game.coin = game.roll(2)
    game.toss_rate += 3

def outcome(game):
    if game.coin:
        return won_by(0, 1, 2) if game.coin == 1 else won_by(3)
"""


@pytest.fixture
def teams(tmp_path):
    (tmp_path / "teams.py").write_text(TEAMS)
    return f"{tmp_path / 'teams.py'}@compiled=no"


def sentences(result):
    return " ".join(sentences_of(result._findings))


def test_rival_seats_are_compared_within_each_number_of_players():
    result = tripot.simulate("pig", players="2,3", **PIG | {"games": 5000})
    assert re.findall(r"With (\d) players, hold: the win rate runs", sentences(result)) == [
        "2",
        "3",
    ]
    assert list(result.figures()) == ["win-rate-by-players-hold"]


def test_modes_make_a_ladder():
    result = tripot.simulate("lighthouse", players="2,3", **LIGHTHOUSE)
    assert "in storm; it falls with each mode" in sentences(result)
    assert list(result.figures()) == ["the-ladder-by-number-of-players-careful"]


def test_length_is_told_in_moves():
    lengths = tripot.simulate("pig", table="lengths", **PIG)
    assert re.search(r"ended within \d+ moves\.$", sentences(lengths))
    assert [f.axes[0].get_xlabel() for f in lengths.figures().values()] == ["moves"]
    tallies = sentences(tripot.simulate("pig", table="tallies", **PIG))
    assert re.search(r"a game lasts .* moves, 0.0% .* are drawn, .* busts a game", tallies)


def test_seats_are_not_taken_to_be_alike():
    """With a goal of 2, the first seat wins 6 games in 7: 5/6 / (1 - 1/36)."""
    result = tripot.compare("pig", vs="goal=2", **PIG)
    (row,) = result.rows
    assert row["b_low"] < 6 / 7 < row["b_high"]
    assert ("sheets" in result.meta, result.meta["notes"]) == (False, [])
    assert "is 2 instead of 100, the win rate is higher by" in sentences(result)
    assert tripot.compare("pig", vs="goal=2", seat=2, **PIG).rows[0]["verdict"] == "B is lower"


def test_pooled_seats_count_each_game_once(teams):
    """Three seats win a toss or one does, so the pooled rate is 1/4 and half of one seat's."""
    first = tripot.simulate(teams, games=200, seed=1).rows[0]
    pooled = tripot.simulate(teams, games=200, seed=1, by="players")
    width = pooled.rows[0]["ci_high"] - pooled.rows[0]["ci_low"]
    assert width == pytest.approx(first["ci_high"] - first["ci_low"], rel=0.05)
    assert "Seats are pooled" in str(pooled)


def test_a_count_is_no_percentage_whatever_its_name(teams):
    assert "300.0%" not in str(tripot.simulate(teams, games=5, seed=1))


def test_a_game_with_no_settings_says_what_it_lacks(cli, teams):
    for line, cause in {
        "compare {} --ablate": "has no setting to switch off",
        "balance {} --target 0.5": "has no settings, so balance has nothing to change",
        "sweep {}": "--vary strategy.mistakes=0,0.1",
    }.items():
        status, _, err = cli(line.format(Path(teams).as_posix()))
        assert (status, cause in err) == (2, True)


def test_a_switch_is_ablated(tmp_path):
    tripot.games(new=("pig", file := tmp_path / "mine.py"))
    text = file.read_text().replace("class Rules:", 'class Rules:\n    risk = setting(True, "A 1")')
    file.write_text(text.replace("roll(6)) > 1", "roll(6)) > game.rules.risk"))
    options = PIG | {"games": 30, "measure": "busts"}
    result = tripot.compare(f"{file}@compiled=no", ablate=True, **options)
    assert [(row["change"], row["b"]) for row in result.rows] == [("risk", 0)]
    assert 'without "A 1", the mean number of busts is lower by' in sentences(result)


def test_balance_finds_its_own_settings_to_vary_in_each_mode():
    aims = {"target": "calm=0.8,storm=0.2", "tolerance": 0.08, "trials": 40, "top": 1}
    result = tripot.balance("lighthouse", **aims, **LIGHTHOUSE)
    assert result.meta["passed"]
    assert {row["strategy"] for row in result.meta["ladder"]} == {"careful@mistakes=0.05"}
    assert "not checked for strong players" in result.meta["notes"][0]
    assert list(result.figures()) == [
        "before-after-and-target",
        "candidates-calm",
        "candidates-storm",
    ]


def test_a_report_needs_no_game_file(tmp_path):
    tripot.games(new=("pig", file := tmp_path / "my_game.py"))
    studies = [
        'name = "wins"',
        'name = "lengths"\ntable = "lengths"',
        'name = "tallies"\ntable = "tallies"',
        'name = "sweep"\nkind = "sweep"\nvary = { goal = [5, 10] }',
        'name = "compare"\nkind = "compare"\nvs = { goal = 5 }',
        'name = "balance"\nkind = "balance"\ntarget = 0.6\ntolerance = 0.3\ntop = 1\ntrials = 2',
    ]
    shared = '[[study]]\ngame = "my_game.py@compiled=no"\nstrategy = "hold"\ngames = 20\nseed = 1\n'
    (tmp_path / "plan.toml").write_text("\n".join(shared + study for study in studies))
    tripot.run(tmp_path / "plan.toml", out=tmp_path / "kept")
    file.write_text("raise SystemExit")
    page = html.unescape(tripot.report(tmp_path / "kept").read_text("utf-8"))
    assert "<h1>My Game: a balance study</h1>" in page
    studies = page.partition('<h2 id="study-1"')[2]
    assert (studies.count("<img"), studies.count("<li>")) == (5, 6)
    assert "a game lasts" in page
    assert "rounds" not in page


def test_an_ablated_number_is_said_to_be_0_and_not_switched_off(tmp_path):
    tripot.games(new=("pig", file := tmp_path / "mine.py"))
    rule = 'class Rules:\n    risk = setting(1, "Highest bust", 0, 2)'
    text = file.read_text().replace("class Rules:", rule)
    file.write_text(text.replace("roll(6)) > 1", "roll(6)) > game.rules.risk"))
    options = PIG | {"games": 30, "measure": "busts"}
    result = tripot.compare(f"{file}@compiled=no", ablate=True, **options)
    assert [(row["change"], row["set_to"]) for row in result.rows] == [("risk", 0)]
    assert re.search(r"^risk +0 +30 ", str(result), re.MULTILINE)
    assert "switched off" not in str(result)
    assert next(iter(result.figures())).startswith("what-each-change-does")
    told = sentences(result)
    assert 'if "Highest bust" is 0 instead of 1, the mean number of busts is lower' in told
    del result.rows[0]["set_to"]  # As an older folder has it.
    assert sentences(result) == told


def test_a_tally_of_each_seat_says_whose_it_is(tmp_path):
    tripot.games(new=("pig", file := tmp_path / "mine.py"))
    file.write_text(file.read_text().replace("per_seat(0)", 'per_seat(tally("Points"))'))
    options = PIG | {"games": 3, "measure": "scores", "seat": 2}
    result = tripot.simulate(f"{file}@compiled=no", **options)
    assert [row["seat"] for row in result.rows] == [2]
    assert "scores is that of seat 2." in " ".join(str(result).split())
