"""Intervals for real players: the luck of the games, and what is unknown of skill and style."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tripot.stats.blends import Blend, Mix
from tripot.stats.evenness import ends_of_squares
from tripot.stats.intervals import ALPHA, Estimate, estimate, least_of, value_of, variance, z_for
from tripot.stats.measures import AMOUNTS, Moments, is_of_wins
from tripot.stats.percentiles import Percentile, percentile

_OF_A_DIFFERENCE = 1 / 3
"""The allowance is at most this share of a difference: a change that does nothing has none."""
_SURE = z_for(2 * ALPHA)
"""The members are taken to differ as much as a one-sided 95% bound allows."""
_NEGLIGIBLE = 1e-12
COLUMNS = ("luck_low", "luck_high", "skill_doubt", "style_doubt")


class Forecast(NamedTuple):
    """`skill` and `style` are the half-widths that each would give the interval by itself."""

    wide: Estimate
    luck: Estimate
    skill: float = 0.0
    style: float = 0.0

    @property
    def columns(self) -> dict[str, float | None]:
        """What a row of an audience has after its usual columns."""
        figures = zip(COLUMNS, (self.luck.low, self.luck.high, self.skill, self.style), strict=True)
        return {name: None if math.isnan(self.luck.low) else x for name, x in figures}


def _scatter(values: np.ndarray, noise: np.ndarray, weights: np.ndarray) -> tuple[float, ...]:
    """The values' mean, its noise, and their variance less what their noise accounts for."""
    weights = weights / weights.sum()
    mean = weights @ values
    excess = weights @ (values - mean) ** 2 - (weights * (1 - weights)) @ noise
    return mean, weights**2 @ noise, excess


def _variances(values: Sequence[float], sums: Blend, luck: float) -> tuple[float, float]:
    """Among the skills of a style, and among the styles. `luck` is the variance of the mean."""
    known, mix = ~np.isnan(values), sums.mix
    found, weights, styles = (np.array(each)[known] for each in (values, mix.weights, mix.styles))
    noise = luck * sums.games * sums.slope / np.array([part.games for part in sums.parts])[known]
    groups = [styles == style for style in dict.fromkeys(styles)]
    means, noises, within = np.array([_scatter(found[g], noise[g], weights[g]) for g in groups]).T
    shares = np.array([weights[group].sum() for group in groups]) / weights.sum()
    return max(0.0, float(shares @ within)), max(0.0, float(_scatter(means, noises, shares)[2]))


def _at_most(
    values: Sequence[float], sums: Blend, noise: float, luck: Estimate, alpha: float
) -> tuple[float, float]:
    """Those variances, raised by as much as luck may have hidden of them.

    Few games often show no variance where there is much. The margin goes by the interval of luck,
    which allows for shared deals and rare events. Each part gets a share as its own error is large.
    """
    seen = np.array(_variances(values, sums, noise))
    styles = np.array(sums.mix.styles)[~np.isnan(values)]
    degrees = np.array([len(styles) - len(set(styles)), len(set(styles)) - 1])
    blur = (luck.half_width / z_for(alpha)) ** 2
    if degrees.any() and blur:
        errors = degrees * blur + 2 * seen
        most = ends_of_squares(seen.sum(), blur, degrees.sum(), _SURE)[1]
        seen += (most - seen.sum()) * errors / errors.sum()
    skill, style = seen.tolist()
    return skill, style


def _allowance(sums: Moments, mix: Mix) -> float:
    rate = value_of(sums)
    size = mix.anchor.allowance(rate) if mix.anchor and is_of_wins(sums.kind) else mix.allowance
    return size * rate * (1 - rate) if sums.kind == "rate" else 0.0


def slope_of(sums: Moments) -> float:
    return sums.slope if isinstance(sums, Blend) else 1.0


def _sides_of_a_chance(mean: float, spread: float, alpha: float) -> tuple[float, float]:
    """Those of the beta distribution with this mean and variance, which stays from 0 to 1."""
    from scipy.special import betaincinv

    size = mean * (1 - mean) / spread - 1
    if size <= 0:
        return mean, 1 - mean
    low, high = betaincinv(mean * size, (1 - mean) * size, [alpha / 2, 1 - alpha / 2]).tolist()
    return max(0, mean - low), max(0, high - mean)


def _widened(luck: Estimate, sides: tuple[float, float], least: float, most: float) -> Estimate:
    value, low, high = luck
    return Estimate(
        value,
        min(low, max(least, value - math.hypot(value - low, sides[0]))),
        max(high, min(most, value + math.hypot(high - value, sides[1]))),
    )


def forecast(sums: Moments, alpha: float = ALPHA, copies: float = 1) -> Forecast:
    """For a bot's games, the wide interval is that of luck."""
    is_percentile = isinstance(sums.played, Percentile)
    luck = (percentile if is_percentile else estimate)(sums, alpha, copies)
    if not isinstance(sums, Blend) or math.isnan(luck.low):
        return Forecast(luck, luck)
    values = [percentile(part).value if is_percentile else value_of(part) for part in sums.parts]
    values = [value * sums.slope for value in values]
    noise = (luck.half_width / z_for(alpha)) ** 2 / copies if is_percentile else variance(sums)
    skill, style = _at_most(values, sums, noise, luck, alpha)
    style += _allowance(sums, sums.mix) ** 2
    z, spread, is_chance = z_for(alpha), skill + style, sums.kind not in AMOUNTS
    sides = z * math.sqrt(spread), z * math.sqrt(spread)
    if is_chance and spread > _NEGLIGIBLE:
        sides = _sides_of_a_chance((luck.low + luck.high) / 2, spread, alpha)
    wide = _widened(luck, sides, least_of(sums), 1 if is_chance else math.inf)
    return Forecast(wide, luck, z * math.sqrt(skill), z * math.sqrt(style))


def forecast_difference(
    a: Moments, b: Moments, luck: Estimate, noise: float, alpha: float
) -> Forecast:
    """B minus A, member by member. `luck` is its interval, and `noise` its variance."""
    if not isinstance(a, Blend) or math.isnan(luck.low):
        return Forecast(luck, luck)
    others = b.parts if isinstance(b, Blend) else [b] * len(a.parts)
    pairs = zip(a.parts, others, strict=True)
    gaps = [value_of(new) * slope_of(b) - value_of(old) * a.slope for old, new in pairs]
    is_still = not (noise or np.nan_to_num(gaps).any()) or np.isnan(gaps).all()
    skill, style = (0.0, 0.0) if is_still else _at_most(gaps, a, noise, luck, alpha)
    allowance = max(_allowance(a, a.mix), _allowance(b, a.mix))
    share = _OF_A_DIFFERENCE * (a.anchor.stretch if a.anchor else 1)
    style += min(allowance, abs(luck.value) * share) ** 2
    z, most = z_for(alpha), math.inf if a.kind in AMOUNTS else 1
    side = z * math.sqrt(skill + style)
    wide = _widened(luck, (side, side), -most, most)
    return Forecast(wide, luck, z * math.sqrt(skill), z * math.sqrt(style))
