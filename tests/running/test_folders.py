import json
import os
import random
import shutil
import signal
import sqlite3
import subprocess
import time

import pytest

import tripot
from batches import EXPERIMENT, saved_games, tables, wait_for
from support import SAMPLES, TRIPOT, process
from tripot.reporting.storage.folder import Folder

POSIX = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals and limits")


def test_a_run_killed_at_random_moments_ends_with_the_same_files(unbroken, tmp_path):
    command = [*TRIPOT, "run", unbroken / "study.toml", "--out", tmp_path, "--workers=1"]
    chooser, unfinished = random.Random(1), 0
    for after_a_save in (False, False, True, False, True, True):
        saved = saved_games(tmp_path)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
            if after_a_save:
                wait_for(
                    lambda run=run, saved=saved: saved_games(tmp_path) > saved or run.poll() == 0
                )
            time.sleep(chooser.uniform(0, 0.2 if after_a_save else 1.5))
            run.kill()
        unfinished += saved_games(tmp_path) > 0 and len(tables(tmp_path)) < 3
    assert unfinished
    tripot.run(unbroken / "study.toml", out=tmp_path)
    assert tables(tmp_path) == tables(unbroken)


@POSIX
@pytest.mark.parametrize("strategy", ["heuristic", "search@guide=heuristic@worlds=1e6"])
def test_ctrl_c_ends_a_run_that_would_take_days(tmp_path, strategy):
    command = [
        *TRIPOT,
        "simulate",
        "river-rats",
        "--games=1e9",
        f"--strategy={strategy}",
        f"--out={tmp_path}",
    ]

    def at_a_terminal():
        """A shell's background job ignores Ctrl-C, and its children would too."""
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stderr=subprocess.PIPE, text=True, preexec_fn=at_a_terminal
    ) as run:
        try:
            if strategy == "heuristic":
                assert any("To shorten it" in line for line in run.stderr)
            else:
                wait_for((tmp_path / "manifest.json").exists)
                time.sleep(2)
            run.send_signal(signal.SIGINT)
            assert run.wait(60) == 130
            assert run.stderr.read().endswith("Stopped.\n")
        finally:
            run.kill()
    assert saved_games(tmp_path) > 0 or strategy != "heuristic"


@POSIX
def test_a_full_disk_is_a_clear_error_and_the_run_carries_on_later(unbroken, tmp_path):
    import resource

    def small_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (30_000, 30_000))

    full = process("run", unbroken / "study.toml", "--out", tmp_path, preexec_fn=small_disk)
    assert (full.returncode, "Traceback" in full.stderr) == (1, False)
    assert "cannot write" in full.stderr
    tripot.run(unbroken / "study.toml", out=tmp_path)
    assert tables(tmp_path) == tables(unbroken)


def test_more_games_or_rows_play_only_the_new_ones(tmp_path):
    def played(**options):
        return tripot.simulate("ruskof", out=tmp_path, **options).meta

    first = played(games=1000)
    assert [played(games=1000)["played"], played(games=1500)["played"]] == [0, 500]
    assert played(games=1500, players="2,3")["played"] == 1500
    fresh = tripot.simulate("ruskof", games=1500, players="2,3", seed=first["seed"])
    assert (tmp_path / "simulate.csv").read_text() == fresh.to_csv()
    assert tripot.load(tmp_path)["simulate"].equals(fresh.to_frame())


@pytest.mark.parametrize("change", ["rules", "strategy", "seed", "file", "engine"])
def test_other_results_are_never_mixed_in_or_overwritten_unasked(tmp_path, monkeypatch, change):
    (file := tmp_path / "mine.py").write_text("def choose(view):\n    return view.moves[0]")
    options = {"seats": f"{file}@compiled=no,greedy", "games": 50, "seed": 1}
    tripot.simulate("ruskof", out=tmp_path, **options)
    before = tables(tmp_path)
    options |= {
        "rules": {"set": "pot=9"},
        "strategy": {"seats": "once,once"},
        "seed": {"seed": 2},
    }.get(change, {})
    if change == "file":
        file.write_text("def choose(view):\n    return view.moves[-1]")
    if change == "engine":
        monkeypatch.setattr("tripot.ruskof.game.GAME.version", 2)
    with pytest.raises(tripot.InputError, match="--overwrite"):
        tripot.simulate("ruskof", out=tmp_path, **options)
    assert tables(tmp_path) == before
    result = tripot.simulate("ruskof", out=tmp_path, overwrite=True, **options)
    assert (result.meta["played"], result.rows) == (50, tripot.simulate("ruskof", **options).rows)


def test_a_users_own_csv_file_is_not_overwritten(tmp_path):
    (tmp_path / "simulate.csv").write_text("mine")
    with pytest.raises(tripot.InputError, match="not this study's"):
        tripot.simulate("ruskof", out=tmp_path)


def test_a_second_run_on_a_folder_in_use_is_refused(tmp_path):
    with Folder(tmp_path):
        second = process("simulate", "ruskof", "--out", tmp_path)
    assert second.returncode == 2
    assert "another run is using" in second.stderr


def test_a_csv_file_that_cannot_be_rewritten_costs_no_results(cli, tmp_path):
    cli("simulate ruskof --games 100 --out out")
    (table := tmp_path / "out" / "simulate.csv").unlink()
    table.mkdir()
    status, _, err = cli("simulate ruskof --games 200 --out out")
    assert (status, tripot.load("out")["simulate"]["games"][0]) == (1, 200)
    assert "Its results are kept" in err
    table.rmdir()
    again = cli("simulate ruskof --games 200 --out out --semicolons --format json")
    assert json.loads(again.out)["meta"]["played"] == 0
    assert table.read_text().splitlines()[1].split(";")[5].startswith("0,")


def test_the_whole_file_is_checked_before_any_game(tmp_path):
    (tmp_path / "s.toml").write_text(EXPERIMENT + "tolerence = 1")
    with pytest.raises(tripot.InputError, match=r'study 3: .*did you mean "tolerance"'):
        tripot.run(tmp_path / "s.toml", out=tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_dry_run_lists_the_work_that_is_left_and_keeps_nothing(unbroken, tmp_path):
    fresh = tripot.run(unbroken / "study.toml", out=tmp_path / "out", dry_run=True)["dry-run"].rows[
        0
    ]
    done = tripot.run(unbroken / "study.toml", out=unbroken, dry_run=True)["dry-run"].rows[0]
    assert (fresh["to_play"], done["to_play"], done["games"]) == (38_400, 0, 38_400)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    "name", ["../up", "/abs", "a\\b", "=1+1", "@x", "-x", "con", "x.", "", "a" * 61]
)
def test_a_name_cannot_leave_the_folder_or_be_a_formula(tmp_path, name):
    with pytest.raises(tripot.InputError, match="name"):
        tripot.simulate("ruskof", out=tmp_path / "out", name=name)
    assert not list(tmp_path.iterdir())


def test_the_sample_folder_of_format_1_opens_and_carries_on(tmp_path):
    folder = shutil.copytree(SAMPLES / "folder", tmp_path / "folder")
    assert {name: len(frame) for name, frame in tripot.load(folder).items()} == {
        "modes": 4,
        "pot": 2,
    }
    results = tripot.run(SAMPLES / "experiment.toml", out=folder)
    assert [result.meta["played"] for result in results.values()] == [0, 0]
    tripot.run(SAMPLES / "experiment.toml", out=tmp_path / "anew")
    assert tables(folder) == tables(SAMPLES / "folder") == tables(tmp_path / "anew")


@pytest.mark.parametrize("part", ["manifest.json", "data/pot.json", "data/games.sqlite"])
def test_a_folder_of_a_newer_format_is_refused(tmp_path, part):
    file = shutil.copytree(SAMPLES / "folder", tmp_path / "folder") / part
    if part.endswith("sqlite"):
        sqlite3.connect(file).execute("PRAGMA user_version = 9").connection.close()
    else:
        file.write_text(
            file.read_text(encoding="utf-8").replace('"version": 1', '"version": 9', 1),
            encoding="utf-8",
        )
    with pytest.raises(tripot.InputError, match="format version 9 is newer"):
        tripot.run(SAMPLES / "experiment.toml", out=tmp_path / "folder")


def test_the_sample_of_a_store_at_version_2_carries_on(tmp_path):
    shutil.copytree(SAMPLES / "store-2", tmp_path, dirs_exist_ok=True)
    result = tripot.simulate("ruskof", games=150, seed=1, out=tmp_path)
    assert result.meta["played"] == 50
    assert result.rows == tripot.simulate("ruskof", games=150, seed=1).rows
