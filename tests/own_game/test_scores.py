"""Scores in every command: their spread, and that they may be negative or better when low."""

import html
import itertools
import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

import tripot
from tripot.stats.blends import Blend, Mix
from tripot.stats.differences import paired
from tripot.stats.evenness import out_of_line
from tripot.stats.forecasts import forecast
from tripot.stats.intervals import Estimate
from tripot.stats.measures import Measure, Moments
from tripot.stats.percentiles import Percentile, binned, percentile
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.spaces import Space
from tripot.studies.balance.surrogate import hoped_misses

GOLF = '''"""Two dice, less a handicap. A slice adds 3."""
from tripot.kit import BY_SCORE, Move, move_kinds, rounds, score, setting, strategy
PLAYERS = 1
PUTT, SLICE = move_kinds("putt", "slice")
class Rules:
    handicap = setting(20, "Taken off the score", 0, 40)
    holes = setting(1, "Holes", 1, 3)
    scale = setting(1, "Multiplies the score", 1, 10_000)
class State:
    total = score(low_is_good=True)
    hole = rounds()
def moves(game):
    return [Move(PUTT), Move(SLICE)]
def play(game, move):
    strokes = game.roll(6) + game.roll(6) + 3 * (move.kind == SLICE)
    game.total += game.rules.scale * (strokes - game.rules.handicap)
    game.hole += 1
def outcome(game):
    if game.hole == game.rules.holes:
        return BY_SCORE.ending("under par") if game.total < -13 else BY_SCORE.ending("over par")
@strategy
def steady(view):
    return Move(PUTT)
'''
DICE = '''"""Each seat rolls a die, and takes its own number off."""
from tripot.kit import BY_SCORE, Move, move_kinds, per_seat, roles, score, setting
PLAYERS = 2, 3
ROLL = move_kinds("roll")
class Rules:
    sides = setting(7, "Sides", 2, 20)
class State:
    points = per_seat(score(low_is_good=True))
    role = roles("red", "blue", "green")
    rolled = 0
def moves(game):
    return [Move(ROLL)]
def play(game, move):
    game.points[game.seat] = game.roll(game.rules.sides) - 3 * game.seat
    game.rolled += 1
    game.seat = (game.seat + 1) % game.players
def outcome(game):
    if game.rolled == game.players:
        return BY_SCORE
'''
SOLO, RIVALS, SEEDED = "golf.py@compiled=no", "dice.py@compiled=no", "--seed 1 --workers 1"
SHARES = {f"{n}th percentile": n / 100 for n in (10, 25, 50, 75, 90)}
TWO_DICE = [a + b - 20 for a, b in itertools.product(range(1, 7), repeat=2)]


@pytest.fixture(autouse=True)
def games(cli):
    Path("golf.py").write_text(GOLF, "utf-8")
    Path("dice.py").write_text(DICE, "utf-8")


def rows_of(cli, line):
    done = cli(f"{line} {SEEDED} --format json")
    assert done.status == 0, done.err
    return json.loads(done.out)["rows"]


def statistics_of(scores):
    ranked = {n: np.quantile(scores, share, method="inverted_cdf") for n, share in SHARES.items()}
    return {"mean": np.mean(scores), **ranked}


def holds(rows, truths):
    """A mean may be missed by as much as its interval is wide."""
    assert [row["statistic"] for row in rows] == list(truths)
    for row, truth in zip(rows, truths.values(), strict=True):
        slack = (row["ci_high"] - row["ci_low"]) / 2 * row["statistic"].startswith("mean")
        assert row["ci_low"] - slack <= truth <= row["ci_high"] + slack, row


def sums_of(scores):
    total, games = int(np.sum(scores)), len(scores)
    return Moments("score", games, total, games, int(np.dot(scores, scores)), games, total)


def ranked(scores, share):
    return Percentile.of(sums_of(scores), share, binned(np.array(scores)))


def test_a_percentile_and_its_ends_are_order_statistics():
    scores = np.arange(-50, 50)
    assert percentile(ranked(scores[:30], 0.5) + ranked(scores[30:], 0.5)) == (-1, -11, 10)
    assert np.isnan(percentile(ranked(scores[:35], 0.1)).low)
    assert percentile(ranked(scores[:36], 0.1)).low == -50


@pytest.mark.parametrize("size", [0, 1023, 1024, 1031, 2047, 2048, 77_777, 2_000_000])
def test_a_large_score_is_rounded_within_its_interval(size):
    for score in (size, -size):
        value, low, high = percentile(ranked([score] * 10, 0.5))
        assert low <= score <= high
        assert abs(value - score) <= 0.004 * size * (size >= 1024)


def test_an_audiences_percentile_goes_by_its_weights_and_not_its_games():
    parts = [ranked([-9] * 900, 0.5), ranked([-2] * 100, 0.5)]
    found = forecast(Blend.of(parts, Mix((0.3, 0.7), ("mixed", "mixed"), 0)))
    assert found.luck == (-2, -2, -2)
    assert found.wide.low < -5


def test_moving_every_score_down_moves_no_interval_and_no_verdict():
    dice = np.random.default_rng(1).integers(1, 7, (3, 400))
    dice[2] += 2

    def found(shift):
        parts = [sums_of(row + shift) for row in dice]
        wide = forecast(Blend.of(parts, Mix((0.4, 0.3, 0.3), ("mixed",) * 3, 0))).wide
        ones = np.ones(400, int)
        columns = np.array([ones, dice[0] + shift, ones, dice[1] + shift, ones])
        gap = paired(parts[0], parts[1], (columns @ columns.T).tolist(), 0.05, 1)
        return [*np.subtract(wide, shift), *gap, *out_of_line(parts, 0.05)]

    for shift in (-3, -4, -100):
        assert found(shift) == pytest.approx(found(100))


def test_balance_guesses_negative_scores_as_it_does_positive_ones():
    space = Space({"handicap": [20, *range(20), *range(21, 41)]})
    goal = Goal(Measure("", "score", "_score"), -25, 0.1, (), 0.1)

    def misses(shift):
        levels = {(n,): Estimate(*(7 - n + shift + e for e in (0, -0.1, 0.1))) for n in (5, 20, 38)}
        return hoped_misses(space, replace(goal, target=shift - 25), levels, [(10,), (32,), (40,)])

    assert misses(0) == pytest.approx(misses(1000), abs=0.01)
    assert [miss < 0 for miss in misses(0)] == [False, True, False]


def test_the_spread_of_a_solo_score_is_that_of_its_dice(cli):
    rows = rows_of(cli, f"simulate {SOLO} --table scores --games 2000")
    holds(rows, statistics_of(TWO_DICE))
    assert rows[0]["value"] == rows_of(cli, f"simulate {SOLO} --games 2000")[0]["mean_score"]
    lengths = rows_of(cli, f"simulate {SOLO} --table lengths --games 20")
    assert [(row["rounds"], row["count"]) for row in lengths] == [(1, 20)]


def test_rivals_have_a_spread_each_and_a_winning_margin(cli):
    every = np.array(list(itertools.product(range(1, 8), repeat=3))) - [0, 3, 6]
    rows = rows_of(cli, f"simulate {RIVALS} --players 3 --table scores --games 1500")
    for seat in range(3):
        holds([row for row in rows if row["seat"] == seat + 1], statistics_of(every[:, seat]))
    margins = np.diff(np.sort(every))[:, 0]
    truths = {"mean winning margin": margins.mean(), "median winning margin": np.median(margins)}
    holds([row for row in rows if row["seat"] is None], truths)


def test_pooled_seats_and_roles_have_the_spread_of_all_their_scores(cli):
    truths = statistics_of([*range(1, 8), *range(-2, 5)])
    rows = rows_of(cli, f"simulate {RIVALS} --table scores --by players --games 500")
    holds(rows[:6], truths)
    assert [row["games"] for row in rows] == [1000] * 6 + [500] * 2
    rows = rows_of(cli, f"simulate {RIVALS} --table scores --by role --games 100")
    holds([row for row in rows if row["role"] == "blue"], truths)


def test_a_precision_is_asked_of_the_means_alone(cli):
    line = f"simulate {SOLO} --table scores --set scale=1000 --precision 200 --games 5000"
    rows = rows_of(cli, line)
    holds(rows, statistics_of(np.array(TWO_DICE) * 1000))
    assert rows[0]["ci_high"] - rows[0]["value"] <= 200
    assert rows[0]["games"] < 1000


def test_an_audience_has_a_spread_below_zero(cli):
    Path("us.toml").write_text("members = [{ skill = 5 }, { skill = 70 }]", "utf-8")
    for row in rows_of(cli, f"simulate {SOLO} --table scores --audience us.toml --games 400"):
        assert row["ci_low"] <= row["luck_low"] <= row["value"] <= row["ci_high"] < 0


@pytest.mark.parametrize(("low_is_good", "word"), [(True, "better"), (False, "worse")])
def test_a_lower_score_is_better_only_where_low_is_good(cli, low_is_good, word):
    Path("golf.py").write_text(GOLF.replace("good=True", f"good={low_is_good}"), "utf-8")
    assert f"{word} by 5.0" in cli(f"compare {SOLO} --vs handicap=25 --games 50 {SEEDED}").out
    rows = {row["kind"]: row for row in rows_of(cli, f"habits {SOLO} --games 200")}
    assert rows["slice"]["always_cost"] == (3 if low_is_good else -3)
    assert rows["slice"]["score_high"] < -12


def test_a_habits_margin_is_in_points_of_score(cli):
    out = cli(f"habits {SOLO} --games 50 --margin 4 {SEEDED}").out
    assert "the mean score is -1" in out
    assert "under 4 points" in " ".join(out.split())
    assert "%" not in out.partition("player")[2].splitlines()[0]


def test_balance_reaches_a_negative_target(cli):
    line = f"balance {SOLO} --target=-5 --vary handicap=10..14 --top 1 {SEEDED} --out kept"
    assert "A score within 0.1 is near enough" in cli(f"{line} --games 500").out
    done = cli(f"{line} --tolerance 0.4 --overwrite")
    assert (done.status, "handicap=12" in done.out) == (0, True)
    assert cli("report kept --brief").status == 0
    assert "is within 0.4 of its target" in Path("kept/brief.html").read_text("utf-8")


def test_a_mean_score_is_printed_with_its_interval_in_one_cell(cli):
    out = cli(f"simulate {RIVALS} --games 50 {SEEDED}").out
    assert "mean score" in out
    assert "score low" not in out
    assert out.count("[") == 5


def test_a_report_tells_of_scores_endings_and_rounds(cli):
    studies = {
        f"simulate {RIVALS}": "the mean score runs from",
        f"sweep {RIVALS} --vary sides=4,7 --table scores": "the best score leads the next by",
        f"simulate {SOLO} --table scores": "The middle eight games in ten score from -1",
        f"simulate {SOLO} --table endings": 'of games end as "under par"',
        f"compare {SOLO} --vs handicap=25": "the mean score is better by 5.0",
        f"compare {SOLO} --vs holes=3 --measure mean_rounds": "longer by 2.0 rounds",
        f"compare {SOLO} --vs holes=3 --measure mean_moves": "longer by 2.0 moves",
    }
    for number, line in enumerate(studies):
        assert cli(f"{line} --games 100 {SEEDED} --out kept --name s{number}").status == 0
    assert cli("report kept").status == 0
    page = html.unescape(Path("kept/report.html").read_text("utf-8"))
    assert [text for text in studies.values() if text not in page] == []
    stored = tripot.load("kept")["s2"].to_dict("records")
    assert stored == rows_of(cli, f"{list(studies)[2]} --games 100")


def test_calibrate_needs_the_scores_of_a_game_that_nobody_wins(cli):
    Path("log.csv").write_text("players,result\n1,won", "utf-8")
    done = cli(f"calibrate {SOLO} log.csv")
    assert (done.status, 'no row has the heading "score"' in done.err) == (2, True)
    assert cli(f"calibrate {SOLO} --new new.csv").status == 0
    assert "score" in Path("new.csv").read_text() and "result" not in Path("new.csv").read_text()
