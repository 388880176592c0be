import numpy as np
import pytest
from scipy.special import expit, logit

from tripot.stats.logistic import Term, smooth
from tripot.stats.skill import Curves, differ, three_points

SKILLS = np.linspace(5, 90, 851)


def curves(*offsets, games=10**9):
    """A row of offsets for each style, with one for each condition."""
    odds = logit(SKILLS / 100)[None, :, None] + np.array(offsets, float)[:, None, :]
    return Curves(SKILLS, expit(odds), games)


def counts(*numbers):
    return np.array(numbers)


def test_where_skill_is_the_win_rate_its_interval_is_the_binomial_one():
    fit = curves([0]).fit(counts(240), counts(400))
    half = 196 * (0.6 * 0.4 / 400) ** 0.5
    assert fit.skill == pytest.approx((60, 60 - half, 60 + half), abs=0.2)
    assert fit.games_to_halve() == pytest.approx(3 * 400, rel=0.1)


def test_all_wins_and_all_losses_bound_the_skill_on_one_side():
    best, worst = (curves([0]).fit(counts(wins), counts(10)).skill for wins in (10, 0))
    least_likely = np.exp(-(1.96**2) / 2 / 10)
    assert best[1:] == pytest.approx((90 * least_likely, 90), abs=0.1)
    assert worst[1:] == pytest.approx((5, 100 - 95 * least_likely), abs=0.1)


@pytest.mark.parametrize("size", [20, 100, 1000])
def test_the_interval_holds_the_skill_95_times_in_100(size):
    known, rng = curves([0, -1.5, 1], [0, -1.2, 0.7]), np.random.default_rng(1)
    games, held = counts(2, 1, 1) * size // 4, []
    for style, place in zip(rng.integers(2, size=1000), rng.integers(851, size=1000), strict=True):
        found = known.fit(rng.binomial(games, known.chances[style, place]), games).skill
        held.append(found.low <= SKILLS[place] <= found.high)
    assert 0.93 <= np.mean(held) <= 0.98


def test_few_simulated_games_widen_the_interval():
    sure, rough = (curves([0], games=n).fit(counts(240), counts(400)) for n in (10**9, 2400))
    assert rough.skill.half_width == pytest.approx(sure.skill.half_width * 2**0.5, rel=0.03)


def test_no_number_of_games_halves_an_interval_that_the_styles_hold_open():
    assert curves([-0.5], [0.5]).fit(counts(500), counts(1000)).games_to_halve() is None


def test_games_that_skill_does_not_move_leave_the_whole_scale():
    flat = Curves(SKILLS, 0.5 + SKILLS[None, :, None] / 5000, 4000)
    fit = flat.fit(counts(5600), counts(10_000))
    assert (fit.skill[1:], fit.games_to_halve()) == ((5, 90), None)


def test_a_log_is_explained_unless_its_modes_call_for_different_skills():
    known, games, sets = curves([0, -2]), counts(40, 40), counts([1, 1], [1, 0], [0, 1])
    logs = np.random.default_rng(1).binomial(games, known.chances[0, 500], (300, 2))
    assert np.mean([known.explain(wins, games, sets) for wins in logs]) >= 0.95
    assert not known.explain(counts(10, 25), games, sets)


def test_groups_differ_only_beyond_their_luck():
    fits = [curves([0]).fit(counts(wins), counts(50)) for wins in (20, 27, 35)]
    assert (differ(fits[:1]), differ(fits[:2]), differ(fits[::2])) == (False, False, True)


def test_three_points_have_five_moments_of_a_skewed_spread():
    weights = SKILLS**8 / np.sum(SKILLS**8)
    points, shares = np.array(three_points(SKILLS, weights)).T
    assert 5 < points.min() < points.max() < 90
    for power in range(6):
        assert shares @ points**power == pytest.approx(weights @ SKILLS**power)


def test_curves_with_few_games_each_lean_on_one_another():
    rng, places, wanted = np.random.default_rng(1), np.linspace(-1, 1, 7), np.linspace(-1, 1, 5)
    levels = rng.normal(0, 0.3, (60, 1))
    games = np.full((60, 7), 20)
    wins = rng.binomial(games, expit(levels + 2 * places + places**2 / 2))
    terms = [Term(np.zeros(60, int), (3, 3, 0.5)), Term(np.arange(60), (0.3,))]
    errors = smooth(wins, games, places, terms, wanted) - expit(levels + 2 * wanted + wanted**2 / 2)
    assert errors.std() < 0.04
    assert np.abs(errors.mean(axis=0)).max() < 0.02
