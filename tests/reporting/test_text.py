import pytest

import tripot


@pytest.mark.parametrize("listing", [tripot.rules, tripot.strategies])
@pytest.mark.parametrize("game", ["river-rats", "ruskof"])
def test_a_listing_fits_100_columns_and_loses_no_word(listing, game):
    result = listing(game)
    words = {word for row in result.rows for word in list(row.values())[-1].split()}
    assert max(map(len, str(result).splitlines())) <= 100
    assert words <= set(str(result).split())
