"""The spread of scores: its part of a game's histogram, and the statistics that it gives."""

from typing import Any

import numpy as np

from tripot.game.results.common_tables import MARGINS, MEAN, PERCENTILES
from tripot.stats.measures import Moments
from tripot.stats.percentiles import BINS, Percentile, binned


def histogram_of(scores: Any, sign: int) -> Any:
    """`scores` has a row a game and a column a seat. `sign` is -1 if low is good.

    Each seat's bins come first. Among rivals, those of the winning margin follow, then its sum and
    the sum of its squares.
    """
    parts = list(map(binned, scores.T))
    if scores.shape[1] > 1:
        ranked = np.sort(sign * scores, axis=1)
        margins = ranked[:, -1] - ranked[:, -2]
        parts += [binned(margins), [margins.sum(), margins @ margins]]
    return np.concatenate(parts)


def of_seat(histogram: Any, seat: int, mean: Moments) -> dict[str, Moments]:
    """By statistic. The seat is counted from 0."""
    own = histogram[seat * BINS : (seat + 1) * BINS]
    return {MEAN: mean} | {n: Percentile.of(mean, share, own) for n, share in PERCENTILES.items()}


def of_margin(histogram: Any) -> dict[str, Moments]:
    """By statistic, of how far the best score is from the next."""
    own, (total, squares) = histogram[-BINS - 2 : -2], histogram[-2:].tolist()
    games = int(own.sum())
    mean = Moments("mean", games, total, games, squares, games, total)
    return dict(zip(MARGINS, (mean, Percentile.of(mean, 0.5, own)), strict=True))
