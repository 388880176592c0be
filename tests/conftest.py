import logging
import shlex
import sys
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from tripot.cli import main
from tripot_strategies.generic.learned import practice

# Whatever leans on `learned` in a designer's game would first practise for a minute.
USUAL_STEPS, practice.USUAL_STEPS = practice.USUAL_STEPS, 20

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


class Outcome(NamedTuple):
    status: int
    out: str
    err: str


@pytest.fixture
def usual_practice(monkeypatch):
    monkeypatch.setattr(practice, "USUAL_STEPS", USUAL_STEPS)


@pytest.fixture
def cli(capsys, monkeypatch, tmp_path):
    """Runs a command line in this process, in an empty folder. A traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    log = logging.getLogger("tripot")

    def run(line):
        monkeypatch.setattr(sys, "argv", ["tripot", *shlex.split(line)])
        capsys.readouterr()
        try:
            with pytest.raises(SystemExit) as stop:
                main()
        finally:
            log.handlers.clear()
            log.setLevel(logging.NOTSET)
            log.propagate = True
        return Outcome(stop.value.code or 0, *capsys.readouterr())

    return run
