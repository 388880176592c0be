import pytest

import tripot


@pytest.mark.parametrize("listing", [tripot.rules, tripot.strategies])
@pytest.mark.parametrize("game", ["river-rats", "ruskof"])
def test_a_listing_fits_100_columns_and_loses_no_word(listing, game):
    result = listing(game)
    words = {word for row in result.rows for word in list(row.values())[-1].split()}
    assert max(map(len, str(result).splitlines())) <= 100
    assert words <= set(str(result).split())


@pytest.mark.parametrize("by", [None, "order", "order,mode", "order,players"])
def test_a_table_of_orders_shows_every_rate(by):
    result = tripot.simulate("river-rats", mode="normal", by=by, games=10, seed=1)
    lines = {line.split(" ")[0]: line for line in str(result).splitlines()}
    for row in result.rows:
        assert f"{row['win_rate']:.1%} [" in lines[f"{row['first_rat']}-{row['second_rat']}"]
