"""The habits of a game's players."""

from typing import Any

from tripot.api.signatures import takes
from tripot.reporting.result import Result
from tripot.studies.common.options import HabitsOptions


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
