import pytest

import tripot

MODES = ["intro", "normal", "advanced", "expert"]


def rates(seed, **options):
    rows = tripot.simulate("river-rats", by="mode", games=1200, seed=seed, **options).rows
    return {row["mode"]: row["win_rate"] for row in rows}


def check(tmp_path, changes, modes, **options):
    """Aim at the win rates of changed rules, and measure what was saved with another seed."""
    targets, file = rates(100, mode=modes, set=changes), tmp_path / "found.toml"
    result = tripot.balance("river-rats", target=targets, save=file, seed=1, top=1, **options)
    assert result.meta["passed"]
    assert rates(200, mode=modes, rules=file) == pytest.approx(targets, abs=0.02)
    return result


def test_a_small_space_is_searched_whole(tmp_path):
    result = check(
        tmp_path,
        {"hidden_cards": 1},
        ["expert"],
        vary=["hidden_cards=0..3", "market_size=2..4"],
        games=1200,
    )
    assert result.meta["before"][0]["tried"] == 12
    assert result.rows[0]["changes"] == "hidden_cards=1"
    assert rates(1, mode="normal", rules=tmp_path / "found.toml") == rates(1, mode="normal")


def test_a_space_of_over_ten_thousand(tmp_path):
    vary = {
        "hidden_cards": "0..4",
        "face_up_cards": "3..7",
        "market_size": "1..6",
        "starting_jokers": "0..2",
    }
    vary |= {"crew_debt_limit": "3..8", "rat_debt_limit": "3..8"}
    result = check(
        tmp_path,
        {"hidden_cards": 1, "crew_debt_limit": 7},
        ["expert"],
        vary=vary,
        trials=100,
        games=2000,
    )
    assert result.meta["before"][0]["space"] > 10_000 > 100 >= result.meta["before"][0]["tried"]
    assert len(result.rows[0]["changes"].split()) <= 2


def test_a_target_for_each_of_four_modes_is_saved_as_one_file(tmp_path):
    changes = {
        "intro.hidden_cards": 1,
        "normal.rat_debt_limit": 4,
        "advanced.hidden_cards": 1,
        "expert.hidden_cards": 0,
    }
    # The targets are estimates too, so the tolerance leaves room for their error.
    vary = ["hidden_cards=0..2", "rat_debt_limit=4,5"]
    check(tmp_path, changes, MODES, vary=vary, games=1200, tolerance=0.015)


def test_an_impossible_target_is_reported_as_such(cli, tmp_path):
    line = "balance river-rats --mode expert --target 95% --vary market_size=2..4 --games 100"
    status, out, _ = cli(f"{line} --seed 1 --save found.toml")
    assert status == 1
    assert "No candidate for expert is within the tolerance" in out
    assert "market_size=4" in out
    assert not (tmp_path / "found.toml").exists()


def test_rules_that_meet_the_target_already_are_left_alone():
    best = tripot.balance("ruskof", target=0.5, seed=1, top=2, trials=30).rows[0]
    assert (best["changes"], best["within_tolerance"]) == ("none", True)


def test_another_measure_and_a_second_strategy():
    target = tripot.solve("ruskof", set="pot=33").meta["charge_rounds"]
    options = {"measure": "charge_rounds", "tolerance": 0.1, "vary": "pot=5..60", "confirm": "once"}
    best = tripot.balance("ruskof", target=target, seed=1, **options).rows[0]
    assert (best["changes"], best["confirmed"]) == ("pot=33", "yes")


def test_evening_out_the_orders_undoes_what_made_them_uneven():
    options = {
        "mode": "intro",
        "set": "club_ability=true",
        "vary": ["club_ability_size=0..3", "market_size=3,4"],
    }
    result = tripot.balance(
        "river-rats",
        even="orders",
        target=0.72,
        tolerance=0.1,
        games=1500,
        seed=1,
        top=1,
        **options,
    )
    assert result.rows[0]["changes"] == "club_ability_size=0"
    assert result.meta["before"][0]["spread_low"] > 0.05


def test_the_result_is_the_same_for_any_workers():
    options = {"measure": "mean_rounds", "target": 12, "tolerance": 0.3, "trials": 60, "seed": 1}
    assert (
        tripot.balance("ruskof", workers=1, **options).rows
        == tripot.balance("ruskof", workers=3, **options).rows
    )
