import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import tripot
from tripot.reporting.tables.fitting import aligned
from tripot.reporting.tables.sheets import Sheet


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


WORDS = st.text("abcdefgh_=", min_size=1, max_size=12)
TEXTS = st.lists(WORDS, min_size=1, max_size=8).map(" ".join)
FIGURES = st.floats(0, 1).map(lambda rate: f"{rate:.1%} [{90 * rate:.1f}, {10 + 90 * rate:.1f}]")


@given(st.data(), st.integers(1, 2), st.integers(0, 4))
def test_a_wide_table_is_fitted_and_loses_nothing(data, texts, figures):
    line = st.tuples(*[TEXTS] * texts, *[FIGURES] * figures).map(list)
    header = data.draw(st.tuples(*[TEXTS] * (texts + figures)).map(list))
    lines = data.draw(st.lists(line, min_size=1, max_size=3))
    printed = aligned(Sheet("", header, lines, [False] * texts + [True] * figures))
    assert max(map(len, printed)) <= 100
    rule = max(n for n, text in enumerate(printed) if re.fullmatch("(-+  )*-+", text))
    for place, dashes in enumerate(re.finditer("-+", printed[rule])):
        column = " ".join(text[dashes.start() : dashes.end()] for text in printed)
        cells = [header[place], dashes[0], *(own[place] for own in lines)]
        assert column.split() == " ".join(cells).split()


def test_a_table_that_fits_has_one_line_for_each_row():
    sheet = Sheet("", ["mode", "win rate"], [["intro", "74.1% [73.4, 74.9]"]], [False, True])
    assert aligned(sheet) == [
        "mode             win rate",
        "-----  ------------------",
        "intro  74.1% [73.4, 74.9]",
    ]


def test_who_played_is_a_column_only_where_it_differs():
    def header(**options):
        result = tripot.simulate("pig", games=10, seed=1, **options)
        return str(result).split("\n\n")[1].partition("---")[0].split()

    assert not {"players", "strategy"} & set(header(strategy="hold"))
    assert {"players", "strategy"} <= set(header(strategy="hold,random", players="2,3"))
