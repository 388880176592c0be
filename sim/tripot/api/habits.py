"""The habits of a game's players."""

from typing import Any

from tripot.api.signatures import takes
from tripot.config.settings import Number, Whole, setting
from tripot.game.options import MAX_GAMES, MAX_PLAYERS, WORKERS_HELP, CaseOptions, Names
from tripot.reporting.result import Result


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


@takes(HabitsOptions)
def habits(game: str, **options: Any) -> Result:
    """Show which kinds of move are made, and how much each matters."""
    from tripot.api.execute import on_threads
    from tripot.game.selection import pick_seed
    from tripot.reporting.tables.habits import habit_lines
    from tripot.studies.habits import Habits

    asked = HabitsOptions.of(options)
    study = Habits(game, asked)
    seed = pick_seed() if asked.seed is None else asked.seed
    with on_threads(asked.workers) as runner:
        findings = study.run(runner, seed)
    return Result(findings.model_copy(update={"story": habit_lines(findings)}))
