import re

import pytest

import tripot
from modelled import NO_OTHERS
from tripot.console.progress import Progress

MODES = ["intro", "normal", "advanced", "expert"]


def rates(seed, **options):
    rows = tripot.simulate("river-rats", by="mode", games=1200, seed=seed, **options).rows
    return {row["mode"]: row["win_rate"] for row in rows}


def check(tmp_path, changes, modes, **options):
    """Aim at the win rates of changed rules, and measure what was saved with another seed."""
    targets, file = rates(100, mode=modes, set=changes), tmp_path / "found.toml"
    result = tripot.balance(
        "river-rats", target=targets, save=file, seed=1, top=1, **options, **NO_OTHERS
    )
    assert result.meta["passed"]
    assert rates(200, mode=modes, rules=file) == pytest.approx(targets, abs=0.02)
    return result


@pytest.mark.slow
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


@pytest.mark.slow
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


@pytest.mark.slow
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
    line += " --weak none --strong none"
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
        **NO_OTHERS,
    )
    assert result.rows[0]["changes"] == "club_ability_size=0"
    assert result.meta["before"][0]["spread_low"] > 0.05


def test_the_result_is_the_same_for_any_workers():
    options = {"measure": "mean_rounds", "target": 12, "tolerance": 0.3, "trials": 60, "seed": 1}
    assert (
        tripot.balance("ruskof", workers=1, **options).rows
        == tripot.balance("ruskof", workers=3, **options).rows
    )


def test_noise_does_not_pass(cli):
    """Every pot gives exactly 50%."""
    status, out, _ = cli("balance ruskof --target 54% --games 400 --vary pot=5..30 --seed 6")
    assert status == 1
    assert "too close to tell" in out and "Too few games to tell" in out
    assert 30_000 < int(re.search(r"--games\s(\d+)\swould\sdo", out)[1]) < 50_000


def test_a_rate_just_outside_the_tolerance_seldom_passes_and_the_listed_figure_is_unbiased():
    options = {"target": 0.551, "tolerance": 0.05, "games": 400, "vary": "pot=5..12", "workers": 1}
    results = [tripot.balance("ruskof", seed=seed, top=1, **options) for seed in range(40)]
    assert sum(result.meta["passed"] for result in results) <= 3
    assert sum(result.rows[0]["loss_rate"] for result in results) / 40 < 0.506


def test_the_listed_figures_are_those_of_a_third_seed_and_only_the_first_is_played_on():
    options = {"target": 0.53, "tolerance": 0.052, "games": 400, "vary": "pot=5..7", "seed": 2}
    result = tripot.balance("ruskof", **options)
    seed = result.meta["report_seed"]
    assert seed not in (2, result.meta["fresh_seed"])
    assert [row["games"] for row in result.rows] == [3600, 400, 400, 400]
    for row in result.rows:
        same = tripot.simulate("ruskof", set={"pot": row["pot"]}, games=row["games"], seed=seed)
        inside = row["ci_low"] >= 0.478 and row["ci_high"] <= 0.582
        assert row["loss_rate"] == same.rows[0]["loss_rate"]
        assert row["within_tolerance"] == inside == (row["verdict"] == "within the tolerance")


def test_orders_are_not_called_even_on_too_few_games():
    options = {"even": "orders", "target": 0.7, "tolerance": 0.4, "vary": "jokers=2", "games": 20}
    result = tripot.balance("river-rats", mode="intro", seed=1, **options, **NO_OTHERS)
    assert (result.meta["passed"], result.rows[0]["verdict"]) == (False, "too close to tell")


def test_a_measure_that_never_occurred_is_not_confirmed(cli):
    status, out, _ = cli(
        "balance river-rats --strategy naive --measure second_rat_round_win_rate --target 0.5 "
        "--vary hidden_cards=2,3 --games 2 --confirm random --seed 1"
    )
    assert status == 1
    assert "Too few games to tell" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("balance ruskof --target 35% --tolerance 2", "tolerance 2 is ambiguous; write 2% or 0.02"),
        ("balance river-rats --even orders --spread 0.5", "spread 0.5 is ambiguous"),
        ("compare ruskof --vs pot=5 --margin 1", "margin 1 is ambiguous; write 1% or 0.01"),
        ("balance ruskof --target 0,35", "has a comma, which separates values; write 0.35"),
        ("balance river-rats --mode normal,expert --target 0,1", "write 0.1"),
        ("balance river-rats --target normal=0.6,expert=0,35", 'the comma in "0,35"'),
        ("balance ruskof --measure mean_rounds --target 7,5", "write 7.5"),
        ("balance river-rats --target normal=0.6,Normal=0.3", '"normal" is given twice'),
        ("balance river-rats --target advanced=0.6 --target avancé=0.3", "is given twice"),
    ],
)
def test_an_ambiguous_aim_is_refused(cli, line, cause):
    status, _, err = cli(line)
    assert status == 2
    assert cause in err


def test_no_setting_to_vary_is_dropped_unsaid():
    vary = ["hidden_cards=1", "normal.hidden_cards=3", "expert.jokers=0"]
    result = tripot.balance("river-rats", target=0.5, tolerance="2%", vary=vary, games=2, seed=1)
    assert {row["hidden_cards"] for row in result.rows} == {1, 2, 3}
    assert result.meta["warnings"] == ["expert.jokers is not varied, since expert is not aimed at"]


def test_progress_only_goes_forward_and_guesses_no_time_at_first(monkeypatch):
    shown = []
    monkeypatch.setattr(Progress, "show", lambda _, *stage: shown.append(stage))
    tripot.balance(
        "river-rats", target="normal=0.6,expert=0.1", vary="jokers=0..2", games=9, seed=1
    )
    texts, shares, seconds = zip(*shown, strict=True)
    texts = [re.fullmatch(r"(.*) \([\d,]+ games so far\)", text)[1] for text in texts]
    assert (texts[0], seconds[0]) == ("measuring the rules as they stand", None)
    assert "6 candidates tried" in texts
    assert list(shares) == sorted(shares)
    assert 0 < shares[-1] < 1
    assert seconds[-1] > 0
