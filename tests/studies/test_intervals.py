"""The intervals against exact figures. Each share of runs is itself uncertain by about 0.01."""

import numpy as np
import pytest
from scipy.stats import binom, binomtest, multinomial

import tripot
from tripot.running.jobs import PairTotals
from tripot.stats.differences import paired, tango
from tripot.stats.evenness import spread
from tripot.stats.intervals import estimate, z_for
from tripot.stats.measures import Moments

RUNS = 400


def exact(name, pot=21):
    return tripot.solve("ruskof", set={"pot": pot}).meta[name]


def coverage(rows, truth):
    return np.mean([row["ci_low"] <= truth <= row["ci_high"] for row in rows])


@pytest.mark.parametrize(
    ("measure", "pot", "size"),
    [
        ("ended_in_charge", 21, {"games": 2000}),
        ("ended_in_charge", 5, {"precision": 0.02}),
        ("charge_rounds", 21, {"games": 100}),
        ("charge_rounds", 21, {"precision": 0.15}),
    ],
)
def test_intervals_cover_the_exact_figure_95_times_in_100(measure, pot, size):
    options = {"measure": measure, "set": {"pot": pot}, "strategy": "once", "workers": 1, **size}
    rows = [tripot.simulate("ruskof", seed=seed, **options).rows[0] for seed in range(RUNS)]
    assert 0.92 <= coverage(rows, exact(measure, pot)) <= 0.98


def test_a_count_that_was_never_seen_is_not_called_impossible():
    row = tripot.simulate(
        "ruskof", measure="taps", strategy="once", set="follower_stop=exact", games=1000, seed=1
    ).rows[0]
    assert (row["taps"], row["ci_low"]) == (0, 0)
    assert row["ci_high"] == pytest.approx(binomtest(0, 1000).proportion_ci(method="wilson").high)


def test_a_share_of_rounds_is_covered_too():
    """Two throws tie with the chance 996 in 216 squared."""
    options = {"measure": "tied_rounds", "strategy": "once", "games": 200, "workers": 1}
    rows = [tripot.simulate("ruskof", seed=seed, **options).rows[0] for seed in range(RUNS)]
    assert 0.92 <= coverage(rows, 996 / 216**2) <= 0.98


@pytest.mark.parametrize(
    ("measure", "margin"), [("ended_in_charge", 0.01), ("charge_rounds", 0.05)]
)
@pytest.mark.parametrize("early", [False, True])
def test_differences_are_covered_at_least_as_often_with_early_stopping(measure, margin, early):
    options = {"measure": measure, "set": "pot=7", "vs": "pot=8", "strategy": "once", "workers": 1}
    options |= {"stop_early": True, "margin": margin, "games": 20_000} if early else {"games": 500}
    rows = [tripot.compare("ruskof", seed=seed, **options).rows[0] for seed in range(RUNS)]
    assert coverage(rows, exact(measure, 8) - exact(measure, 7)) >= (0.95 if early else 0.92)
    assert not early or np.median([row["games"] for row in rows]) < 20_000


def test_tangos_interval_holds_where_the_sides_seldom_differ():
    chances, pairs, covered = (0.012, 0.002, 0.986), 200, 0.0
    for gained in range(20):
        for lost in range(10):
            found = tango(gained, lost, pairs, z_for(0.05))
            weight = multinomial.pmf((gained, lost, pairs - gained - lost), pairs, chances)
            covered += weight * (found.low <= 0.01 <= found.high)
    assert covered >= 0.95


@pytest.mark.parametrize("size", [0.0, 0.02, 0.1])
def test_the_spread_is_corrected_for_noise(size):
    truth = 0.5 + size * np.array([-1, 1] * 6)
    draws = np.random.default_rng(0).binomial(500, truth, (1000, 12)).tolist()
    found = [spread([Moments.of_rate(wins, 500) for wins in row], 0.05) for row in draws]
    assert np.median([each.value for each in found]) == pytest.approx(size, abs=0.002)
    assert np.mean([each.low <= size <= each.high for each in found]) >= 0.93


def drawn_pair(kind, columns):
    """From a row a game of A's numerator and denominator, and B's."""
    table = np.column_stack([np.ones(len(columns[0]), int), *columns])
    return PairTotals(kind, table.T @ table)


@pytest.mark.parametrize("kind", ["mean", "share"])
@pytest.mark.parametrize(("a", "b"), [(0, 0.7), (3, 0), (1, 5), (10, 0), (30, 20), (300, 100)])
def test_a_difference_of_rare_events_is_covered(kind, a, b):
    """`a` and `b` events are expected on each side."""
    rng, games, covered = np.random.default_rng(1), 1000, 0
    trials = np.full(games, 1 if kind == "mean" else 5)
    for _ in range(RUNS):
        hits = [rng.binomial(trials, events / trials.sum()) for events in (a, b)]
        pair = drawn_pair(kind, [hits[0], trials, hits[1], trials])
        found = paired(pair.a, pair.b, pair.products, 0.05, 1)
        covered += found.low <= (b - a) / trials.sum() <= found.high
    assert covered / RUNS >= 0.93


@pytest.mark.parametrize(("events", "size"), [(5, 1), (7, 1), (15, 1), (7, 3)])
def test_the_upper_end_of_a_rare_mean_is_too_low_only_one_time_in_forty(events, size):
    games, hits = 1000, np.arange(60)
    sums = [
        Moments("mean", games, n * size, games, n * size**2, games, n * size) for n in range(60)
    ]
    too_low = [estimate(each).high < events * size / games for each in sums]
    assert binom.pmf(hits, games, events / games)[too_low].sum() <= 0.025


def test_a_difference_that_was_never_seen_is_not_called_impossible():
    options = {"strategy": "naive", "measure": "won_with_straight_flush", "vs": "hidden_cards=0"}
    (row,) = tripot.compare("river-rats", games=34, seed=2, **options).rows
    assert row["ci_low"] < -0.00016 < row["difference"] == 0 < row["ci_high"]


@pytest.mark.slow
def test_deals_that_repeat_on_the_side_of_b_count_once():
    options = {"players": "2..5", "vs": "players=6", "by": "all", "games": 200, "workers": 1}
    rows = [tripot.compare("ruskof", seed=seed, **options).rows[0] for seed in range(RUNS)]
    assert 0.92 <= coverage(rows, 1 / 6 - (1 / 2 + 1 / 3 + 1 / 4 + 1 / 5) / 4) <= 0.98
    assert 0.92 <= np.mean([row["b_low"] <= 1 / 6 <= row["b_high"] for row in rows]) <= 0.98


@pytest.mark.parametrize(("wins", "games"), [([0, 1] * 6, 1), ([1] * 12, 1), ([0] * 12, 10)])
def test_a_spread_is_not_known_from_one_game_or_from_no_wins(wins, games):
    found = spread([Moments.of_rate(won, games) for won in wins], 0.05)
    assert found.low == 0 < 0.1 < found.high
