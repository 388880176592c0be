"""Audiences that start from what people did: offsets, the log's own test, scores and told rates."""

import json
from pathlib import Path

import numpy as np
import pytest
from scipy.special import expit, logit

import tripot
from support import ROOT, SAMPLES, reference
from tripot.stats.anchoring import Anchor, Miss, Played, offset_for, stretch_for

ANCHORED = SAMPLES / "audience-2.toml"
QUICK = {"games": 150, "seed": 1}
CLIMB = """
from tripot.kit import LOST, WON, Move, move_kinds, score, setting, strategy

PLAYERS = 1
MODES = {"low": {"goal": 14}, "normal": {}, "high": {"goal": 20}}
CLIMB, REST = move_kinds("climb", "rest")

class Rules:
    goal = setting(18, "Height to reach", 1, 30)

class State:
    height = score()

def moves(game):
    return Move(CLIMB), Move(REST)

def play(game, move):
    game.height += game.roll(6) * (move.kind == CLIMB)

def outcome(game):
    if game.moves_made == 5:
        return WON if game.height >= game.rules.goal else LOST

@strategy
def eager(view):
    return Move(CLIMB)
"""


@pytest.fixture(scope="module")
def climb(tmp_path_factory):
    (file := tmp_path_factory.mktemp("climb") / "climb.py").write_text(CLIMB)
    return file


def chance_of(goal):
    """Of five dice, by counting."""
    ways = np.polynomial.polynomial.polypow([0, *[1] * 6], 5)
    return ways[goal:].sum() / ways.sum()


def test_an_offset_moves_the_win_rate_alone_in_every_study(tmp_path):
    (plain := tmp_path / "plain.toml").write_text("version = 1\nmembers = [{ skill = 50 }]")
    asked = {"mode": "normal", "by": "mode", **QUICK}
    old, new = (tripot.simulate("river-rats", audience=a, **asked) for a in (plain, ANCHORED))
    before, after = old.rows[0], new.rows[0]
    for name in ("win_rate", "luck_low", "luck_high"):
        assert after[name] == pytest.approx(expit(logit(before[name]) + 1), abs=0.002)
    assert (after["wins"], after["mean_rounds"]) == (before["wins"], before["mean_rounds"])
    assert "50% for the bots is shown as 73%" in new.meta["notes"][0] and "league" in str(new)
    asked = {"vs": "crew_debt_limit=4", **QUICK}
    raw, row = (
        tripot.compare("river-rats", audience=a, **asked).rows[0] for a in (plain, ANCHORED)
    )
    assert [row["a"], row["b"]] == pytest.approx(expit(logit([raw["a"], raw["b"]]) + 1))
    assert row["difference"] == pytest.approx(row["b"] - row["a"])
    assert row["ci_low"] < row["difference"] < row["ci_high"] < 0


def test_people_beyond_the_scale_are_forecast_from_their_own_rate(climb, tmp_path):
    saved, offset = tmp_path / "a.toml", logit(0.8) - logit(chance_of(18))
    found = tripot.calibrate(climb, rates="normal=80%/2000", save=saved, seed=1)
    notes = " ".join(found.meta["notes"])
    assert found.meta["explained"] and "carries the difference" in notes
    assert "untested" in notes and "low and high" in notes and "Skills above 70" in notes
    rows = tripot.simulate(climb, audience=saved, games=20_000, seed=2).rows
    truth = [expit(logit(chance_of(goal)) + offset) for goal in (14, 18, 20)]
    assert [row["win_rate"] for row in rows] == pytest.approx(truth, abs=0.02)
    assert not tripot.simulate(climb, audience=saved, games=1).meta["warnings"]
    asked = {"target": "normal=63%", "tolerance": 0.04, "vary": "goal=14..22", "top": 1}
    tuned = tripot.balance(climb, audience=saved, weak="none", strong="none", seed=1, **asked)
    assert tuned.rows[0]["changes"] == "goal=20"


def test_a_log_that_is_forecast_badly_widens_the_intervals(climb):
    def stretch(rates):
        found = tripot.calibrate(climb, rates=[f"{rate}/400" for rate in rates], seed=1)
        text = found.meta["audience_file"].partition("stretch = ")[2]
        return float(text.split()[0]), [check["held"] for check in found.meta["checks"]]

    like, held = stretch(["low=84%", "normal=50%", "high=30%"])
    assert like < 1.1 and held == [True] * 3
    unlike, held = stretch(["low=40%", "normal=50%", "high=60%"])
    assert unlike > 1.5 and not all(held)


def test_scores_tell_more_than_results(climb, tmp_path):
    bots = tripot.simulate(
        climb, strategy="graded@skill=30", mode="high", table="games", games=40, seed=5
    )
    lines = [f"high,{row['result']},{row['score']}" for row in bots.rows]

    def fitted(heading):
        (tmp_path / "log.csv").write_text("\n".join([f"mode,result,{heading}", *lines]))
        return tripot.calibrate(climb, tmp_path / "log.csv", seed=1).rows[0]

    scored, unscored = fitted("Score"), fitted("notes")
    assert scored["ci_low"] <= 30 <= scored["ci_high"]
    assert scored["ci_high"] - scored["ci_low"] < 0.8 * (unscored["ci_high"] - unscored["ci_low"])
    assert scored["mean_score"] == pytest.approx(scored["expected_score"], abs=0.5)


def test_a_game_for_the_score_alone_is_fitted_by_it(cli):
    alone = CLIMB.replace("LOST, WON", "BY_SCORE").partition("        return WON")
    Path("g.py").write_text(alone[0] + "        return BY_SCORE" + alone[2].partition("LOST")[2])
    Path("log.csv").write_text("mode,score\n" + "normal,13\nnormal,15\n" * 30 + "normal,\n")
    status, out, _ = cli("calibrate g.py@compiled=no log.csv --games 1400 --seed 1 --save a.toml")
    assert status == 0 and "1 unfinished" in out
    (row,) = tripot.simulate(
        "g.py@compiled=no", audience="a.toml", mode="low", games=900, seed=2
    ).rows
    assert row["mean_score"] == pytest.approx(14, abs=0.7)


def test_a_told_rate_is_in_more_doubt_than_a_counted_one(climb):
    told, counted = (
        tripot.calibrate(climb, rates=r, seed=1) for r in ("30%", {"normal": "30% of 500"})
    )
    widths = [each.rows[0]["ci_high"] - each.rows[0]["ci_low"] for each in (told, counted)]
    assert widths[0] > 2 * widths[1]
    assert "counts as 20 playtests" in " ".join(told.meta["notes"])
    assert "playtests =" not in told.meta["audience_file"]


def test_the_ready_audiences_stand_in_one_study(cli, tmp_path):
    line = "simulate river-rats --audience new-players --audience Practised --mode normal --by mode"
    assert cli(f"{line} --games 100 --seed 1 --out kept").status == 0
    found = tripot.load("kept")["simulate"]
    assert list(found["strategy"]) == ["new-players", "practised"]
    assert list(found["win_rate"]) == pytest.approx([0.4, 0.84], abs=0.05)
    page = tripot.report("kept").read_text("utf-8")
    assert "the audiences new-players and practised" in page and "Jansen" in page


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("calibrate river-rats --rates normal=40", "write 40%"),
        ("calibrate river-rats --rates norml=40%", '"normal"'),
        ("calibrate river-rats --rates normal=40%/0", "at least 1"),
        ("calibrate river-rats --rates 40% --players 9", "not 9"),
        ("calibrate ruskof --rates 40%", "nothing of skill"),
        ("calibrate river-rats log.csv --rates 40%", "either"),
        ("balance river-rats --target 50% --audience new-players,practised", "one audience"),
        ("simulate ruskof --audience practised", "practised"),
    ],
)
def test_a_slip_is_refused_with_its_cause(cli, line, cause):
    status, _, err = cli(line)
    assert status == 2 and cause in err


def test_the_allowance_grows_as_the_rules_depart():
    anchor = Anchor(played=(Played(0.6, ("players=2", "a=1")),))
    rules = [("players=2", "a=1"), ("players=2", "a=2"), ("players=3", "b=1")]
    sizes = [anchor._replace(rules=each).allowance(0.6) for each in rules]
    assert sizes[0] == 0.15 and sizes == sorted(set(sizes))
    assert anchor._replace(rules=rules[1]).allowance(0.2) > sizes[1]


def test_an_offset_and_a_stretch_are_found_again():
    luck, chances, games = np.random.default_rng(1), np.array([0.1, 0.4]), np.array([4000, 4000])
    offset, doubt = offset_for(chances, luck.binomial(games, expit(logit(chances) + 1.5)), games)
    assert abs(offset - 1.5) < 3 * doubt < 0.1
    misses = [Miss(size, 0.3, 0.1) for size in luck.normal(0, np.hypot(0.6, 0.1), 300)]
    assert stretch_for(misses) == pytest.approx(2, rel=0.12)


@pytest.mark.slow
def test_one_real_pair_is_forecast_from_its_normal_games(usual_practice, monkeypatch):

    results = reference("people.json")
    monkeypatch.syspath_prepend(ROOT / "scripts")
    from people_check import forecasts

    modes = json.loads(results.read_text())["hanabi"]["modes"]
    rows = list(forecasts(results.parents[1] / "games/hanabi.py", modes, ["normal"], 3))
    seen = [modes[row["mode"]]["perfect"] / modes[row["mode"]]["games"] for row in rows]
    assert np.abs(np.array([row["win_rate"] for row in rows]) - seen).mean() < 0.07
    assert all(row["ci_low"] < own < row["ci_high"] for row, own in zip(rows, seen, strict=True))
