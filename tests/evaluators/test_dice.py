import itertools

import numpy as np
import pytest
from scipy.stats import chisquare

from tripot_evaluators import dice, rng


def splitmix64(state):
    """The published generator, in Python's own integers."""
    while True:
        state = z = (state + 0x9E3779B97F4A7C15) % 2**64
        z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9 % 2**64
        z = (z ^ z >> 27) * 0x94D049BB133111EB % 2**64
        yield z ^ z >> 31


def test_streams_are_splitmix64():
    with np.errstate(over="ignore"):
        assert int(rng.split(0, 0)) % 2**64 == next(splitmix64(0)) == 0xE220A8397B1DCDAF


def test_dice_are_the_base_six_digits_of_each_half_word():
    words = itertools.islice(splitmix64(next(splitmix64(5))), 15_000)
    numbers = [(word >> shift) % 2**32 * 1296 >> 32 for word in words for shift in (0, 32)]
    assert len(set(numbers)) == 1296
    digits = [number // 6**place % 6 + 1 for number in numbers for place in (3, 2, 1, 0)]
    assert dice.roll(40_000, 5).ravel().tolist() == digits


def test_pairs_of_throws_are_uniform():
    codes = (dice.roll(4_000_000, 1).reshape(-1, 6) - 1) @ 6 ** np.arange(6)
    assert 0.001 < chisquare(np.bincount(codes, minlength=6**6)).pvalue < 0.999


@pytest.mark.parametrize("count", [0, 1, 21, 22, 1000])
def test_fewer_throws_are_the_start_of_more(count):
    assert np.array_equal(dice.roll(count, 2**64 - 1), dice.roll(2000, 2**64 - 1)[:count])


def test_ranks_and_tokens_follow_the_table():
    order = "421 111 666 116 555 115 444 114 333 113 222 112 456 345 234 123 221 665 664 554 322"
    throws = [list(map(int, name)) for name in order.split()]
    assert dice.rank(throws).tolist() == [*range(55, 36, -1), 20, 0]
    assert dice.token_value(throws).tolist() == [9, 7, 6, 6, 5, 5, 4, 4, 3, 3, *[2] * 7, *[1] * 4]
    assert dice.rank([1, 2, 4]) == 55


@pytest.mark.parametrize("throws", [[[0, 1, 2]], [[1, 2, 7]], [[1, 2]], [[1.0, 2.0, 3.0]]])
def test_what_is_no_throw_is_refused(throws):
    with pytest.raises(ValueError, match="three whole numbers"):
        dice.rank(throws)
