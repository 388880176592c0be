"""What `checkup` finds, and the checks that a stored result must pass."""

from typing import Literal

from tripot.config.values import Row
from tripot.game.words.wording import Frozen
from tripot.studies.common.results import StudyResult, check_table, is_figure, is_text, require

PROBLEM, HEALTHY, NOT_JUDGED = STATUSES = "problem", "healthy", "not judged"


class Table(Frozen):
    """The figures behind a topic's findings."""

    title: str
    labels: list[str]
    value: str
    percent: list[str]
    rows: list[Row]


class Checked(StudyResult):
    kind: Literal["checkup"]
    bot: str
    """Who played, and how well, in a sentence."""
    tables: dict[str, Table]

    def with_status(self, status: str) -> list[Row]:
        return [row for row in self.rows if row["status"] == status]

    def check(self) -> None:
        if not self.rows:
            raise ValueError("a table has no rows")
        require(self.rows, ["topic", "subject", "verdict", "finding", "command"], is_text)
        require(self.rows, ["status"], lambda status: status in STATUSES)
        require(self.rows, ["value", "ci_low", "ci_high", "games"], is_figure)
        for table in self.tables.values():
            check_table(table.rows, table.labels, table.value)
