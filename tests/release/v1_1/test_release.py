"""What release 1.1.0 stored still opens, and what it added for its users still works.

The play of `learned`, `graded` and `search` may improve, so no game of theirs is pinned.
"""

import io
import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import tripot
from release.samples import (
    check_folder,
    check_surface,
    holds,
    stored_rows,
    unpacked,
    untyped,
    without_intervals,
)
from release.v1_0.usage import WITH_NO_ROWS
from release.v1_1 import usage, visit
from support import SAMPLES

RELEASE = SAMPLES / "1.1.0"
ANSWERS, GAMES, SURFACE, ROUTES, ENDINGS = (
    json.loads((RELEASE / f"{name}.json").read_text())
    for name in ("answers", "games", "surface", "routes", "endings")
)
WEIGHTS = {"mode": "normal", "by": "all", "seed": 1}


@pytest.fixture(autouse=True)
def among_the_samples(tmp_path, monkeypatch):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def plays_as_it_did(name, game, options):
    rows = usage.rows_of(game, options)
    columns = GAMES[name]["columns"]
    assert {column for row in rows for column in row} >= set(columns)
    return holds([dict.fromkeys(columns) | row for row in rows], unpacked(GAMES[name]))


@pytest.mark.parametrize("way", ["", "@compiled=no"])
@pytest.mark.parametrize("name", usage.GAMES)
def test_a_designers_game_gives_the_rows_that_it_gave(name, way):
    assert plays_as_it_did(name, name + way, usage.GAMES[name])


@pytest.mark.parametrize("way", [pytest.param("", marks=pytest.mark.slow), "@compiled=no"])
@pytest.mark.parametrize("name", usage.SHARED_GAMES)
def test_a_game_written_from_the_manual_gives_the_rows_that_it_gave(name, way):
    if not (file := usage.SHARED / name).exists():
        pytest.skip(f"{name} is not here")
    assert plays_as_it_did(name, f"{file}{way}", usage.SHARED_GAMES[name])


@pytest.mark.parametrize("line", [*usage.SAME_ROWS, *usage.HABITS, *usage.SAME_COLUMNS])
def test_a_command_gives_the_columns_and_rows_that_it_gave(cli, line):
    status, out, err = cli(f"{line} --format json")
    assert status == 0, out + err
    rows, old = json.loads(out)["rows"], ANSWERS[line]
    assert set(old["columns"]) <= {name for row in rows for name in row}
    if "rows" in old:
        figures = without_intervals(unpacked(old))
        for row in figures if line in usage.HABITS else ():
            del row["verdict"]
        assert holds([dict.fromkeys(old["columns"]) | row for row in rows], figures)


def test_every_flag_is_typed_here_or_for_the_first_release():
    earlier = [*json.loads((SAMPLES / "1.0.0/answers.json").read_text()), *WITH_NO_ROWS]
    lines = [*earlier, *ANSWERS, usage.BRIEF, usage.HINTS, usage.SERVE]
    assert untyped(SURFACE["flags"], lines) == []


def test_every_name_argument_and_setting_is_still_there():
    check_surface(SURFACE, usage.MODULES)


@pytest.mark.parametrize("folder", ["designs", "audiences"])
def test_a_folder_opens_and_is_reported_on_without_its_games_and_audiences(folder):
    for file in [*Path().glob("*.py"), *Path().glob("*.toml")]:
        file.unlink()
    check_folder(folder, stored_rows(RELEASE / folder))


def test_a_brief_is_made_from_a_stored_search(cli):
    assert cli(usage.BRIEF).status == 0
    assert "A ladder of dives" in Path("brief.html").read_text("utf-8")


def test_a_folder_carries_on_without_playing_its_games_again():
    old = stored_rows(RELEASE / "designs")
    for name, result in tripot.run("designs.toml", out="designs").items():
        assert (name, result.meta["played"]) == (name, 0)
        assert holds(result.rows, without_intervals(old[name]))


def test_a_folder_with_an_audience_is_brought_up_to_todays_bots():
    again = tripot.run("audiences.toml", out="audiences", overwrite=True)
    anew = tripot.run("audiences.toml", out="anew")
    assert set(again) == set(stored_rows(RELEASE / "audiences"))
    assert [result.rows for result in again.values()] == [result.rows for result in anew.values()]


def warnings_with(game, audience, **options):
    result = tripot.simulate(game, audience=audience, games=10, seed=1, **options)
    return " ".join(result.meta["warnings"])


def test_an_audience_keeps_its_doubts():
    told = warnings_with("river-rats", "guess.toml", mode="normal", order="hearts-spades")
    assert "no skill explains" in told
    assert "differ in skill" in told


def test_an_audience_goes_stale_only_once_the_first_strategy_is_edited():
    file = Path("dive.py")
    assert "calibrate again" not in warnings_with("dive.py@compiled=no", "divers.toml")
    file.write_text(file.read_text().replace("min(air) <= low", "min(air) < low"))
    assert "calibrate again" in warnings_with("dive.py@compiled=no", "divers.toml")


def test_printed_rats_are_the_rats_that_they_were_printed_from():
    printed, given = (
        tripot.simulate("river-rats", rules=name, games=2, seed=1)
        for name in ("printed-expansion.toml", "expansion.toml")
    )
    assert printed.rows == given.rows


def test_the_weights_play_as_well_as_they_did():
    """They won 88.8% of 12,000 such games."""
    strategy = "learned@weights=weights.npz"
    result = tripot.simulate("river-rats", strategy=strategy, games=100, **WEIGHTS)
    assert result.rows[0]["win_rate"] > 0.85
    assert not result.meta["warnings"]


def test_the_weights_are_fine_tuned():
    rows = tripot.train("river-rats", start="weights.npz", out="mine.npz", games=512, seed=5).rows
    assert rows[0]["win_rate"] > 0.5
    strategy = "learned@weights=mine.npz"
    assert (
        tripot.simulate("river-rats", strategy=strategy, games=20, **WEIGHTS).rows[0]["wins"] > 190
    )


def test_an_unfinished_training_carries_on():
    """It is the weights in single precision, with Adam's averages and a plan."""
    layers = dict(np.load("weights.npz"))
    about = json.loads(layers.pop("about").tobytes())
    about |= {"plan": [about["trained_on"], None, 300, 0, 0.0], "step": 299}
    about["stages"] = [[5, 10]] * 9 + [[0, 0]]
    arrays = {"about": np.frombuffer(json.dumps(about).encode(), np.uint8)}
    for name, layer in layers.items():
        arrays[name] = exact = layer.astype(np.float32)
        arrays[f"mean_{name}"], arrays[f"square_{name}"] = np.zeros_like(exact), np.ones_like(exact)
    np.savez(file := io.BytesIO(), **arrays)
    Path("mine.npz.unfinished").write_bytes(file.getvalue())
    rows = tripot.train("river-rats", out="mine.npz", games=300 * 512).rows
    assert [row["games"] for row in rows[:9]] == [10] * 9
    assert rows[9]["win_rate"] > 0.5


def test_a_person_plays_in_the_terminal_with_hints(cli, monkeypatch):
    monkeypatch.setattr("builtins.input", lambda _: "1")
    status, _, err = cli(usage.HINTS)
    record = json.loads(Path("hinted.jsonl").read_text("utf-8"))
    assert (status, record["seats"], record["hints"]) == (0, ["human", "steady"], True)
    assert "Hint" in err


def test_the_page_is_answered_and_its_unfinished_games_go_on():
    with visit.serving() as ask:
        replies = visit.tour(ask)
        records = {table: visit.finish(ask, table) for table in ENDINGS}
    # That release showed a hand to whoever opened a game of several people.
    corrected = {"table": ROUTES["table"] | {"viewer": None}}
    for route, old in (ROUTES | corrected).items():
        assert old.items() <= replies[route].items(), route
    for table, old in ENDINGS.items():
        kept = ["game", "seats"] if "graded" in old["seats"][0] else set(old) - {"version"}
        assert {key: records[table][key] for key in kept} == {key: old[key] for key in kept}
    assert tripot.replay(visit.RECORDS, game="dive.py").meta["passed"]


def test_a_program_of_the_release():
    fit = tripot.calibrate("dive.py", log=Path("dive-log.csv"), games=100, seed=1)
    assert {"explained", "audience_file", "left_out", "passed_over"} <= set(fit.meta)
    assert (fit.rows[0]["games"], fit.rows[0]["wins"]) == (6, 3)
    assert [row["kind"] for row in tripot.habits("dive.py", kind=["rest"], games=9).rows] == [
        "rest"
    ]
    assert {"pig", "shut-the-box", "lighthouse"} <= {row["game"] for row in tripot.games().rows}
    assert tripot.replay("dive.jsonl", game=Path("dive.py")).meta["passed"]
    assert tripot.report("audiences", brief=True, name="ladder").exists()
    assert {"ladder", "steps", "audience"} <= set(tripot.load("audiences")["ladder"].attrs)
    rats = tripot.simulate("river-rats", mode="normal", set={"rats_to_beat": 4}, games=1, seed=1)
    assert {"third_rat", "fourth_rat"} <= set(rats.rows[0])
    result = tripot.simulate("dive.py", strategy=lambda view: view.moves[0], games=9, seed=1)
    assert [row["games"] for row in result.rows] == [9] * 3
