"""The tables that look into single games: `games`, `losses` and the percentiles of `lengths`."""

import io
from collections import Counter

import numpy as np
import pandas as pd
import pytest

import tripot
from support import SAMPLES
from tripot.config.errors import InputError


def games_of(game, **options):
    return tripot.simulate(game, table="games", seed=3, **options).to_frame()


def test_river_rats_games_add_up_to_the_usual_rows():
    options = {"strategy": "naive", "games": 2500, "mode": "intro,expert", "order": "clubs-any"}
    usual = tripot.simulate("river-rats", seed=3, **options).to_frame()
    each, labels = games_of("river-rats", **options), ["mode", "first_rat", "second_rat"]
    shared = ["wins", "rounds", "rounds_won", "first_rat_beaten", "first_rat_rounds_won"]
    sums = each.groupby(labels, sort=False)[shared].sum()
    assert sums.values.tolist() == usual[shared].values.tolist()
    assert list(each["game"]) == list(range(1, 2501)) * 6
    assert list(each["result"] == "won") == list(each["wins"] == 1)


def test_ruskof_games_add_up_and_an_empty_seat_is_empty():
    each = games_of("ruskof", players="2,3", games=300)
    for row in tripot.simulate("ruskof", players="2,3", games=300, seed=3).rows:
        own = each[each["players"] == row["players"]]
        paid = (own["result"] == f"seat {row['seat']} pays").sum()
        assert paid == own[f"lost_{row['seat']}"].sum() == row["losses"]
    assert each["lost_3"].isna().sum() == 300
    (row,) = tripot.simulate("ruskof", games=300, seed=3, measure="mean_throws").rows
    assert row["mean_throws"] == pytest.approx(each["throws"][:300].mean())


def test_throws_are_those_of_the_told_session():
    options = {"set": "pot=1", "strategy": "once"}
    for row in games_of("ruskof", games=40, **options).itertuples():
        if not (row.playoffs or row.tied_rounds):
            opening = row.throws - 2 * row.rounds
            assert opening >= 2 and opening % 2 == 0


def test_a_designers_games_have_their_winners_and_negative_scores():
    each = games_of(SAMPLES / "chips.py", games=200)
    rows = tripot.simulate(SAMPLES / "chips.py", games=200, seed=3).rows
    assert [(each["result"] == f"won by seat {n}").sum() for n in (1, 2)] == [
        r["wins"] for r in rows
    ]
    assert each["score_1"].mean() == pytest.approx(rows[0]["mean_score"])
    assert each["score_1"].min() == -2


def test_an_audiences_games_add_up_and_can_be_played_again():
    options = {"audience": SAMPLES / "audience.toml", "mode": "normal", "order": "clubs-hearts"}
    each = games_of("river-rats", games=40, **options)
    (row,) = tripot.simulate("river-rats", games=40, seed=3, **options).rows
    assert (len(each), each["rounds"].sum()) == (40, row["rounds"])
    last = each.iloc[-1]
    again = {"strategy": last["member"], "seed": int(last["seed"]), "game": int(last["game"])}
    record = tripot.play("river-rats", mode="normal", order="clubs-hearts", **again).meta["record"]
    assert (record["result"] == "win", len(record["rounds"])) == (last["wins"], last["rounds"])


@pytest.mark.parametrize("flags", ["", "--format csv --workers 1", "--semicolons"])
def test_what_is_streamed_is_what_the_rows_hold(cli, flags):
    bot = 'greedy@label="Zoé";=1'
    status, out, _ = cli(
        f"simulate ruskof --table games --games 5000 --seed 3 {flags} --strategy '{bot}'"
    )
    read = pd.read_csv(io.StringIO(out), sep=";" if "semi" in flags else ",")
    assert status == 0
    pd.testing.assert_frame_equal(read, games_of("ruskof", games=5000, strategy=bot))


def test_a_folder_gets_the_file_and_keeps_it(cli, tmp_path):
    line = "simulate ruskof --table games --games 50 --out kept --seed"
    assert cli(f"{line} 3").status == 0
    assert "--overwrite" in cli(f"{line} 4").err
    whole = tripot.simulate("ruskof", table="games", games=50, seed=3).to_csv()
    assert (tmp_path / "kept/simulate.games.csv").read_text() == whole


@pytest.mark.parametrize(
    ("options", "cause"), [({"games": 1e9}, "--out"), ({"by": "all"}, "by has no use")]
)
def test_what_cannot_be_done_is_refused_at_once(options, cause):
    with pytest.raises(InputError, match=cause):
        games_of("ruskof", **options)


def told_losses(number, options):
    record = tripot.play("river-rats", seed=3, game=number, **options).meta["record"]
    if record["result"] == "win":
        return []
    limit, rounds = options["set"]["rat_debt_limit"], record["rounds"]
    fight = 1 + sum(each["rat_debt"] >= limit for each in rounds)
    debt = rounds[-1]["rat_debt"] if rounds and rounds[-1]["rat_debt"] < limit else 0
    is_bust = not rounds or rounds[-1]["crew_debt"] < 5
    return [
        ("rat", options["order"].split("-")[fight - 1]),
        ("fight", fight),
        ("round", len(rounds) + is_bust),
        ("cause", "bust" if is_bust else "showdown"),
        ("debt_short", (3 - fight) * limit - debt),
    ]


def test_the_losses_agree_with_the_same_games_told_by_play():
    rules = {"joker_kind": "push", "starting_jokers": 2, "bust_debt": 3, "rat_debt_limit": 2}
    options = {"strategy": "random", "mode": "intro", "order": "clubs-hearts", "set": rules}
    told = Counter(part for n in range(1, 121) for part in told_losses(n, options))
    rows = tripot.simulate("river-rats", table="losses", games=120, seed=3, **options).rows
    assert {(row["aspect"], row["detail"]): row["count"] for row in rows} == told
    assert told["cause", "bust"] and told["fight", 2]
    whole = told["fight", 1] + told["fight", 2]
    assert all(r["out_of"] == whole and r["ci_low"] < r["share"] < r["ci_high"] for r in rows)


@pytest.mark.parametrize(
    "options",
    [{"precision": 0.05}, {"by": "order,mode"}, {"audience": SAMPLES / "audience.toml"}],
    ids=lambda options: next(iter(options)),
)
def test_each_aspects_shares_make_a_whole_and_are_reported(options, tmp_path):
    asked = {"mode": "expert", "order": "clubs-any", "games": 200, "seed": 1, "out": tmp_path}
    found = tripot.simulate("river-rats", table="losses", **asked | options).to_frame()
    labels = [name for name in ("second_rat", "aspect") if name in found]
    assert np.allclose(found.groupby(labels)["share"].sum(), 1)
    assert "the commonest among" in tripot.report(tmp_path).read_text("utf-8")


def test_stored_games_without_the_losses_are_not_taken_for_them(tmp_path):
    options = {"strategy": "naive", "mode": "normal", "games": 20, "seed": 1}
    tripot.simulate("river-rats", out=tmp_path, **options)
    kept = tripot.simulate("river-rats", out=tmp_path, name="b", table="losses", **options)
    assert kept.rows == tripot.simulate("river-rats", table="losses", **options).rows


def test_a_crew_that_never_loses_has_no_shares():
    rules = {"rat_debt_limit": 1, "crew_debt_limit": 20, "rats_to_beat": 1}
    found = tripot.simulate("river-rats", table="losses", mode="intro", games=2, set=rules, seed=1)
    assert {row["share"] for row in found.rows} == {None} and "bust" in str(found)


def test_lengths_give_the_median_and_the_90th_percentile():
    lengths = games_of("ruskof", players="2,4", games=999).groupby("players")["rounds"]
    found = tripot.simulate("ruskof", table="lengths", players="2,4", games=999, seed=3)
    for row, (name, share) in ((r, n) for r in found.rows for n in [("median", 0.5), ("p90", 0.9)]):
        true = np.quantile(lengths.get_group(row["players"]), share, method="inverted_cdf")
        assert row[f"{name}_low"] <= row[name] == true <= row[f"{name}_high"]
    assert "90th percentile" in str(found)
