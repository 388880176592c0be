"""Makes `results/` again: its tables, its reports, and the figures that its README shows."""

import logging
import shutil
from contextlib import chdir
from pathlib import Path

import tripot

RESULTS = Path(__file__).resolve().parent.parent / "results"
AUDIENCES = ["new-players", "practised"]
EXACT = {
    "house": {},
    "no-fair-play": {"fair_play": False},
    "no-tap": {"follower_stop": "exact"},
}
FIGURES = {
    "ladder": "river-rats/report-figures/win-rates-the-ladder-by-skill-2-players",
    "orders": "river-rats/report-figures/win-rates-win-rate-normal-2-players-new-players",
    "tokens": "ruskof/report-figures/tokens-paying-by-tokens-held-after-the-charge*",
}


def ruskof() -> None:
    tripot.run(RESULTS / "ruskof.toml", out=RESULTS / "ruskof", overwrite=True)
    print(tripot.report(RESULTS / "ruskof", title="Ruskof"))
    for name, changes in EXACT.items():
        table = tripot.solve("ruskof", set=changes).to_csv()
        (RESULTS / "ruskof" / f"exact-{name}.csv").write_text(table, newline="")


def river_rats() -> None:
    folder = RESULTS / "river-rats"
    with chdir(RESULTS):  # The commands that are stored then name their files from here.
        tripot.run("river-rats.toml", out=folder, overwrite=True)
        tripot.simulate(
            "river-rats",
            **{"rules": "ladder.toml", "audience": AUDIENCES, "players": "1..4", "games": 600},
            **{"by": "strategy,mode,players", "seed": 2028, "title": "The recommended ladder"},
            **{"out": folder, "name": "new-ladder", "overwrite": True},
        )
    print(tripot.report(folder, title="River Rats"))
    print(tripot.report(folder, brief=True, out=RESULTS / "brief.html"))


def habits() -> None:
    crews = ["graded@skill=40", "graded@skill=85"]
    table = tripot.habits("river-rats", strategy=crews, games=300, seed=2027).to_csv()
    (RESULTS / "habits.csv").write_text(table, newline="")


def figures() -> None:
    (RESULTS / "figures").mkdir(exist_ok=True)
    for name, pattern in FIGURES.items():
        shutil.copy(next(RESULTS.glob(f"{pattern}.png")), RESULTS / "figures" / f"{name}.png")


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for step in (ruskof, river_rats, habits, figures):
        step()
