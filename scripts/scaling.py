"""Plays `graded` along its present scale, and fits the flaw that each skill really needs.

`scaling.py GAMES` plays so many games for each Rat order at each point. If the present scale is far
out, run it twice.
"""

import json
import sys

import numpy as np
from numpy.polynomial import Polynomial
from scipy.special import logit

import tripot
from tripot.config.settings import Attachment
from tripot_strategies.river_rats.graded.scale import FILE, STYLES, flaw_for
from tripot_strategies.river_rats.learned.shipped import USUAL

SEED = 1500
SKILLS = [*range(5, 85, 5), 82.5, 85, 87.5, 90]
TRIED = [5, 10, 20, 30, 40, 50, 60, 70, 80, 85, 90]
DEGREE = 4


def wins(strategy: str, games: int, seed: int) -> tuple[int, int]:
    result = tripot.simulate(
        "river-rats", strategy=strategy, mode="normal", by="mode", games=games, seed=seed
    )
    return result.rows[0]["wins"], result.rows[0]["games"]


def flaws_of(style: str, games: int, flawless: tuple[int, int]) -> list[float]:
    """The log-odds of winning are taken to be a smooth function of the flaw."""
    flaws = [0, *(flaw_for(style, skill) for skill in TRIED)]
    found = [wins(f"graded@style={style}@skill={skill}", games, SEED + skill) for skill in TRIED]
    won, played = np.array([flawless, *found]).T
    rates = (won + 0.5) / (played + 1)
    curve = Polynomial.fit(flaws, logit(rates), DEGREE, w=np.sqrt(played * rates * (1 - rates)))
    print(style, " ".join(f"{rate:.1%}" for rate in rates), file=sys.stderr)
    grid = np.linspace(0, 1.2 * max(flaws), 2000)
    falling = np.minimum.accumulate(curve(grid))
    return np.interp(-logit(np.array(SKILLS) / 100), -falling, grid).round(4).tolist()


if __name__ == "__main__":
    games = int(sys.argv[1]) if sys.argv[1:] else 500
    flawless = wins("learned", 2 * games, SEED)
    scale = {"weights": Attachment.read(USUAL).digest(), "skills": SKILLS}
    scale |= {style: flaws_of(style, games, flawless) for style in STYLES}
    lines = ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in scale.items())
    FILE.write_text(f"{{\n{lines}\n}}\n", "utf-8")
