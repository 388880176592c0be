"""Compiled, a program gives Python's answer, or leaves the answer to Python."""

import itertools
import os
from typing import NamedTuple

import numpy as np
import pytest
from numba import njit

import tripot.own_game.numba_types  # noqa: F401
from programs import OUTPUTS, program
from tripot.bots.both_ways import _attempt
from tripot.bots.compiling.obstacles import Obstacles, listed
from tripot.bots.compiling.twins import Twins
from tripot.bots.seat import FAILED
from tripot.bots.source import Source
from tripot.own_game.piles import Pile
from tripot_evaluators.jit.structs import address_of, words_at

NUMBERS = (-7, -2, -1, 0, 1, 2, 3, 5, 12, 2**31, 2**53 + 1, -(2**62))
PILE = [4, 0, 3, 1, 4, 1, *[0] * 60]
as_fractions = njit(lambda words: words.view(np.float64))


class Verdict(NamedTuple):
    obstacles: str = ""
    agreed: int = 0
    differed: tuple = ()


def compare(file):
    source, twins = Source.read(file), Twins()
    run = source.run().run
    twin, size = twins.of(run), len(PILE)

    def entry(a, b, address):
        words = words_at(address, size + OUTPUTS)
        twin(a, b, Pile(words[:size]), as_fractions(words[size:]))
        return 0

    try:
        address = twins.address(entry)
    except Obstacles as error:
        return Verdict(listed(error.args, source))
    agreed, differed = 0, []
    for a, b in itertools.product(NUMBERS, repeat=2):
        ours, pythons = (np.array(PILE + [0] * OUTPUTS) for _ in range(2))
        if _attempt(address, a, b, address_of(ours)) == FAILED:
            continue
        try:
            words = pythons.data.cast("B")
            run(a, b, Pile(words.cast("q")[:size]), words.cast("d")[size:])
        except Exception as error:
            differed.append((a, b, repr(error)))
            continue
        found = [each[size:].view(float).tolist() for each in (ours, pythons)]
        agreed += found[0] == found[1]
        pairs = enumerate(zip(*found, strict=True))
        differed += [(a, b, place, pair) for place, pair in pairs if pair[0] != pair[1]]
    return Verdict("", agreed, tuple(differed))


def check(seeds, folder):
    verdicts = []
    for seed in seeds:
        (file := folder / f"program_{seed}.py").write_text(program(seed))
        verdicts.append(verdict := compare(file))
        assert not verdict.differed, file.read_text()
    assert sum(verdict.agreed > 0 for verdict in verdicts) > len(verdicts) / 2


def test_random_programs_mean_the_same_compiled(tmp_path):
    check(range(6), tmp_path)


@pytest.mark.slow
def test_many_more_do(tmp_path):
    """TRIPOT_PROGRAMS asks for more still."""
    check(range(6, int(os.environ.get("TRIPOT_PROGRAMS", 100))), tmp_path)
