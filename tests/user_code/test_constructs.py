"""Small pieces of Python that numba alone would get wrong, or refuse."""

import textwrap

import pytest

from both_ways import compare

HEAD = """import math
COST = {0: 2, 1: -3, 5: 8}
GRID = [[1, 2], [3, 4]]
def run(a, b, pile, out):
"""
COMPILED = {
    "a half in a list": "p = [0, 0]; p[0] += 0.5; p[1] = 3; p[1] /= 2; out[0] = sum(p)",
    "a comprehension's own name": "n = a; xs = [n for n in range(3)]; out[0] = n + len(xs)",
    "a sort with ties": "c = list(range(20)); c.sort(key=lambda n: n % 4); out[0] = c[a % 20]",
    "rounding": "out[0] = round(a % 7 * 0.15, 1); out[1] = round(a % 7 / 2)",
    "a negative power": "out[0] = 2 ** -(a % 3) + pow(2, a % 3 - 1)",
    "a name that may be unset": "if a > 0:\n    bonus = 3\nout[0] = bonus",
    "a lazy generator": "for n in (n for n in (5, 4, 2) if out[0] + n < a % 9):\n    out[0] += n",
    "counting in switches": "seen = [False] * 2; seen[0] += 1; seen[0] += 1; out[0] = max(seen)",
    "a root or a log of nothing": "out[0] = math.sqrt(a % 3 - 1) + math.log(b % 2)",
    "a switch turned over": "out[0] = ~(a > b)",
    "a constant dict": "out[0] = COST.get(a, 0) + COST[5] + sum(COST.values())",
    "a list that starts empty": "found = []\nif found:\n    a = found[0]\nfound.append(a % 5)\n"
    "out[0] = sum(found)",
    "a sum beyond 64 bits": "out[0] = sum([2**62, 2**62 * (a % 2)]) > 0",
}
PLAIN = {
    "a generator that is used twice": ("g = (c for c in pile); out[0] = sum(g) + sum(g)", "[ ]"),
    "the order of a set": ("for c in {a, 9}:\n    out[0] = c", "no fixed order"),
    "a fraction in a range": ("for _ in range(a / 2):\n    out[0] += 1", "Divide with //"),
    "a tuple among lists": ("out[0] = (1, 2) in GRID", "different kinds"),
    "sameness": ("out[0] = a is b", "Write == or !="),
    "a dict that changes": ("seen = {}; seen[a] = 1", "Only a constant dict"),
}


def verdict_on(body, folder):
    (folder / "piece.py").write_text(HEAD + textwrap.indent(body, "    "))
    return compare(folder / "piece.py")


@pytest.mark.parametrize("piece", COMPILED)
def test_common_python_is_compiled_and_means_the_same(tmp_path, piece):
    obstacles, agreed, differed = verdict_on(COMPILED[piece], tmp_path)
    assert (obstacles, agreed > 0, differed) == ("", True, ())


@pytest.mark.parametrize("piece", PLAIN)
def test_what_would_mean_something_else_is_left_to_python_with_one_advice(tmp_path, piece):
    body, advice = PLAIN[piece]
    _, place, told = verdict_on(body, tmp_path).obstacles.splitlines()
    assert (place, advice in told) == (f"  line 5: {body.splitlines()[0]}", True), told


def test_all_obstacles_are_listed_at_once(tmp_path):
    bodies = [
        PLAIN[piece][0] for piece in ("sameness", "a tuple among lists", "the order of a set")
    ]
    told = verdict_on("\n".join(bodies), tmp_path).obstacles
    assert [line[:8] for line in told.splitlines()[1::2]] == ["  line 5", "  line 6", "  line 7"]
