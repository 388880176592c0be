"""A designer's file: what comes free, and what is said of its faults."""
# ruff: noqa: E501

import json
import re
import shutil
from pathlib import Path

import pytest

import tripot
from support import write_records
from tripot.game.installed import installed

RACE = """from tripot.kit import *
PLAYERS = 2, 3
STEP, LEAP = move_kinds("step", "leap {}")
class Rules:
    goal = setting(6, "Squares to the end", 2, 9)
    slip = setting(0.25, "The chance of falling", 0, 0.5)
    ties = setting(True, "A long game is a draw")
class State:
    squares = per_seat(0)
    secret = hidden_dice(size=1, sides=3)
    falls = tally("Falls")
def start(game):
    for hand in game.secret:
        hand.add(game.roll(3))
def moves(game):
    return [Move(STEP)] + [Move(LEAP, n) for n in (2, 3) if n <= game.secret[game.seat][0]]
def play(game, move):
    falls = move.kind == LEAP and game.random() < game.rules.slip
    game.falls += falls
    game.squares[game.seat] += 0 if falls else max(1, move.value)
    game.next_player()
def outcome(game):
    if max(game.squares) >= game.rules.goal:
        return won_by(game.squares.index(max(game.squares)))
    if game.rules.ties and game.moves_made == 9:
        return DRAW
"""


@pytest.fixture(autouse=True)
def race(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("race.py").write_text(RACE)


def edited(old, new):
    assert old in RACE
    Path("race.py").write_text(RACE.replace(old, new))


def test_a_game_has_a_row_for_each_seat_with_draws_length_and_its_own_counts(caplog):
    rows = tripot.simulate("race.py", players=3, games=500, seed=1).rows
    assert [row["seat"] for row in rows] == [1, 2, 3]
    assert 0 < rows[0]["draws"] == 500 - sum(row["wins"] for row in rows)
    assert (rows[0]["falls"] > 0, rows[0]["mean_moves"] <= 9) == (True, True)
    assert (
        rows == tripot.simulate("race.py@compiled=no", players=3, games=500, seed=1, workers=1).rows
    )
    assert "plain Python" not in caplog.text


def test_its_rules_print_and_read_back(cli):
    Path("r.toml").write_text(cli("rules race.py --set slip=10% --format toml").out)
    rows = tripot.rules("race.py", rules="r.toml").rows
    assert [(row["value"], row["range"]) for row in rows][:2] == [
        (6, "2 to 9"),
        (0.1, "0.0 to 0.5"),
    ]


def test_a_folder_carries_on_until_the_file_changes_and_is_reported_without_it():
    options = {"games": 100, "out": "out"}
    assert [tripot.simulate("race.py", **options).meta["played"] for _ in range(2)] == [100, 0]
    edited("== 9", "== 8")
    with pytest.raises(tripot.InputError, match="--overwrite"):
        tripot.simulate("race.py", **options)
    Path("race.py").write_text("open('ran', 'w')")
    assert tripot.report("out").exists()
    assert not Path("ran").exists()


def test_a_record_replays_only_when_it_is_told_the_file(cli):
    for game in range(1, 6):
        assert cli(f"play race.py --seed 1 --game {game} --set goal=7 --record r.jsonl").status == 0
    assert cli("replay r.jsonl --game race.py").out == "5 of 5 records replay exactly.\n"
    Path("race.py").write_text("open('ran', 'w')")
    status, _, err = cli("replay r.jsonl")
    assert (status, "name that file with --game" in err, Path("ran").exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda r: r["moves"].insert(0, "leap 9"), 'turn 1: "leap 9" is not legal'),
        (lambda r: r["moves"].pop(), "the game is not over"),
        (lambda r: r["moves"].append("step"), "after the end of the game"),
        (lambda r: r.update(winners=[1, 2]), "another result"),
    ],
)
def test_a_spoilt_record_fails(tmp_path, spoil, problem):
    record = tripot.play("race.py", seed=1).meta["record"]
    spoil(record)
    file = write_records(tmp_path / "r.jsonl", record)
    assert problem in tripot.replay(file, game="race.py").rows[0]["problem"]


def test_a_game_played_alone_is_the_game_of_its_row():
    records = [tripot.play("race.py", seed=3, game=n).meta["record"] for n in range(1, 21)]
    row = tripot.simulate("race.py", seed=3, games=20).rows[0]
    assert row["wins"] == sum(record["winners"] == [1] for record in records)
    assert row["mean_moves"] == sum(len(record["moves"]) for record in records) / 20


def test_a_strategy_may_stand_apart_and_cannot_spoil_the_game_or_see_what_is_hidden(cli, caplog):
    Path("bold.py").write_text(
        "from race import LEAP\ndef choose(view):\n    view.squares[view.seat] = 99\n"
        "    view.memory[0] += view.roll()\n"
        "    return max(view.moves, key=lambda move: move.kind == LEAP)"
    )
    rows = [
        tripot.simulate("race.py", seats=[f"bold.py{how}", "random"], games=300, seed=1).rows[0]
        for how in ("", "@compiled=no")
    ]
    assert 0.5 < rows[0]["win_rate"] == rows[1]["win_rate"] < 0.7
    assert "plain Python" not in caplog.text
    Path("peek.py").write_text("def choose(view):\n    return view.moves[view.secret[1][0] % 1]")
    status, _, err = cli("simulate race.py --seats peek.py,random")
    assert (status, "on line 2: this pile is hidden" in err) == (1, True)
    assert cli("strategies --new race.py new.py").status == 0
    assert cli("simulate race.py --strategy new.py@whim=1 --games 5").status == 0


EVERYDAY = """
WEIGHTS = [[1, 2], [3, 4]]
def pull(game):
    pile = game.squares
    game.secret[0].sort()
    ranked = sorted(pile)[-1] + min(pile) + max(pile) + sum(pile) + len(list(pile)) + sum(pile[1:])
    pairs = sum(a * b for a, b in zip(pile, pile)) + sum(n * c for n, c in enumerate(pile))
    held = sum(len(hand) for hand in game.secret) + pile.count(0) + (1 in pile) + (2 not in pile)
    best = max(range(game.players), key=lambda seat: pile[seat]) + any(c > 2 for c in pile)
    return ranked + pairs + held + best + WEIGHTS[game.seat % 2][1] + len(set(pile))
"""


def test_everyday_python_on_piles_is_compiled(caplog):
    edited("max(1, move.value)", "1 + pull(game) % 2")
    Path("race.py").write_text(Path("race.py").read_text() + EVERYDAY)
    rows = [
        tripot.simulate(f"race.py{how}", games=50, seed=1, workers=1).rows
        for how in ("", "@compiled=no")
    ]
    assert rows[0] == rows[1]
    assert "plain Python" not in caplog.text


def test_what_numba_cannot_compile_runs_as_python_with_the_cause(cli):
    before = cli("simulate race.py --games 50 --seed 1").out
    edited("max(1, move.value)", "json.loads(str(max(1, move.value)))")
    Path("race.py").write_text(Path("race.py").read_text() + "import json")
    _, out, err = cli("simulate race.py --games 50 --seed 1")
    assert out == before
    assert re.search(r"race.py runs as plain Python.*\n  line 20: .*\n.*json.loads", err)


FAULTS = {
    "an exception": ("game.falls += falls", "game.falls += 6 // (7 - game.moves_made)", "ZeroDivisionError on line 19"),
    "an empty pile": ("game.next_player()", "game.secret[1].draw()", "on line 21: a card is drawn from an empty pile"),
    "a fraction": ("max(1, move.value)", "1 / 2", "on line 20: the state holds whole numbers"),
    "a slip of the pen": ("game.falls +=", "game.fall =", "on line 19: 'State' object has no attribute 'fall'"),
    "a kind for a move": ("move.kind == LEAP", "move == LEAP", "on line 18: a move is never equal to a kind"),
    "no move": ("[Move(STEP)] + ", "", r"moves\(\) on line 15 gives player \d no move"),
    "bare kinds": ("[Move(STEP)]", "[STEP]", r"moves\(\) on line 15 must give a list"),
    "no end": ("def outcome(game):", "MAX_MOVES = 2000\ndef outcome(game):\n    return None", "on line 23 gives no end after 2,000 moves"),
    "no end to a loop": ("game.next_player()", "while game.seat < 5: pass", "on line 21: this loop has gone round"),
    "no winner": ("won_by(game.squares.index(max(game.squares)))", "WON", "on line 22 says WON, but not who"),
    "no seat": ("game.next_player()", "game.seat += 1", "on line 17 left game.seat at"),
    "own chance": ("game.random()", "__import__('math').pi * random()", "line 18 draws chance that bypasses the seed"),
    "a memory": ("game.next_player()", "SEEN.append(1); game.seat = len(SEEN) ** 2 % 101 % 2", "the same seed gave two different games"),
}  # fmt: skip


@pytest.mark.parametrize("fault", FAULTS)
def test_a_check_and_a_study_tell_a_fault_alike_and_with_its_line(cli, fault):
    old, new, told = FAULTS[fault]
    edited(old, new)
    Path("race.py").write_text(Path("race.py").read_text() + "from random import random\nSEEN = []")
    study, check = cli("simulate race.py --seed 1 --workers 1"), cli("games --check race.py")
    assert (study.status, check.status) == (1, 1)
    assert re.search(told, study.err), study.err
    assert re.search(told, check.out), check.out
    assert "plain Python" not in study.err or fault != "a fraction"


@pytest.mark.slow
def test_a_game_may_last_100_000_moves_unless_it_says_otherwise(cli):
    edited("def outcome(game):", "def outcome(game):\n    return None")
    assert "gives no end after 100,000 moves" in cli("simulate race.py --workers 1").err


def test_a_faults_command_plays_it_again_and_search_meets_it_too(cli):
    edited(*FAULTS["an exception"][:2])
    err = cli("simulate race.py --seed 1 --set goal=8").err
    again = cli(err.splitlines()[-1].replace("tripot ", "", 1)).err
    assert again[again.index("Error") :] == err[err.index("Error") :]
    searched = cli("simulate race.py --strategy search --seed 1").err
    assert "ZeroDivisionError on line 19" in searched
    assert ("search imagined" in searched, "imagined" in err) == (True, False)


def test_a_setting_that_changes_nothing_is_told_by_a_check_and_by_a_study(cli):
    edited("game.rules.ties and ", "")
    told = "race.py: the setting ties on line 7 changes nothing"
    assert told in cli("games --check race.py").out
    assert told in cli("compare race.py --vs ties=no --games 10").err


def test_a_setting_that_only_a_strategy_meets_is_no_fault(cli):
    edited("game.rules.ties and ", "")
    careful = "@strategy\ndef wary(view):\n    return view.moves[-view.rules.ties]\n"
    Path("race.py").write_text(Path("race.py").read_text() + careful)
    assert "no fault" in cli("games --check race.py@compiled=no").out


@pytest.mark.parametrize("place", ["start", "play"])
def test_dice_that_are_hidden_as_cards_are_told(cli, place):
    edited("hidden_dice(size=1, sides=3)", "hands(size=1)")
    if place == "play":
        text = Path("race.py").read_text().replace("game.roll(3)", "3")
        Path("race.py").write_text(
            text.replace("game.falls += falls", "game.secret[0][0] = game.roll(3)")
        )
    assert "search would know it" in cli("games --check race.py@compiled=no").out
    study = "simulate race.py@compiled=no --games 1 --workers 1 --strategy"
    assert "search would know it" in cli(f"{study} search@worlds=1").err
    assert "search would know it" not in cli(f"{study} random").err


@pytest.mark.parametrize("winners", ["*best", "best[0], best[-1]"])
def test_wins_can_be_shared_and_a_tally_kept_for_each_seat(caplog, winners):
    text = RACE.replace("per_seat(0)", 'per_seat(tally("Squares"))')
    Path("race.py").write_text(text[: text.index("def outcome")] + f"""def outcome(game):
    best = [seat for seat in range(game.players) if game.squares[seat] == max(game.squares)]
    return won_by({winners}) if game.moves_made == 2 else None
""")  # fmt: skip
    rows = tripot.simulate("race.py", set="slip=0", games=20_000, seed=1).rows
    steps = 1 / 3 + 1 / 6 + 1 / 9, 1 / 6 + 1 / 9, 1 / 9  # The chance of going 1, 2 and 3 squares.
    ties = sum(chance**2 for chance in steps)
    assert [row["win_rate"] for row in rows] == pytest.approx([(1 + ties) / 2] * 2, abs=0.012)
    assert [row["squares"] for row in rows] == pytest.approx([1.5] * 2, abs=0.02)
    assert (rows[0]["squares"] != rows[1]["squares"], "plain Python" in caplog.text) == (
        True,
        False,
    )


def test_modes_that_a_change_makes_alike_are_told(cli):
    edited("PLAYERS", 'MODES = {"short": {"goal": 3}, "long": {}}\nPLAYERS')
    assert "are the same game" in cli("simulate race.py --set goal=4 --games 5").err
    assert "are the same game" not in cli("simulate race.py --set slip=0 --games 5").err


def test_moves_that_give_hidden_cards_away_are_told(cli):
    edited("game.secret[game.seat][0]", "game.secret[game.seat - 1][0]")
    assert "cards that the player cannot see" in cli("games --check race.py").out


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("PLAYERS = 2, 3", "", "say how many play"),
        ("class State", "class Table", "there is no class State"),
        ("per_seat(0)", "0.5", "State.squares is 0.5"),
        ("squares =", "seat =", "State.seat has a name that Tripot uses"),
        ("size=1,", "size=5000,", "a State has room for 3,000"),
        (", 2, 9)", ")", "on line 5: a setting of 6 needs a lowest and a highest"),
        ("def play(game, move)", "def play(game)", "there is no function play(game, move)"),
        (
            "PLAYERS",
            'MODES = {"easy": {"gaol": 3}}\nPLAYERS',
            'MODES, easy: unknown setting "gaol"',
        ),
        ("PLAYERS", 'MODES = {"easy": {"goal": 30}}\nPLAYERS', "goal must be from 2 to 9"),
        ("leap {}", "leap {far}", 'the move "leap {far}" may hold'),
        ("def start(game):", "def start(game:", "race.py, line 12"),
    ],
)
def test_a_file_that_is_no_game_is_refused_with_the_cause(cli, old, new, cause):
    edited(old, new)
    status, _, err = cli("simulate race.py")
    assert (status, cause in err) == (2, True), err


def test_a_package_adds_a_game_through_the_entry_point(tmp_path, monkeypatch):
    shutil.copy("race.py", "packaged_race.py")
    (info := tmp_path / "packaged_race-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: packaged-race\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tripot.games]\nsprint = packaged_race\n")
    monkeypatch.syspath_prepend(tmp_path)
    installed.cache_clear()
    try:
        assert "sprint" in [row["game"] for row in tripot.games().rows]
        rows = [tripot.simulate(game, games=50, seed=1).rows for game in ("sprint", "race.py")]
        assert rows[0] == rows[1]
    finally:
        installed.cache_clear()


def test_a_game_its_module_and_its_data_reach_a_cluster(monkeypatch):
    from tripot.running.cluster import Cluster

    Path("side.py").write_text(
        "import json, pathlib\nLAST = json.loads(pathlib.Path(__file__).with_name('n.json').read_text())"
    )
    Path("n.json").write_text(json.dumps(8))
    edited("== 9:\n        return DRAW", "== LAST:\n        return DRAW\nfrom side import LAST")
    options = {"games": 200, "seed": 1, "strategy": "search@worlds=4", "workers": 1}
    expected, submit = tripot.simulate("race.py", **options).rows, Cluster.submit

    def without_the_files(self, *chunk):
        for name in ("race.py", "side.py", "n.json"):
            Path(name).unlink(missing_ok=True)
        return submit(self, *chunk)

    monkeypatch.setattr(Cluster, "submit", without_the_files)
    assert tripot.simulate("race.py", scheduler="local", **options).rows == expected


SLIPS = {
    "a turn that is never passed": ("game.next_player()", "game.next_player", "only player 1 ever moves"),
    "a bot without its mark": ("def outcome", "def bold(view):\n    return view.moves[-1]\ndef outcome", "nothing uses bold() on line 22"),
    "a fault that a bot meets only at one end of a setting": ("def outcome(game):\n", "@strategy\ndef slow(view):\n    return Move(STEP) if view.rules.goal < 9 else Move(LEAP, 9)\ndef outcome(game):\n", "illegal move: leap 9"),
    "a misspelt setting": ("game.rules.slip\n", "game.rules.slips\n", 'did you mean "slip"?'),
    "a kind in place of a move": ("def outcome", "@strategy\ndef bold(view):\n    return STEP\ndef outcome", "put it inside Move(...)"),
    "one line with many values": ("+= 0 if falls", "+= game.random() if falls", "race.py: 1 fault"),
}  # fmt: skip


@pytest.mark.parametrize("slip", SLIPS)
def test_a_check_names_the_slips_that_designers_make(cli, slip):
    old, new, told = SLIPS[slip]
    edited(old, new)
    status, out, _ = cli("games --check race.py@compiled=no")
    assert (status, told in out) == (1, True), out


def test_a_files_name_without_its_ending_is_pointed_to(cli):
    assert "did you mean race.py?" in cli("simulate race").err
