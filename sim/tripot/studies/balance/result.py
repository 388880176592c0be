"""What `balance` finds, and the checks that a stored result must pass."""
# ruff: noqa: RUF012 (pydantic copies a default for each instance)

import itertools
from collections.abc import Sequence
from typing import Literal

from tripot.config.values import Row
from tripot.game.words.wording import Frozen
from tripot.studies.common.results import (
    StudyResult,
    check_table,
    is_figure,
    is_label,
    is_number,
    is_text,
    require,
)

WITHIN, OUTSIDE, OPEN = "within the tolerance", "outside the tolerance", "too close to tell"
"""The verdicts on a candidate."""
NOT_JUDGED = "not judged"
"""Of a runner-up, where modes are judged together."""
TARGET, LEVEL_KEPT, STEP, WORST, EVEN = "target", "level kept", "step", "worst order", "even"
"""The kinds of demand. The last is followed by what is to be even."""
IN_LINE = "in line:"
"""Followed by cards, roles or seats."""
EACH, FEW_CHANGES = "each players", "max changes"
"""What else may have to give way."""
IN_ORDER, LEVEL, REVERSED = "in order", "too close to tell apart", "the wrong way round"
"""The verdicts on a step from one mode to the next."""


def verdict_of(rows: Sequence[Row]) -> str:
    """The worst of theirs."""
    verdicts = {row["verdict"] for row in rows}
    return next((each for each in (OUTSIDE, OPEN) if each in verdicts), WITHIN)


class Step(Frozen):
    """Two modes that are neighbours in difficulty, as weak or as strong players find them."""

    who: str
    upper: str
    """The mode whose figure is meant to be the higher."""
    lower: str
    verdict: str


def _called(ladder: list[Row], who: str, named: bool) -> str:
    bot = next(row["strategy"] for row in ladder if row["who"] == who)
    return f"{who} players" + f" ({bot})" * named


def disorder_of(ladder: list[Row], steps: list[Step], named: bool = True) -> list[str]:
    """A sentence for the weak and one for the strong, unless the modes are in order for them."""
    faults: dict[str, list[str]] = {}
    for step in (step for step in steps if step.verdict != IN_ORDER):
        faults.setdefault(step.who, []).append(f"{step.upper} and {step.lower} are {step.verdict}")
    return [
        f"The modes are not shown to stay in order for {_called(ladder, who, named)}: "
        f"{'; '.join(own)}."
        for who, own in faults.items()
    ]


class Candidates(StudyResult):
    kind: Literal["balance"]
    passed: bool
    varied: list[str]
    spread: float
    before: list[Row]
    """The rules as they stand, in each mode."""
    fresh_seed: int
    report_seed: int | None = None
    rules_file: str
    effects: list[Row] = []
    """Of each mode that changes: the `difference`, and a game's length `before` and `after`."""
    ladder: list[Row] = []
    """How weak and strong players fare in each mode, before the first candidates and after."""
    by_players: list[Row] = []
    """Where several numbers of players are pooled: each one alone, `before` and `after`."""
    steps: list[Step] = []
    caveats: list[str] = []
    """What the steps leave out."""
    demands: list[Row] = []
    """Where modes are judged together: each thing that was asked, with its figure and verdict."""
    gives_way: str = ""
    is_enough: bool = False
    """The demand that had best be given up, and whether the rest then seem within reach."""

    @property
    def best(self) -> list[Row]:
        """The first candidate of each mode, as they stand in `before`."""
        return [
            next(row for row in self.rows if str(row.get("mode", "")) == before["mode"])
            for before in self.before
        ]

    @property
    def holds_each_size(self) -> bool:
        return any(row["players"] for row in self.demands)

    def players_called(self, who: str, named: bool = True) -> str:
        return _called(self.ladder, who, named)

    @property
    def disorder(self) -> list[str]:
        return disorder_of(self.ladder, self.steps)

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
        require(self.ladder, ["who", "strategy", "mode"], is_text)
        require(self.by_players, ["mode", "verdict"], is_text)
        require(self.by_players, ["players"], is_number)
        require([*self.ladder, *self.by_players], ["before_games", "after_games"], is_number)
        if self.demands:
            check_table(self.demands, ["from_mode", "players", "order"], "value")
        require(self.demands, ["demand", "mode", "verdict"], is_text)
        require(self.demands, ["at_least", "miss"], is_figure)
        require(self.demands, ["at_most"], is_number)
        require(self.demands, ["players"], is_figure)
        if self.effects:
            check_table(self.effects, ["mode"], "difference")
        sided = [*self.ladder, *self.effects, *self.by_players]
        for row, side in itertools.product(sided, ("before", "after")):
            is_known = row.get(f"{side}_low") is not None
            require(
                [row], [side, f"{side}_low", f"{side}_high"], is_number if is_known else is_figure
            )
        placed = {(row["who"], row["mode"]) for row in self.ladder}
        if any({(step.who, step.upper), (step.who, step.lower)} - placed for step in self.steps):
            raise ValueError("a step does not match the ladder")
        for stem in ("spread", "confirm", "confirm_spread"):
            if any(f"{stem}_low" in row for row in (*self.rows, *self.before)):
                require([*self.rows, *self.before], [f"{stem}_low"], is_figure)
