"""What all studies share."""

import math
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, TypeVar

from tripot.config.errors import InputError, log
from tripot.config.rulebook import Variant
from tripot.config.shell import shell_line
from tripot.config.values import fold, one_of
from tripot.game.audience import Audience
from tripot.game.case import Case
from tripot.game.changes import changes_between, changes_of_files
from tripot.game.selection import Selection, cautions
from tripot.running.jobs import Job
from tripot.running.runner import Keep, Runner
from tripot.stats.evenness import Sharing
from tripot.stats.intervals import Estimate
from tripot.studies.commands import flags_of, game_of
from tripot.studies.labels import spelt_out
from tripot.studies.members import audience_note, blended, member_jobs
from tripot.studies.options import DEFAULT_CAP, DEFAULT_GAMES, StudyOptions
from tripot.studies.results import StudyResult, Unsigned

T = TypeVar("T")
S = TypeVar("S", bound="Series")
FIRST_LOOK = 400
"""The fewest games in a pooled row before its interval is trusted to stop or steer a run."""
_FINEST_PRECISION = 1e-6
_EVENTS_TO_STOP = 10
"""A row plays until a rate as small as the precision would have been seen this many times."""
_MOST_GROWTH, _LEAST_GROWTH = 8, 1.02


def grouped(items: Iterable[T], key: Callable[[T], Any]) -> dict[Any, list[T]]:
    groups: dict[Any, list[T]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def copies(cases: Sequence[Case]) -> int:
    """The most cases that play the same deals."""
    return max(map(len, grouped(cases, lambda case: case.deals).values()))


def sharing(rows: Sequence[Sequence[Case]]) -> Sharing:
    """How far some rows, each given as its cases, play the same deals."""
    met = Counter(deals for cases in rows for deals in {case.deals for case in cases})
    return Sharing(max(map(copies, rows)), max(met.values()))


def widest(widths: Iterable[float]) -> float:
    """NaN if one is not known yet."""
    return max(widths, key=lambda width: (math.isnan(width), width), default=0)


def fresh_seed(seed: int) -> int:
    """A seed for measuring again what another seed helped to pick."""
    return (seed + 1_000_000_007) % 2**63


class Series:
    """Jobs that are pooled, and so always have the same number of games.

    A tally may be megabytes, so `sums` holds only what `keep` makes of each job's. That must add.
    An audience shares each job's games among its members, and its `sums` are then `blended`.
    """

    def __init__(self, jobs: Sequence[Job], keep: Keep) -> None:
        self.jobs, self.keep, self.games = jobs, keep, 0
        self.sums: list[Any] = []
        self._parts: list[dict[int, Any]] = [{} for _ in jobs]

    def _more_jobs(self, games: int) -> list[tuple[dict[int, Any], int, Job]]:
        """Those that bring it to so many games, each after the sums and member it adds to."""
        return [
            (parts, member, each)
            for job, parts in zip(self.jobs, self._parts, strict=True)
            for member, each in enumerate(member_jobs(replace(job, games=range(self.games, games))))
            if each.games
        ]

    def _reach(self, games: int) -> None:
        self.games, self.sums = games, []
        for job, parts in zip(self.jobs, self._parts, strict=True):
            stand_in, first = job.case.stand_in, parts[0]
            self.sums.append(blended(first, [*parts.values()], stand_in.mix) if stand_in else first)

    @property
    def first_look(self) -> int:
        return math.ceil(FIRST_LOOK / len(self.jobs))

    @cached_property
    def deals(self) -> float:
        """How many independent games it has, at worst, for one game of each job."""
        return len(self.jobs) / copies([job.case for job in self.jobs])

    def reseeded(self, seed: int) -> "Series":
        return Series([replace(job, seed=seed) for job in self.jobs], self.keep)

    def games_for(self, half_width: float, precision: float) -> int:
        """How many games should bring an interval down to the precision: no more if it is there."""
        if half_width <= precision:
            return self.games
        growth = _MOST_GROWTH if math.isnan(half_width) else (half_width / precision) ** 2
        return math.ceil(self.games * min(_MOST_GROWTH, max(_LEAST_GROWTH, growth)))

    def games_within(self, found: Sequence[Estimate], precision: float) -> int:
        """How many games should bring each side of each interval within the precision.

        The whole width leads for as long as it can: stored games are found by those looks.
        """
        width = widest(each.half_width for each in found)
        if not width <= precision:
            return self.games_for(width, precision)
        fewest = math.ceil(_EVENTS_TO_STOP / precision / self.deals)
        return max(fewest, self.games_for(widest(each.reach for each in found), precision))


def extend(runner: Runner, goals: Mapping[S, int]) -> None:
    """Play each series on to its number of games."""
    growing = [series for series, games in goals.items() if games > series.games]
    for keep, alike in grouped(growing, lambda series: series.keep).items():
        work = [each for series in alike for each in series._more_jobs(goals[series])]
        kept = runner.run([job for _, _, job in work], keep)
        for (parts, member, _), more in zip(work, kept, strict=True):
            parts[member] = parts[member] + more if member in parts else more
        for series in alike:
            series._reach(goals[series])


def play_until(
    runner: Runner, all_series: Sequence[S], cap: int, wanted: Callable[[S], int]
) -> None:
    """Look at each series, and play on to the games it then wants. Workers play no part in it."""
    goals = {series: min(cap, series.first_look) for series in all_series}
    while goals:
        extend(runner, goals)
        goals = {series: min(cap, wanted(series)) for series in goals}
        goals = {series: games for series, games in goals.items() if games > series.games}


def _warn(warnings: Iterable[str]) -> None:
    for warning in warnings:
        log.warning(f"Warning: {warning}.")


def _stored(audience: Audience) -> dict[str, Any]:
    members = [member._asdict() for member in audience.members]
    return vars(audience) | {"skill": audience.skill, "members": members}


class Study(ABC):
    """Making one checks all its options and reads all its files. No game is played until `run`."""

    kind: ClassVar[str]

    def __init__(self, game: str, options: StudyOptions, *, every_mode: bool) -> None:
        self.options: Any = options
        selection = Selection.of(game, options, every_mode=every_mode)
        self.selection = selection.telling_apart(getattr(options, "by", None) or ())
        self.game, self.game_given = self.selection.game, str(game)
        measures = self.game.measures
        self.measure_name = one_of("measure", options.measure or next(iter(measures)), measures)
        self.measure = measures[self.measure_name].at(options.seat)
        self.seat = options.seat if self.measure != measures[self.measure_name] else None
        self.precision: float | None = getattr(options, "precision", None)
        if self.precision is not None and self.precision < _FINEST_PRECISION:
            raise InputError(f"precision must be at least {_FINEST_PRECISION:f}")
        self.check_widths("precision")
        self.games = options.games or (DEFAULT_CAP if self.precision else DEFAULT_GAMES)
        self.notes: list[str] = []
        self.warnings = list(self.selection.variant.doubts)
        self.changed_by_file = changes_of_files(selection)
        self.audience = self.selection.audience
        if self.audience:
            self.notes.append(audience_note(self.audience))
        if self.audience and not self.audience.explained:
            self.warnings.append(
                f"no skill explains the playtests that {self.audience.name} was fitted to, so "
                "its intervals may be too narrow"
            )
        self.folder = Path()
        """Where the files that its options name are, seen from where it is run."""
        self.played_aside = 0
        """Games that gave none of the rows, and are not counted as `played`."""

    @abstractmethod
    def jobs(self, seed: int) -> list[Job]:
        """The work, or for a study that stops by itself, a guess at it."""

    @abstractmethod
    def play(self, runner: Runner, seed: int) -> Unsigned: ...

    def cases(self) -> list[Case]:
        return [case for job in self.jobs(0) for case in (job.case, job.against) if case]

    def marks(self) -> list[str]:
        """What the results are of. A later run may replace them if it has all the same marks."""
        return sorted({case.key[:12] for case in self.cases()})

    def check_widths(self, *names: str) -> None:
        """Half the range of a rate is no width that anyone means: it is points, typed bare."""
        for name in names if self.measure.kind != "mean" else ():
            if (width := getattr(self.options, name, None) or 0) >= 0.5:
                mend = f"{width:g}% or {width / 100:g}" if width < 50 else "2% or 0.02 for 2 points"
                raise InputError(f"{name} {width:g} is ambiguous; write {mend}")

    def check_seat(self, cases: Iterable[Case]) -> None:
        if (fewest := min(len(case.bots) for case in cases)) < self.options.seat:
            raise InputError(f"there is no seat {self.options.seat} among {fewest} players")

    def labels_by(
        self, default: Sequence[str], allowed: Sequence[str], cases: Sequence[Case]
    ) -> list[str]:
        if not self.options.by:
            return list(default)
        names = [name for name in self.options.by if fold(name) not in ("all", "none")]
        lot = self.game.wording.lot
        known = dict.fromkeys([*allowed, *([lot.name] if lot else [])])
        return spelt_out([one_of("column", name, known) for name in names], cases)

    def expected_games(self, pooled: int) -> int:
        """For a rate near one half."""
        if not self.precision:
            return self.games
        return min(self.games, math.ceil(1 / self.precision**2 / pooled))

    def meaning(self) -> str:
        return self.measure.meaning.format(seat=f"seat {self.seat}")

    def command(self, seed: int) -> str:
        given = self.options.model_dump(exclude_defaults=True) | {"seed": seed}
        if isinstance(given.get("rules"), dict):
            del given["rules"]
            variant = self.selection.variant
            given |= {"edition": variant.edition, "set": variant.as_changes()}
        game = game_of(self.game_given, self.folder) if self.game.source else self.game.name
        return shell_line(["tripot", self.kind, game, *flags_of(given, self.folder)])

    def run(self, runner: Runner, seed: int) -> StudyResult:
        cases = self.cases()
        warnings = list(dict.fromkeys([*self.warnings, *cautions(cases)]))
        _warn(warnings)
        runner.remarks.clear()
        seconds, played = runner.seconds, runner.played
        result = self.play(runner, seed)
        runner.progress.close()
        remarks = [remark for remark in runner.remarks if remark not in warnings]
        _warn(remarks)
        variant = self.selection.variant
        modes = dict.fromkeys(case.labels.get("mode", "") for case in self.selection.cases())
        return result(
            kind=self.kind,
            game=self.game.name,
            engine=self.game.version,
            seed=seed,
            seconds=runner.seconds - seconds,
            played=runner.played - played - self.played_aside,
            measure=self.measure_name,
            meaning=self.meaning(),
            wording=self.game.wording,
            notes=self.notes,
            warnings=warnings + remarks,
            command=self.command(seed),
            options=self.options.model_dump(exclude_defaults=True),
            edition=variant.edition,
            rules={mode or "all": variant.rules(mode).model_dump(mode="json") for mode in modes},
            strategies={bot.label: bot.identity for case in cases for bot in case.bots},
            players=sorted({len(case.bots) for case in cases}),
            changed=changes_between(Variant(variant.book, variant.edition), variant, list(modes)),
            changed_by_file=self.changed_by_file,
            **({"audience": _stored(self.audience)} if self.audience else {}),
        )
