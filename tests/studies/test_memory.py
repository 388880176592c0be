"""A tally of 12 players and a pot of 500 is 2.3 MB. A study must not hold one for each row."""

import tracemalloc

import pytest

import tripot


def peak_bytes(study, rows, **options):
    options |= {"players": 12, "set": "pot=500", "games": 1, "seed": 1, "workers": 1}
    tracemalloc.start()
    try:
        study("ruskof", vary=f"values.421=1..{rows}", **options)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    ("study", "options"),
    [(tripot.sweep, {}), (tripot.sweep, {"table": "lengths"}), (tripot.balance, {"target": 0.1})],
)
def test_memory_hardly_grows_with_the_rows(study, options):
    peak_bytes(study, 2, **options)
    assert peak_bytes(study, 60, **options) - peak_bytes(study, 20, **options) < 10e6
