"""The options of the commands that a designer's game answers in its own way."""

from tripot.config.settings import Whole, setting
from tripot.game.options import (
    MAX_GAMES,
    MAX_SEED,
    WORKERS_HELP,
    Counts,
    Names,
    RulesOptions,
    Text,
    required,
)


class TrainOptions(RulesOptions):
    """Have `learned` practise your own game. Run it again to carry on after a stop."""

    out: Text = required("The file for the weights (what it learns), such as mine.npz")
    start: Text | None = setting(None, "Start from the weights in this file, and not from nothing")
    games: Whole | None = setting(
        None, "Games to learn from (default: about a minute's worth)", 1, MAX_GAMES
    )
    mode: Names | None = setting(None, "The modes to learn (default: all)")
    players: Counts | None = setting(None, "The numbers of players to learn (default: all)")
    seed: Whole = setting(0, "The same seed gives the same weights", 0, MAX_SEED)
    workers: Whole | None = setting(None, WORKERS_HELP, 1, 1024)


COMMANDS = {"train": TrainOptions}
