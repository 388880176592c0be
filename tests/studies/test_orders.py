"""Studies of rules that bring other Rat orders than the published twelve."""

import math
from statistics import fmean

import pytest

import tripot
from modelled import NO_OTHERS
from tripot.reporting.prose.sentences import sentences_of
from tripot.reporting.storage.folder import read_folder

QUICK = {"mode": "normal", "games": 30, "seed": 1}
RATS = ["first_rat", "second_rat", "third_rat", "fourth_rat"]
CAPTAIN = {"rats.captain.suit": "spades", "rats.captain.ability.hidden_cards": 4}
TWIN = {
    "rats.twin.suit": "spades",
    "rats.twin.ability.face_down_cards": 1,
    "rats.twin.reward.market_size": 1,
}


def simulate(changes, **options):
    return tripot.simulate("river-rats", set=changes, **QUICK | options)


def mean_of(changes, **options):
    return fmean(row["win_rate"] for row in simulate(changes, **options).rows)


def sentences(result):
    return " ".join(sentences_of(result._findings))


def width(row):
    return row["ci_high"] - row["ci_low"]


@pytest.mark.parametrize("rats", [1, 2, 3, 4])
def test_orders_of_any_length_have_their_columns_line_and_figure(rats):
    result = simulate({"rats_to_beat": rats})
    orders = {"-".join(row[name] for name in RATS[:rats]) for row in result.rows}
    assert len(orders) == len(result.rows) == math.perm(4, rats)
    assert orders <= {line.split(" ")[0] for line in str(result).splitlines()}
    assert len(result.figures()) == 1
    assert "Rat order" in sentences(result)


def test_a_sweep_over_the_number_of_rats_gives_the_mean_over_each_ones_orders():
    rows = tripot.sweep("river-rats", vary="rats_to_beat=1..3", **QUICK).rows
    assert [row["games"] for row in rows] == [4 * 30, 12 * 30, 24 * 30]
    means = [mean_of({"rats_to_beat": rats}) for rats in (1, 2, 3)]
    assert [row["win_rate"] for row in rows] == pytest.approx(means)


def test_orders_of_different_lengths_share_a_table(tmp_path):
    shared = QUICK | {"out": tmp_path}
    swept = tripot.sweep("river-rats", vary="rats_to_beat=1..3", by="order", **shared)
    changes = {"expert.rats_to_beat": 3, "intro.rats_to_beat": 1}
    modes = simulate(changes, mode="intro,normal,expert", out=tmp_path)
    for result in (swept, modes):
        lengths = [sum(row[name] != "none" for name in RATS[:3]) for row in result.rows]
        assert lengths == [1] * 4 + [2] * 12 + [3] * 24
        assert [row["games"] for row in result.meta["pooled"]] == [120, 360, 720]
        assert len(result.figures()) == 4 + (result.meta["kind"] == "simulate")
        assert "none" not in str(result)
        assert str(result).count("\naverage") == (3 if result is swept else 1)
    assert "clubs-hearts-spades" in tripot.report(tmp_path).read_text("utf-8")


def test_very_many_orders_are_shown_by_rat_and_kept_whole(tmp_path):
    result = simulate(CAPTAIN | {"rats_to_beat": 3}, games=100, out=tmp_path)
    first = [row["win_rate"] for row in result.rows if row["first_rat"] == "captain"]
    shown = {(row["member"], row["place"]): row for row in result.meta["members"]}
    assert (len(result.rows), len(shown)) == (42, 15)
    assert shown["captain", "first_rat"]["win_rate"] == pytest.approx(fmean(first))
    assert "captain as third Rat" in str(result)
    assert "clubs-hearts-spades" not in str(result)
    assert "(captain as " in sentences(result)
    assert len(result.figures()) == 1
    assert read_folder(tmp_path)["simulate"].meta == result.meta


def test_a_row_by_rat_holds_the_orders_that_it_is_in():
    orders, rats = simulate(CAPTAIN).rows, simulate(CAPTAIN, by="rat").rows
    assert len(rats) == 5
    for row in rats:
        met = [order for order in orders if row["rat"] in (order["first_rat"], order["second_rat"])]
        assert row["wins"] == sum(order["wins"] for order in met)


def test_orders_that_play_the_same_deals_count_once_in_an_interval():
    """The twin is the Spade Rat again, so its orders repeat six others game for game."""
    two = simulate(TWIN, order="hearts-spades,hearts-twin", by="all", games=300).rows[0]
    one = simulate({}, order="hearts-spades", by="all", games=300).rows[0]
    assert (two["games"], two["wins"]) == (600, 2 * one["wins"])
    assert width(two) == pytest.approx(width(one))


@pytest.mark.parametrize("change", [{"rats_to_beat": 3}, {"rats_to_beat": 1}, CAPTAIN])
def test_sides_with_different_orders_are_each_the_mean_over_their_own(change):
    (row,) = tripot.compare("river-rats", vs=change, **QUICK).rows
    assert (row["a"], row["b"]) == pytest.approx((mean_of({}), mean_of(change)))
    assert (row["games"], row["b_games"]) == (360, 30 * len(simulate(change).rows))
    assert row["difference"] == pytest.approx(row["b"] - row["a"])
    assert width(row) > max(row["a_high"] - row["a_low"], row["b_high"] - row["b_low"])


def test_the_interval_between_unlike_sides_holds_the_difference():
    truth = mean_of(CAPTAIN, games=4000, seed=999) - mean_of({}, games=4000, seed=999)
    rows = [
        tripot.compare("river-rats", vs=CAPTAIN, games=10, seed=seed).rows[0] for seed in range(40)
    ]
    assert sum(row["ci_low"] < truth < row["ci_high"] for row in rows) >= 37


def test_an_order_that_one_side_lacks_keeps_its_row(tmp_path):
    options = {"by": "order", "precision": 0.2, "seed": 1, "out": tmp_path}
    result = tripot.compare("river-rats", vs=CAPTAIN, **options)
    new = [row for row in result.rows if "captain" in row.values()]
    assert (len(result.rows), len(new)) == (18, 6)
    assert {(row["verdict"], row["a"], row["b_games"]) for row in new} == {("only in B", None, 400)}
    assert {row["difference"] for row in result.rows if row not in new} == {0}
    assert tripot.report(tmp_path).exists()


def test_one_entry_of_a_rat_is_varied_and_compared_even_if_it_is_absent():
    entry, shared = "rats.captain.ability.market_size", QUICK | {"set": CAPTAIN}
    swept = tripot.sweep("river-rats", vary=f"{entry}=-2..0", **shared).rows
    (row,) = tripot.compare("river-rats", vs=f"{entry}=-2", **shared).rows
    assert [each[entry] for each in swept] == [-2, -1, 0]
    assert (row["a"], row["b"]) == (swept[2]["win_rate"], swept[0]["win_rate"])
    assert row["b"] == pytest.approx(mean_of(CAPTAIN | {entry: -2}))


def test_an_ablation_switches_off_the_entries_of_each_mode():
    entry = "rats.hearts.ability.hidden_cards"
    options = {"mode": "normal,expert", "set": {f"expert.{entry}": 3}, "games": 5, "seed": 1}
    rows = tripot.compare("river-rats", ablate=True, **options).rows
    assert [row["mode"] for row in rows if row["change"] == entry] == ["expert"]


def test_balance_reaches_an_absent_entry_and_saves_it(tmp_path):
    entry, file = "rats.captain.ability.rat_debt_limit", tmp_path / "found.toml"
    target = mean_of(CAPTAIN | {entry: -4}, games=500)
    aim = {"target": target, "tolerance": 0.04, "vary": f"{entry}=-4,3", "save": file}
    (best, *_) = tripot.balance("river-rats", set=CAPTAIN, seed=2, **aim, **NO_OTHERS).rows
    assert (best["changes"], best[entry], best["within_tolerance"]) == (f"{entry}=-4", -4, True)
    assert simulate({}, rules=file).rows == simulate(CAPTAIN | {entry: -4}).rows


def test_balance_measures_a_candidate_with_few_orders_as_finely_as_the_others():
    aim = {"target": mean_of({"rats_to_beat": 1}, games=2000), "tolerance": 0.04}
    rows = tripot.balance("river-rats", vary="rats_to_beat=1..3", seed=2, **aim, **NO_OTHERS).rows
    assert (rows[0]["changes"], rows[0]["within_tolerance"]) == ("rats_to_beat=1", True)
    assert [row["games"] for row in rows] == pytest.approx([2500] * 3, rel=0.02)


def test_evening_out_the_orders_tames_a_new_rat():
    entry = "rats.captain.ability.hidden_cards"
    aim = {"even": "orders", "spread": 0.1, "tolerance": 0.3, "vary": f"{entry}=1,8", "top": 1}
    result = tripot.balance("river-rats", set=CAPTAIN | {entry: 8}, seed=1, **aim)
    assert result.rows[0]["changes"] == f"{entry}=1"
    assert result.rows[0]["spread_high"] < result.meta["before"][0]["spread_low"]
