import json
import shutil
from pathlib import Path

import pytest

import tripot
from support import SAMPLES, write_records
from tripot.game.registry import find_game

GAME, RECORDS = "dive.py@compiled=no", "records-3.jsonl"
EDITS = {
    "default": ("setting(11,", "setting(5,"),
    "mode": ('"wreck": 13, "rests": 1', '"wreck": 5, "rests": 0'),
    "new setting": ("class Rules:\n", 'class Rules:\n    tide = setting(1, "Unused", 0, 2)\n'),
    "renamed mode": ('"trench"', '"abyss"'),
}


@pytest.fixture(autouse=True)
def beside_the_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for file in (RECORDS, "1.1.0/dive.py", "1.1.0/dive.jsonl"):
        shutil.copy(SAMPLES / file, tmp_path)


def edit(old, new):
    text = Path("dive.py").read_text()
    assert old in text
    Path("dive.py").write_text(text.replace(old, new))


def stored():
    return [json.loads(line) for line in Path(RECORDS).read_text().splitlines()]


def problems(file):
    return [row["problem"] for row in tripot.replay(file, game=GAME).rows]


def test_a_record_holds_every_setting_and_the_digest_of_its_code():
    record = tripot.play(GAME, mode="reef", set="rests=1", seed=1).meta["record"]
    assert (record["settings"], record["rules"]) == ({"rests": 1}, {"wreck": 11, "rests": 1})
    assert record["code"] == find_game(GAME).version


@pytest.mark.parametrize("change", EDITS)
def test_a_game_replays_and_is_reviewed_under_the_rules_that_it_was_played_with(change):
    edit(*EDITS[change])
    assert problems(RECORDS) == [None] * 3
    for record in stored()[:2]:
        match, _ = find_game(GAME).reopen(record)
        assert record["rules"].items() <= match.case.rules.flat().items()


def test_a_setting_that_the_file_has_lost_is_passed_over():
    record = stored()[0]
    record["rules"]["tide"] = record["settings"]["tide"] = 2
    assert problems(write_records(Path("r.jsonl"), record)) == [None]


def test_a_change_of_code_is_named_when_a_game_no_longer_replays():
    edit("game.depth += move.value", "game.depth += 20 + move.value")
    assert all("dive.py has changed since" in text for text in problems(RECORDS)[:2])
    assert all("dive.py may have changed since" in text for text in problems("dive.jsonl"))


def test_code_that_is_as_it_was_is_not_blamed():
    record = tripot.play(GAME, seed=1).meta["record"]
    (problem,) = problems(write_records(Path("r.jsonl"), record | {"moves": []}))
    assert problem == "turn 0: the record ends, but the game is not over"


def test_calibrate_fits_the_rules_that_were_played():
    def fitted():
        return tripot.calibrate(GAME, "r.jsonl", games=10, seed=1, workers=1).rows

    people = (record | {"seats": ["human"] * 2} for record in stored()[:2])
    write_records(Path("r.jsonl"), *people)
    before = fitted()
    edit(*EDITS["default"])
    edit(*EDITS["mode"])
    assert fitted() == before
