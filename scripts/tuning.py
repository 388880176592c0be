"""Tunes the heuristic's weights by simultaneous perturbation (Spall, 1992).

It starts from the present weights, and plays on streams that no seed of a study reaches.
"""

import argparse
import math
from dataclasses import replace

import numpy as np

from tripot.game.cases.driver import Driver
from tripot.game.options import CaseOptions
from tripot.game.selection import Selection
from tripot.river_rats.game import GAME
from tripot_evaluators.jit.structs import address_of
from tripot_strategies.river_rats.heuristic.knowledge import Weights, build_knowledge

GAMES_A_CASE = 20
PERTURBATION = 0.25
STEP = 0.8
CHANCES = ("in_time", "open_card", "stuck_card", "raise_above", "risky_raise_above")
"""These move as odds, so that they stay below one. The others move as logarithms."""
CHANCES += ("face_down_flush", "face_down_other", "spare_joker")


def point_of(weights: Weights) -> np.ndarray:
    return np.log([w / (1 - w) if n in CHANCES else w for n, w in weights._asdict().items()])


def weights_at(point: np.ndarray) -> Weights:
    pairs = zip(Weights._fields, np.exp(point).tolist(), strict=True)
    return Weights(*(x / (1 + x) if name in CHANCES else x for name, x in pairs))


def merit(drivers: list[Driver], weights: Weights, first: int) -> float:
    """The log-odds of winning, averaged over the modes so that the hard ones count as much."""
    knowledge = {players: build_knowledge(players, weights) for players in GAME.players}
    counts = np.zeros((GAMES_A_CASE, len(GAME.counts)), np.int64)
    wins: dict[str, list[float]] = {}
    for driver in drivers:
        driver.table.seats["knowledge"] = address_of(knowledge[driver.table.players])
        driver(first, counts)
        won = counts[:, GAME.counts.index("wins")].mean()
        wins.setdefault(driver.case.labels["mode"], []).append(won)
    return float(np.mean([math.log(np.mean(w) / (1 - np.mean(w))) for w in wins.values()]))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=400)
    steps = parser.parse_args().steps
    cases = Selection.of(GAME.name, CaseOptions.of({"players": "1..4"})).cases()
    drivers = [Driver(replace(case, deals=f"tuning {case.key}"), 0) for case in cases]
    point, random, path = point_of(Weights()), np.random.default_rng(0), []
    for step in range(steps):
        signs = random.choice((-1, 1), len(point))
        up, down = (
            merit(drivers, weights_at(point + side * PERTURBATION * signs), step * GAMES_A_CASE)
            for side in (1, -1)
        )
        point = point + STEP * (1 - step / steps / 2) * (up - down) * signs
        path.append(point)
    for name, weight in weights_at(np.mean(path[steps // 2 :], axis=0))._asdict().items():
        print(f"{name}: float = {weight:.3g}")


if __name__ == "__main__":
    main()
