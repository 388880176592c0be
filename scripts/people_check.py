"""Forecasts of one real pair's games of Hanabi: the check on people in `docs/playtests.md`."""

import argparse
import json
import tempfile
from collections.abc import Collection, Iterator
from pathlib import Path
from statistics import fmean
from typing import Any

import tripot

_GAMES = 8000


def forecasts(
    game: Path, modes: dict[str, Any], known: Collection[str], seed: int
) -> Iterator[Any]:
    """Of each mode that is not known, from the results in those that are."""
    rates = [
        f"{m}={modes[m]['perfect'] / modes[m]['games']:.5f}/{modes[m]['games']}" for m in known
    ]
    with tempfile.TemporaryDirectory() as folder:
        audience, others = Path(folder, "pair.toml"), [mode for mode in modes if mode not in known]
        tripot.calibrate(str(game), rates=rates, save=audience, seed=seed)
        asked = {"audience": audience, "mode": others, "games": _GAMES, "seed": seed + 1}
        yield from tripot.simulate(str(game), **asked).rows


def show(title: str, rows: list[Any], modes: dict[str, Any]) -> None:
    print(title)
    errors, held = [], 0
    for row in rows:
        seen = modes[row["mode"]]["perfect"] / modes[row["mode"]]["games"]
        errors.append(abs(row["win_rate"] - seen))
        held += row["ci_low"] <= seen <= row["ci_high"]
        forecast = "{win_rate:.1%} [{ci_low:.1%}, {ci_high:.1%}]".format(**row)
        print(f"  {row['mode']:<10} {forecast}, and they won {seen:.1%}")
    print(f"  Mean error {100 * fmean(errors):.1f} points; {held} of {len(rows)} held", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=Path, help="a file with Hanabi's rules and variants")
    parser.add_argument("results", type=Path, help="JSON with hanabi.modes.MODE.games and .perfect")
    parser.add_argument("--seed", type=int, default=1)
    asked = parser.parse_args()
    modes = json.loads(asked.results.read_text("utf-8"))["hanabi"]["modes"]
    show("From normal alone", list(forecasts(asked.game, modes, ["normal"], asked.seed)), modes)
    rest = ([other for other in modes if other != mode] for mode in modes)
    rows = [row for known in rest for row in forecasts(asked.game, modes, known, asked.seed)]
    show("Each from the others", rows, modes)


if __name__ == "__main__":
    main()
