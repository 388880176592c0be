"""Makes `results/` again: its tables, its reports, and the figures that its README shows."""

import logging
import shutil
from pathlib import Path

import tripot

RESULTS = Path(__file__).resolve().parent.parent / "results"
EXACT = {
    "house": {},
    "no-fair-play": {"fair_play": False},
    "no-tap": {"follower_stop": "exact"},
}
FIGURES = {
    "ladder": "river-rats/report-figures/ladder-the-ladder-by-skill-2-players",
    "orders": "river-rats/report-figures/heuristic-win-rate-normal-2-players-heuristic",
    "tokens": "ruskof/report-figures/tokens-paying-by-tokens-held-after-the-charge*",
}


def main() -> None:
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    for game in ("ruskof", "river-rats"):
        tripot.run(RESULTS / f"{game}.toml", out=RESULTS / game, overwrite=True)
        print(tripot.report(RESULTS / game))
    for name, changes in EXACT.items():
        table = tripot.solve("ruskof", set=changes).to_csv()
        (RESULTS / "ruskof" / f"exact-{name}.csv").write_text(table, newline="")
    (RESULTS / "figures").mkdir(exist_ok=True)
    for name, pattern in FIGURES.items():
        shutil.copy(next(RESULTS.glob(f"{pattern}.png")), RESULTS / "figures" / f"{name}.png")


if __name__ == "__main__":
    main()
