"""The two checks in `docs/playtests.md`. Games are kept in a folder, so a stopped run carries on.

`skill`: whether the interval of `calibrate` holds the skill of `graded` logs.
`forecasts`: whether an audience's intervals hold the win rates of players that are not `graded`.
"""

import argparse
import itertools
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path
from statistics import fmean, median
from typing import Any

import numpy as np

import tripot
from tripot.game.options import RulesOptions
from tripot.river_rats.game import GAME
from tripot.running.pools import Threads
from tripot.running.runner import Runner
from tripot.running.store import Store
from tripot.stats.intervals import ALPHA, wilson, z_for
from tripot.studies.calibrate.curves import Trials, every_grade, usual_games
from tripot.studies.calibrate.log import Log

ORDERS = 12
LOGS, SIZES = 1000, (20, 100, 1000)
CURVES = {20: 5, 100: 5, 1000: 2}
"""By the size of a log: how many times the bots' games are played. The logs take turns at them."""
EVENINGS = {
    ("normal", 2): 8,
    ("normal", 3): 4,
    ("intro", 4): 3,
    ("advanced", 3): 3,
    ("expert", 2): 2,
}
"""Of every 20 games in a log, by mode and number of players."""
KNOWN = [(15, "mixed"), (30, "careless"), (40, "rough"), (50, "mixed")]
KNOWN += [(60, "instinctive"), (70, "careless"), (75, "rough"), (85, "mixed")]
KNOWN_GAMES = 100
"""For each Rat order and each of those 20 games."""

CHANGES = "rat_debt_limit=6 crew_debt_limit=7 face_up_cards=6 hidden_cards=1 hand_size=4"
CONDITIONS: dict[str, dict[str, Any]] = {
    **{mode: {"mode": mode} for mode in ("normal", "advanced", "expert")},
    "intro, one player": {"mode": "intro", "players": 1},
    **{
        each: {"mode": "normal", "set": each} for each in [*CHANGES.split(), "instant_top_up=false"]
    },
}
OUTSIDERS = {
    "search": (["search@guide=heuristic"], 30),
    "crew": (["learned", "heuristic"], 200),
    "kit": ([str(GAME.starter)], 200),
}
"""Their seats, and the games for each Rat order that a true rate is measured on."""
LOG_GAMES, LOGS_EACH, FORECAST_GAMES = 400, 3, 200


class Check:
    def __init__(self, folder: Path, seed: int, workers: int | None) -> None:
        self.folder, self.seed, self.workers = folder, seed, workers

    def rows(self, name: str, seed: int, **options: Any) -> list[dict[str, Any]]:
        out, name = self.folder / "games", name.replace("=", " ").replace(",", "")
        asked = {"seed": self.seed + seed, "workers": self.workers, "out": out, "name": name}
        return tripot.simulate(GAME.name, **asked, **options).rows

    def write_log(self, name: str, games: list[tuple[Any, ...]]) -> Path:
        path = self.folder / f"{name}.csv"
        lines = ["mode,players,order,result", *(",".join(map(str, game)) for game in games)]
        path.write_text("\n".join(lines) + "\n")
        return path

    def known_rates(self, skill: int, style: str) -> dict[tuple[Any, ...], float]:
        rates, strategy = {}, f"graded@skill={skill}@style={style}"
        for number, ((mode, players), share) in enumerate(EVENINGS.items()):
            asked = {"mode": mode, "players": players, "games": KNOWN_GAMES * share}
            name, seed = f"known {skill} {mode} {players}", 100 * skill + number
            for row in self.rows(name, seed, strategy=strategy, **asked):
                rates[mode, players, (row["first_rat"], row["second_rat"])] = row["win_rate"]
        return rates

    def curves(
        self, size: int, number: int, orders: list[Any]
    ) -> tuple[Any, list[Any], np.ndarray]:
        """Those that `calibrate` finds for a log of this size, with its conditions and games."""
        rng = np.random.default_rng([self.seed, size, number])
        tables = [table for table, share in EVENINGS.items() for _ in range(share * size // 20)]
        games = [(*table, "-".join(orders[rng.integers(ORDERS)]), "won") for table in tables]
        log = Log(GAME, self.write_log("plan", games), RulesOptions(), every_grade(GAME))
        trials = Trials(Counter(playtest.condition for playtest in log.playtests))
        store = Store(self.folder / "curves.sqlite", scratch=False)
        with closing(Threads(self.workers)) as pool, closing(store):
            trials.play(Runner(pool, store), self.seed + 10 * size + number, usual_games(size))
        conditions = [(table.mode, table.players, lot) for table, lot in trials.played]
        return trials.curves(), conditions, np.array([*trials.played.values()])

    def skill(self) -> Iterator[str]:
        """A log's wins are drawn at the rates that its bot was measured to have."""
        known = {skill: self.known_rates(skill, style) for skill, style in KNOWN}
        orders = sorted({order for _, _, order in known[KNOWN[0][0]]})
        yield "| Games a log | Intervals that held the skill | By skill | Median half-width |"
        for size in SIZES:
            rng, found = np.random.default_rng([self.seed, size]), []
            plans = [self.curves(size, number, orders) for number in range(CURVES[size])]
            turns = itertools.cycle(itertools.product(plans, known))
            for (curves, conditions, games), skill in itertools.islice(turns, LOGS):
                wins = rng.binomial(games, [known[skill][each] for each in conditions])
                fitted = curves.fit(wins, games).skill
                found.append((skill, fitted.low <= skill <= fitted.high, fitted.half_width))
            each = [fmean(held for own, held, _ in found if own == skill) for skill in known]
            width, by_skill = median(f[2] for f in found), " ".join(f"{x:.0%}" for x in each)
            yield f"| {size:,} | {share([f[1] for f in found])} | {by_skill} | {width:.1f} |"

    def truth(self, name: str, condition: str) -> float:
        """A mixed crew's players take turns to play alone."""
        (seats, games), asked = OUTSIDERS[name], CONDITIONS[condition]
        who = {"seats": seats} if seats[1:] and "players" not in asked else {"strategy": seats}
        seed = 10_000 + list(CONDITIONS).index(condition)
        rows = self.rows(f"truth {name} {condition}", seed, games=games, **who, **asked)
        return fmean(row["win_rate"] for row in rows)

    def audience(self, name: str, number: int) -> Path:
        """Of two-player normal games, so that every other condition is a forecast."""
        seats, games, file = OUTSIDERS[name][0], [], self.folder / f"{name}-{number}.toml"
        for place, order in enumerate(GAME.setups(GAME.rulebook.open().rules("normal"), 2, {})):
            asked = {"seats": (seats * 2)[:2], "mode": "normal", "order": order.options["order"]}
            size = len(range(place, LOG_GAMES, ORDERS))
            (row,) = self.rows(f"log {name} {number} {place}", 20_000 + number, games=size, **asked)
            results = ["won"] * row["wins"] + ["lost"] * (size - row["wins"])
            games += [("normal", 2, asked["order"], result) for result in results]
        if not file.exists():
            log, seed = self.write_log(file.stem, games), self.seed + 30_000 + number
            tripot.calibrate(GAME.name, log, save=file, seed=seed, workers=self.workers)
        return file

    def forecasts(self) -> Iterator[str]:
        found = []
        yield "| Player | Condition | True rate | Forecasts |"
        for name in OUTSIDERS:
            files = [self.audience(name, number) for number in range(LOGS_EACH)]
            for place, (condition, asked) in enumerate(CONDITIONS.items()):
                truth, shown = self.truth(name, condition), []
                for number, file in enumerate(files):
                    own = {"audience": file, "games": FORECAST_GAMES, "by": "mode", **asked}
                    seed = 40_000 + 100 * number + place
                    (row,) = self.rows(f"forecast {file.stem} {condition}", seed, **own)
                    rate, low, high = (row[key] for key in ("win_rate", "ci_low", "ci_high"))
                    found.append((name, low <= truth <= high, 50 * (high - low)))
                    shown.append(f"{rate:.1%} [{low:.1%}, {high:.1%}]" + "*" * (not found[-1][1]))
                yield f"| {name} | {condition} | {truth:.1%} | {' '.join(shown)} |"
        yield "\n| Player | Forecasts that held the true rate | Median half-width |"
        for name in [*OUTSIDERS, "all"]:
            own = [each for each in found if name in (each[0], "all")]
            held = sum(each[1] for each in own)
            yield f"| {name} | {held} of {len(own)} | {median(each[2] for each in own):.1f} |"


def share(held: list[bool]) -> str:
    rate, low, high = (100 * x for x in wilson(fmean(held), len(held), z_for(ALPHA)))
    return f"{rate:.1f}% [{low:.1f}, {high:.1f}]"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="where the games are kept")
    parser.add_argument("--only", choices=("skill", "forecasts"))
    parser.add_argument("--seed", type=int, default=1_000_000)
    parser.add_argument("--workers", type=int)
    asked = parser.parse_args()
    asked.folder.mkdir(parents=True, exist_ok=True)
    check = Check(asked.folder, asked.seed, asked.workers)
    for name in [asked.only] if asked.only else ["skill", "forecasts"]:
        for line in (*getattr(check, name)(), ""):
            print(line, flush=True)


if __name__ == "__main__":
    main()
