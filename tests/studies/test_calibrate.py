import re
from pathlib import Path

import pytest

import tripot
from tripot.game.audience_file import read_audience
from tripot.game.registry import find_game

SMALL = {"games": 600, "seed": 1}


def log(path, *games, header="players,mode,order,result,group"):
    """Each of `games` is a row with `{}` for its result, its wins and its losses."""
    rows = [
        row.format(result)
        for row, wins, losses in games
        for result in ["won"] * wins + ["lost"] * losses
    ]
    path.write_text("\n".join([header, *rows]))
    return path


def notes(result):
    return " ".join(result.meta["notes"])


def test_skill_is_the_win_rate_of_two_player_normal_games_and_the_audience_plays_like_it(tmp_path):
    file, saved = log(tmp_path / "a.csv", ("2,normal,,{},", 70, 30)), tmp_path / "testers.toml"
    whole = tripot.calibrate("river-rats", file, save=saved, games=30_000, seed=1).rows[0]
    assert whole["skill"] == pytest.approx(70, abs=5)
    assert whole["ci_high"] - whole["ci_low"] == pytest.approx(2 * 196 * 0.21**0.5 / 10, rel=0.25)
    assert (whole["expected_wins"], whole["more_games"]) == pytest.approx((70, 300), rel=0.25)
    asked = {"audience": saved, "mode": "normal", "by": "mode", "games": 150, "seed": 2}
    played = tripot.simulate("river-rats", **asked)
    assert played.rows[0]["win_rate"] == pytest.approx(0.7, abs=0.06)
    assert (played.meta["audience"]["playtests"], played.meta["warnings"]) == (100, [])


def test_a_harder_mode_makes_more_of_the_same_wins_and_each_group_has_its_skill(tmp_path):
    games = ("3,intro,clubs,{},New", 15, 35), ("3,advanced,clubs,{},Old", 15, 35)
    result = tripot.calibrate("river-rats", file := log(tmp_path / "a.csv", *games), **SMALL)
    whole, new, old, intro, advanced = result.rows
    assert (new["group"], advanced["mode"], whole["games"]) == ("New", "advanced", 100)
    assert new["ci_high"] < old["ci_low"]
    assert intro["expected_wins"] > 15 > advanced["expected_wins"]
    assert "The groups differ" in notes(result)
    alone = tripot.calibrate("river-rats", file, group="old", **SMALL).rows[0]
    assert (alone["games"], alone["skill"]) == (50, pytest.approx(old["skill"], abs=12))


def test_a_log_that_no_skill_explains_says_so_and_so_does_its_audience(tmp_path):
    games = ("2,intro,clubs,{},", 6, 84), ("2,expert,clubs,{},", 25, 5)
    saved = tmp_path / "testers.toml"
    result = tripot.calibrate("river-rats", log(tmp_path / "a.csv", *games), save=saved, **SMALL)
    assert not result.meta["explained"]
    assert "No skill explains this log. Furthest off are the expert" in notes(result)
    played = tripot.simulate("river-rats", audience=saved, mode="intro", games=1, seed=1)
    assert "no skill explains" in played.meta["warnings"][0]


@pytest.mark.parametrize(
    ("wins", "losses", "end", "says"),
    [
        (12, 0, ("ci_high", 90), "Every game was won"),
        (0, 12, ("ci_low", 5), "No game was won"),
        (2, 1, ("ci_high", 90), "So few games say little"),
    ],
)
def test_a_log_that_bounds_skill_on_one_side_says_so(tmp_path, wins, losses, end, says):
    file = log(tmp_path / "a.csv", ("2,normal,clubs,{},", wins, losses))
    result = tripot.calibrate("river-rats", file, **SMALL)
    whole = result.rows[0]
    assert (whole[end[0]], result.meta["explained"], says in notes(result)) == (end[1], True, True)
    assert whole["ci_high"] - whole["ci_low"] > (5 if wins + losses > 3 else 50)


def test_one_seed_gives_the_same_rows_for_any_workers(tmp_path):
    file = log(tmp_path / "a.csv", ("2,normal,clubs,{},", 5, 5))
    one, three = (
        tripot.calibrate("river-rats", file, workers=n, games=200, seed=1) for n in (1, 3)
    )
    assert (one.rows, one.meta) == (three.rows, three.meta)


@pytest.mark.parametrize("game", ["ruskof", "pig"])
def test_the_results_of_rivals_say_nothing_of_skill(tmp_path, game):
    file, saved = tmp_path / "a.csv", tmp_path / "testers.toml"
    file.write_text("players,winner\n2,Ann\n3,Bo\n2,abandoned\n")
    result = tripot.calibrate(game, file, save=saved)
    assert [result.rows[0][n] for n in ("games", "skill", "ci_low", "ci_high")] == [2, None, 5, 90]
    assert "say nothing about skill" in notes(result)
    assert "skill = 47.5" in saved.read_text()


def test_your_own_game_is_fitted_to_its_own_graded(tmp_path):
    asked = {"mode": "calm", "strategy": "graded@skill=30", "games": 200, "seed": 2}
    wins = tripot.simulate("lighthouse", **asked).rows[0]["wins"]
    file = log(tmp_path / "a.csv", ("2,calm,{}", wins, 200 - wins), header="players,mode,result")
    whole = tripot.calibrate("lighthouse", file, games=300, seed=1).rows[0]
    assert whole["ci_low"] < 30 < whole["ci_high"] < whole["ci_low"] + 60


def test_a_new_log_is_read_once_it_is_filled_in_and_is_never_written_over(cli):
    assert cli("calibrate river-rats --new log.csv").status == 0
    assert "holds no game" in cli("calibrate river-rats log.csv").err
    with Path("log.csv").open("a") as file:
        file.write("1 May,,2,normal,clubs,won,8,,close\n2 May,,2,normal,,unfinished,,,late\n")
    text = Path("log.csv").read_text()
    status, out, _ = cli("calibrate river-rats log.csv --games 200")
    assert (status, out.count("Columns passed over: date, notes.")) == (0, 1)
    assert "Games left out: 1 unfinished." in out
    for flags in ("--new log.csv", "log.csv --save log.csv", "--new log.xlsx", ""):
        assert cli(f"calibrate river-rats {flags}").status == 2
    assert Path("log.csv").read_text() == text


def test_an_audience_remembers_that_its_groups_differ(tmp_path):
    games, saved = (("2,rough,{},New", 8, 32), ("2,rough,{},Old", 32, 8)), tmp_path / "a.toml"
    file = log(tmp_path / "a.csv", *games, header="players,mode,result,group")

    def warnings(**options):
        tripot.calibrate("lighthouse", file, save=saved, **SMALL, **options)
        return tripot.simulate("lighthouse", audience=saved, games=1, seed=1).meta["warnings"]

    assert "differ in skill" in warnings()[0]
    assert warnings(group="new") == []


def test_players_who_beat_the_scale_are_given_no_skill_in_words_and_are_told_what_to_do(tmp_path):
    file = log(tmp_path / "a.csv", ("2,storm,{}", 59, 1), header="players,mode,result")
    told = notes(tripot.calibrate("lighthouse", file, **SMALL))
    assert "carries the difference" in told and "first strategy in your game's file" in told
    assert "win about as often" not in told


def test_every_cause_in_a_log_is_told_at_once_and_only_once(tmp_path):
    rows = ["2,hard,won,5", "2,hard,won,5", "2,calm,maybe,5", "9,calm,won,5", "2,calm,won,long"]
    (file := tmp_path / "a.csv").write_text("\n".join(["players,mode,result,moves", *rows]))
    with pytest.raises(tripot.InputError) as refusal:
        tripot.calibrate("lighthouse", file)
    assert re.findall(r"row (\d)", str(refusal.value)) == ["2", "4", "5", "6"]


def test_a_log_may_shorten_a_mode_and_hedge_a_length(tmp_path):
    def fitted(*rows):
        (file := tmp_path / "a.csv").write_text("\n".join(["players,mode,result,moves", *rows]))
        return tripot.calibrate("lighthouse", file, games=50, seed=1).rows

    typed = fitted(
        "2,Rou.,won,~9", "2,sto,lost,about 12", "2,calm,won,8ish", "2,calm,didn't finish,"
    )
    assert typed == fitted("2,rough,won,9", "2,storm,lost,12", "2,calm,won,8")


def test_an_audience_warns_once_the_strategy_that_it_was_made_from_is_edited(tmp_path):
    game, saved = tmp_path / "mine.py", tmp_path / "a.toml"
    tripot.games(new=("lighthouse", game))
    file = log(tmp_path / "a.csv", ("2,rough,{}", 5, 5), header="players,mode,result")
    tripot.calibrate(f"{game}@compiled=no", file, save=saved, games=1, seed=1, workers=1)

    def is_warned_of(old, new):
        text = game.read_text()
        assert old in text
        game.write_text(text.replace(old, new))
        cautions = read_audience(find_game(f"{game}@compiled=no"), saved).cautions
        return any("calibrate again" in caution for caution in cautions)

    assert not is_warned_of('setting(8, "Ships', 'setting(9, "Ships')
    assert not is_warned_of("its highest card that is safe", "a safe card")
    assert not is_warned_of("    fitting = ", "    # Safe ones.\n    fitting = ")
    assert is_warned_of("max(fitting)", "min(fitting)")
