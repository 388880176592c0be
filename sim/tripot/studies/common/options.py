"""The options of each study: the same for its command, its function and an experiment file."""

from typing import ClassVar

from tripot.config.settings import Number, Switch, Whole, setting
from tripot.config.values import fold, several
from tripot.game.options import (
    MAX_GAMES,
    MAX_PLAYERS,
    WORKERS_HELP,
    Alternatives,
    CaseOptions,
    Counts,
    Names,
    Options,
    Text,
    Value,
)
from tripot.game.words.wording import with_own_choices

DEFAULT_GAMES = 10_000
DEFAULT_CAP = 10_000_000
MAX_TRIALS = 10_000
GAMES_TABLE = "games"
IN_LINE_AIMS = ("cards", "roles", "seats")


class StudyOptions(CaseOptions):
    games: Whole | None = setting(
        None,
        "Games for each row (default 10,000), and for each way to set the table: with 12 ways, "
        "--games 200 plays 2,400. With --precision, --expect or --stop-early, the most to play",
        1,
        MAX_GAMES,
    )
    audience: Value = setting(
        None,
        "Have bots that are like your playtesters play, in place of --strategy. "
        "`tripot calibrate` writes this file, and a game may "
        "come with some. A list gives a row for each",
    )
    measure: Text | None = setting(
        None,
        "What to measure in place of the win rate, such as the length of a game. "
        "`tripot simulate GAME --table tallies` lists the names",
    )
    seat: Whole = setting(
        1, "Where the players are rivals: the seat whose rate is measured", 1, MAX_PLAYERS
    )
    title: Text | None = setting(None, "A heading for this study, in its table and in a report")


class _PooledOptions(StudyOptions):
    by: Names | None = setting(
        None,
        with_own_choices(
            "Give a row for each value of these columns, such as mode,players, and add the games "
            "together over the others; `all` gives one row",
            "by",
        ),
    )
    precision: Number | None = setting(
        None, "Play each row until its interval reaches no further than this each way, such as 0.5%"
    )


class TableOptions(_PooledOptions):
    table: Text | None = setting(
        None,
        with_own_choices(
            "Show another table: tallies (all that is counted), lengths (how long games last), "
            f"{GAMES_TABLE} (a row for each, as CSV), or in a game that has them, scores (their "
            "spread) or endings",
            "table",
        ),
    )


class SimulateOptions(TableOptions):
    expect: Value = setting(
        None,
        "Exit with 1 unless the figure is shown to lie in a range, such as normal=55..65%. It "
        "plays on until that is clear, up to --games. May be repeated",
    )


class SweepOptions(TableOptions):
    vary: Alternatives = setting(
        {},
        "A setting and the values to try, as NAME=1..4 or NAME=A,B. Repeat it for other settings, "
        "to try every combination",
    )


class CompareOptions(_PooledOptions):
    vs: Alternatives = setting(
        {},
        "The change to test, such as NAME=VALUE, rules=FILE or strategy=BOT. Repeat it to make "
        "several changes together",
    )
    ablate: Switch = setting(
        False,
        "In place of --vs: switch off each part of the rules in turn, or set it to 0, to see what "
        "it does",
    )
    stop_early: Switch = setting(False, "Stop playing a row as soon as its verdict is clear")
    margin: Number = setting(0.01, "The largest difference that would not matter to you")


class BalanceOptions(StudyOptions):
    games: Whole | None = setting(
        None,
        "Games to measure a candidate with, for each way to set the table. By default, as many "
        "as the tolerance needs",
        1,
        MAX_GAMES,
    )
    target: Value = setting(
        None,
        "The win rate to aim for, such as 35%, or one for each mode: normal=60%,expert=35%. "
        "For a score, a number such as 200",
    )
    tolerance: Number = setting(0.01, "How far from the target is near enough, such as 3%")
    vary: Alternatives = setting(
        {},
        "A setting that may change and its values, as NAME=1..4 or NAME=A,B. May be repeated. By "
        "default, a usual set of settings may change",
    )
    steps: Number | None = setting(
        None,
        "How much lower each mode's win rate should be than the last one's, such as 15%",
        0,
        1e9,
    )
    each: Text | None = setting(
        None, "`players`: meet the aims at each number of players, and not only on average"
    )
    worst_order: Number | None = setting(
        None, "How far any one order may lie from its mode's mean, such as 10%", 0, 1e9
    )
    max_changes: Whole | None = setting(None, "The most changes to print", 0, 1000)
    minutes: Number | None = setting(
        None,
        "Stop the search after so long, and measure the best so far. With --out, the same command "
        "goes on from there",
        0,
        100_000,
    )
    even: Value = setting(
        None,
        with_own_choices(
            "What to make even: players, for each number of them, or in your "
            " own game cards, roles or seats. May be repeated",
            "even",
        ),
    )
    spread: Number = setting(
        0.02, "With --even: the standard deviation of their win rates that is even enough"
    )
    trials: Whole = setting(
        300,
        "The most candidates (sets of changes) to try in a mode. If there are no more than this, "
        "all are tried",
        1,
        MAX_TRIALS,
    )
    top: Whole = setting(5, "How many of the best candidates to list for each mode", 1, 50)
    confirm: Text | None = setting(None, "Also measure the listed candidates with this other bot")
    confirm_games: Whole | None = setting(
        None, "Games for the bot of --confirm, counted as --games are", 1, MAX_GAMES
    )
    require: Names | None = setting(
        None,
        'A limit that the rules must keep, such as "hand_size + market_size <= 7". May be repeated',
    )
    weak: Text | None = setting(
        None, "The bot that checks that the modes stay in order for weak players, or none"
    )
    strong: Text | None = setting(
        None, "The bot that checks that the modes stay in order for strong players, or none"
    )
    save: Text | None = setting(
        None,
        "Write the recommended rules to this file, for --rules, or the cards to a new .csv file",
    )

    @property
    def brings_in_line(self) -> bool:
        return any(fold(name) in IN_LINE_AIMS for name in several(self.even or []))

    @property
    def ties_modes(self) -> bool:
        """Whether it makes a demand that no single goal for each mode can state."""
        given = self.steps, self.each, self.worst_order, self.max_changes
        return any(each is not None for each in given) or len(several(self.even or [])) > 1


class HabitsOptions(CaseOptions):
    strategy: Names | None = setting(
        None, "The bot to watch, such as graded@skill=40 or your FILE.py (default: a strong one)"
    )
    games: Whole | None = setting(
        None, "Games behind each figure, for each way to set the table", 1, MAX_GAMES
    )
    kind: Names | None = setting(None, "Look only into these kinds of move, such as take,raise")
    seat: Whole = setting(
        1, "Where the players are rivals: the seat whose habits are changed", 1, MAX_PLAYERS
    )
    margin: Number = setting(
        0.02, "The largest loss of win rate, or else of score, that would not matter to you"
    )
    workers: Whole | None = setting(None, WORKERS_HELP, 1, 1024)


class CheckupOptions(CaseOptions):
    strategy: Names | None = setting(None, "The bot that plays (default: the best to hand)")
    players: Counts | None = setting(None, "Look at this number of players alone")
    mode: Names | None = setting(None, "Look at this mode alone")
    topic: Names | None = setting(
        None, "Ask only these questions, such as cards,roles. The first column of CSV names them"
    )
    games: Whole | None = setting(
        None, "Games behind each figure (default 4,000, or 300 if they are slow)", 1, MAX_GAMES
    )
    margin: Number | None = setting(
        None, "The largest difference that would not matter to you (default 3%)", 1e-4, 1e9
    )
    title: Text | None = setting(None, "A heading for this study, in its table and in a report")
    measure: ClassVar[None] = None
    seat: ClassVar[int] = 1


class RunOptions(Options):
    """Where the games are played and kept. None of these changes a result."""

    workers: Whole | None = setting(None, WORKERS_HELP, 1, 1024)
    scheduler: Text | None = setting(
        None, "Play on several machines: the address of a Dask scheduler, or `local` to try it out"
    )
    dashboard: Switch = setting(
        False, "With --scheduler local: show Dask's dashboard, to this machine only"
    )
    out: Text | None = setting(
        None,
        "Keep the results and the games in this folder, for `tripot report`. After a stop, the "
        "same command carries on from there",
    )
    overwrite: Switch = setting(
        False, "Replace a study in that folder that had other rules, bots or another seed"
    )
    semicolons: Switch = setting(
        False, "Write CSV with semicolons and decimal commas, as some spreadsheets expect"
    )


class SingleRunOptions(RunOptions):
    name: Text | None = setting(
        None, "The study's name in the folder of --out (default: the command's name)"
    )


class BatchOptions(RunOptions):
    dry_run: Switch = setting(False, "Only list the work, and estimate how long it would take")


KINDS: dict[str, type[CaseOptions]] = {
    "simulate": SimulateOptions,
    "compare": CompareOptions,
    "sweep": SweepOptions,
    "balance": BalanceOptions,
    "checkup": CheckupOptions,
}
