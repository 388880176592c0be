"""What all studies share: their options, their warnings and where a result came from."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, ClassVar

from tripot.config.errors import InputError, warn
from tripot.config.rulebook import Variant
from tripot.config.values import fold, one_of, shown
from tripot.game.cases.audience import Audience
from tripot.game.cases.case import Case
from tripot.game.selection import Selection, cautions
from tripot.game.words.changes import Change, changes_between
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.measures import AMOUNTS
from tripot.studies.common.command_line import command_line, found_from
from tripot.studies.common.options import DEFAULT_CAP, DEFAULT_GAMES
from tripot.studies.common.results import StudyResult, Unfinished, Unsigned
from tripot.studies.pooling.blending import audience_note
from tripot.studies.pooling.labels import main_table, spelt_out

_UNFINISHED = "Unfinished: it was stopped, and these are the rows that it had."
_AT_RANDOM = (
    "Your file has no strategy, so these players move at random. Good ones may fare quite "
    "otherwise: add --strategy learned."
)
_FINEST_PRECISION = 1e-6


def _stored(audience: Audience) -> dict[str, Any]:
    members = [member._asdict() for member in audience.members]
    offset = {"offset": audience.anchor.offset} if audience.anchor else {}
    return vars(audience) | {"skill": audience.skill, "members": members, **offset}


def _changes_of_files(selection: Selection) -> dict[str, list[Change]]:
    """What each file in `--vs` or `--vary` changes. The study itself refuses a bad one."""
    options, variant, found = selection.options, selection.variant, {}
    for name, files in (getattr(options, "vs", None) or getattr(options, "vary", {})).items():
        for file in map(shown, files if fold(name) in ("rules", fold(variant.book.sheet)) else ()):
            with suppress(InputError):
                other = selection.changed({name: file}).variant
                modes = dict.fromkeys(case.labels.get("mode", "") for case in selection.cases())
                found[file] = changes_between(variant, other, list(modes))
    return found


class Study(ABC):
    """Making one checks all its options and reads all its files. No game is played until `run`."""

    kind: ClassVar[str]

    def __init__(
        self, game: str, options: Any, *, every_mode: bool, selection: Selection | None = None
    ) -> None:
        self.options: Any = options
        selection = selection or Selection.of(game, options, every_mode=every_mode)
        self.selection = selection.telling_apart(getattr(options, "by", None) or ())
        self.game, self.game_given = self.selection.game, str(game)
        measures = self.game.measures
        self.measure_name = one_of("measure", options.measure or next(iter(measures)), measures)
        self.measure = measures[self.measure_name].at(options.seat)
        asked = {self.measure_name, fold(getattr(options, "table", None) or "")}
        self.selection = replace(self.selection, in_detail=bool(asked & self.game.in_detail))
        self.seat = options.seat if self.measure != measures[self.measure_name] else None
        self.precision: float | None = getattr(options, "precision", None)
        if self.precision is not None and self.precision < _FINEST_PRECISION:
            raise InputError(f"precision must be at least {_FINEST_PRECISION:f}")
        self.check_widths("precision")
        self.games = options.games or (DEFAULT_CAP if self.precision else DEFAULT_GAMES)
        self.notes: list[str] = []
        self.warnings = list(self.selection.variant.doubts)
        self.changed_by_file = _changes_of_files(selection)
        self.audience = self.selection.audience
        for audience in self.selection.audiences:
            self.notes.append(audience_note(audience))
            self.warnings += audience.cautions
        self.folder = Path()
        """Where the files that its options name are, seen from where it is run."""
        self.played_aside = 0
        """Games that gave none of the rows, and are not counted as `played`."""

    @abstractmethod
    def jobs(self, seed: int) -> list[Job]:
        """The work, or for a study that stops by itself, a guess at it."""

    @abstractmethod
    def play(self, runner: Runner, seed: int) -> Unsigned: ...

    def so_far(self) -> Unsigned | None:
        """After Ctrl-C: the rows that it has, if they mean something without the rest."""
        return None

    def cases(self) -> list[Case]:
        return [case for job in self.jobs(0) for case in job.cases]

    def marks(self) -> list[str]:
        """What the results are of. A later run may replace them if it has all the same marks."""
        return sorted({case.key[:12] for case in self.cases()})

    def check_widths(self, *names: str) -> None:
        """Half the range of a rate is no width that anyone means: it is points, typed bare."""
        for name in names if self.measure.kind not in AMOUNTS else ():
            if (width := getattr(self.options, name, None) or 0) >= 0.5:
                mend = f"{width:g}% or {width / 100:g}" if width < 50 else "2% or 0.02 for 2 points"
                raise InputError(f"{name} {width:g} is ambiguous; write {mend}")

    def labels_by(
        self, default: Sequence[str], allowed: Sequence[str], cases: Sequence[Case]
    ) -> list[str]:
        if not self.options.by:
            return list(default)
        names = [name for name in self.options.by if fold(name) not in ("all", "none")]
        names += ["strategy"] * bool(self.selection.audiences[1:])  # They cannot be added together.
        lot = self.game.wording.lot
        known = dict.fromkeys([*allowed, *([lot.name] if lot else [])])
        known |= {g: None for g, own in main_table(cases).groups.items() if own[0] in known}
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
        if self.measure.kind == "score":  # Left out, these follow from how much it varies.
            given |= self.options.model_dump(include={"tolerance", "spread"}, exclude_unset=True)
        game = found_from(self.game_given, self.folder) if self.game.source else self.game.name
        return command_line(self.kind, game, given, self.selection.variant, self.folder)

    def run(self, runner: Runner, seed: int) -> StudyResult:
        warnings = list(dict.fromkeys([*self.warnings, *cautions(self.game, self.cases())]))
        warn(*warnings)
        seconds, played = runner.seconds, runner.played

        def signed(result: Unsigned, remarks: list[str]) -> StudyResult:
            runner.progress.close()
            spent = runner.seconds - seconds, runner.played - played - self.played_aside
            return self._signed(result, seed, warnings + remarks, *spent)

        try:
            return signed(*runner.guarded(lambda: self.play(runner, seed)))
        except KeyboardInterrupt as stop:
            if not (so_far := self.so_far()):
                raise
            self.notes.append(_UNFINISHED)
            result = signed(so_far, [])
            rows = [row | {"unfinished": True} for row in result.rows]
            raise Unfinished(result.model_copy(update={"rows": rows})) from stop

    def _signed(
        self, result: Unsigned, seed: int, warnings: list[str], seconds: float, played: int
    ) -> StudyResult:
        cases, variant, audiences = self.cases(), self.selection.variant, self.selection.audiences
        modes = dict.fromkeys(case.labels.get("mode", "") for case in self.selection.cases())
        bots = {bot.label for case in cases for bot in case.every_bot}
        if bots == {"random"} and not (self.options.strategy or self.options.seats):
            self.notes.append(_AT_RANDOM)
        return result(
            kind=self.kind,
            game=self.game.name,
            engine=self.game.version,
            seed=seed,
            seconds=seconds,
            played=played,
            measure=self.measure_name,
            meaning=self.meaning(),
            wording=self.game.wording,
            notes=list(dict.fromkeys(self.notes)),
            warnings=warnings,
            command=self.command(seed),
            options=self.options.model_dump(exclude_defaults=True),
            edition=variant.edition,
            rules={mode or "all": variant.book.in_full(variant.rules(mode)) for mode in modes},
            strategies={k: v for case in cases for k, v in case.lineup.identities.items()},
            players=sorted({len(case.bots) for case in cases}),
            changed=changes_between(Variant(variant.book, variant.edition), variant, list(modes)),
            changed_by_file=self.changed_by_file,
            **({"audience": _stored(self.audience)} if self.audience else {}),
            **({"audiences": list(map(_stored, audiences))} if audiences[1:] else {}),
        )
