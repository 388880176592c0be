"""Where the manual is, for the help to point at."""

from pathlib import Path

import tripot
from tripot.game.installed import BUILT_IN, own_commands

PAGES = {
    **dict.fromkeys(("simulate", "replay", "hand", "odds", "advise"), "commands.md"),
    **dict.fromkeys(("compare", "sweep"), "comparing.md"),
    **dict.fromkeys(("run", "report"), "experiments.md"),
    **dict.fromkeys(("play", "serve"), "playing.md"),
    **dict.fromkeys(("strategies", "train"), "strategies.md"),
    "balance": "balancing.md",
    "checkup": "checkup.md",
    "calibrate": "playtests.md",
    "habits": "habits.md",
    "rules": "formats.md",
    "games": "your-own-game.md",
    "solve": next(f"{game}.md" for game in BUILT_IN if "solve" in own_commands(game)),
}


def folder() -> Path:
    """A wheel has the pages inside the package, and a clone has them beside `sim`."""
    package = Path(tripot.__file__).parent
    return package / "docs" if (package / "docs").is_dir() else package.parents[1] / "docs"


def pointer(words: str, page: str) -> str:
    """A paragraph that starts with a backspace is not wrapped, so the path stays whole."""
    return f"\b\n{words}\n{folder() / page}"


def page_about(command: str) -> str:
    return pointer("The manual has examples:", PAGES[command])
