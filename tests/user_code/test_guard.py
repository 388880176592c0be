"""The last guard: a sample of each row is played both ways."""

import json
import time
from pathlib import Path

import pytest

import tripot

GAME = """from tripot.kit import *
PLAYERS = 1
MODES = {"plain": {}, "rare": {"odd": True}}
GO = move_kinds("go {}")
class Rules:
    odd = setting(False, "Whether the planted fault is met")
class State:
    got = tally("What was worked out")
def moves(game):
    return [Move(GO, 1), Move(GO, 7)]
def play(game, move):
    game.got = RULE
def outcome(game):
    if game.got:
        return WON if game.got == 7 else LOST
@strategy
def bot(view, lean=0.5, bold=True, step=1):
    return Move(GO, BOT if bold and lean < step else 1)
"""
FAULTY = "(PLANTED if {}.rules.odd else 7)"


@pytest.fixture(autouse=True)
def planted_fault(tmp_path, monkeypatch):
    """A constant is compiled as another number. The time makes each file a new one."""
    from tripot.user_code.compiling import twins

    monkeypatch.chdir(tmp_path)
    frozen = twins.frozen
    monkeypatch.setattr(twins, "frozen", lambda thing: 1 if thing == 7 else frozen(thing))


def write(rule, bot):
    code = GAME.replace("RULE", rule).replace("BOT", bot)
    Path("g.py").write_text(f"{code}PLANTED = 7\nWHEN = {time.time_ns()}\n")


@pytest.mark.parametrize(
    "parts", [(FAULTY.format("game"), "7"), ("move.value", FAULTY.format("view"))]
)
def test_a_difference_in_any_row_gives_a_note_and_the_plain_result(parts):
    write(*parts)
    result = tripot.simulate("g.py", games=2000, seed=1, workers=1, out="out")
    assert [row["win_rate"] for row in result.rows] == [1, 1]
    assert "makes other moves compiled" in result.meta["warnings"][0]


def test_its_warning_is_given_once_and_kept(cli):
    write("move.value", FAULTY.format("view"))
    _, out, err = cli("simulate g.py --games 20 --seed 1 --format json")
    (warning,) = (w for w in json.loads(out)["meta"]["warnings"] if "makes other moves" in w)
    assert err.count(warning) == 1


def test_a_dry_run_survives_a_difference(cli):
    write(FAULTY.format("game"), "7")
    Path("s.toml").write_text('[[study]]\nname = "s"\ngame = "g.py"\nmode = "rare"\n')
    status, _, err = cli("run s.toml --dry-run")
    assert (status, "makes other moves compiled" in err) == (0, True)


def test_a_strategy_with_settings_of_every_kind_is_compiled(caplog):
    write("move.value", "7")
    rows = tripot.sweep("g.py", vary={"strategy.bold": [True, False]}, games=9, mode="plain").rows
    assert ([row["win_rate"] for row in rows], "plain Python" in caplog.text) == ([1, 0], False)
