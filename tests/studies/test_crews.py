"""Which Aces the players take."""

import pytest

import tripot

QUICK = {"mode": "normal", "games": 20, "seed": 1}


def simulate(**options):
    return tripot.simulate("river-rats", **QUICK | options)


def wins(crew, **options):
    return simulate(crew=crew, by="all", **options).rows[0]["wins"]


def test_alone_spades_win_more_than_diamonds():
    result = simulate(players=1, by="ace", games=400)
    rates = {row["ace"]: row["win_rate"] for row in result.rows}
    assert (rates["spades"], rates["diamonds"]) == pytest.approx((0.67, 0.55), abs=0.025)
    assert len(rates) == 4
    assert len(result.figures()) == 1


def test_a_crew_is_pooled_over_the_ways_to_seat_it():
    rows = {row["crew"]: row for row in simulate(by="crew").rows}
    assert len(rows) == 6
    assert rows["clubs-hearts"]["wins"] == wins("clubs,hearts") + wins("hearts,clubs")


@pytest.mark.parametrize("players", [2, 3])
def test_an_ace_has_the_games_of_every_crew_that_holds_it(players):
    crews = simulate(by="crew", players=players, games=5).rows
    for row in simulate(by="ace", players=players, games=5).rows:
        assert row["wins"] == sum(crew["wins"] for crew in crews if row["ace"] in crew["crew"])


def test_crews_that_play_the_same_deals_count_once_in_an_interval():
    """In intro an Ace has no power, and so many crews tell no more than one does."""
    (one,) = simulate(mode="intro", crew="hearts,clubs", by="all", games=100).rows
    for row in simulate(mode="intro", by="ace", games=100).rows:
        assert row["games"] == 6 * one["games"]
        assert row["ci_high"] - row["ci_low"] > 0.9 * (one["ci_high"] - one["ci_low"])


@pytest.mark.parametrize("crews", ["hearts-clubs,spades-diamonds", "hearts,spades"])
def test_a_sweep_has_a_row_for_each_crew_and_seats_as_many_as_it_has_aces(crews):
    rows = tripot.sweep("river-rats", vary=f"crew={crews}", **QUICK).rows
    expected = [(crew, wins(crew.replace("-", ","))) for crew in crews.split(",")]
    assert [(row["crew"], row["wins"]) for row in rows] == expected


def test_one_crew_is_compared_with_another():
    (row,) = tripot.compare("river-rats", crew="diamonds", vs="crew=spades", **QUICK).rows
    assert (row["a"], row["b"]) == (wins("diamonds") / 240, wins("spades") / 240)


def test_a_change_is_compared_for_each_ace(tmp_path):
    options = QUICK | {"vs": "spade_power=no", "by": "ace", "out": tmp_path}
    alone = tripot.compare("river-rats", players=1, **options).rows
    assert [row["ace"] for row in alone if row["difference"]] == ["spades"]
    pairs = tripot.compare("river-rats", name="pairs", **options).rows
    assert [row["a"] for row in pairs] == [row["win_rate"] for row in simulate(by="ace").rows]


@pytest.mark.slow
def test_evening_out_the_aces_finds_the_power_that_parts_them():
    changes = dict.fromkeys(("club_power", "heart_power", "diamond_power"), False)
    aim = {"even": "aces", "spread": 0.04, "tolerance": 0.2, "vary": "spade_power=no,yes", "top": 1}
    result = tripot.balance("river-rats", players=1, set=changes, seed=1, **aim)
    assert (result.rows[0]["changes"], result.meta["passed"]) == ("spade_power=false", True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate river-rats --players 4 --by ace", "nothing to compare"),
        ("compare river-rats --players 4 --by crew --vs jokers=1", "nothing to compare"),
        ("balance river-rats --players 4 --even aces", "nothing to compare"),
        ("balance river-rats --crew hearts,clubs --even aces", "at least two"),
        ("sweep river-rats --players 2 --vary crew=hearts,clubs", "hearts-clubs"),
        ("sweep ruskof --vary crew=hearts", 'unknown setting "crew"'),
        ("simulate ruskof --by ace", 'unknown column "ace"'),
    ],
)
def test_crews_that_cannot_be_told_apart_are_refused(cli, line, cause):
    status, _, err = cli(line)
    assert (status, cause in err) == (2, True)
