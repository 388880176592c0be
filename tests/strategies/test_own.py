"""Strategies that users write."""

import importlib
import re

import pytest

import tripot
from tripot.game.installed import installed

EVERYTHING = """
from tripot.river_rats.kit import *

def choose(view):
    view.memory[0] += 1
    known = len(view.hand) + len(view.market) + len(view.rat_cards) + len(view.discards())
    assert known + len(view.unseen()) < 52 and view.slots >= 0
    if view.memory[0] > 400:
        raise ValueError("the memory was not cleared")
    pull = view.memory[0] + category(view.collective) + view.aces[view.seat] + view.rat_debt_limit
    return view.moves[(pull + int(9 * view.random())) % len(view.moves)]
"""


def played(game, strategy, **options):
    seats = {
        "river-rats": {"strategy": strategy, "mode": "normal,expert"},
        "ruskof": {"seats": [strategy, "greedy"]},
    }
    rows = tripot.simulate(game, seed=1, **seats[game], **options).rows
    return [{name: value for name, value in row.items() if name != "strategy"} for row in rows]


@pytest.mark.parametrize(("game", "games"), [("river-rats", 5), ("ruskof", 300)])
def test_a_starter_file_plays_the_same_games_compiled_and_as_plain_python(cli, caplog, game, games):
    assert cli(f"strategies --new {game} mine.py").status == 0
    assert played(game, "mine.py", games=games) == played(game, "mine.py@compiled=no", games=games)
    assert "plain Python" not in caplog.text
    assert "exists already" in cli(f"strategies --new {game} mine.py").err


def test_memory_and_randomness_work_alike_both_ways(tmp_path, caplog):
    importlib.import_module("tripot.ruskof.kit")  # It has a method `random` too.
    (file := tmp_path / "all.py").write_text(EVERYTHING)
    assert played("river-rats", str(file), games=5) == played(
        "river-rats", f"{file}@compiled=no", games=5
    )
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(
    ("game", "pull"),
    [("river-rats", "view.rat_cards[0].rank"), ("ruskof", "Own(1, 2).value + Own(1, 2).random")],
)
def test_a_field_may_share_its_name_with_a_method_of_any_view(tmp_path, caplog, game, pull):
    importlib.import_module("tripot.ruskof.kit")  # It has `rank`, `value` and `random`.
    (file := tmp_path / "fields.py").write_text(
        "from collections import namedtuple\n"
        "Own = namedtuple('Own', 'value random')\n"
        f"def choose(view):\n    return view.moves[({pull}) % len(view.moves)]"
    )
    assert played(game, str(file), games=5) == played(game, f"{file}@compiled=no", games=5)
    assert "plain Python" not in caplog.text


def test_a_constant_is_a_setting(cli):
    cli("strategies --new ruskof mine.py")
    plain = "mine.py@compiled=no"
    usual = played("ruskof", plain, games=200)
    assert (
        usual
        == played("ruskof", f"{plain}@safety=3", games=200)
        != played("ruskof", f"{plain}@safety=-9", games=200)
    )


def test_what_numba_cannot_compile_runs_as_python_with_a_note(cli, tmp_path):
    (tmp_path / "mine.py").write_text(
        "import json\ndef choose(view):\n    return view.moves[json.loads('0')]"
    )
    status, _, err = cli("simulate ruskof --strategy mine.py --games 5")
    assert status == 0
    assert "mine.py runs as plain Python, which is many times slower" in err


@pytest.mark.parametrize(
    ("game", "line", "setting", "cause"),
    [
        ("ruskof", "return view.moves[99]", "", "raised IndexError on line 4"),
        (
            "ruskof",
            "return Move((6, 6, 6), True)",
            "",
            "made an illegal move: keep (6, 6, 6) and tap",
        ),
        ("ruskof", "return None", "@compiled=no", "made an illegal move: None"),
        (
            "river-rats",
            "return Move(PLAY, Card(15, -1))",
            "@compiled=no",
            "made an illegal move: play joker",
        ),
        ("river-rats", "return 1 / 0", "@compiled=no", "raised ZeroDivisionError on line 4"),
    ],
)
def test_a_fault_stops_the_run_with_the_command_that_plays_it_again(
    cli, tmp_path, game, line, setting, cause
):
    rare = "view.random() < 0.002"
    code = f"from tripot.{game.replace('-', '_')}.kit import *\n"
    code += f"def choose(view):\n    if {rare}:\n        {line}\n    return view.moves[0]"
    (tmp_path / "my bot.py").write_text(code)
    changed = "pot=30" if game == "ruskof" else "market_size=4"
    status, _, err = cli(
        f"simulate {game} --strategy 'my bot.py{setting}' --set {changed} --seed 3"
    )
    assert status == 1
    assert re.search(rf"the strategy my bot.py\S* in seat \d {re.escape(cause)}", err)
    assert "Tokens" in err or "Market" in err
    again = cli(err.splitlines()[-1].replace("tripot ", "", 1))
    assert again.err[again.err.index("Error") :] == err[err.index("Error") :]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("def choose(:", "line 1"),
        ("x = 1", "has no function choose"),
        ("import absent", "No module named 'absent'"),
    ],
)
def test_a_file_that_is_no_strategy_is_refused(cli, tmp_path, code, cause):
    (tmp_path / "mine.py").write_text(code)
    status, _, err = cli("simulate ruskof --strategy mine.py")
    assert status == 2
    assert cause in err


def test_a_package_adds_a_strategy_through_the_entry_point(tmp_path, monkeypatch):
    (tmp_path / "first_move.py").write_text(
        '"""The first move."""\ndef choose(view):\n    return view.moves[0]'
    )
    (info := tmp_path / "first_move-1.dist-info").mkdir()
    (info / "METADATA").write_text("Metadata-Version: 2.1\nName: first-move\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[tripot.strategies]\nruskof.first = first_move\n")
    monkeypatch.syspath_prepend(tmp_path)
    installed.cache_clear()
    try:
        assert "The first move." in [row["summary"] for row in tripot.strategies("ruskof").rows]
        assert played("ruskof", "first@compiled=no", games=300)[0]["loss_rate"] > 0.5
    finally:
        installed.cache_clear()
