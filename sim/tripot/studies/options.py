"""The options of each study: the same for its command, its function and an experiment file."""

from tripot.config.settings import Number, Switch, Whole, setting
from tripot.game.options import (
    MAX_GAMES,
    MAX_PLAYERS,
    Alternatives,
    Names,
    Options,
    TableOptions,
    Text,
    Value,
)
from tripot.game.wording import with_own_choices

DEFAULT_GAMES = 10_000
DEFAULT_CAP = 10_000_000
MAX_TRIALS = 10_000


class StudyOptions(TableOptions):
    games: Whole | None = setting(
        None,
        "Games a row before pooling (default 10,000); a cap if the run stops itself",
        1,
        MAX_GAMES,
    )
    audience: Text | None = setting(
        None, "An audience file, as `tripot calibrate` saves it, in place of strategy and seats"
    )
    measure: Text | None = setting(None, "What to measure in place of the win or loss rate")
    seat: Whole = setting(
        1, "The seat whose rate is measured, where seats win or lose apart", 1, MAX_PLAYERS
    )
    title: Text | None = setting(None, "A heading for this study in its table and in a report")


class _PooledOptions(StudyOptions):
    by: Names | None = setting(
        None, with_own_choices("Pool the rows down to these columns, such as mode,players", "by")
    )
    precision: Number | None = setting(None, "Play each row until its interval is ± this much")


class SimulateOptions(_PooledOptions):
    table: Text | None = setting(
        None, with_own_choices("Another table: tallies or lengths", "table")
    )


class SweepOptions(SimulateOptions):
    vary: Alternatives = setting({}, "NAME=1..4 or NAME=A,B. May be repeated, to make a grid")


class CompareOptions(_PooledOptions):
    vs: Alternatives = setting({}, "NAME=VALUE: how B differs from A. May be repeated")
    ablate: Switch = setting(False, "Switch off each part of the rules in turn")
    stop_early: Switch = setting(False, "Stop each row as soon as its answer is clear")
    margin: Number = setting(0.01, "A difference smaller than this does not matter")


class BalanceOptions(StudyOptions):
    target: Value = setting(None, "The value to reach: 0.35, or normal=0.6,expert=0.35")
    tolerance: Number = setting(0.01, "How far from the target is near enough")
    vary: Alternatives = setting({}, "NAME=1..4 or NAME=A,B: what may change. May be repeated")
    even: Text | None = setting(None, with_own_choices("What to even out: players", "even"))
    spread: Number = setting(0.02, "The standard deviation among them that counts as even")
    trials: Whole = setting(
        300, "The most candidates to try in a mode; a space no larger is tried whole", 1, MAX_TRIALS
    )
    top: Whole = setting(5, "Candidates to list for each mode", 1, 50)
    confirm: Text | None = setting(None, "A second strategy to measure the listed ones with")
    confirm_games: Whole | None = setting(None, "Its games a row before pooling", 1, MAX_GAMES)
    require: Names | None = setting(
        None, 'A limit that the rules must keep, such as "a + b <= 10". May be repeated'
    )
    weak: Text | None = setting(None, "Weak players to check the modes with: a strategy, or none")
    strong: Text | None = setting(None, "Strong players to check them with: a strategy, or none")
    save: Text | None = setting(None, "Write the first candidate of each mode as a rules file")


class RunOptions(Options):
    """Where the games are played and kept. None of these changes a result."""

    workers: Whole | None = setting(None, "Threads to play on (default: every core)", 1, 1024)
    scheduler: Text | None = setting(None, "The address of a Dask scheduler, or `local`")
    dashboard: Switch = setting(False, "With a local scheduler: serve its dashboard on loopback")
    out: Text | None = setting(None, "A result folder. Running again carries on where it stopped")
    overwrite: Switch = setting(False, "Replace results of other rules, strategies or seeds there")
    semicolons: Switch = setting(False, "Write CSV with semicolons and decimal commas")


class SingleRunOptions(RunOptions):
    name: Text | None = setting(None, "The study's name in the result folder (default: its kind)")


class BatchOptions(RunOptions):
    dry_run: Switch = setting(False, "List the work and estimate its time, but keep nothing")


KINDS: dict[str, type[StudyOptions]] = {
    "simulate": SimulateOptions,
    "compare": CompareOptions,
    "sweep": SweepOptions,
    "balance": BalanceOptions,
}
