"""What `balance` finds, and the checks that a stored result must pass."""

from typing import Literal

from tripot.studies.results import (
    Row,
    StudyResult,
    check_table,
    is_figure,
    is_label,
    is_number,
    is_text,
    require,
)

WITHIN, OUTSIDE, OPEN = "within the tolerance", "outside the tolerance", "too few games to tell"
"""The verdicts on a candidate of `balance`."""


class Candidates(StudyResult):
    kind: Literal["balance"]
    passed: bool
    varied: list[str]
    spread: float
    before: list[Row]
    """The rules as they stand, in each mode."""
    fresh_seed: int
    report_seed: int | None = None
    optuna: str = ""
    rules_file: str

    def check(self) -> None:
        super().check()
        check_table(self.before, [], self.value)
        require(self.before, ["mode"], is_text)
        require(self.before, ["target"], is_figure)
        require(self.before, ["tolerance"], is_number)
        require(self.rows, ["changes", *["confirmed"] * bool(self.options.confirm)], is_text)
        require(self.rows, ["within_tolerance"], is_label)
        if {row["mode"] for row in self.before} - {str(row.get("mode", "")) for row in self.rows}:
            raise ValueError("a mode has no candidates")
        for stem in ("spread", "confirm", "confirm_spread"):
            if any(f"{stem}_low" in row for row in (*self.rows, *self.before)):
                require([*self.rows, *self.before], [f"{stem}_low"], is_figure)
