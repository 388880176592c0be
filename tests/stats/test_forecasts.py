import numpy as np
import pytest

from tripot.stats.blends import Blend, Mix
from tripot.stats.differences import unpaired
from tripot.stats.forecasts import forecast, forecast_difference
from tripot.stats.intervals import estimate, variance
from tripot.stats.measures import Moments

MANY = 10**8


def blend(rates, weights, styles, allowance=0.0, games=None):
    sizes = games or [MANY] * len(rates)
    parts = [Moments.of_rate(round(r * n), n) for r, n in zip(rates, sizes, strict=True)]
    return Blend.of(parts, Mix(weights, tuple(styles), allowance))


def test_a_blend_goes_by_the_weights_and_not_by_the_games_played():
    sums = blend([0.2, 0.6], (0.75, 0.25), "aa", games=[100, 900])
    assert estimate(sums).value == pytest.approx(0.3)
    assert (sums.played.x, sums.played.games) == (560, 1000)
    assert sums.games == pytest.approx(1 / (0.75**2 / 100 + 0.25**2 / 900))


def test_the_scatter_within_a_style_is_of_skill_and_that_between_them_of_style():
    found = forecast(blend([0.43, 0.49, 0.51, 0.57], (0.25,) * 4, "aabb"))
    assert (found.skill, found.style) == pytest.approx((1.96 * 0.03, 1.96 * 0.04), abs=1e-4)
    assert found.wide == pytest.approx((0.5, 0.5 - 1.96 * 0.05, 0.5 + 1.96 * 0.05), abs=1e-3)
    assert found.luck.half_width < 1e-4


def test_one_member_still_has_the_allowance_for_style():
    found = forecast(blend([0.5], (1.0,), "a", allowance=0.2))
    assert (found.skill, found.style) == pytest.approx((0, 1.96 * 0.2 / 4), abs=1e-4)


@pytest.mark.parametrize("rates", [(0, 0), (1, 1), (0, 1), (0, 0.02), (0.9, 1)])
def test_the_wide_interval_of_a_chance_holds_that_of_luck_and_stays_from_0_to_1(rates):
    wide, luck, *_ = forecast(blend(rates, (0.3, 0.7), "ab", 0.2, [300, 700]))
    assert 0 <= wide.low <= luck.low <= wide.value <= luck.high <= wide.high <= 1


def test_the_doubt_is_seldom_too_small_and_the_interval_of_luck_holds_the_weighted_mean():
    rng, weights, sizes = np.random.default_rng(1), (0.1, 0.2, 0.3, 0.4), [200, 100, 300, 400]
    rates = np.array([0.3, 0.5, 0.3, 0.5])
    draws = (rng.binomial(sizes, rates) / sizes for _ in range(2000))
    found = [forecast(blend(drawn, weights, "aabb", games=sizes)) for drawn in draws]
    assert 0.94 < np.mean([f.luck.low < rates @ weights < f.luck.high for f in found]) < 0.97
    within = 0.3 * 0.2**2 * 2 / 9 + 0.7 * 0.2**2 * 12 / 49
    doubts = np.array([(f.skill / 1.96) ** 2 for f in found])
    assert np.quantile(doubts, 0.06) > within > np.quantile(doubts, 0.01)


def test_luck_is_not_taken_for_doubt_once_the_games_are_many():
    sizes = [10**6] * 4
    drawn = np.random.default_rng(1).binomial(sizes, 0.5) / sizes
    found = forecast(blend(drawn, (0.25,) * 4, "aabb", games=sizes))
    assert 0 < np.hypot(found.skill, found.style) < 0.003


@pytest.mark.parametrize("games", [27, 243, 2430])
@pytest.mark.parametrize("top", [0.7, 0.2, 0.02])
def test_a_row_of_few_games_is_not_narrower_than_one_of_many(games, top):
    def widths(rates, others, size):
        a, b = (blend(r, (1 / 9,) * 9, "aaabbbccc", games=[size] * 9) for r in (rates, others))
        luck, noise = unpaired(a, b, 0.05, (1, 1)), variance(a) + variance(b)
        gap = forecast_difference(a, b, luck, noise, 0.05)
        return forecast(a).wide.half_width, gap.wide.half_width

    rng, size = np.random.default_rng(1), games // 9
    rates = top * np.tile([0.3, 0.7, 1], 3)
    drawn = (rng.binomial(size, [rates, rates / 4]) / size for _ in range(100))
    shares = np.array([widths(*each, size) for each in drawn]) / widths(rates, rates / 4, MANY)
    assert shares.min() > 0.85
    assert np.mean(shares < 1) < 0.07
