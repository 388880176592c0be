import json
from concurrent.futures import ThreadPoolExecutor

import pytest

import tripot
from support import SAMPLES, write_records

SAMPLE = SAMPLES / "records-2.jsonl"


def test_records_that_say_who_played_replay():
    assert [row["agrees"] for row in tripot.replay(SAMPLE).rows] == [True] * 3


@pytest.mark.parametrize("line", range(3))
def test_a_record_names_one_player_for_each_seat(tmp_path, line):
    record = json.loads(SAMPLE.read_text("utf-8").splitlines()[line]) | {"seats": ["human"]}
    with pytest.raises(tripot.InputError, match='"seats" names 1, but the game has 2 players'):
        tripot.replay(write_records(tmp_path / "r.jsonl", record))


def test_games_that_are_recorded_at_once_are_all_kept(tmp_path):
    def record(seed):
        return tripot.play("ruskof", set="pot=5", seed=seed, record=tmp_path / "r.jsonl").meta

    with ThreadPoolExecutor(4) as pool:
        played = [meta["record"]["dice"] for meta in pool.map(record, range(40))]
    lines = (tmp_path / "r.jsonl").read_text("utf-8").splitlines()
    assert sorted(json.loads(line)["dice"] for line in lines) == sorted(played)
