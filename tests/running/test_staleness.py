"""Stored games are reused exactly when they are the games that would be played."""

import dataclasses
import json
import shutil
from contextlib import closing

import pytest

import tripot
from batches import tables
from support import SAMPLES, cases
from tripot.bots.strategy import Bot
from tripot.config.settings import Switch, setting
from tripot.game.registry import find_game
from tripot.running import jobs
from tripot.running.store import Store
from tripot.ruskof.game import GAME
from tripot.ruskof.rules import RuskofSettings
from tripot_strategies.river_rats import learned
from tripot_strategies.river_rats.learned import shipped

CHOOSE = """
def choose(view):
    return sorted(view.moves, key=view.expected_value)[-1 if sign() > 0 else 0]
"""
BESIDE = "from pathlib import Path\nFILE = Path(__file__).with_name('sign.txt')\n"
WAYS = {
    "a module": "from side import SIGN\ndef sign(): return SIGN",
    "a module of a module": "import nest.inner\ndef sign(): return nest.inner.SIGN",
    "a module imported late": "def sign():\n    import side\n    return side.SIGN",
    "a file": BESIDE + "_sign = int(FILE.read_text())\ndef sign(): return _sign",
    "a file read in play": BESIDE
    + "from functools import cache\n@cache\ndef sign(): return int(FILE.read_text())",
    "the environment": "import os\ndef sign(): return int(os.environ['SIGN'])",
}


@pytest.fixture
def set_sign(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "bots" / "nest").mkdir(parents=True)
    (tmp_path / "bots" / "nest" / "inner.py").write_text("from side import SIGN")

    def set_sign(sign):
        (tmp_path / "bots" / "side.py").write_text(f"SIGN = {sign:2}")
        (tmp_path / "bots" / "sign.txt").write_text(f"{sign:2}")
        monkeypatch.setenv("SIGN", str(sign))

    set_sign(1)
    return set_sign


def simulate(bot="bots/bot.py", games=100, **options):
    seats = [f"{bot}@compiled=no", "greedy"]
    return tripot.simulate("ruskof", seats=seats, games=games, seed=1, out="out", **options)


@pytest.mark.parametrize("way", WAYS)
def test_games_are_stale_once_anything_that_a_strategy_uses_changes(tmp_path, set_sign, way):
    (tmp_path / "bots" / "bot.py").write_text(WAYS[way] + CHOOSE)
    assert simulate().rows[0]["loss_rate"] < 0.65
    assert simulate().meta["played"] == 0
    before = tables(tmp_path / "out")
    set_sign(-1)
    with pytest.raises(tripot.InputError, match="--overwrite"):
        simulate(games=200)
    assert tables(tmp_path / "out") == before
    result = simulate(games=200, overwrite=True)
    assert (result.meta["played"], result.rows[0]["loss_rate"] > 0.9) == (200, True)


def test_a_file_that_changes_none_of_the_first_games_is_noticed_too(tmp_path, set_sign):
    code = WAYS["a file read in play"] + CHOOSE.replace("sign() > 0", "sign()")
    (tmp_path / "bots" / "bot.py").write_text(code)
    simulate()
    set_sign(-1)
    with pytest.raises(tripot.InputError, match=r"sign\.txt has changed"):
        simulate()


def test_overwriting_reuses_the_games_of_built_in_strategies_alone(tmp_path, set_sign):
    (tmp_path / "bots" / "bot.py").write_text(WAYS["a file"] + CHOOSE)
    assert [simulate(overwrite=True).meta["played"] for _ in range(2)] == [100, 100]
    options = {"games": 100, "seed": 1, "out": "out", "overwrite": True}
    assert [tripot.simulate("ruskof", **options).meta["played"] for _ in range(2)] == [100, 0]


def test_a_files_name_its_place_and_what_it_writes_are_no_part_of_the_key(tmp_path, set_sign):
    logs = "with FILE.with_name('log.txt').open('a') as log: log.write('x')\n"
    (tmp_path / "bots" / "bot.py").write_text(WAYS["a file"] + "\n" + logs + CHOOSE)
    simulate()
    moved = (tmp_path / "bots").rename(tmp_path / "moved")
    (moved / "bot.py").rename(moved / "other.py")
    assert simulate("moved/other.py").meta["played"] == 0


def test_an_engine_that_changed_under_the_same_version_is_caught(tmp_path, monkeypatch):
    tripot.simulate("ruskof", games=50, seed=1, out=tmp_path)
    monkeypatch.setattr("tripot.game.cases.driver.stream_of", lambda *_: 7)
    with pytest.raises(tripot.InputError, match="come out otherwise"):
        tripot.simulate("ruskof", games=50, seed=1, out=tmp_path)
    assert tripot.simulate("ruskof", games=50, out=tmp_path, overwrite=True).meta["played"] == 50


@pytest.mark.parametrize("weights", ["USUAL", "LARGE_RATS"])
def test_the_key_of_search_follows_its_weights_and_its_guide(monkeypatch, weights):
    def keys():
        names = ("learned", "search", "search@guide=heuristic")
        return [json.dumps(Bot.parse(find_game("river-rats"), name).key) for name in names]

    before = keys()
    with monkeypatch.context() as patch:
        patch.setattr(shipped, weights, SAMPLES / "chips.npz")
        assert [old == new for old, new in zip(before, keys(), strict=True)] == [False, False, True]
    monkeypatch.setattr(learned, "STRATEGY", dataclasses.replace(learned.STRATEGY, version=99))
    assert [old == new for old, new in zip(before, keys(), strict=True)][1:] == [False, True]


def test_a_new_setting_at_its_default_changes_no_key(monkeypatch):
    class Later(RuskofSettings):
        blind: Switch = setting(False, "A later rule")

    (before,) = cases("ruskof")
    key = before.key
    monkeypatch.setattr(GAME, "rulebook", dataclasses.replace(GAME.rulebook, model=Later))
    assert cases("ruskof")[0].key == key != cases("ruskof", set="blind=yes")[0].key


def test_a_new_kind_of_move_counts_zero_and_another_new_count_needs_its_games(
    tmp_path, monkeypatch
):
    job = jobs.Job(cases("ruskof")[0], 1, range(500))
    old, totals = job.columns, jobs.play(job, job.games).totals
    with closing(Store(tmp_path / "games.sqlite")) as store:
        store.add(job, job.games, totals, whole=True)
        new = old._replace(counts=("moves.9", *old.counts))
        monkeypatch.setattr(jobs, "columns_of", lambda _: new)
        wider = store.totals(job, *store.parts(job)).tolist()
        sums = dict(zip(old.sums, totals.tolist(), strict=False))
        assert wider == [sums.get(name, 0) for name in new.sums] + totals[len(old.sums) :].tolist()
        monkeypatch.setattr(
            jobs, "columns_of", lambda _: old._replace(counts=("sighs", *old.counts))
        )
        assert store.parts(job) == []


@pytest.mark.parametrize("smaller", ["--games 5", "--games 200 --table lengths"])
def test_replacing_a_larger_table_is_told_with_the_way_back(cli, tmp_path, smaller):
    cli("simulate ruskof --games 200 --out 'my results'")
    before = tables(tmp_path / "my results")
    way_back = cli(f"simulate ruskof {smaller} --out 'my results'").err.splitlines()[-1]
    again = cli(way_back.replace("tripot", "", 1) + " --format json")
    assert (json.loads(again.out)["meta"]["played"], tables(tmp_path / "my results")) == (0, before)
    assert "replaces" not in cli("simulate ruskof --games 300 --out 'my results'").err


@pytest.mark.parametrize(
    "damage", [b"", b"{", b"[1]", b'{"studies": {"pot": {}}}', b"\0" * 99, None]
)
def test_a_damaged_manifest_is_made_again(tmp_path, damage):
    folder = shutil.copytree(SAMPLES / "folder", tmp_path / "folder")
    (folder / "manifest.json").unlink() if damage is None else (
        folder / "manifest.json"
    ).write_bytes(damage)
    assert set(tripot.load(folder)) == {"modes", "pot"}
    results = tripot.run(SAMPLES / "experiment.toml", out=folder)
    assert [result.meta["played"] for result in results.values()] == [0, 0]
    assert set(json.loads((folder / "manifest.json").read_text("utf-8"))["studies"]) == set(results)


def test_a_manifest_that_is_held_open_costs_no_results(tmp_path, monkeypatch, caplog):
    from tripot.reporting.storage import folder

    def held(path, content, write=folder.write_file):
        if path.name == "manifest.json":
            raise PermissionError
        write(path, content)

    monkeypatch.setattr(folder, "write_file", held)
    tripot.simulate("ruskof", games=10, out=tmp_path)
    assert "The results are kept" in caplog.text
    assert tripot.simulate("ruskof", games=10, out=tmp_path).meta["played"] == 0


def test_a_damaged_study_is_named_and_can_be_made_again(cli, tmp_path):
    cli("simulate ruskof --games 10 --seed 1 --out out")
    file = tmp_path / "out" / "data" / "simulate.json"
    file.write_text(file.read_text("utf-8").replace('"seed": 1,', "", 1), "utf-8")
    for line in ("report out", "simulate ruskof --games 10 --out out"):
        status, _, err = cli(line)
        assert (status, err.count("\n"), '"seed" is missing' in err) == (2, 1, True)
    assert cli("simulate ruskof --games 10 --out out --overwrite").status == 0
