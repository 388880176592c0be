import json

import pytest

import tripot
from support import SAMPLES, write_records
from tripot.ruskof.rules import RULEBOOK

FIGURES = "421,111,116,666,115,555,114,444,113,333,112,222,456,345,234,123,221".split(",")


def ranking(given):
    return list(RULEBOOK.open().changed({"ranking": given}).rules().ranking)


def test_the_plain_numbers_follow_a_ranking_of_the_figures_by_number():
    ranked = ranking(FIGURES)
    assert (ranked[:17], len(set(ranked))) == (FIGURES, 56)
    assert ranked[17:] == sorted(ranked[17:], key=int, reverse=True)


@pytest.mark.parametrize(
    ("given", "fault"),
    [
        (FIGURES[:-1], "221 is missing"),
        ([*FIGURES, "124"], "421 is there more than once"),
        ([*FIGURES, "665"], "664 is missing"),
    ],
)
def test_any_other_partial_ranking_is_refused(given, fault):
    with pytest.raises(tripot.InputError, match=fault):
        ranking(given)


def test_the_charge_has_no_more_throws_than_the_decharge():
    with pytest.raises(tripot.InputError, match=r"charge_throws \(4\).*max_throws \(3\)"):
        tripot.simulate("ruskof", set="charge_throws=4")


def test_other_bars_rules_are_ablated_only_where_they_are_played():
    def ablated(**changes):
        rows = tripot.compare("ruskof", ablate=True, set=changes, games=100, seed=1).rows
        return {row["change"] for row in rows}

    assert ablated(charge_throws=2, opening="highest") - ablated() == {"charge_throws", "opening"}


@pytest.mark.parametrize("name", ["421", 421])
def test_files_may_call_the_game_421(tmp_path, name):
    assert RULEBOOK.open(None, {"game": name, "pot": 9}).rules().pot == 9
    record = json.loads((SAMPLES / "records.jsonl").read_text().splitlines()[-1])
    (row,) = tripot.replay(write_records(tmp_path / "r", record | {"game": name})).rows
    assert (row["game"], row["agrees"]) == ("ruskof", True)
