import shutil
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import tripot
from support import SAMPLES, near
from tripot.game.audience_file import format_audience, read_audience
from tripot.game.cases.audience import Audience, Member
from tripot.game.registry import find_game

SAMPLE = SAMPLES / "audience.toml"
ONE_ROW = {"mode": "normal", "order": "hearts-spades", "seed": 1}


def audience(path, *members, game="river-rats"):
    lines = (f'[[member]]\nskill = {k}\nstyle = "{s}"\nweight = {w}\n' for k, s, w in members)
    path.write_text(f'game = "{game}"\n' + "".join(lines))
    return path


@pytest.fixture
def bar(tmp_path):
    return audience(tmp_path / "bar.toml", (10, "mixed", 3), (80, "mixed", 1), game="ruskof")


@given(st.lists(st.integers(1, 1000), min_size=1, max_size=9), st.integers(1, 10**12 - 1))
def test_the_members_share_the_games_by_weight_and_none_loses_any_as_they_grow(sizes, games):
    crowd = Audience("", tuple(Member(60, "mixed", size / sum(sizes)) for size in sizes))
    for total in (games, games % 40 + 1):
        shares, more = crowd.shares(total), crowd.shares(total + 1)
        assert sum(shares) == max(total, len(sizes))
        assert all(1 <= share <= later for share, later in zip(shares, more, strict=True))
        for share, member in zip(shares, crowd.members, strict=True):
            assert abs(share - total * member.weight) <= len(sizes)


def test_the_rate_is_the_weighted_mean_and_the_interval_reaches_the_members(tmp_path):
    file = audience(tmp_path / "two.toml", (20, "rough", 3), (80, "rough", 1))
    (row,) = tripot.simulate("river-rats", audience=file, games=2000, **ONE_ROW).rows
    bots = ["graded@skill=20@style=rough", "graded@skill=80@style=rough"]
    weak, strong = tripot.simulate("river-rats", strategy=bots, games=2000, **ONE_ROW).rows
    assert (row["games"], row["strategy"]) == (2000, "two.toml")
    assert near(row["win_rate"], 0.75 * weak["win_rate"] + 0.25 * strong["win_rate"], 1000)
    gap = strong["win_rate"] - weak["win_rate"]
    assert row["skill_doubt"] == pytest.approx(1.96 * gap * (0.75 * 0.25) ** 0.5, abs=0.07)
    assert row["ci_low"] < weak["win_rate"] < row["luck_low"] < row["luck_high"] < row["ci_high"]
    assert row["luck_high"] - row["luck_low"] < 0.05


def test_a_rare_member_plays_but_counts_only_for_its_weight(tmp_path):
    file = audience(tmp_path / "a.toml", (90, "rough", 1), (5, "rough", 1e-6))
    alone = audience(tmp_path / "b.toml", (90, "rough", 1))
    (row,) = tripot.simulate("river-rats", audience=file, games=21, **ONE_ROW).rows
    (other,) = tripot.simulate("river-rats", audience=alone, games=20, **ONE_ROW).rows
    assert (row["games"], row["win_rate"]) == (21, pytest.approx(other["wins"] / 20, abs=1e-5))


@pytest.mark.parametrize("size", [{"games": 300}, {"precision": 0.06}])
def test_one_seed_gives_the_same_rows_for_any_workers(size):
    runs = [
        tripot.simulate("river-rats", audience=SAMPLE, workers=n, **size, **ONE_ROW) for n in (1, 3)
    ]
    assert runs[0].rows == runs[1].rows


def test_precision_looks_at_luck_alone():
    result = tripot.simulate("river-rats", audience=SAMPLE, precision=0.04, **ONE_ROW)
    (row,) = result.rows
    assert row["luck_high"] - row["luck_low"] <= 0.08 < (row["ci_high"] - row["ci_low"]) / 2
    assert row["games"] < 1000
    assert "more playtests would shrink" in result.meta["notes"][-1]


def test_small_rows_and_their_differences_are_no_narrower_than_a_large_run():
    def widths(games, seed):
        asked = ONE_ROW | {"audience": SAMPLE, "games": games, "seed": seed}
        (row,) = tripot.compare("river-rats", vs="crew_debt_limit=3", **asked).rows
        return [row[f"{name}_high"] - row[f"{name}_low"] for name in ("a", "b", "ci")]

    small = [widths(120, seed) for seed in range(10)]
    assert (np.min(small, axis=0) > widths(3000, 1)).all()


def test_a_difference_is_paired_within_each_member():
    asked = {"audience": SAMPLE, "games": 400, **ONE_ROW}
    same, harder = tripot.compare("river-rats", vs="crew_debt_limit=5,3", **asked).rows
    (alone,) = tripot.simulate("river-rats", **asked).rows
    assert (same["difference"], same["skill_doubt"], same["style_doubt"]) == (0, 0, 0)
    assert (harder["a"], harder["a_low"]) == pytest.approx((alone["win_rate"], alone["ci_low"]))
    assert harder["difference"] == pytest.approx(harder["b"] - harder["a"])
    assert harder["ci_low"] < harder["luck_low"] < harder["luck_high"] < 0
    assert harder["games"] == 400


def test_stopping_early_looks_at_luck_alone_and_says_what_holds_only_on_average(tmp_path):
    file = audience(tmp_path / "two.toml", (10, "rough", 3), (90, "rough", 1))
    asked = {"audience": file, "vs": "strategy=heuristic", "stop_early": True}
    (row,) = tripot.compare("river-rats", **asked, **ONE_ROW).rows
    assert (row["games"], row["verdict"]) == (400, "B is higher, on average only")
    assert row["ci_low"] < 0 < row["luck_low"]
    assert row["b_high"] - row["b_low"] < 0.11


def test_sides_with_other_orders_count_the_games_that_were_played():
    asked = {"audience": SAMPLE, "games": 8, "seed": 1, "vs": "rats_to_beat=1"}
    (row,) = tripot.compare("river-rats", **asked).rows
    assert (row["games"], row["b_games"]) == (12 * 8, 4 * 8)


def test_a_setting_of_the_strategy_reaches_every_member():
    asked = {"audience": SAMPLE, "games": 200, "vary": "strategy.mistakes=0,1", **ONE_ROW}
    usual, blind = tripot.sweep("river-rats", **asked).rows
    assert blind["strategy"] == "audience.toml@mistakes=1.0"
    assert blind["win_rate"] < 0.05 < 0.25 < usual["win_rate"]


def test_every_table_takes_an_audience(bar):
    asked = {"audience": bar, "games": 301, "seed": 1}
    lengths = tripot.simulate("ruskof", table="lengths", **asked).rows
    tallies = tripot.simulate("ruskof", table="tallies", **asked).rows
    by_tokens = tripot.simulate("ruskof", by="seat,tokens", **asked).rows
    mean = next(row["value"] for row in tallies if row["measure"] == "mean_rounds")
    assert sum(row["share"] * row["rounds"] for row in lengths) == pytest.approx(mean)
    assert sum(row["count"] for row in lengths) == 301
    assert sum(row["games"] for row in by_tokens) == 2 * 301


def test_a_folder_keeps_the_audience_and_carries_on_as_an_unbroken_run(cli):
    Path("study").mkdir()
    shutil.copy(SAMPLE, "study/testers.toml")
    for games in (7, 12):
        Path("study/s.toml").write_text(
            '[[study]]\nname = "a"\ngame = "river-rats"\nmode = "normal"\nseed = 1\n'
            f'audience = "testers.toml"\ngames = {games}\n'
        )
        assert tripot.run("study/s.toml", out="out", dry_run=True)["dry-run"].rows[0]["rows"] == 12
        result = tripot.run("study/s.toml", out="out")["a"]
    assert result.meta["played"] == 12 * 5
    assert cli(result.meta["command"][7:] + " --format csv").out == result.to_csv()
    audience(Path("study/testers.toml"), (60, "rough", 1))
    assert "--overwrite" in cli("run study/s.toml --out out").err
    stored = tripot.load("out")["a"].attrs["audience"]
    assert (stored["playtests"], stored["skill"]) == (24, pytest.approx(48))
    assert stored["members"][0] == {"skill": 30, "style": "careless", "weight": 0.1}


def test_a_file_gives_the_same_audience_however_it_is_written(tmp_path):
    game, file = find_game("river-rats"), tmp_path / "audience.toml"
    sample = read_audience(game, SAMPLE)
    file.write_text(format_audience(game, sample))
    assert read_audience(game, file) == sample
    members = (60, "Rough", 1), (30, "ROUGH", 3), (60, "careless", 2), (30.0, "careless", 1)
    audience(file, *members, (60, "rough", 3), (90, "mixed", 0))
    assert read_audience(game, file).members == sample.members


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("version = 3", "newer"),
        ('game = "ruskof"', 'unknown game "ruskof"'),
        ("version = 1", "list the members"),
        ("skill = 60", 'unknown key "skill"'),
        ("members = [{skill = 60}, {skill = 95}]", "member 2: skill must be from 5 to 90"),
        ('members = [{skill = 60, style = "ruogh"}]', 'did you mean "rough"'),
        ("members = [{weight = 1}]", '"skill" is missing'),
        ("members = [{skill = 60, weight = -1}]", "weight must be from 0"),
        ("members = [{skill = 60, weight = 0}]", "every weight is 0"),
        ("members = [" + "{skill = 60}," * 61 + "]", "the limit is 60"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(cli, text, cause):
    Path("a.toml").write_text(text)
    status, _, err = cli("simulate river-rats --audience a.toml")
    assert (status, "a.toml: " in err, cause in err) == (2, True, True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("simulate river-rats --strategy naive", "takes the place of"),
        ("simulate river-rats --seats naive,naive", "takes the place of"),
        ("sweep river-rats --vary strategy=naive,heuristic", "leaves the audience no seat"),
        ("compare river-rats --vs strategy.skill=30", "the audience sets skill"),
    ],
)
def test_an_audience_leaves_no_choice_of_players(cli, line, cause):
    status, _, err = cli(f"{line} --audience '{SAMPLE}'")
    assert (status, cause in err) == (2, True)
