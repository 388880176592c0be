"""The work that the benchmark times. It uses public names alone, so any release can run it.

As a program, it reads the name of a workload from each line of its input, and prints its rate.
"""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import tripot
from tripot_evaluators import cards, dice, poker

HANDS = 100_000
THROWS = 1_000_000
TRIPOT = [sys.executable, "-P", "-m", "tripot"]
AVX2_ALONE = {"NUMBA_CPU_NAME": "x86-64-v3", "NUMBA_CPU_FEATURES": ""}
NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
DEALS = np.random.default_rng(0).random((HANDS, 52)).argsort(axis=1)
RECORDS = Path(__file__).resolve().parent.parent / "tests" / "samples" / "1.0.0" / "records.jsonl"

Work = Callable[[], float]
"""Does something, and says how many units that was."""


class Workload(NamedTuple):
    work: Work
    is_wait: bool = False
    """Timed by the wall clock, and not by the processor's."""
    avx2_alone: bool = False
    turns: int | None = None


@cache
def _masks(size: int, extra: str) -> Any:
    masks = np.array([cards.parse_cards(name) for name in NAMES], np.uint64)
    return np.bitwise_or.reduce(masks[DEALS[:, :size]], axis=1) | cards.parse_cards(extra)


def hands(size: int, extra: str = "", times: int = 500) -> Work:
    return lambda: sum(len(poker.evaluate_many(_masks(size, extra))) for _ in range(times))


def throws() -> float:
    return sum(dice.roll(THROWS, seed).size for seed in range(50))


def river_rats(strategy: str, games: int, unit: str = "rounds", **changes: int) -> Work:
    options = {"strategy": strategy, "games": games, "mode": "normal", "by": "mode", "set": changes}
    return lambda: tripot.simulate("river-rats", **options, seed=1, workers=1).rows[0][unit]


def sessions() -> float:
    return tripot.simulate("ruskof", games=1e6, seed=1, workers=1).rows[0]["games"]


def own_game(name: str, games: int, **options: Any) -> Work:
    return lambda: tripot.simulate(name, games=games, seed=1, workers=1, **options).rows[0]["games"]


def tiny_run(*options: str, **environment: str) -> float:
    command = [*TRIPOT, "simulate", "river-rats", "--games=1", "--seed=1", *options]
    subprocess.run(command, env=os.environ | environment, capture_output=True, check=True)
    return 1


def first_run() -> float:
    with tempfile.TemporaryDirectory() as empty:
        return tiny_run(TRIPOT_CACHE=empty)


def own_strategy(settings: str = "") -> float:
    with tempfile.TemporaryDirectory() as folder:
        tripot.strategies("river-rats", new=Path(folder, "mine.py"))
        return tiny_run(f"--strategy={Path(folder, 'mine.py')}{settings}")


def new_value() -> float:
    return own_strategy(f"@raise_at={time.time_ns()}")


def replays() -> float:
    return sum(len(tripot.replay(RECORDS).rows) for _ in range(3))


WORKLOADS = {
    "evaluate_many, 7 cards": Workload(hands(7)),
    "evaluate_many, 10 cards": Workload(hands(10)),
    "evaluate_many, 7 cards, AVX2 alone": Workload(hands(7), avx2_alone=True),
    "evaluate_many, 6 cards and a Joker": Workload(hands(6, "joker", 10)),
    "dice": Workload(throws),
    "River Rats rounds, naive": Workload(river_rats("naive", 50_000)),
    "River Rats rounds, heuristic": Workload(river_rats("heuristic", 1000)),
    "River Rats rounds, learned": Workload(river_rats("learned", 150)),
    "River Rats rounds, learned, large Rats": Workload(river_rats("learned", 100, face_up_cards=6)),
    "River Rats rounds, graded": Workload(river_rats("graded", 150)),
    "River Rats games, search": Workload(river_rats("search", 2, "games"), turns=2),
    "Ruskof sessions, two greedy players": Workload(sessions),
    "Pig games, two random players": Workload(own_game("pig", 200_000, strategy="random")),
    "Lighthouse games, its own strategy": Workload(own_game("lighthouse", 20_000, mode="rough")),
    "records replayed": Workload(replays, turns=3),
    "a tiny simulate": Workload(tiny_run, is_wait=True),
    "a tiny simulate with a strategy file": Workload(own_strategy, is_wait=True, turns=3),
    "a new value of that file's setting": Workload(new_value, is_wait=True, turns=3),
    "first run, compiling": Workload(first_run, is_wait=True, turns=1),
}


def main() -> None:
    for line in sys.stdin:
        workload = WORKLOADS[line.strip()]
        clock = time.perf_counter if workload.is_wait else time.process_time
        started = clock()
        print(workload.work() / (clock() - started), flush=True)


if __name__ == "__main__":
    main()
