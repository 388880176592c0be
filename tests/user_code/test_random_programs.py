"""Compiled, a program gives Python's answer, or leaves the answer to Python."""

import os

import pytest

from both_ways import compare
from programs import program


def check(seeds, folder):
    verdicts = []
    for seed in seeds:
        (file := folder / f"program_{seed}.py").write_text(program(seed))
        verdicts.append(verdict := compare(file))
        assert not verdict.differed, file.read_text()
    assert sum(verdict.agreed > 0 for verdict in verdicts) > len(verdicts) / 2


def test_random_programs_mean_the_same_compiled(tmp_path):
    check(range(1, 4), tmp_path)


@pytest.mark.slow
def test_many_more_do(tmp_path):
    """TRIPOT_PROGRAMS asks for more still."""
    check(range(4, int(os.environ.get("TRIPOT_PROGRAMS", 100))), tmp_path)
