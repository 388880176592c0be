"""Fitting skill to playtests."""

from pathlib import Path
from typing import Any

from tripot.api.signatures import takes
from tripot.config.errors import InputError
from tripot.config.settings import Whole, setting
from tripot.game.options import MAX_PLAYERS, MAX_SEED, WORKERS_HELP, RulesOptions, Text, Value
from tripot.reporting.result import Result


class CalibrateOptions(RulesOptions):
    save: Text | None = setting(
        None, "Write bots that are like your players to this file, for --audience"
    )
    new: Text | None = setting(None, "Only write an empty log to this CSV file, for you to fill in")
    rates: Value = setting(
        None,
        "In place of a log: win rates that you were told, such as intro=50%,normal=40%. With the "
        "number of games behind one, write normal=40%/120",
    )
    players: Whole | None = setting(
        None, "With --rates: how many played (default 2)", 1, MAX_PLAYERS
    )
    group: Text | None = setting(None, "Use only the games of this group in the log")
    games: Whole | None = setting(
        None,
        "Games that the bots play in all (default: 40 for each playtest, from 4,000 to 100,000)",
        1,
        10**9,
    )
    seed: Whole | None = setting(None, "The same seed gives the same games", 0, MAX_SEED)
    workers: Whole | None = setting(None, WORKERS_HELP, 1, 1024)


@takes(CalibrateOptions)
def calibrate(game: str, log: str | Path | None = None, **options: Any) -> Result:
    """Find out from a log of playtests how well your players play.

    The first row is the whole log's.
    """
    from tripot.api.execute import on_threads
    from tripot.studies.calibrate.command import fit_log, start_log

    asked = CalibrateOptions.of(options)
    if [log, asked.new, asked.rates].count(None) != 2 or (asked.new and asked.save):
        raise InputError(
            "either name a log of playtests, or start one with --new FILE.csv, or give --rates"
        )
    if asked.players and asked.rates is None:
        raise InputError("players goes with --rates; a log has a column for it")
    if asked.new:
        return Result(start_log(game, asked.new))
    with on_threads(asked.workers) as runner:
        return Result(fit_log(game, "rates" if log is None else str(log), asked, runner))
