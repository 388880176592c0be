"""How often each kind of move is taken, and what never or always taking it costs."""

import json

import pytest

import tripot
from tripot.stats.intervals import Estimate
from tripot.studies.habits import verdict_on

SHOP = """
from tripot.kit import LOST, WON, Move, move_kinds, strategy

PLAYERS = 1
MAX_MOVES = 50
SKIP, CHARM, TRINKET, WAIT, THROW = move_kinds("skip", "charm", "trinket", "wait", "throw")

class State:
    step = 0
    bonus = 0
    die = 0

def moves(game):
    return [Move(WAIT), Move(THROW)] if game.step > 1 else [Move(SKIP), Move(game.step + 1)]

def play(game, move):
    game.step += 1
    game.bonus += 2 * (move.kind == CHARM)
    game.die = game.roll(6) if move.kind == THROW else 0

def outcome(game):
    if game.die:
        return WON if game.die + game.bonus > 4 else LOST

@strategy
def shopper(view):
    return view.moves[view.step != 1 or view.random() < 0.25]
"""


def by_kind(result):
    return {row["kind"]: row for row in result.rows}


def test_a_game_whose_truth_is_known(tmp_path):
    """The charm turns two winning faces into four, and the trinket does nothing."""
    (tmp_path / "shop.py").write_text(SHOP)
    game, strategy = f"{tmp_path / 'shop.py'}@compiled=no", "shopper@compiled=no"
    kinds = "charm,trinket,throw"
    result = tripot.habits(game, strategy=strategy, kind=kinds, games=400, seed=1, workers=1)
    charm, trinket, throw = result.rows
    assert (charm["chances"], charm["taken"], charm["always_cost"]) == (400, 400, 0)
    assert charm["never_cost_low"] < 1 / 3 < charm["never_cost_high"]
    assert charm["win_rate_low"] < 2 / 3 < charm["win_rate_high"]
    assert trinket["ci_low"] < 0.25 < trinket["ci_high"]
    assert (charm["verdict"], trinket["verdict"]) == ("nearly always right", "nearly useless")
    assert (throw["never_cost"], throw["verdict"]) == (None, "unclear")
    assert "With never=throw" in str(result)
    assert "no end after 50 moves" in result.meta["notes"][0]


def test_the_figures_are_those_of_simulate_and_compare():
    options = {"strategy": "heuristic", "games": 20, "seed": 2}
    rows = by_kind(tripot.habits("river-rats", kind="take,free-raise,push", **options))
    assert list(rows) == ["take", "free-raise"]
    tallies = tripot.simulate("river-rats", table="tallies", mode="normal", **options).rows
    (takes,) = (row for row in tallies if row["measure"] == "takes")
    assert (rows["take"]["taken"], rows["take"]["games"]) == (takes["count"], 240)
    for bound in ("never", "always"):
        (change,) = tripot.compare("river-rats", vs={f"strategy.{bound}": "take"}, **options).rows
        found = [rows["take"][f"{bound}_cost{end}"] for end in ("", "_low", "_high")]
        assert found == pytest.approx([-change[n] for n in ("difference", "ci_high", "ci_low")])
    assert rows["free-raise"]["take_rate"] > 0.5 > rows["take"]["take_rate"]


def test_among_rivals_one_seat_changes_and_a_loss_is_a_cost():
    options = {"strategy": "greedy", "seat": 2, "games": 500, "seed": 3}
    (row,) = tripot.habits("ruskof", kind="keep-ace", **options).rows
    change = tripot.compare("ruskof", vs={"strategy.never": "keep-ace"}, **options).rows[0]
    assert row["never_cost"] == pytest.approx(change["difference"])
    assert row["never_cost_low"] > 0
    assert row["win_rate"] == pytest.approx(1 - change["a"])


def test_each_strategy_has_its_rows_whatever_the_workers(cli):
    line = "habits ruskof --strategy once,greedy@never=stop --kind stop --games 300 --seed 1"
    one, two = (json.loads(cli(f"{line} --workers {n} --format json").out) for n in (1, 2))
    assert one["rows"] == two["rows"]
    assert [row["take_rate"] for row in one["rows"]] == [1, 0]
    assert one["rows"][0]["always_cost"] == one["rows"][1]["never_cost"] == 0
    assert cli(one["meta"]["command"].removeprefix("tripot ")).out == cli(line).out


def test_a_designers_game_is_played_by_its_own_strategy_unless_told():
    rows = tripot.habits("pig", games=50, seed=1).rows
    assert [(row["strategy"], row["kind"]) for row in rows] == [("hold", "roll"), ("hold", "hold")]
    assert rows[0]["never_cost"] == rows[0]["win_rate"] > 0


def test_no_verdict_is_given_on_players_who_never_win():
    (row,) = tripot.habits("river-rats", strategy="naive", kind="swap", games=50, seed=1).rows
    assert row["never_cost_high"] < 0.02
    assert row["verdict"] == "too few wins to tell"


@pytest.mark.parametrize(
    ("never", "always", "verdict"),
    [
        ((5, 9), (-1, 1), "nearly always right"),
        ((0.8, 1.5), (-0.2, 0.3), "nearly always right"),
        ((-1, 1), (-1, 1), "nearly useless"),
        ((0.5, 1.5), (8, 12), "nearly useless"),
        ((5, 9), (1, 3), "a real choice"),
        ((5, 9), (-1, 3), "unclear"),
        ((-1, 3), (8, 12), "unclear"),
    ],
)
def test_a_verdict_holds_across_both_intervals(never, always, verdict):
    never, always = (Estimate(sum(ends) / 2, *ends) for ends in (never, always))
    assert verdict_on(never, always, 2) == verdict


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--kind tapp", 'did you mean "tap"'),
        ("--seat 3", "no seat 3 among 2"),
        ("--margin 2", "write 2% or 0.02"),
        ("--margin 1", "write 2% or 0.02"),
        ("--mode expert", 'no option "mode"'),
    ],
)
def test_bad_options_are_refused(cli, flags, message):
    status, _, err = cli(f"habits ruskof {flags}")
    assert (status, message in err) == (2, True)


DOORS = """
from tripot.kit import LOST, WON, Move, move_kinds, strategy

PLAYERS = 1
GOLD, SILVER, TRAP = move_kinds("gold", "silver", "trap")

class State:
    door = -1

def moves(game):
    return [Move(GOLD), Move(SILVER), Move(TRAP)]

def play(game, move):
    game.door = move.kind

def outcome(game):
    if game.door >= 0:
        return LOST if game.door == TRAP else WON

@strategy
def miser(view):
    return view.moves[0]
"""


def test_no_verdict_rests_on_moves_made_at_random(tmp_path):
    """Silver wins as surely as gold, but a bot that is denied gold takes the trap half the time."""
    (tmp_path / "doors.py").write_text(DOORS)
    game, options = f"{tmp_path / 'doors.py'}@compiled=no", {"games": 300, "seed": 1, "workers": 1}
    result = tripot.habits(game, strategy="miser@compiled=no", **options)
    gold, _, trap = result.rows
    assert gold["never_cost_low"] < 0.5 < gold["never_cost_high"]
    assert (gold["never_random_games"], gold["always_random_games"]) == (300, 0)
    assert (gold["verdict"], trap["verdict"]) == ("not judged: random moves", "nearly useless")
    assert (trap["never_random_games"], trap["always_random_games"]) == (0, 0)
    assert f"* {100 * gold['never_cost']:.1f} [" in str(result)
    for strategy, verdict in (
        ("search@worlds=2", "nearly useless"),
        ("random", "nearly always right"),
    ):
        (gold,) = tripot.habits(game, strategy=strategy, kind="gold", **options).rows
        assert (gold["never_random_games"], gold["verdict"]) == (0, verdict)
    denied = tripot.compare(game, strategy="miser@compiled=no", vs="strategy.never=gold", **options)
    assert "at random" in denied.meta["notes"][0]


def test_kinds_beyond_the_limit_are_said_to_be_left_out(tmp_path):
    spare = "".join(f', "spare {number}"' for number in range(4, 66))
    names = "".join(f", SPARE_{number}" for number in range(4, 66))
    text = DOORS.replace('"trap")', f'"trap"{spare})').replace("TRAP =", f"TRAP{names} =")
    (tmp_path / "many.py").write_text(text)
    game, options = f"{tmp_path / 'many.py'}@compiled=no", {"strategy": "random", "games": 2}
    assert "Left out: spare-64, spare-65. " in tripot.habits(game, **options).meta["notes"][0]
    assert tripot.habits(game, kind="spare-63", **options).rows == []
    with pytest.raises(tripot.InputError, match=r'"spare-64" comes too late: .* first 63'):
        tripot.habits(game, kind="spare-64", **options)
