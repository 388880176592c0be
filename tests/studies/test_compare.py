import csv
import json

import pytest

import tripot
from tripot.studies.compare.symmetry import MOST_GAMES


@pytest.mark.parametrize(
    ("game", "same"), [("river-rats", "market_size=3"), ("ruskof", "strategy=greedy")]
)
@pytest.mark.parametrize("measure", [None, "mean_rounds"])
def test_a_compared_with_itself_differs_by_exactly_nothing(game, same, measure):
    (row,) = tripot.compare(game, vs=same, measure=measure, stop_early=True, seed=1).rows
    assert (row["difference"], row["a"]) == (0, row["b"])
    assert row["verdict"].startswith("no difference bigger than")
    assert row["games"] < 5000


def test_both_sides_are_what_simulate_finds():
    options = {"games": 100, "seed": 1}
    (row,) = tripot.compare(
        "river-rats", vs=["mode=expert", "jokers=0", "strategy=naive"], **options
    ).rows
    (a,) = tripot.simulate("river-rats", mode="normal", by="mode", **options).rows
    assert (row["a"], row["b"], row["verdict"]) == (a["win_rate"], 0, "B is lower")
    assert row["ci_low"] < row["difference"] == -row["a"] < row["ci_high"]


def test_several_rules_files_meet_one_baseline(cli, tmp_path):
    (tmp_path / "easy.toml").write_text("hidden_cards = 0")
    (tmp_path / "hard.toml").write_text("hidden_cards = 4")
    out = cli(
        "compare river-rats --vs rules=easy.toml --vs rules=hard.toml --games 50 --seed 1"
    ).out
    verdicts = [line.split("  ")[-1].strip() for line in out.splitlines() if "rules=" in line]
    assert [verdict.split(" by ")[0] for verdict in verdicts] == ["easier", "harder"]


def test_in_ruskof_another_strategy_takes_the_chosen_seat_alone():
    (row,) = tripot.compare(
        "ruskof", vs="strategy=random", players=3, seat=2, games=2000, seed=1
    ).rows
    alone = tripot.simulate("ruskof", seats="greedy,random,greedy", games=2000, seed=1).rows[1]
    assert row["b"] == alone["loss_rate"] > row["a"]


def test_ablating_jokers_for_naive_changes_nothing_and_the_rest_is_ranked():
    options = {"strategy": "naive", "measure": "mean_rounds", "games": 500, "seed": 1}
    rows = tripot.compare("river-rats", ablate=True, **options).rows
    effects = {row["change"]: row["difference"] for row in rows}
    assert (len(effects), effects["jokers"], rows[0]["change"]) == (17, 0, "heart_ability")
    assert list(map(abs, effects.values())) == sorted(map(abs, effects.values()), reverse=True)


def test_ablation_leaves_out_what_is_off_already():
    rows = tripot.compare("ruskof", ablate=True, set="fair_play=no", games=100, seed=1).rows
    assert {row["change"] for row in rows} == {
        "follower_stop",
        "next_leader",
        "max_throws",
        "values",
    }


def test_an_effect_that_stopped_its_run_is_measured_again():
    (row,) = tripot.compare("river-rats", vs="hidden_cards=3", stop_early=True, seed=1).rows
    assert row["games"] < 1000
    assert row["fresh_low"] < row["fresh_difference"] < 0
    assert row["fresh_difference"] != row["difference"]


def test_sides_that_are_the_same_are_warned_of():
    def warnings(**options):
        return tripot.compare("river-rats", games=2, seed=1, **options).meta["warnings"]

    assert warnings(vs="market_size=3,4") == [
        "A and B are the same: market_size=3 changes nothing there"
    ]
    (warning,) = warnings(vs="expert.jokers=1", mode="normal,expert")
    assert warning.startswith("A and B are the same for mode=normal ")
    assert warnings(vs="market_size=4") == []


def test_two_spellings_of_one_setting_both_count():
    rows = tripot.compare("river-rats", vs=["market_size=2", "Market-Size=4"], games=2, seed=1).rows
    assert [row["change"] for row in rows] == ["market_size=2", "market_size=4"]


def test_like_players_are_said_to_pay_alike_and_what_does_move_is_shown():
    options = {"games": 3000, "seed": 1}
    result = tripot.compare("ruskof", vs="max_throws=1", **options)
    (length,), (skill,) = (sheet["rows"] for sheet in result.meta["sheets"])
    (rounds,) = tripot.compare("ruskof", vs="max_throws=1", measure="mean_rounds", **options).rows
    outsider = tripot.simulate("ruskof", seats="once,solver", **options).rows[0]
    assert (length["difference"], length["ci_low"]) == (rounds["difference"], rounds["ci_low"])
    assert (skill["a"], skill["verdict"]) == (outsider["loss_rate"], "B is lower")
    assert skill["b_low"] < 0.5 < skill["b_high"]
    assert result.meta["played"] == 3000
    assert "pay alike under any rules" in str(result)
    assert "What skill is worth" in str(result)


def test_the_side_games_are_bounded_and_the_outsider_is_never_one_of_the_players():
    result = tripot.compare("ruskof", vs="pot=5", strategy="once", games=MOST_GAMES + 1, seed=1)
    (skill,) = result.meta["sheets"][1]["rows"]
    assert (skill["outsider"], skill["among"], skill["games"]) == ("once", "solver", MOST_GAMES)


def test_skill_is_worth_more_without_token_values_whoever_plays():
    options = {"ablate": True, "players": 4, "set": "pot=7", "games": 200, "seed": 1}
    usual, strong = (tripot.compare("ruskof", strategy=s, **options) for s in ("greedy", "solver"))
    rows, of_solver = (result.meta["sheets"][1]["rows"] for result in (usual, strong))
    (values,) = (row for row in rows if row["change"] == "values")
    assert values["verdict"] == "B is higher"
    assert [row["difference"] for row in rows] == [row["difference"] for row in of_solver]
    assert "greedy plays for tokens alone" in usual.meta["warnings"][0]
    assert strong.meta["warnings"] == []


@pytest.mark.parametrize(
    "options",
    [
        {"vs": "players=3"},
        {"vs": "strategy=once"},
        {"vs": "pot=5", "seats": "once,greedy"},
        {"vs": "pot=5", "measure": "comebacks"},
    ],
)
def test_unlike_players_are_not_said_to_pay_alike(options):
    assert "alike" not in str(tripot.compare("ruskof", games=10, seed=1, **options))


def test_a_mistyped_mode_is_named_wherever_its_rules_are_used(tmp_path):
    (file := tmp_path / "typo.toml").write_text("[modes.expret]\njokers = 5")
    options = {"mode": "expert", "games": 1, "seed": 1}
    for result in (
        tripot.compare("river-rats", vs={"rules": file}, **options),
        tripot.sweep("river-rats", vary={"rules": [file, "retail"]}, **options),
        tripot.simulate("river-rats", rules=file, **options),
    ):
        assert sum("[modes.expert]" in warning for warning in result.meta["warnings"]) == 1


def test_a_difference_that_can_only_be_luck_gets_no_direction():
    result = tripot.compare("ruskof", vs="fair_play=no", players=4, games=2000, seed=1)
    misled = [row for row in result.rows if row["ci_low"] > 0 or row["ci_high"] < 0]
    assert {row["verdict"] for row in misled} == {"only luck"}
    assert str(result).count("  only luck") == len(result.rows)
    drawn = {axes.get_xlabel() for figure in result.figures().values() for axes in figure.axes}
    assert {label.split()[2] for label in drawn} == {"mean", "outsider's"}


@pytest.mark.parametrize("seats", ["greedy,greedy", "once,greedy"])
def test_other_studies_say_when_the_rules_cannot_move_their_rate(seats):
    options = {"seats": seats, "vary": "pot=5,7", "games": 10, "seed": 1}
    for result in (
        tripot.sweep("ruskof", **options),
        tripot.balance("ruskof", target=0.5, **options),
    ):
        assert any("is luck" in note for note in result.meta["notes"]) == ("once" not in seats)


def test_each_ablation_gives_the_value_that_it_tried():
    options = {"edition": "classic", "measure": "mean_rounds", "games": 5, "seed": 1}
    rows = tripot.compare("ruskof", ablate=True, **options).rows
    tried = {row["change"]: row["set_to"] for row in rows}
    assert tried.pop("ranking")[:2] == ["421", "111"]
    assert tried == {
        "fair_play": False,
        "follower_stop": "free",
        "next_leader": "giver",
        "max_throws": 1,
        "values": 1,
    }


def test_the_other_tables_can_be_had_as_csv(cli):
    line = "compare ruskof --vs pot=5 --games 20 --seed 1"
    sheets = json.loads(cli(f"{line} --format json").out)["meta"]["sheets"]
    for name, sheet in zip(("length", "skill"), sheets, strict=True):
        (row,) = csv.DictReader(cli(f"{line} --format csv --table {name}").out.splitlines())
        assert row == {column: str(value) for column, value in sheet["rows"][0].items()}
    for flags, cause in {
        "--table skill": "needs --format csv",
        "--format csv --table skil": 'did you mean "skill"',
        "--format csv --table skill --measure taps": 'has no table "skill"',
    }.items():
        status, _, err = cli(f"{line} {flags}")
        assert (status, cause in err) == (2, True)
