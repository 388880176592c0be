"""Ctrl-C ends the command with 130 within a second, whatever it is doing."""

import os
import signal
import subprocess
import sys
import time

import pytest

from support import TRIPOT

pytestmark = pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")

ENDLESS = """
def choose(view):
    print("ready")
    while view.throws >= 0:
        pass
    return view.moves[0]
"""
DURING_IMPORTS = """
import sys, time
class Slow:
    def find_spec(self, name, *_):
        if name == sys.argv[1]:
            print("ready")
            time.sleep(60)
sys.meta_path.insert(0, Slow())
from tripot.cli import main
main()
"""
AS_A_COMMAND = """
import time, tripot, tripot.cli
def replay(file, game):
    while True:
        try:
            print("ready")
            time.sleep(60)
        except KeyboardInterrupt:
            {answer}
tripot.replay = replay
tripot.cli.main()
"""


def interrupt(command, seconds=1):
    """Sends Ctrl-C once the command is ready. Gives its exit status and its later output."""
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=os.environ | {"PYTHONUNBUFFERED": "1"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as run:
        try:
            assert "ready\n" in run.stdout
            time.sleep(0.2)
            run.send_signal(signal.SIGINT)
            return run.wait(seconds), run.stdout.read().replace("ready\n", "").strip()
        finally:
            run.kill()


def answering(answer):
    return [sys.executable, "-c", AS_A_COMMAND.format(answer=answer), "replay", "file"]


@pytest.mark.parametrize("compiled", ["yes", "no"])
def test_a_strategy_that_never_answers_is_stopped(tmp_path, compiled):
    (file := tmp_path / "endless.py").write_text(ENDLESS)
    command = [*TRIPOT, "play", "ruskof", f"--strategy={file}@compiled={compiled}", "--seed=2"]
    assert interrupt(command) == (130, "Stopped.")


@pytest.mark.parametrize("module", ["logging", "pydantic"])
def test_start_up_is_stopped(module):
    assert interrupt([sys.executable, "-c", DURING_IMPORTS, module]) == (130, "Stopped.")


@pytest.mark.parametrize("answer", ["pass", "raise ImportError", "raise tripot.RunError"])
def test_code_that_swallows_the_interrupt_or_disguises_it_is_stopped(answer):
    assert interrupt(answering(answer)) == (130, "Stopped.")


def test_a_slow_save_is_not_cut_short():
    status, output = interrupt(answering("time.sleep(1.2); print('saved'); raise"), seconds=3)
    assert (status, output.split()) == (130, ["saved", "Stopped."])


def test_the_handlers_of_a_calling_program_are_put_back(cli):
    earlier = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        assert cli("--version").status == 0
        assert signal.getsignal(signal.SIGINT) is signal.default_int_handler
        assert signal.set_wakeup_fd(-1) == -1
    finally:
        signal.signal(signal.SIGINT, earlier)
