"""The spread among rows that share their deals, against draws of known chance."""

import numpy as np
import pytest

from tripot.stats.evenness import Sharing, out_of_line, spread
from tripot.stats.measures import Moments

GAMES, RUNS = 200, 400


def rows(chances, likeness, within, luck):
    """A row plays each deal `within` times alike. So much of its luck is that of all rows."""
    shape = len(chances), GAMES
    draws = np.where(luck.random(shape) < likeness, luck.random(GAMES), luck.random(shape))
    hits = (draws < np.array(chances)[:, None]).sum(axis=1).tolist()
    return [Moments.of_rate(within * each, within * GAMES) for each in hits]


@pytest.mark.parametrize("within", [1, 6])
@pytest.mark.parametrize("likeness", [0, 0.9, 1])
@pytest.mark.parametrize("step", [0, 0.003, 0.03])
def test_the_interval_of_a_spread_holds_however_alike_shared_deals_play(step, likeness, within):
    chances, luck = [0.4 + step * place for place in range(12)], np.random.default_rng(1)
    sharing = Sharing(within, len(chances))
    found = [spread(rows(chances, likeness, within, luck), 0.05, sharing) for _ in range(RUNS)]
    assert sum(low <= np.std(chances) + 1e-12 <= high for _, low, high in found) >= 0.95 * RUNS


def test_repeated_deals_put_no_even_row_out_of_line():
    luck = np.random.default_rng(1)
    found = [out_of_line(rows([0.5] * 6, 0, 6, luck), 0.05, Sharing(6, 1)) for _ in range(RUNS)]
    assert sum(map(any, found)) <= 0.08 * RUNS


def test_a_row_is_judged_against_the_others_with_equal_weight():
    """Weighed by games, the others would come to 0.49 and hide the first."""
    parts = [Moments.of_rate(*row) for row in ((500, 1000), (100, 1000), (50_000, 100_000))]
    assert out_of_line(parts, 0.05) == [1, -1, 1]
