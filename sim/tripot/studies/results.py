"""What each kind of study finds, and the checks that a stored one must pass."""
# ruff: noqa: RUF012 (pydantic copies a default for each instance)

from collections.abc import Callable, Iterable, Sequence
from typing import Any, Literal

from pydantic import ConfigDict, Field

from tripot.game.findings import Findings
from tripot.game.wording import Frozen, Wording

Row = dict[str, Any]
WITHIN, OUTSIDE, OPEN = "within the tolerance", "outside the tolerance", "too few games to tell"
"""The verdicts on a candidate of `balance`."""
ONLY_A, ONLY_B = "only in A", "only in B"
"""The verdicts on a row of `compare` that one side lacks."""
_LARGEST = 1e100


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < _LARGEST


def _is_figure(value: Any) -> bool:
    return value is None or _is_number(value)


def _is_text(value: Any) -> bool:
    return isinstance(value, str)


def _is_label(value: Any) -> bool:
    return isinstance(value, str | bool) or _is_figure(value)


def _is_names(value: Any) -> bool:
    return isinstance(value, list) and all(map(_is_text, value))


def _require(rows: Iterable[Row], names: Sequence[str], fits: Callable[[Any], bool]) -> None:
    for row in rows:
        for name in names:
            if name not in row:
                raise ValueError(f'a row has no "{name}"')
            if not fits(row[name]):
                raise ValueError(f'a row\'s "{name}" cannot be {row[name]!r:.40}')


def _check_table(rows: Sequence[Row], labels: Sequence[str], value: str) -> None:
    """Every row has every label and its games, and each interval is whole or absent."""
    if not rows:
        raise ValueError("a table has no rows")
    _require(rows, labels, _is_label)
    _require(rows, ["games"], _is_number)
    for row in rows:
        _require([row], list(row), lambda cell: _is_label(cell) or _is_names(cell))
        stems = {name.rpartition("_")[0] for name in row if name.endswith(("_low", "_high"))}
        for stem in {"ci", *(stems & {"a", "b", "fresh", "spread", "confirm", "confirm_spread"})}:
            ends = [f"{stem}_low", f"{stem}_high"]
            names = [{"ci": value, "fresh": "fresh_difference"}.get(stem, stem), *ends]
            _require([row], names, _is_figure if row.get(ends[0]) is None else _is_number)


def _keys(rows: Iterable[Row], labels: Sequence[str]) -> set[tuple[Any, ...]]:
    return {tuple(row[name] for name in labels) for row in rows}


class Asked(Frozen):
    """The options that a study was given. These are the ones that its report speaks of."""

    model_config = ConfigDict(extra="allow")

    rules: str | dict[str, Any] = ""
    set: dict[str, Any] = {}
    by: list[str] = []
    ablate: bool = False
    even: str = ""
    confirm: str = ""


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

    @property
    def subject(self) -> str:
        """The measure, in a few words."""
        return self.wording.words(self.measure)

    def check(self) -> None:
        """Raises ValueError unless the rows are such as this kind of study gives."""
        _check_table(self.rows, self.labels, self.value)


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

    def check(self) -> None:
        super().check()
        own = {"tallies": "measure", "lengths": self.wording.length}.get(self.table)
        if missing := {*self.varied, *self.down, *filter(None, [own])} - {*self.labels}:
            raise ValueError(f'"{min(missing)}" is not among the labels')
        if self.table == "tallies":
            _require(self.rows, ["measure"], _is_text)
        if self.table == "lengths":
            _require(self.rows, [self.wording.length, "count"], _is_number)
        if self.down or self.pooled:
            self._check_pooled()

    def _check_pooled(self) -> None:
        others = [name for name in self.labels if name not in self.down]
        _check_table(self.pooled, others, self.value)
        _require(self.rows, self.down, _is_text)
        if self.members:
            _check_table(self.members, others, self.value)
            _require(self.members, ["member", "place"], _is_text)
        judged = [row for row in self.pooled if "spread" in row]
        _require(judged, ["spread"], _is_number)
        _require(judged, ["above", "below"], _is_names)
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

    def check(self) -> None:
        for rows in (self.rows, *(sheet.rows for sheet in self.sheets)):
            _check_table(rows, self.labels, self.value)
            _require(rows, ["change", "verdict"], _is_text)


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
        _check_table(self.before, [], self.value)
        _require(self.before, ["mode"], _is_text)
        _require(self.before, ["target"], _is_figure)
        _require(self.before, ["tolerance"], _is_number)
        _require(self.rows, ["changes", *["confirmed"] * bool(self.options.confirm)], _is_text)
        _require(self.rows, ["within_tolerance"], _is_label)
        if {row["mode"] for row in self.before} - {str(row.get("mode", "")) for row in self.rows}:
            raise ValueError("a mode has no candidates")
        for stem in ("spread", "confirm", "confirm_spread"):
            if any(f"{stem}_low" in row for row in (*self.rows, *self.before)):
                _require([*self.rows, *self.before], [f"{stem}_low"], _is_figure)


RESULTS: dict[str, type[StudyResult]] = {
    "simulate": Rates,
    "sweep": Rates,
    "compare": Differences,
    "balance": Candidates,
}
Unsigned = Callable[..., StudyResult]
"""A result that still needs to be told where it came from."""
