"""Finding the smallest change of rules that gives a wanted difficulty."""

import math
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tripot.core.errors import InputError
from tripot.core.files import check_writable, located, write_file
from tripot.core.game import Case, Row
from tripot.core.intervals import ALPHA, Estimate
from tripot.core.rulebook import EVERY_MODE
from tripot.core.selection import Selection, cautions
from tripot.core.values import assignments, fraction, number, one_of, several
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.studies.axes import axes_of
from tripot.studies.candidates import Candidate, Goal, Search
from tripot.studies.options import DEFAULT_CAP, BalanceOptions
from tripot.studies.pooling import or_none
from tripot.studies.study import Series, Study, changes_text, extend, fresh_seed, play_until

_DRIFT = 0.05
"""With no target, evening out may move the overall rate by this much."""
_SPARE_FINALISTS = 2
_TYPICAL_DOUBT = 0.1
"""For a dry run: the share of candidates that are played to the cap."""


def _named(prefix: str, found: Estimate, value: str = "") -> Row:
    names = (value or prefix, f"{prefix}_low", f"{prefix}_high")
    return dict(zip(names, map(or_none, found), strict=True))


class Balance(Study):
    """Each mode is searched by itself, and its changes belong to it alone."""

    kind = "balance"
    options: BalanceOptions

    def __init__(self, game: str, options: BalanceOptions) -> None:
        super().__init__(game, options, every_mode=False)
        if options.target is None and not options.even:
            raise InputError("say what to aim for: a --target, or something to make --even")
        if min(options.tolerance, options.spread) < 1e-4:
            raise InputError("tolerance and spread must be at least 0.0001")
        aims = [aim for aim in self.game.knobs if aim != "target"]
        self.aim = one_of("thing to even out", options.even, aims) if options.even else "target"
        self.even = {"orders": self.main_table.down, "players": ("players",)}.get(self.aim, ())
        if self.aim == "players" and not (options.players or options.seats):
            sizes = options.model_copy(update={"players": list(self.game.players)})
            self.selection = Selection.of(game, sizes, every_mode=False)
        if len(options.strategy or ()) > 1:
            raise InputError("balance with one strategy, and name a second with --confirm")
        with located("target"):
            self.targets = self._targets()
        self.selection = replace(self.selection, picks={**self.selection.picks, **self._modes()})
        self.check_seat(self.selection.cases())
        self.axes = {mode: self._axes(mode) for mode in self.targets}
        if self.even and len({tuple(c.labels[n] for n in self.even) for c in self.cases()}) < 2:
            raise InputError(f"evening out the {self.aim} needs at least two of them")
        self.second = options.confirm and self.selection.changed(
            {"strategy": options.confirm}, self.seat
        )
        self.save = options.save and Path(options.save).expanduser().absolute()
        if self.save:
            check_writable(self.save)

    def _modes(self) -> dict[str, list[str]]:
        return {"mode": list(self.targets)} if self.game.rulebook.modes else {}

    def _targets(self) -> dict[str, float | None]:
        read = number if self.measure.kind == "mean" else fraction
        picked = list(
            dict.fromkeys(c.labels.get("mode", EVERY_MODE) for c in self.selection.cases())
        )
        given = self.options.target
        if given is None:
            return dict.fromkeys(picked)
        items = [] if isinstance(given, Mapping) else several(given)
        if items and not any("=" in str(item) for item in items):
            if len(items) not in (1, len(picked)):
                raise InputError(f"{len(items)} values for {len(picked)} mode(s); write MODE=VALUE")
            return dict(zip(picked, map(read, items * len(picked)), strict=False))
        modes = self.selection.variant.modes
        targets = {
            one_of("mode", m, modes): read(v) for m, v in assignments(items or given).items()
        }
        if not targets or (self.options.mode and set(picked) != set(targets)):
            raise InputError(f"give one for each of these modes: {', '.join(picked)}")
        return dict(targets)

    def _axes(self, mode: str) -> dict[str, list[Any]]:
        """What may change in this mode. The present value is always among the choices."""
        variant, axes = self.selection.variant, {}
        knobs = {name: list(values) for name, values in self.game.knobs[self.aim].items()}
        for key, values in axes_of(self.selection, self.options.vary or knobs, self.seat).items():
            if self.selection.is_condition(key):
                raise InputError(
                    f'balance varies the settings of the rules, and "{key}" is not one'
                )
            scope, name = variant.locate(key)
            if scope in (EVERY_MODE, mode):
                axes[name] = list(dict.fromkeys([variant.rules(mode).flat()[name], *values]))
        return axes

    def _cases(self, selection: Selection, mode: str, changes: Mapping[str, Any]) -> list[Case]:
        return selection.changed({**changes, **({"mode": mode} if mode else {})}).cases()

    def _series(
        self, selection: Selection, mode: str, changes: Mapping[str, Any], seed: int
    ) -> Series:
        return Series([Job(case, seed, range(0)) for case in self._cases(selection, mode, changes)])

    def jobs(self, seed: int) -> list[Job]:
        jobs = []
        for mode, axes in self.axes.items():
            series = self._series(self.selection, mode, {}, seed)
            tried = min(self.options.trials, math.prod(map(len, axes.values())))
            cap = self.options.games or 4 / self.options.tolerance**2 / len(series.jobs)
            games = tried * (series.first_look + _TYPICAL_DOUBT * cap) + self.options.top * cap
            jobs += [replace(job, games=range(int(games))) for job in series.jobs]
        return jobs

    def marks(self) -> list[str]:
        return [*super().marks(), repr((self.measure_name, self.targets, self.aim, self.axes))]

    def _survey(self, runner: Runner, mode: str, seed: int) -> tuple[Goal, Series]:
        """Measure the present rules to half the tolerance. No candidate gets more games."""
        options, target = self.options, self.targets[mode]
        goal = Goal(self.measure, target or 0, options.tolerance, self.even, options.spread)
        present = self._series(self.selection, mode, {}, seed)
        fine = min(options.tolerance, options.spread / 2 if self.even else math.inf) / 2
        if options.games or self.measure.kind == "rate":
            extend(runner, {present: options.games or math.ceil(1 / fine**2 / len(present.jobs))})
        else:
            play_until(
                runner,
                [present],
                DEFAULT_CAP,
                lambda s: s.games_for(goal.level(s, ALPHA).half_width, fine),
            )
        if target is None:
            level = goal.level(present, ALPHA).value
            drift = _DRIFT * (level if self.measure.kind == "mean" else 1)
            goal = replace(goal, target=level, tolerance=max(options.tolerance, drift))
        return goal, present

    def _balance(self, runner: Runner, mode: str, seed: int) -> tuple[list[Row], Row, Candidate]:
        options, fresh = self.options, fresh_seed(seed)
        goal, present = self._survey(runner, mode, fresh)
        start = self.selection.variant.rules(mode).flat()
        search = Search(
            runner, seed, goal, start, self.axes[mode],
            lambda changes: self._cases(self.selection, mode, changes), present.games, options.top,
        )  # fmt: skip
        leaders = search.run(options.trials)[: options.top + _SPARE_FINALISTS]
        finalists = [replace(leader, series=leader.series.reseeded(fresh)) for leader in leaders]
        extend(runner, {finalist.series: present.games for finalist in finalists})
        for finalist in finalists:
            finalist.miss = goal.miss(finalist.series)
        listed = sorted(finalists, key=lambda finalist: finalist.rank)[: options.top]
        rows = [self._row(mode, goal, *ranked) for ranked in enumerate(listed, 1)]
        summary = self._measured(goal, present) | {"tolerance": goal.tolerance}
        summary |= {"mode": mode, "space": search.size, "tried": len(search.tried)}
        if self.second:
            games = options.confirm_games or present.games
            self._confirm(runner, self.second, mode, goal, fresh, games, listed, rows, summary)
        return rows, summary, listed[0]

    def _measured(self, goal: Goal, series: Series) -> Row:
        return {
            "games": series.games * len(series.jobs),
            **_named("ci", goal.level(series, ALPHA), self.measure_name),
            **(_named("spread", goal.unevenness(series, ALPHA)) if self.even else {}),
            "target": goal.target,
        }

    def _row(self, mode: str, goal: Goal, rank: int, candidate: Candidate) -> Row:
        rules = candidate.series.jobs[0].case.rules.flat()
        varied = dict.fromkeys(name for axes in self.axes.values() for name in axes)
        return {
            **({"mode": mode} if mode else {}),
            "rank": rank,
            "changes": changes_text(candidate.changes) or "none",
            **self._measured(goal, candidate.series),
            "within_tolerance": candidate.within,
            **{name: rules[name] for name in varied},
        }

    def _confirm(
        self, runner: Runner, second: Selection, mode: str, goal: Goal, seed: int, games: int,
        listed: list[Candidate], rows: list[Row], summary: Row,
    ) -> None:  # fmt: skip
        """Measure the present rules and the listed ones with the second strategy."""
        all_series = [
            self._series(second, mode, c, seed) for c in ({}, *(c.changes for c in listed))
        ]
        extend(runner, dict.fromkeys(all_series, games))
        for row, series in zip([summary, *rows], all_series, strict=True):
            row["confirm_games"] = games * len(series.jobs)
            row |= _named("confirm", goal.level(series, ALPHA))
            row |= _named("confirm_spread", goal.unevenness(series, ALPHA)) if self.even else {}
        watched, seen = (
            ("spread", "confirm_spread") if self.even else (self.measure_name, "confirm")
        )
        for row in rows:
            row["confirmed"] = _agreement(row[watched] - summary[watched], row, summary, seen)

    def play(self, runner: Runner, seed: int) -> tuple[list[Row], dict[str, Any]]:
        rows: list[Row] = []
        summaries: list[Row] = []
        best: dict[str, Any] = {}
        for mode in self.targets:
            listed, summary, winner = self._balance(runner, mode, seed)
            rows, summaries = rows + listed, [*summaries, summary]
            best |= {f"{mode}.{k}" if mode else k: v for k, v in winner.changes.items()}
            if not winner.within:
                where = f" for {mode}" if mode else ""
                self.notes.append(
                    f"No candidate{where} is within the tolerance; these are the nearest."
                )
        reached = not self.notes
        self.notes += [
            f"Warning: {text}." for text in cautions(self.selection.changed(best).cases())
        ]
        rules_file = self.selection.variant.changed(best).to_toml(complete=False)
        if self.save and reached:
            write_file(self.save, rules_file)
        if self.save:
            self.notes.append(
                f"{'Saved' if reached else 'Nothing is saved'} as {self.options.save}."
            )
        numbers = [name for name, value in rows[0].items() if isinstance(value, float)]
        return rows, {
            "labels": [*self._modes(), "rank", "changes"],
            "value": self.measure_name,
            "percent": [] if self.measure.kind == "mean" else numbers,
            "varied": list(dict.fromkeys(name for axes in self.axes.values() for name in axes)),
            "passed": reached,
            "spread": self.options.spread,
            "before": summaries,
            "fresh_seed": fresh_seed(seed),
            "rules_file": rules_file,
        }


def _agreement(shift: float, after: Row, before: Row, name: str) -> str:
    """Whether the second strategy's figure moves the same way as the first's."""
    if after["changes"] == "none":
        return "unchanged"
    if None in (after[f"{name}_low"], before[f"{name}_low"]):
        return "unclear"
    gap = after[name] - before[name]
    noise = math.hypot(*((row[f"{name}_high"] - row[f"{name}_low"]) / 2 for row in (after, before)))
    return "unclear" if abs(gap) <= noise else "yes" if gap * shift > 0 else "no"
