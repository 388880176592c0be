"""Finding the smallest change of rules that gives a wanted difficulty."""

import math
from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import check_writable, located, write_file
from tripot.config.rulebook import EVERY_MODE
from tripot.config.values import flatten, one_of
from tripot.game.selection import Selection, cautions
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.studies.axes import axes_of
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.mode_search import ModeSearch, Outcome, report_seed
from tripot.studies.balance.result import Candidates
from tripot.studies.balance.stages import Stages
from tripot.studies.balance.targets import read_targets
from tripot.studies.options import BalanceOptions
from tripot.studies.results import Unsigned
from tripot.studies.study import Study, fresh_seed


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
        self.check_widths("tolerance", "spread")
        aims = [aim for aim in self.game.knobs if aim != "target"]
        self.aim = one_of("thing to even out", options.even, aims) if options.even else "target"
        self.even = {"target": (), "players": ("players",)}.get(self.aim, (self.aim[:-1],))
        """Any other thing to even out is the plural of a label, or of the lot."""
        if not (options.vary or self.game.knobs[self.aim]):
            raise InputError(f"{self.game.name} has no settings, so balance has nothing to change")
        if self.aim == "players" and not (options.players or options.seats):
            sizes = options.model_copy(update={"players": list(self.game.players)})
            self.selection = Selection.of(game, sizes, every_mode=False)
        self.selection = self.selection.telling_apart(self.even)
        if len(options.strategy or ()) > 1:
            raise InputError("balance with one strategy, and name a second with --confirm")
        with located("target"):
            self.targets = self._targets()
        self.selection = replace(self.selection, picks={**self.selection.picks, **self._modes()})
        self.check_seat(self.selection.cases())
        self.mode_searches = [self._mode_search(*aimed) for aimed in self.targets.items()]
        if self.even:
            self._check_even()
        self.save = options.save and Path(options.save).expanduser().absolute()
        if self.save:
            check_writable(self.save)

    def _check_even(self) -> None:
        for mode_search in self.mode_searches:
            rows = mode_search.goal.rows(mode_search.selection.cases())
            if len(set(map(tuple, rows))) < 2:
                raise InputError(f"evening out the {self.aim} needs at least two of them")

    def _modes(self) -> dict[str, list[str]]:
        return {"mode": list(self.targets)} if self.game.rulebook.modes else {}

    def _targets(self) -> dict[str, float | None]:
        picked = list(
            dict.fromkeys(c.labels.get("mode", EVERY_MODE) for c in self.selection.cases())
        )
        given = self.options.target
        if given is None:
            return dict.fromkeys(picked)
        named, is_mean = self.selection.variant.mode_named, self.measure.kind == "mean"
        targets = read_targets(given, picked, named, is_mean=is_mean)
        if not targets or (self.options.mode and set(picked) != set(targets)):
            raise InputError(f"give one for each of these modes: {', '.join(picked)}")
        return dict(targets)

    def _axes(self, mode: str) -> dict[str, list[Any]]:
        """What may change in this mode. The present value is always among the choices."""
        variant = self.selection.variant
        axes: dict[str, list[Any]] = {}
        rules = variant.rules(mode)
        knobs = {n: list(values) for n, values in self.game.knobs_for(self.aim, rules).items()}
        for key, values in axes_of(self.selection, self.options.vary or knobs, self.seat).items():
            if self.selection.is_condition(key):
                raise InputError(
                    f'balance varies the settings of the rules, and "{key}" is not one'
                )
            scope, name = variant.locate(key)
            if scope in (EVERY_MODE, mode):
                known = axes.get(name, [variant.book.value_of(rules, name)])
                axes[name] = list(dict.fromkeys([*known, *values]))
            elif scope not in self.targets:
                self.warnings.append(f"{key} is not varied, since {scope} is not aimed at")
        return axes

    def _mode_search(self, mode: str, target: float | None) -> ModeSearch:
        options = self.options
        alone = self.selection.changed({"mode": mode} if mode else {})
        second = (
            alone.changed({"strategy": options.confirm}, self.seat) if options.confirm else None
        )
        target = math.nan if target is None else target
        goal = Goal(self.measure, target, options.tolerance, self.even, options.spread)
        return ModeSearch(alone, options, mode, self.measure_name, goal, self._axes(mode), second)

    def jobs(self, seed: int) -> list[Job]:
        return [job for mode_search in self.mode_searches for job in mode_search.jobs(seed)]

    def marks(self) -> list[str]:
        axes = [mode_search.axes for mode_search in self.mode_searches]
        return [*super().marks(), repr((self.measure_name, self.targets, self.aim, axes))]

    def _scoped(self, best: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        """Each change under its mode's name. A mode that is based on a changed one is kept."""
        variant, names = self.selection.variant, [n for changes in best.values() for n in changes]
        value_of = variant.book.value_of
        kept = {m: {n: value_of(variant.rules(m), n) for n in names} for m in variant.added_modes}
        return flatten(kept) | {
            f"{mode}.{name}" if mode else name: value
            for mode, changes in best.items()
            for name, value in changes.items()
        }

    def _search(self, runner: Runner, seed: int) -> dict[str, Outcome]:
        stages = Stages(runner, {each.mode: each.work() for each in self.mode_searches})
        try:
            return {each.mode: each.run(runner, seed, stages) for each in self.mode_searches}
        finally:
            runner.stage = None

    def play(self, runner: Runner, seed: int) -> Unsigned:
        varied = list(
            dict.fromkeys(name for mode_search in self.mode_searches for name in mode_search.axes)
        )
        outcomes, rows = self._search(runner, seed), []
        for outcome in outcomes.values():
            for row, candidate in zip(outcome.rows, outcome.listed, strict=True):
                rules = candidate.series.jobs[0].case.rules
                values = {name: self.game.rulebook.value_of(rules, name) for name in varied}
                verdict = row.pop("verdict")
                rows.append(row | values | {"verdict": verdict})
        before = [outcome.before for outcome in outcomes.values()]
        best = {mode: outcome.listed[0].changes for mode, outcome in outcomes.items()}
        shortfalls = [outcome.shortfall for outcome in outcomes.values() if outcome.shortfall]
        reached, changed = not shortfalls, self.selection.changed(self._scoped(best))
        self.notes += shortfalls
        self.notes += [f"Warning: {text}." for text in cautions(changed.cases())]
        rules_file = changed.variant.to_toml(complete=False)
        if self.save:
            if reached:
                write_file(self.save, rules_file)
            self.notes.append(f"{'Saved' if reached else 'Not saved'} as {self.options.save}.")
        floats = (n for row in (*rows, *before) for n, v in row.items() if isinstance(v, float))
        numbers = [name for name in dict.fromkeys(floats) if name in rows[0]]
        return partial(
            Candidates,
            rows=rows,
            labels=[*self._modes(), "rank", "changes"],
            value=self.measure_name,
            percent=[] if self.measure.kind == "mean" else numbers,
            varied=varied,
            passed=reached,
            spread=self.options.spread,
            before=before,
            fresh_seed=fresh_seed(seed),
            report_seed=report_seed(seed),
            optuna=version("optuna"),
            rules_file=rules_file,
        )
