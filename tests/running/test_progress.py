import io
import os
import re
import subprocess
import sys

import pytest

from support import TRIPOT
from tripot.console import progress

PROGRAM = """
import logging, tripot
from tripot.console import progress
from tripot_evaluators.notices import on_compile
{setup}
tripot.simulate
for listener in on_compile * 2:
    listener("tripot_strategies.river_rats.learned.judging")
progress._QUIET_SECONDS = progress._LINE_SECONDS = -1
shown = progress.Progress("")
shown.show("a quarter", 0.25, None)
shown.show("half", 0.5, 30)
"""
LINES = [
    "Compiling the strategy learned, to keep for later runs.",
    "25%: a quarter",
    "50%: half, about 30 s left",
]


@pytest.mark.parametrize(
    ("setup", "lines"),
    [
        ("", LINES),
        ("logging.basicConfig()", LINES),
        ("logging.basicConfig(level='INFO')", [f"INFO:tripot:{line}" for line in LINES]),
        ("logging.getLogger('tripot').setLevel('WARNING')", []),
    ],
)
def test_a_program_hears_of_compiling_and_progress_unless_it_silences_the_logger(setup, lines):
    command = [sys.executable, "-c", PROGRAM.format(setup=setup)]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr.splitlines()) == ("", lines)


def test_a_notebook_gets_one_line_that_is_rewritten_and_then_wiped(monkeypatch):
    stream = type("OutStream", (io.StringIO,), {"__module__": "ipykernel.iostream"})()
    clock = iter([0, 2, 2.1, 3])
    with monkeypatch.context() as patch:
        patch.setattr(sys, "stderr", stream)
        patch.setattr(progress.time, "monotonic", lambda: next(clock))
        shown = progress.Progress("")
        for text, share in (("first", 0.1), ("too soon", 0.2), ("end", 0.9)):
            shown.show(text, share, None)
        shown.close()
    assert stream.getvalue() == "10%: first\r90%: end  \r        \r"


@pytest.mark.skipif(os.cpu_count() == 1, reason="it needs two cores")
@pytest.mark.slow
def test_a_first_run_leaves_the_engine_to_a_second_process(tmp_path):
    command = [*TRIPOT, "simulate", "river-rats", "--strategy=naive", "--games=1"]
    empty = os.environ | {"TRIPOT_CACHE": str(tmp_path)}
    done = subprocess.run(command, env=empty, capture_output=True, text=True, check=True)
    assert re.findall("Compiling (.*),", done.stderr) == ["the strategy naive"]
