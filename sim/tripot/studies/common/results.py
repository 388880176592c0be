"""What each kind of study finds, and the checks that a stored one must pass."""
# ruff: noqa: RUF012 (pydantic copies a default for each instance)

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from pydantic import ConfigDict, Field

from tripot.config.values import Row
from tripot.game.results.common_tables import ASPECT, DETAIL, SCORE, STATISTIC
from tripot.game.results.findings import Findings
from tripot.game.words.changes import Change
from tripot.game.words.wording import Frozen, Wording
from tripot.stats.forecasts import COLUMNS

ONLY_A, ONLY_B = "only in A", "only in B"
"""The verdicts on a row of `compare` that one side lacks."""
ONLY_LUCK = "only luck"
"""The verdict on a difference that is known to be nothing."""
AS_EXPECTED, NOT_AS_EXPECTED, UNCLEAR = "as expected", "not as expected", "too close to tell"
"""The verdicts of `simulate --expect`."""
_LARGEST = 1e100


def is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST


def is_figure(value: Any) -> bool:
    return value is None or is_number(value)


def is_text(value: Any) -> bool:
    return isinstance(value, str)


def is_label(value: Any) -> bool:
    return isinstance(value, str | bool) or is_figure(value)


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(map(is_text, value))


def require(rows: Iterable[Row], names: Sequence[str], fits: Callable[[Any], bool]) -> None:
    for row in rows:
        for name in names:
            if name not in row:
                raise ValueError(f'a row has no "{name}"')
            if not fits(row[name]):
                raise ValueError(f'a row\'s "{name}" cannot be {row[name]!r:.40}')


def check_table(rows: Sequence[Row], labels: Sequence[str], value: str) -> None:
    """Every row has every label and its games, and each interval is whole or absent."""
    if not rows:
        raise ValueError("a table has no rows")
    require(rows, labels, is_label)
    require(rows, ["games"], is_number)
    for row in rows:
        require([row], list(row), lambda cell: is_label(cell) or _is_names(cell))
        stems = {name.rpartition("_")[0] for name in row if name.endswith(("_low", "_high"))}
        for stem in {"ci", *(stems & {"a", "b", "fresh", "spread", "confirm", "confirm_spread"})}:
            ends = [f"{stem}_low", f"{stem}_high"]
            names = [{"ci": value, "fresh": "fresh_difference"}.get(stem, stem), *ends]
            require([row], names, is_figure if row.get(ends[0]) is None else is_number)
        if "luck" in stems:
            require([row], COLUMNS, is_figure if row.get("luck_low") is None else is_number)


def _keys(rows: Iterable[Row], labels: Sequence[str]) -> set[tuple[Any, ...]]:
    return {tuple(row[name] for name in labels) for row in rows}


class Asked(Frozen):
    """The options that a study was given. These are the ones that its report speaks of."""

    model_config = ConfigDict(extra="allow")

    rules: str | dict[str, Any] = ""
    set: dict[str, Any] = {}
    by: list[str] = []
    ablate: bool = False
    even: str | list[str] = ""
    confirm: str = ""
    title: str = ""


class StoredMember(Frozen):
    skill: float
    style: str
    weight: float


class StoredAudience(Frozen):
    """Who played, so that a report needs no audience file. The weights add up to 1."""

    name: str
    skill: float
    """The weighted mean."""
    playtests: int | None
    explained: bool
    offset: float = 0.0
    members: list[StoredMember] = Field(min_length=1)


class StudyResult(Findings):
    game: str
    wording: Wording
    value: str
    percent: list[str]
    notes: list[str]
    engine: int | str
    seed: int
    seconds: float
    played: int
    measure: str
    meaning: str
    labels: list[str]
    warnings: list[str]
    command: str
    options: Asked
    edition: str
    rules: dict[str, dict[str, Any]]
    """By mode."""
    strategies: dict[str, Any] = Field(min_length=1)
    players: list[int] = []
    changed: list[Change] = []
    """How the rules differ from their edition."""
    changed_by_file: dict[str, list[Change]] = {}
    """How each rules file that was compared or varied differs from those rules."""
    audience: StoredAudience | None = None
    audiences: list[StoredAudience] = []
    """If there were several. `audience` is then the first."""

    @property
    def subject(self) -> str:
        """The measure, in a few words."""
        return self.wording.words(self.measure)

    @property
    def measured_seat(self) -> str:
        """Such as "seat 2", if all the figures are of one. Older results have it in `meaning`."""
        if "seat" in self.labels:
            return ""
        if seat := self.rows[0].get("seat"):
            return f"seat {seat}"
        return found[0] if (found := re.search(r"(?<=that )seat \d+", self.meaning)) else ""

    def check(self) -> None:
        """Raises ValueError unless the rows are such as this kind of study gives."""
        check_table(self.rows, self.labels, self.value)


class Rates(StudyResult):
    kind: Literal["simulate", "sweep"]
    table: str
    varied: list[str] = []
    down: list[str] = []
    """The labels that are drawn by lot, if the rows keep them all."""
    pooled: list[Row] = []
    """The rows pooled over those labels, with how far they differ."""
    members: list[Row] = []
    """Where there are very many lots, the rows pooled by each `member` and its `place`."""

    @property
    def _has_scores_beside(self) -> bool:
        return self.value != SCORE and {SCORE, "score_low", "score_high"} <= self.rows[0].keys()

    def _score_rows(self) -> list[Row]:
        return [
            {name: row.get(name) for name in (*self.labels, "games", SCORE)}
            | {"ci_low": row.get("score_low"), "ci_high": row.get("score_high")}
            for row in self.rows
        ]

    @property
    def scores_beside(self) -> "Rates | None":
        """The mean scores that stand beside a table of wins, as a table of their own."""
        if not self._has_scores_beside:
            return None
        return self.model_copy(update={"value": SCORE, "rows": self._score_rows(), "percent": []})

    def check(self) -> None:
        super().check()
        worded = {"tallies": "measure", "endings": "measure", "scores": STATISTIC, "losses": ASPECT}
        own = (worded | {"lengths": self.wording.length}).get(self.table)
        if missing := {*self.varied, *self.down, *filter(None, [own])} - {*self.labels}:
            raise ValueError(f'"{min(missing)}" is not among the labels')
        if self.table in worded:
            require(self.rows, [worded[self.table]], is_text)
        if self._has_scores_beside:
            check_table(self._score_rows(), self.labels, SCORE)
        if self.table == "losses":
            require(self.rows, [DETAIL], is_label)
            require(self.rows, ["count", "out_of"], is_number)
        if self.table == "lengths":
            require(self.rows, [self.wording.length, "count"], is_number)
        if self.down or self.pooled:
            self._check_pooled()

    def _check_pooled(self) -> None:
        others = [name for name in self.labels if name not in self.down]
        check_table(self.pooled, others, self.value)
        require(self.rows, self.down, is_text)
        if self.members:
            check_table(self.members, others, self.value)
            require(self.members, ["member", "place"], is_text)
        judged = [row for row in self.pooled if "spread" in row]
        require(judged, ["spread"], is_number)
        require(judged, ["above", "below"], _is_names)
        tables = (self.rows, self.members or self.rows)
        if not self.down or any(_keys(t, others) != _keys(self.pooled, others) for t in tables):
            raise ValueError("the pooled rows do not match the others")


class SideTable(Frozen):
    """Differences in something other than the comparison's own measure."""

    title: str
    subject: str
    percent: list[str]
    rows: list[Row]


class Differences(StudyResult):
    kind: Literal["compare"]
    value: Literal["difference"]
    symmetry: str = ""
    """Why the measure cannot move in the rows that the `sheets` repeat."""
    sheets: list[SideTable] = []

    @property
    def can_move(self) -> list[Row]:
        """The rows in which a difference may be more than luck."""
        alike = _keys(self.sheets[0].rows if self.sheets else [], self.labels)
        return [row for row in self.rows if not _keys([row], self.labels) & alike]

    def check(self) -> None:
        for rows in (self.rows, *(sheet.rows for sheet in self.sheets)):
            check_table(rows, self.labels, self.value)
            require(rows, ["change", "verdict"], is_text)


class Unfinished(KeyboardInterrupt):
    """Ctrl-C, with the rows that a study had finished."""

    def __init__(self, result: StudyResult) -> None:
        self.result = result


Unsigned = Callable[..., StudyResult]
"""A result that still needs to be told where it came from."""
