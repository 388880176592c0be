"""The intervals against exact figures. Each share of runs is itself uncertain by about 0.01."""

import numpy as np
import pytest
from scipy.stats import binomtest, multinomial

import tripot
from tripot.stats.evenness import spread
from tripot.stats.intervals import tango, z_for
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
