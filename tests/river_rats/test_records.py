import collections
import json

import pytest

import tripot
from support import reference, write_records


@pytest.mark.parametrize(("edition", "games"), [("plain-deck", 116), ("retail", 44)])
def test_the_games_of_independent_engines_replay_exactly(edition, games):
    result = tripot.replay(reference(f"river-rats-{edition}.jsonl"))
    assert [row["problem"] for row in result.rows] == [None] * games


@pytest.fixture
def record():
    return tripot.play("river-rats", seed=1, strategy="naive", order="hearts-clubs").meta["record"]


def first_draw_twice(record):
    draws = record["draws"].split()
    record["draws"] = " ".join([*draws[:15], draws[0], *draws[16:]])


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda r: r["turns"].__setitem__(2, "joker"), 'turn 3: "joker" is not legal'),
        (lambda r: r["turns"].__setitem__(1, "draw"), "turn 2: the turn ends before"),
        (lambda r: r["turns"].__setitem__(1, "draw, play 1x"), 'turn 2: unknown card "1x"'),
        (lambda r: r["turns"].insert(5, "push 1"), "turn 6: no card can be pushed"),
        (first_draw_twice, "turn 1: draw 16 is"),
        (lambda r: r.update(draws=r["draws"][:-3]), "the draws have run out"),
        (lambda r: r.update(draws=r["draws"] + " 2c"), "draws are recorded"),
        (lambda r: r["rounds"][0].update(crew_debt=9), "turn 5: round 1 ends with crew_debt"),
        (lambda r: r["rounds"].pop(), "is missing from the record"),
        (lambda r: r["turns"].pop(), "the game is not over"),
        (lambda r: r["turns"].append("draw"), "after the end of the game"),
        (lambda r: r.update(result="win"), 'the result is "loss"'),
        (lambda r: r.update(rats=["Kh", "Kh"]), "two different Kings"),
    ],
)
def test_a_spoilt_record_fails_with_its_line_and_turn(cli, tmp_path, record, spoil, problem):
    spoilt = json.loads(json.dumps(record))
    spoil(spoilt)
    write_records(tmp_path / "games.jsonl", record, spoilt)
    status, out, _ = cli("replay games.jsonl")
    assert status == 1
    assert "line 2, " in out
    assert problem in out


def test_two_turns_cannot_be_written_as_one(tmp_path):
    record = tripot.play("river-rats", seed=1, strategy="naive", order="spades-clubs").meta[
        "record"
    ]
    record["turns"][:2] = [", ".join(record["turns"][:2])]
    (row,) = tripot.replay(write_records(tmp_path / "r.jsonl", record)).rows
    assert "after the end of the turn" in row["problem"]


def test_recording_adds_to_a_file(cli, tmp_path):
    for game in (1, 2, 2):
        assert cli(f"play river-rats --seed 1 --game {game} --record r.jsonl").status == 0
    assert cli("replay r.jsonl").out == "2 of 2 records replay exactly.\n"


@pytest.mark.parametrize("mode", ["normal", "advanced", "expert"])
def test_the_tallies_equal_those_counted_from_the_same_games_records(mode):
    options = {"seed": 4, "mode": mode, "order": "diamonds-spades", "set": {"starting_jokers": 1}}
    counted = collections.Counter()
    for game in range(1, 41):
        record = tripot.play("river-rats", game=game, **options).meta["record"]
        rounds, won = record["rounds"], record["result"] == "win"
        steps = [step.split() for turn in record["turns"] for step in turn.split(", ")]
        counted.update(f"{step[0]}s" for step in steps)
        counted["pushes"] += sum(int(step[1]) for step in steps if step[0] == "push")
        used = sum(step[0] in ("joker", "remove", "push") for step in steps)
        counted.update(jokers_used=used, win_rate=won)
        for outcome in rounds:
            side = "won" if outcome["winner"] == "crew" else "lost"
            counted[f"{side}_with_{outcome['crew_hand']}".replace("-", "_")] += 1
            counted[f"lost_to_{outcome['rat_hand']}".replace("-", "_")] += side == "lost"
            counted["round_win_rate"] += side == "won"
        first = next((n for n, outcome in enumerate(rounds, 1) if outcome["rat_debt"] >= 5), None)
        bust_ends = not won and rounds[-1]["crew_debt"] < 5
        counted.update(first_rat_beaten=bool(first), mean_rounds=len(rounds) + bust_ends)
        counted["jokers_earned"] += rounds[-1]["jokers"] + used - bust_ends - 1
        counted["comebacks"] += won and any(outcome["crew_debt"] == 4 for outcome in rounds[:first])
        last = rounds[-1]
        counted["close_endings"] += (
            last["crew_debt"] == 4 if won else bool(first) and last["rat_debt"] == 4
        )
    rows = tripot.simulate("river-rats", games=40, table="tallies", **options).rows
    rows = [row for row in rows if "_rat_round" not in row["measure"] and row["measure"] != "busts"]
    assert {row["measure"]: row["count"] for row in rows} == {
        r["measure"]: counted[r["measure"]] for r in rows
    }


def test_the_busts_tally_is_the_debt_in_the_records_that_no_lost_round_explains():
    """With no raise and no Heart Rat, a lost round costs 1 Debt, and so does a bust."""
    changes = {"starting_jokers": 2, "heart_action": False, "heart_power": False}
    changes |= {"crew_keeps_debt": False}
    options = {"seed": 4, "mode": "expert", "order": "diamonds-spades", "set": changes}
    survived = fatal = 0
    for game in range(1, 61):
        record, debt = tripot.play("river-rats", game=game, **options).meta["record"], 0
        for outcome in record["rounds"]:
            survived += outcome["crew_debt"] - debt - (outcome["winner"] == "rat")
            debt = outcome["crew_debt"] if outcome["rat_debt"] < 5 else 0
        fatal += record["result"] == "loss" and debt < 5
    rows = tripot.simulate("river-rats", games=60, table="tallies", **options).rows
    assert survived > 0 < fatal
    assert [row["count"] for row in rows if row["measure"] == "busts"] == [survived + fatal]


def test_a_game_that_a_bust_loses_ends_on_that_round():
    options = {"mode": "expert", "set": {"starting_jokers": 2, "starting_debt": 3}, "seed": 1}
    options |= {"order": "clubs-spades"}
    games = [tripot.play("river-rats", game=game, **options) for game in range(1, 31)]
    (row,) = tripot.simulate("river-rats", games=30, by="all", **options).rows
    assert sum(len(game.rows) for game in games) == row["rounds"]
    assert sum(game.rows[-1]["result"] == "win" for game in games) == row["wins"]
    busts = [game for game in games if game.rows[-1]["ended_by"] == "bust"]
    assert busts
    for game in busts:
        *earlier, last = game.rows
        assert (last["winner"], last["crew_debt"], last["result"]) == ("rat", 5, "loss")
        assert len(earlier) == len(game.meta["record"]["rounds"])
        assert "The bust brings the crew's Debt to 5, and the game is lost at 5." in str(game)
