"""Running a file's `run(a, b, pile, out)` compiled and plain, on many numbers."""

import itertools
from typing import NamedTuple

import numpy as np
from numba import njit

import tripot.own_game.engine.numba_types  # noqa: F401
from programs import OUTPUTS
from tripot.own_game.language.piles import Pile
from tripot.user_code.both_ways import _attempt
from tripot.user_code.compiling.obstacles import Obstacles, listed
from tripot.user_code.compiling.twins import compile_entry
from tripot.user_code.faults import FAILED
from tripot.user_code.source import Source
from tripot_evaluators.jit.structs import address_of, words_at

NUMBERS = (-7, -2, -1, 0, 1, 2, 3, 5, 12, 2**31, 2**53 + 1, -(2**62))
PILE = [4, 0, 3, 1, 4, 1, *[0] * 60]
as_fractions = njit(lambda words: words.view(np.float64))


class Verdict(NamedTuple):
    obstacles: str = ""
    agreed: int = 0
    differed: tuple = ()


def compare(file):
    source, size = Source.read(file), len(PILE)
    run = source.run().run

    def make_entry(twins):
        twin = twins.of(run)

        def entry(a, b, address):
            words = words_at(address, size + OUTPUTS)
            twin(a, b, Pile(words[:size]), as_fractions(words[size:]))
            return 0

        return entry

    try:
        address, _kernel = compile_entry(make_entry)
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
