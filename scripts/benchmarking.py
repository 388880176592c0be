"""Measures each of Tripot's speeds beside its baseline, in turns, and prints the ratios.

P is the number of 7-card hands a second that phevaluator scores from a Python loop.
"""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from typing import Any

import numba
import numpy as np
from phevaluator import evaluate_cards

import tripot
from benchmark_against import compare
from learner_workloads import EXAMPLES, PigMcts, playing, training
from tripot.stats.intervals import ALPHA, wilson, z_for
from workloads import (
    AVX2_ALONE,
    DEALS,
    HANDS,
    NAMES,
    THROWS,
    TRIPOT,
    WORKLOADS,
    Work,
    hands,
    own_game,
    throws,
)

TURNS = 5
SEVENS = DEALS[:, :7].tolist()


def rates(
    *works: Work, clock: Callable[[], float] = time.process_time, turns: int = TURNS
) -> list[float]:
    """The best rate of each. They take turns, so that a slow spell of the machine hits all."""
    best = [0.0] * len(works)
    for _ in range(turns + 1):
        for place, work in enumerate(works):
            started = clock()
            units = work()
            best[place] = max(best[place], units / (clock() - started))
    return best


def show(
    what: str, figure: str, ratio: float, unit: str, least: float = 0, most: float = 0
) -> None:
    target = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    verdict = "" if not target else "met" if least <= ratio <= (most or ratio) else "MISSED"
    print(f"{what:<46}{figure:>14}{ratio:>10.4g} {unit:<8}{target:<16}{verdict}", flush=True)


def looped(score: Callable[[Any], object], deals: list[Any]) -> Work:
    def work() -> float:
        for hand in deals:
            score(hand)
        return len(deals)

    return work


def unit() -> float:
    for hand in SEVENS:
        evaluate_cards(*hand)
    return HANDS


def in_p(what: str, work: Work, least: float = 0) -> float:
    rate, p = rates(work, unit)
    show(what, f"{rate:,.0f}/s", rate / p, "P", least)
    return rate


def evaluator(ompeval: str | None) -> None:
    for size in (7, 8, 10):
        in_p(f"evaluate_many, {size} cards", hands(size), 300)
    if ompeval:
        pairs = [(rates(hands(7))[0], float(subprocess.check_output([ompeval]))) for _ in range(3)]
        ours, theirs = map(max, zip(*pairs, strict=True))
        show("  7 cards, against OMPEval's", f"{theirs:,.0f}/s", ours / theirs, "times", 1.2)


def peers() -> None:
    named = [[NAMES[card] for card in hand] for hand in SEVENS[:20_000]]
    with suppress(ImportError):
        eval7 = import_module("eval7")
        in_p("eval7", looped(eval7.evaluate, [list(map(eval7.Card, hand)) for hand in named]))
    with suppress(ImportError):
        treys = import_module("treys")
        score, deals = treys.Evaluator().evaluate, [list(map(treys.Card.new, h)) for h in named]
        in_p("treys", looped(lambda hand: score(hand[:2], hand[2:]), deals[:5000]))
    with suppress(ImportError):
        kit = import_module("pokerkit")
        deals = [tuple(kit.Card.parse("".join(hand))) for hand in named[:300]]
        in_p("pokerkit", looped(kit.StandardHighHand.from_game, deals))


def dice_roller() -> None:
    def with_numpy(bits: Any, kind: Any) -> Work:
        generator = np.random.Generator(bits(0))
        return lambda: generator.integers(1, 7, (THROWS, 3), kind).size

    generators = (np.random.SFC64, np.random.PCG64, np.random.PCG64DXSM)
    others = [
        with_numpy(g, k) for g in generators for k in (np.uint8, np.uint16, np.uint32, np.int64)
    ]
    ours, *theirs = rates(throws, *others)
    show("dice, against NumPy's fastest", f"{ours:,.0f}/s", ours / max(theirs), "times", 4)


def engines() -> None:
    for name, workload in WORKLOADS.items():
        if name.startswith(("River Rats rounds", "Ruskof")):
            in_p(name, workload.work)


def pig_engine() -> None:
    """Both sides play two random players to 100, and both may hold at zero."""
    with suppress(ImportError):
        spiel = import_module("pyspiel")
        game = spiel.load_game("pig")
        bots = [spiel.make_uniform_random_bot(seat, seat) for seat in range(2)]

        def theirs() -> float:
            for seed in range(5000):
                spiel.evaluate_bots(game.new_initial_state(), bots, seed)
            return 5000

        ours, rate = rates(WORKLOADS["Pig games, two random players"].work, theirs)
        show("Pig, against OpenSpiel's C++", f"{ours:,.0f}/s", ours / rate, "times", 10)


def against_hold(strategy: str, games: int) -> float:
    """In Pig, over both seats."""
    tables = enumerate(([strategy, "hold"], ["hold", strategy]))
    rows = (tripot.simulate("pig", seats=s, games=games // 2, seed=1).rows[n] for n, s in tables)
    return sum(row["win_rate"] for row in rows) / 2


def show_strength(what: str, rate: float, games: int) -> None:
    found = wilson(rate, games, z_for(ALPHA))
    print(f"{what:<46}{rate:>14.1%} [{found.low:.1%}, {found.high:.1%}] of {games:,}", flush=True)


def learner() -> None:
    in_p("learned, choices learnt from in Lighthouse", training)
    for game in EXAMPLES:
        ours, searching = rates(*(playing(game, bot) for bot in ("learned", "search")), turns=1)
        show(
            f"learned against search, {game} games",
            f"{ours:,.0f}/s",
            ours / searching,
            "times",
            100,
        )
    show_strength("learned against hold, in Pig", against_hold("learned", 40_000), 40_000)
    with suppress(ImportError):
        mcts = PigMcts(import_module("pyspiel"))
        ours, theirs = rates(own_game("pig", 10_000, seats="learned,hold"), mcts.work, turns=1)
        show_strength("OpenSpiel's MCTS against hold", mcts.wins / mcts.games, mcts.games)
        show("  learned's games, against its", f"{theirs:,.1f}/s", ours / theirs, "times")


def simulation(*options: str, **environment: str) -> "subprocess.Popen[bytes]":
    command = [*TRIPOT, "simulate", "river-rats", "--seed=1", "--format=json", *options]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    return subprocess.Popen(command, env=os.environ | environment, **pipes)  # type: ignore[call-overload]


def seconds_of(run: "subprocess.Popen[bytes]") -> float:
    return json.loads(run.communicate()[0])["meta"]["seconds"]


def peak_memory(games: int) -> int:
    """Measured from a small process, since a child starts with its parent's peak."""
    command = [*TRIPOT, "simulate", "river-rats", "--strategy=naive", f"--games={games}"]
    code = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], capture_output=True); "
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    return int(subprocess.check_output([sys.executable, "-c", code, *command]))


def processes() -> None:
    together = apart = 0.0
    for _ in range(TURNS):
        together = max(together, 2 / seconds_of(simulation("--games=2000", "--workers=2")))
        both = [simulation("--games=1000", "--workers=1") for _ in range(2)]
        apart = max(apart, sum(1 / seconds_of(run) for run in both))
    show("two workers, against two processes", "", together / apart, "times", 0.9)

    tiny, bare = rates(
        lambda: bool(seconds_of(simulation("--games=1"))),
        lambda: subprocess.check_call([sys.executable, "-c", "import numba"]) + 1,
        clock=time.perf_counter,
    )
    show(
        "a tiny simulate, against importing numba",
        f"{1 / tiny:.2f} s",
        bare / tiny,
        "times",
        most=4,
    )
    with tempfile.TemporaryDirectory() as empty:
        started = time.perf_counter()
        seconds_of(simulation("--games=1", TRIPOT_CACHE=empty))
        show("first run, compiling", "", time.perf_counter() - started, "s", most=60)
    if os.name != "nt":
        ratio = peak_memory(200_000) / peak_memory(20_000)
        show("peak memory at ten times the games", "", ratio, "times", most=1.1)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ompeval", help="a program that prints OMPEval's 7-card hands a second")
    parser.add_argument("--simd-only", action="store_true", help="the evaluator and the dice")
    parser.add_argument("--learner-only", action="store_true", help="learned, in designers' games")
    parser.add_argument("--against", metavar="COMMIT", help="measure in turns with that commit")
    parser.add_argument("--only", default="", help="with --against: the lines that hold this text")
    asked = parser.parse_args()
    processor = numba.config.CPU_NAME or import_module("llvmlite.binding").get_host_cpu_name()
    print(
        f"{platform.machine()} {processor}, numba {numba.__version__}, P = {rates(unit)[0]:,.0f}/s"
    )
    if asked.against:
        compare(asked.against, asked.only)
        return
    if asked.learner_only:
        learner()
        return
    evaluator(asked.ompeval)
    dice_roller()
    if asked.simd_only:
        return
    peers()
    engines()
    pig_engine()
    learner()
    processes()
    if np._core._multiarray_umath.__cpu_features__.get("AVX2"):  # type: ignore[attr-defined]
        print("\nWith AVX2 alone:", flush=True)
        avx2 = os.environ | AVX2_ALONE
        subprocess.check_call(
            [sys.executable, Path(__file__), *sys.argv[1:], "--simd-only"], env=avx2
        )


if __name__ == "__main__":
    main()
