"""A user's code plays the same games compiled and plain, or Tripot says that it does not."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import pytest

import tripot
from support import TRIPOT
from tripot.user_code.printing import output_set_aside

BEST = "def choose(view):\n    return max(view.moves, key=lambda m: SIGN * view.expected_value(m))"


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def write(path, code):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_text(code)
    return path


def play(strategy, games=100, **options):
    result = tripot.simulate("ruskof", seats=[strategy, "greedy"], games=games, seed=1, **options)
    return (result.rows[0]["losses"], result.rows[0]["mean_rounds"]), result.meta["warnings"]


EVERYDAY = """
import side
from side import depth
BOLD, SHY = 2.0, -1
def choose(view):
    if any(view.random() < 0.1 for move in view.moves if move.tap):
        return min(view.moves, key=view.expected_value)
    if all(view.random() < 0.7 for _ in view.moves for _ in range(2)):
        return sorted(view.moves, key=lambda move: move.tap, reverse=True)[0]
    pull = sum(depth(die) for die in view.dice) % 3
    return max(
        view.moves, key=lambda m: BOLD * view.expected_value(m) + SHY * side.half(m.tap + pull)
    )
"""


def test_everyday_python_is_compiled(caplog):
    write(
        "side.py",
        "half = lambda n: n / 2\ndef depth(n):\n    if n == 0:\n        return 1\n"
        "    return n * depth(n - 1)",
    )
    file = write("bot.py", EVERYDAY)
    assert play(file) == play(f"{file}@compiled=no") != play(f"{file}@bold=-1@compiled=no")
    assert play(file)[1] == []
    assert "plain Python" not in caplog.text


@pytest.mark.parametrize(
    "score",
    [
        "2 ** (move.keep[0] - 6) + 0.0",
        "(move.keep[0] + 9) * 10**9 * 10**9",
        "1 << 11 * move.keep[0]",
    ],
)
def test_arithmetic_that_outgrows_64_bits_gives_pythons_answer(caplog, score):
    file = write(
        "bot.py", f"def choose(view):\n    return max(view.moves, key=lambda move: {score})"
    )
    assert play(file) == play(f"{file}@compiled=no")
    assert "goes on as plain Python" in caplog.text


@pytest.mark.parametrize(
    ("line", "note"),
    [
        ("return view.moves[-1 if view.dice is view.best else 0]", 'compares with "is"'),
        ("return view.moves[list({9, 1, view.throws})[0] % 1]", "A set has no fixed order"),
        ("return view.moves[-1 if sum([2**62, 2**62 + view.throws]) > 0 else 0]", "over 64 bits"),
    ],
)
def test_what_compiling_would_change_is_played_as_written_with_a_note(caplog, line, note):
    file = write("bot.py", f"def choose(view):\n    {line}")
    assert play(file, 20) == play(f"{file}@compiled=no", 20)
    assert note in caplog.text


@pytest.mark.parametrize(
    "draw",
    [
        "from numpy import random\ndraw = random.random",
        "import numpy as n\ndef draw(): return n.random.rand()",
        "from numpy.random import default_rng\ndraw = default_rng().random",
        "draw = __import__('random').random",
        "import os\ndef draw(): return os.urandom(1)[0] / 256",
        "from side import draw",
    ],
)
def test_own_random_numbers_are_warned_of_however_they_were_imported(draw):
    write("side.py", "def draw():\n    import secrets\n    return secrets.randbelow(9) / 9")
    file = write(
        "bot.py", f"{draw}\ndef choose(view): return view.moves[int(draw() * len(view.moves))]"
    )
    for _ in range(2):
        assert "its own random numbers" in play(f"{file}@compiled=no", 5, out="out")[1][0]


def test_endless_recursion_gets_the_usual_message(cli):
    write(
        "bot.py",
        "def f(n):\n    if n == 0:\n        return 0\n    return f(n - 1) + f(n - 2)\n"
        "def choose(view):\n    return view.moves[f(3) % 1]",
    )
    status, _, err = cli("simulate ruskof --strategy bot.py --games 3")
    assert (status, "raised RecursionError on line" in err) == (1, True)
    assert "runs as plain Python" not in err


def test_files_of_one_name_get_rows_and_labels_and_helpers_of_their_own():
    for folder, sign in (("a/first", 1), ("a/second", -1)):
        write(f"{folder}/helper.py", f"SIGN = {sign}")
        write(f"{folder}/bot.py", f"from helper import SIGN\n{BEST}")
    both = ["a/first/bot.py@compiled=no", "a/second/bot.py@compiled=no"]
    labels = ["first/bot.py@compiled=false", "second/bot.py@compiled=false"]
    rows = tripot.sweep("ruskof", vary={"strategy": both}, games=200, seed=1).rows
    assert [(row["strategy"], row["loss_rate"] > 0.9) for row in rows] == list(
        zip(labels, (False, True), strict=True)
    )
    for options in ({"seats": both}, {"strategy": both, "by": "strategy"}):
        assert [r["strategy"] for r in tripot.simulate("ruskof", games=2, **options).rows] == labels


@pytest.mark.parametrize("command", ["simulate ruskof --games 2", "play ruskof"])
@pytest.mark.parametrize("setting", ["", "@compiled=no"])
def test_what_a_strategy_prints_goes_to_standard_error(cli, command, setting):
    write(
        "bot.py",
        "print('loaded')\ndef choose(view):\n    print('thinking')\n    return view.moves[0]",
    )
    _, out, err = cli(f"{command} --strategy bot.py{setting} --seed 2 --format json")
    assert json.loads(out)["rows"]
    assert "thinking" in err
    assert "plain Python" not in err


def test_a_function_is_a_strategy(caplog):
    def bot(sign):
        def choose(view):
            return max(view.moves, key=lambda move: sign * view.expected_value(move))

        return choose

    assert play(bot(1), out="out") == play(write("bot.py", f"SIGN = 1\n{BEST}"))
    assert "plain Python" not in caplog.text
    with pytest.raises(tripot.InputError, match="--overwrite"):
        play(bot(-1), out="out")
    rows = tripot.sweep("ruskof", vary={"strategy": [bot(1), bot(-1)]}, games=100, seed=1).rows
    assert [row["loss_rate"] > 0.9 for row in rows] == [False, True]


@pytest.fixture
def compilations(monkeypatch):
    seen = []
    monkeypatch.setattr("tripot_evaluators.jit.cache.on_compile", [seen.append])
    return seen


DERIVED = """
PULL, KEEP, TAPS = 1.0, 1, True
SAME = 1
BONUS = {"tap": KEEP * 0.5, "none": 0}
BY_DIE = []
for face in range(6 + KEEP):
    BY_DIE.append((face > KEEP, face * PULL))
class Limits:
    low = (KEEP + 1, PULL)
def worth(view, move):
    extra = sum(BY_DIE[die][1] for die in move.keep if BY_DIE[die][0] and die > Limits.low[0])
    taps = {True: TAPS, False: 0}[move.tap] * BONUS["tap" if move.tap else "none"]
    return PULL * view.expected_value(move) + extra / 9 + taps * SAME
def choose(view):
    return max(view.moves, key=lambda move: worth(view, move))
"""


def test_another_value_of_a_setting_compiles_nothing(compilations, caplog):
    file = write("bot.py", DERIVED)
    bots = [file, *(f"{file}@{each}" for each in ("pull=-1", "keep=3", "taps=no"))]
    played = [play(file)]
    compilations.clear()
    played += map(play, bots[1:])
    assert compilations == []
    assert played == [play(f"{bot}@compiled=no") for bot in bots]
    assert len({figures for figures, _ in played}) == len(bots)
    assert "plain Python" not in caplog.text


def test_two_values_of_a_setting_can_sit_at_one_table():
    file = write("bot.py", DERIVED)

    def losses(way):
        seats = [f"{file}{way}", f"{file}@pull=-1{way}"]
        result = tripot.simulate("ruskof", seats=seats, games=100, seed=1, workers=2)
        return result.rows[0]["losses"], result.meta["warnings"]

    assert losses("") == losses("@compiled=no")


def test_another_value_of_an_argument_compiles_nothing(compilations):
    def wins(bot):
        return tripot.simulate("pig", seats=[bot, "hold"], games=100, seed=1).rows[0]["wins"]

    usual = wins("hold")
    compilations.clear()
    at = time.time_ns()  # No earlier run can have compiled this one.
    played = [wins(f"hold@at={value}") for value in (3, at)]
    assert compilations == []
    assert played == [wins(f"hold@at={value}@compiled=no") for value in (3, 2**70)]
    assert usual not in played
    assert wins(f"hold@at={2**70}") == played[1]


def test_a_setting_that_numba_must_know_is_compiled_in(caplog):
    file = write("bot.py", f"PLACE = 0\nSIGNS = (1, -0.5)\n{BEST.replace('SIGN', 'SIGNS[PLACE]')}")
    assert play(file) == play(f"{file}@compiled=no") != play(f"{file}@place=1")
    assert "plain Python" not in caplog.text


def test_a_file_is_compiled_once_and_again_when_its_helper_changes(compilations):
    def compiles(folder, sign):
        compilations.clear()
        write(f"{folder}/helper.py", f"SIGN = {sign}")
        play(write(f"{folder}/bot.py", f"from helper import SIGN\n{BEST}"), 2)
        return bool(compilations)

    unheard_of = time.time_ns()
    assert [
        compiles(*each) for each in (("a", unheard_of), ("b", unheard_of), ("b", -unheard_of))
    ] == [True, False, True]


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize("setting", ["", "@compiled=no"])
def test_ctrl_c_ends_a_strategy_that_never_answers(setting):
    import signal

    write(
        "bot.py",
        "def choose(view):\n    print('stuck')\n"
        "    while view.throws >= 0:\n        pass\n    return view.moves[0]",
    )
    command = [*TRIPOT, "play", "ruskof", f"--strategy=bot.py{setting}", "--seed=2"]
    with subprocess.Popen(
        command,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            assert "stuck\n" in run.stderr
            run.send_signal(signal.SIGINT)
            assert run.wait(1) == 130
        finally:
            run.kill()


def test_studies_that_overlap_in_time_leave_standard_output_as_it_was():
    usual, first, second = sys.stdout, output_set_aside(), output_set_aside()
    first.__enter__()
    second.__enter__()
    first.__exit__(None, None, None)
    assert sys.stdout is sys.stderr
    second.__exit__(None, None, None)
    assert sys.stdout is usual
