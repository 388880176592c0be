"""What release 1.0.0 stored still opens, and what its users typed and called still works."""

import json
import shutil

import numpy as np
import pytest

import tripot
from batches import saved_games
from release.samples import (
    check_folder,
    check_surface,
    holds,
    stored_rows,
    unpacked,
    untyped,
    without_intervals,
)
from release.v1_0 import usage
from support import SAMPLES

RELEASE = SAMPLES / "1.0.0"
ANSWERS, GAMES, SURFACE = (
    json.loads((RELEASE / f"{name}.json").read_text()) for name in ("answers", "games", "surface")
)
FOLDERS = ("rats", "bar", "networks", "doubtful", "stopped")


@pytest.fixture(autouse=True)
def among_the_samples(tmp_path, monkeypatch):
    shutil.copytree(RELEASE, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("folder", FOLDERS)
def test_a_folder_opens_whole_and_is_reported_on(folder):
    check_folder(folder, stored_rows(RELEASE / folder))


@pytest.mark.parametrize("folder", ["rats", "bar"])
def test_a_folder_carries_on_without_playing_its_games_again(folder):
    results, old = tripot.run(f"{folder}.toml", out=folder), stored_rows(RELEASE / folder)
    balance = results.pop("balance")
    if precise := results.pop("precise", None):
        # The release stopped with one side of its interval beyond the precision.
        assert precise.meta["played"] == precise.rows[0]["games"] - old["precise"][0]["games"] < 99
    for name, result in results.items():
        assert (name, result.meta["played"]) == (name, 0)
        assert holds(result.rows, without_intervals(old[name]))
    # Its search is in the folder, but it may measure its finalists further.
    anew = tripot.run(f"{folder}.toml", out="anew")["balance"]
    assert balance.rows == anew.rows
    assert balance.meta["played"] < anew.meta["played"]
    assert {row["changes"] for row in balance.rows} == {row["changes"] for row in old["balance"]}


def test_games_of_a_file_that_reads_another_are_in_doubt():
    with pytest.raises(tripot.InputError, match="--overwrite"):
        tripot.run("doubtful.toml", out="doubtful")
    (result,) = tripot.run("doubtful.toml", out="doubtful", overwrite=True).values()
    assert (result.meta["played"], result.rows) == (50, stored_rows(RELEASE / "doubtful")["tabled"])


def test_a_dry_run_finds_the_stored_games_and_leaves_their_format(tmp_path):
    rows = tripot.run("bar.toml", out="bar", dry_run=True)["dry-run"].rows
    assert [row["to_play"] for row in rows if row["kind"] != "balance"] == [0] * 5
    store = "bar/data/games.sqlite"
    assert (tmp_path / store).read_bytes() == (RELEASE / store).read_bytes()


def test_a_stopped_run_plays_only_what_is_left(tmp_path):
    saved = saved_games(tmp_path / "stopped")
    assert 100 < saved < 6100
    results = tripot.run("stopped.toml", out="stopped")
    assert sum(result.meta["played"] for result in results.values()) == 6300 - saved
    seed = json.loads((RELEASE / "stopped/manifest.json").read_text())["studies"]["halfway"]["seed"]
    options = results["halfway"].meta["options"] | {"seed": seed}
    assert results["halfway"].rows == tripot.simulate("river-rats", **options).rows


def test_games_of_an_older_learned_or_search_are_not_mixed_with_todays():
    with pytest.raises(tripot.InputError, match="--overwrite"):
        tripot.run("networks.toml", out="networks")
    results = tripot.run("networks.toml", out="networks", overwrite=True)
    for result in results.values():
        assert result.meta["played"] == sum(row["games"] for row in result.rows)


@pytest.mark.parametrize(
    ("game", "file"), [("river-rats", "rules.toml"), ("ruskof", "house-rules.toml")]
)
def test_printed_rules_files_are_the_rules_that_they_were_printed_from(game, file):
    printed, given = (
        tripot.simulate(game, rules=name, games=3, seed=1) for name in (f"printed-{file}", file)
    )
    assert (printed.meta["rules"], printed.rows) == (given.meta["rules"], given.rows)


def test_the_weights_play_as_well_as_they_did():
    """They won 91.8% of 24,000 such games."""
    options = {"mode": "normal", "by": "all", "games": 200, "seed": 1}
    result = tripot.simulate("river-rats", strategy="learned@weights=weights.npz", **options)
    assert result.rows[0]["ci_low"] < 0.918 < result.rows[0]["ci_high"]
    assert not result.meta["warnings"]


def test_an_unfinished_training_carries_on():
    """It is the released weights in single precision, with Adam's averages and a plan."""
    arrays = dict(np.load("weights.npz"))
    about = json.loads(arrays.pop("about").tobytes())
    size = sum(layer.size for layer in arrays.values())
    about |= {"plan": [sorted(about["trained_on"]), None, 300, 0, 0.0], "step": 299}
    about["stages"] = [[5, 10]] * 9 + [[0, 0]]
    with open("mine.npz.unfinished", "wb") as file:  # noqa: PTH123
        np.savez(
            file,
            about=np.frombuffer(json.dumps(about).encode(), np.uint8),
            mean=np.zeros(size, np.float32),
            square=np.ones(size, np.float32),
            **{name: layer.astype(np.float32) for name, layer in arrays.items()},
        )
    rows = tripot.train("river-rats", out="mine.npz", games=300 * 512).rows
    assert [row["games"] for row in rows[:9]] == [10] * 9
    assert 400 < rows[9]["games"] <= 512
    assert rows[9]["win_rate"] > 0.6
    options = {"strategy": "learned@weights=mine.npz", "mode": "normal", "by": "all"}
    assert tripot.simulate("river-rats", games=20, seed=1, **options).rows[0]["win_rate"] > 0.8


@pytest.mark.parametrize("line", [*usage.SAME_ROWS, *usage.SAME_COLUMNS, *usage.ON_A_CLUSTER])
def test_a_command_gives_the_columns_and_rows_that_it_gave(cli, line):
    status, out, err = cli(f"{line} --format json")
    assert status == 0, out + err
    rows, old = json.loads(out)["rows"], ANSWERS[line]
    assert set(old["columns"]) <= {name for row in rows for name in row}
    if "rows" in old:
        old_rows = unpacked(old)
        exact_intervals = "compare" not in line and "tallies" not in line and "mean" not in line
        assert holds(rows, old_rows if exact_intervals else without_intervals(old_rows))


def test_the_commands_that_print_no_table(cli, tmp_path):
    assert [cli(line).status for line in usage.WITH_NO_ROWS] == [0, 0]
    assert "<h1>Both</h1>" in (tmp_path / "page.html").read_text("utf-8")


def test_every_flag_is_typed_above():
    assert untyped(SURFACE["flags"], [*ANSWERS, *usage.WITH_NO_ROWS]) == []


def test_every_name_argument_and_setting_is_still_there():
    check_surface(SURFACE, usage.MODULES)


def test_a_program_of_the_release(tmp_path):
    shared = {"games": 20, "seed": 1, "out": tmp_path / "mine"}
    results = [
        tripot.simulate("river-rats", mode=["normal"], set={"jokers": 1}, **shared),
        tripot.compare("ruskof", vs={"strategy": "once"}, stop_early=True, **shared),
        tripot.sweep("ruskof", vary={"pot": [5, 7]}, **shared),
        tripot.balance("ruskof", target=0.5, vary={"pot": [5]}, **shared),
    ]
    keys = "version tripot kind game engine seed edition rules strategies options command seconds"
    for result in results:
        assert isinstance(result, tripot.Result)
        assert {*keys.split(), "played", "notes", "warnings"} <= set(result.meta)
        assert len(result.to_frame()) == len(result.to_csv().splitlines()) - 1 == len(result.rows)
        assert json.loads(result.to_json())["rows"] == result.rows
        assert result.figures()
    assert {"above", "below", "spread"} <= set(results[0].meta["pooled"][0])
    assert {"passed", "rules_file"} <= set(results[3].meta)
    assert tripot.load(tmp_path / "mine")["sweep"].attrs["seed"] == 1
    assert tripot.report(tmp_path / "mine", out="a.html", title="A").name == "a.html"
    assert {"record", "story"} <= set(tripot.play("ruskof", seed=1, game=2).meta)
    assert tripot.replay(file="records.jsonl").meta["passed"]
    assert tripot.hand(cards="Ah Kh Qh Jh Th", vs="2c 2d 2h 3s 3d").rows[0]["result"] == "wins"
    assert tripot.strategies(game="ruskof", new="new.py").rows == []
    assert "pot = 21" in tripot.rules(game="ruskof").meta["rules_file"]
    assert list(tripot.run(file="bar.toml", dry_run=True)) == ["dry-run"]
    assert issubclass(tripot.InputError, ValueError)
    assert issubclass(tripot.RunError, RuntimeError)


@pytest.mark.parametrize("options", usage.SEEDED, ids=lambda options: options["strategy"])
def test_a_seed_gives_the_games_that_it_gave(options):
    assert usage.digests(options, GAMES["measures"][options["game"]]) == GAMES[json.dumps(options)]
