"""The straights that a crew can aim for, against a count of each one's gaps."""

import random

from tripot_strategies.river_rats.targets import (
    ALL_RUNS,
    STRAIGHTS,
    nearest_runs,
    ranks_of_runs,
    run_from,
)


def highs_in(runs):
    return [high for high in range(STRAIGHTS) if runs >> high & 1]


def test_the_nearest_straights_are_those_with_fewest_gaps():
    draw = random.Random(1)
    for _ in range(500):
        runs, ranks = draw.randint(1, ALL_RUNS), draw.getrandbits(13) & draw.getrandbits(13)
        gaps = {high: (run_from(high) & ~ranks).bit_count() for high in highs_in(runs)}
        fewest = [high for high in gaps if gaps[high] == min(gaps.values())]
        assert highs_in(nearest_runs(runs, ranks)) == fewest


def test_the_ranks_of_some_straights_are_those_of_each():
    for runs in range(ALL_RUNS + 1):
        ranks = 0
        for high in highs_in(runs):
            ranks |= run_from(high)
        assert ranks_of_runs(runs) == ranks
