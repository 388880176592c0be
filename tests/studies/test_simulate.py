import csv
import io
import json

import pytest
from scipy.stats import binomtest

import tripot

COLUMNS = (
    "mode players first_rat second_rat strategy games wins win_rate ci_low ci_high rounds "
    "rounds_won mean_rounds first_rat_beaten first_rat_rounds first_rat_rounds_won"
)


def test_the_default_table_has_orders_down_and_modes_across(cli):
    status, out, err = cli("simulate river-rats --games 20")
    lines = [line.split() for line in out.splitlines()]
    assert status == 0
    assert ["Rat", "order", "intro", "normal", "advanced", "expert"] in lines
    assert sum(len(line) == 13 and "%" in line[1] and "-" in line[0] for line in lines) == 12
    assert "\naverage " in out
    assert f"seed {err.split()[1]})" in out


def test_csv_and_json_have_a_row_for_each_mode_crew_size_order_and_strategy(cli):
    command = "simulate river-rats --games 10 --seed 1 --players 1,3 --strategy naive,heuristic"
    table = list(csv.DictReader(io.StringIO(cli(f"{command} --format csv").out)))
    result = json.loads(cli(f"{command} --format json").out)
    assert (" ".join(table[0]), len(table)) == (COLUMNS, 4 * 2 * 12 * 2)
    assert [{k: str(v) for k, v in row.items()} for row in result["rows"]] == table
    assert result["meta"]["rules"]["expert"]["extra_hidden_cards"] == 2


def test_a_rate_has_wilsons_interval():
    for row in tripot.simulate("river-rats", games=30, seed=1).rows:
        expected = binomtest(row["wins"], row["games"]).proportion_ci(method="wilson")
        assert (row["ci_low"], row["ci_high"]) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("game", ["river-rats", "ruskof"])
@pytest.mark.parametrize("size", [{"games": 300}, {"precision": 0.06}])
def test_one_seed_gives_the_same_rows_for_any_workers(game, size):
    rows = [tripot.simulate(game, seed=5, workers=n, **size).rows for n in (1, 2, 5)]
    assert rows[0] == rows[1] == rows[2] != tripot.simulate(game, seed=6, **size).rows


def test_a_row_is_the_same_whichever_other_rows_are_asked_for():
    (row,) = tripot.simulate(
        "river-rats", games=50, seed=1, players=3, mode="Expert", order="Hearts-SPADES"
    ).rows
    assert (
        row
        in tripot.simulate(
            "river-rats", games=50, seed=1, players=[4, 3], strategy="naive,heuristic"
        ).rows
    )


def test_pooled_rows_add_up_and_rows_that_share_deals_count_once():
    options = {"games": 100, "seed": 1, "set": {"copy.base": "normal"}, "mode": "normal,copy"}
    parts = tripot.simulate("river-rats", by="mode", **options).rows
    (whole,) = tripot.simulate("river-rats", by="players", **options).rows
    assert whole["wins"] == 2 * parts[0]["wins"]
    assert (whole["ci_low"], whole["ci_high"]) == pytest.approx(
        (parts[0]["ci_low"], parts[0]["ci_high"])
    )


def test_the_rounds_table_has_each_rat_as_first_and_as_second():
    options = {"games": 100, "seed": 1, "mode": "normal"}
    rows = tripot.simulate("river-rats", table="rounds", **options).rows
    (whole,) = tripot.simulate("river-rats", by="mode", **options).rows
    assert len({(row["rat"], row["fought"]) for row in rows}) == len(rows) == 8
    assert sum(row["rounds"] for row in rows) == whole["rounds"]
    assert (
        sum(row["rounds_won"] for row in rows if row["fought"] == "first")
        == whole["first_rat_rounds_won"]
    )


@pytest.mark.parametrize("game", ["river-rats", "ruskof"])
def test_the_lengths_add_up_to_the_mean(game):
    options = {"games": 200, "seed": 1, "by": "players"}
    lengths = tripot.simulate(game, table="lengths", **options).rows
    mean = tripot.simulate(game, measure="mean_rounds", **options).rows[0]["mean_rounds"]
    assert sum(row["rounds"] * row["share"] for row in lengths) == pytest.approx(mean)


def test_precision_is_reached_in_each_row_and_not_far_overshot():
    rows = tripot.simulate("river-rats", precision="1%", by="mode", seed=1).rows
    assert all(0.008 < (row["ci_high"] - row["ci_low"]) / 2 <= 0.01 for row in rows)
    assert (
        "cap of 500"
        in tripot.simulate("ruskof", precision=0.001, games=500, seed=1).meta["notes"][0]
    )


def test_the_pooled_line_weighs_orders_equally_when_precision_gives_them_unequal_games():
    result = tripot.simulate("river-rats", mode="expert", precision=0.015, seed=1)
    frame, (pooled,) = result.to_frame(), result.meta["pooled"]
    assert frame["games"].max() > 2 * frame["games"].min()
    assert pooled["win_rate"] == pytest.approx(frame["win_rate"].mean())


def test_a_sweeps_row_equals_the_same_simulate():
    options = {"games": 40, "seed": 1}
    rows = tripot.sweep("river-rats", vary=["hidden_cards=1..4", "market_size=3,4"], **options).rows
    point = {"hidden_cards": 3, "market_size": 4}
    (same,) = tripot.simulate(
        "river-rats", set=point, mode="normal", by="mode,players,strategy", **options
    ).rows
    assert len(rows) == 8
    assert point | same in rows
    (seat,) = tripot.sweep("ruskof", vary="pot=11", seat=2, **options).rows
    assert seat == {"pot": 11} | tripot.simulate("ruskof", set="pot=11", **options).rows[1]


def test_twelve_orders_made_identical_are_not_called_uneven():
    def pooled(mode, seed):
        return tripot.simulate("river-rats", mode=mode, games=100, seed=seed).meta["pooled"][0]

    even = [pooled("intro", seed) for seed in range(60)]
    assert sum(bool(row["above"] or row["below"]) for row in even) <= 6
    assert sum(row["spread_low"] > 0 for row in even) <= 6
    assert "hearts-clubs" in pooled("normal", 0)["below"]


@pytest.mark.parametrize("options", [{"strategy": "naive"}, {"strategy": "heuristic"}])
def test_precision_holds_on_each_side_of_a_small_rate(options):
    options |= {"mode": "expert", "order": "hearts-spades", "precision": 0.005}
    for seed in range(5):
        (row,) = tripot.simulate("river-rats", seed=seed, **options).rows
        assert row["games"] >= 2000
        assert row["win_rate"] - 0.005 <= row["ci_low"] < row["ci_high"] <= row["win_rate"] + 0.005


def test_lengths_that_first_occur_at_a_later_look_are_out_of_all_games():
    options = {"table": "lengths", "players": "2,3", "by": "all", "seed": 1}
    rows = tripot.simulate("ruskof", precision=0.01, **options).rows
    assert rows[0]["games"] > 400
    assert rows == tripot.simulate("ruskof", games=rows[0]["games"] // 2, **options).rows
    assert {row["out_of"] for row in rows} == {sum(row["count"] for row in rows)}


def test_pooled_rows_keep_what_all_their_cases_share_after_their_other_columns():
    options = {"games": 2, "seed": 1, "by": "all"}
    (row,) = tripot.simulate("river-rats", **options).rows
    assert list(row.items())[-2:] == [("players", 2), ("strategy", "heuristic")]
    assert "mode" not in row
    (row,) = tripot.compare("river-rats", vs="jokers=0", players="1,2", **options).rows
    assert list(row.items())[-2:] == [("mode", "normal"), ("strategy", "heuristic")]
    for by, strategies in (("seat", ["once", "greedy"]), ("all", ["once,greedy"])):
        rows = tripot.simulate("ruskof", seats="once,greedy", **options | {"by": by}).rows
        assert [row["strategy"] for row in rows] == strategies
