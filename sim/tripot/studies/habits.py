"""For each kind of choice: how often it is taken, and what never or always taking it costs."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from tripot.bots.strategy import BOUNDS
from tripot.config.errors import InputError, RunError, warn
from tripot.config.values import Row
from tripot.game.cases.case import Case
from tripot.game.cases.lessons import syllabus_for
from tripot.game.kernel.move_kinds import TOO_MANY
from tripot.game.options import CaseOptions
from tripot.game.registry import find_game
from tripot.game.results.common_tables import CONDITIONS, SCORE
from tripot.game.results.findings import Findings
from tripot.game.selection import Selection, cautions, check_seat
from tripot.running.habit_jobs import HabitJob, HabitTotals
from tripot.running.jobs import PairTotals
from tripot.running.runner import Runner
from tripot.stats.differences import paired
from tripot.stats.grouping import grouped
from tripot.stats.intervals import ALPHA, Estimate, estimate, or_none, slight_change
from tripot.studies.common.command_line import command_line
from tripot.studies.pooling.series import copies

Bound = tuple[str, str]
"""`never` or `always`, and a kind of move."""

_UNKNOWN = Estimate(math.nan, math.nan, math.nan)
_TRIAL_GAMES = 10
ALWAYS_RIGHT, USELESS, REAL_CHOICE = "nearly always right", "nearly useless", "a real choice"
_UNCLEAR, _NOT_JUDGED = "unclear", "not judged: random moves"
_OF_RANDOM_MOVES = (
    "In some games the bot was denied the move that it wanted, and made another at random. Such a "
    "cost can be far too high, so no verdict rests on those games. For a player who adapts, try "
    "--strategy search@worlds=32@guide=YOUR_STRATEGY, with fewer --games."
)
_OF_PLAIN_MOVES = (
    "When your bot may not make the move that it wants, a plain rule picks another, so a cost can "
    "come out too high."
)
_OF_OWN_BOTS = "A move that your bot never thinks of looks useless."
_FIGURES = {
    "take_rate": ("take_rate", "ci_low", "ci_high"),
    **{b: (f"{b}_cost", f"{b}_cost_low", f"{b}_cost_high") for b in BOUNDS},
    "win_rate": ("win_rate", "win_rate_low", "win_rate_high"),
    SCORE: (SCORE, "score_low", "score_high"),
}


def verdict_on(never: Estimate, always: Estimate, margin: float) -> str:
    """From the two costs. Each claim holds at the end of the interval that favours it least."""
    if always.high < margin and always.high < never.low:
        return ALWAYS_RIGHT
    if never.high < margin:
        return USELESS
    return REAL_CHOICE if never.low > 0 and always.low > 0 else _UNCLEAR


def _widened(cost: Estimate, share: float) -> Estimate:
    """Whatever had been played in that share of the games, the cost would lie in here."""
    return Estimate(cost.value, cost.low - share, cost.high + share)


class Habits:
    """Where players win or lose together, all of them change a habit. Elsewhere one seat does."""

    def __init__(self, game: str, options: Any, selection: Selection | None = None) -> None:
        """A `selection` takes the place of the options that would pick one."""
        self.game, self.options = selection.game if selection else find_game(game), options
        table = {name: getattr(options, name) for name in CaseOptions.model_fields}
        if is_open := not (options.strategy or options.seats):
            table["strategy"] = [self.game.kinds.strong_strategy]
        self.selection = selection or Selection.of(game, CaseOptions.of(table), every_mode=False)
        check_seat(options.seat, self.selection.cases())
        name, measure = next(iter(self.game.measures.items()))
        self.measure, self.counts_losses = measure.at(options.seat), name == "loss_rate"
        self.seat = options.seat if self.measure != measure else None
        self.is_for_score = self.game.is_for_score_alone
        self.margin = self._given_margin()
        names, usual = self.game.kinds.names, (k.name for k in self.game.kinds.listed if k.is_habit)
        picked = set(map(self.game.kinds.named, options.kind or usual))
        self.kinds = [kind for kind in names if kind in picked]
        self.notes: list[str] = []
        if (left_out := self.game.kinds.left_out) and not options.kind:
            self.notes.append(f"Left out: {', '.join(left_out)}. That is because {TOO_MANY}.")
        if not selection:
            self.selection = replace(self.selection, syllabus=syllabus_for(self.selection.cases()))
        if is_open and (best := self.game.learnt_best(self.selection.syllabus)):
            self.selection = self.selection.changed({"strategy": best})
        self.cases = self.selection.cases()

    def _given_margin(self) -> float:
        """A score has no natural unit, so unless one is given it is NaN until games are played."""
        margin: float = self.options.margin
        if margin < 0:
            raise InputError("margin cannot be negative")
        if not self.is_for_score and margin >= 0.5:
            raise InputError(f"margin {margin:g} is too wide; write 2% or 0.02 for 2 points")
        is_given = "margin" in self.options.model_fields_set
        return math.nan if self.is_for_score and not is_given else margin

    def _seats(self, case: Case) -> tuple[int, ...]:
        return (self.seat - 1,) if self.seat else tuple(range(len(case.bots)))

    def _bound(self, case: Case, bound: str, kind: str) -> Case:
        """The kind joins any that a bot is held to already, and leaves the other setting."""
        bots = list(case.bots)
        for seat in self._seats(case):
            own = {b: str(dict(bots[seat].changes).get(b, "")).split("+") for b in BOUNDS}
            own = {b: [k for k in kinds if k and k != kind] for b, kinds in own.items()}
            own[bound].append(kind)
            bots[seat] = bots[seat].changed({b: "+".join(own[b]) or None for b in BOUNDS})
        return case.played_by(bots)

    def totals(
        self,
        runner: Runner,
        cases: Sequence[Case],
        bounds: Sequence[Bound],
        seed: int,
        games: int,
        picks: tuple[int, ...] = (),
    ) -> HabitTotals:
        jobs = [
            HabitJob(
                case,
                seed,
                range(games),
                measure=self.measure,
                rivals=tuple(self._bound(case, *bound) for bound in bounds),
                seats=self._seats(case),
                picks=picks,
            )
            for case in cases
        ]
        return HabitTotals(self.measure.kind, len(bounds), np.sum(runner.run(jobs), axis=0))

    def _can_be_played(self, runner: Runner, case: Case, bound: Bound, seed: int) -> bool:
        """A designer's game may never end once a move is forbidden, or forced."""
        try:
            self.totals(runner, [case], [bound], seed, _TRIAL_GAMES)
        except RunError as error:
            self.notes.append(f"With {'='.join(bound)}, {str(error).splitlines()[0]}")
            return False
        return True

    def cost(self, pair: PairTotals | None, shared: int) -> Estimate:
        if pair is None:
            return _UNKNOWN
        change = paired(pair.a, pair.b, pair.products, ALPHA, shared)
        return change if self.counts_losses or self.measure.low_is_good else change.shifted(0, -1)

    def _verdict(self, found: Mapping[str, Estimate], row: Row) -> str:
        margin = self.margin
        if not (self.is_for_score or found["win_rate"].low > 2 * margin):
            return "too few wins to tell"
        shares = [row[f"{bound}_random_games"] / row["games"] for bound in BOUNDS]
        if self.is_for_score:  # A random move may cost any number of points.
            shares = [math.inf if share else 0 for share in shares]
        never, always = map(_widened, (found[bound] for bound in BOUNDS), shares)
        verdict = verdict_on(never, always, margin)
        return _NOT_JUDGED if verdict == _UNCLEAR and any(shares) else verdict

    def _row(self, kind: str, totals: HabitTotals, bounds: Sequence[Bound], shared: int) -> Row:
        pairs = dict(zip(bounds, totals.pairs, strict=True))
        at_random = dict(zip(bounds, totals.random_games, strict=True))
        place = self.game.kinds.names.index(kind)
        choices, outcome = totals.choices[place], estimate(totals.outcome, copies=shared)
        found = {"take_rate": estimate(choices, copies=shared)}
        found |= {bound: self.cost(pairs.get((bound, kind)), shared) for bound in BOUNDS}
        outcome = outcome.shifted(-1, -1) if self.counts_losses else outcome
        found[SCORE if self.is_for_score else "win_rate"] = outcome
        row: Row = {"kind": kind, "games": choices.games, "chances": choices.y, "taken": choices.x}
        row["taken_a_game"] = choices.x / choices.games
        for name, figure in found.items():
            row |= zip(_FIGURES[name], map(or_none, figure), strict=True)
        doubts = {f"{bound}_random_games": at_random.get((bound, kind), 0) for bound in BOUNDS}
        row["verdict"] = self._verdict(found, row | doubts)
        return row | {"meaning": self.game.kinds.listed[place].meaning} | doubts

    def rows(self, runner: Runner, cases: Sequence[Case], seed: int) -> list[Row]:
        """Of cases that are pooled. A first run finds the kinds that ever come up."""
        games = self.options.games or math.ceil(self.game.kinds.usual_games / len(cases))
        seen = self.totals(runner, cases, [], seed, games)
        self.margin = slight_change(seen.outcome) if math.isnan(self.margin) else self.margin
        kinds = [kind for kind in self.kinds if seen.choices[self.game.kinds.names.index(kind)].y]
        bounds = [(bound, kind) for kind in kinds for bound in BOUNDS]
        if self.game.source:
            bounds = [b for b in bounds if self._can_be_played(runner, cases[0], b, seed)]
        totals = self.totals(runner, cases, bounds, seed, games)
        self.notes += [_OF_RANDOM_MOVES] * any(totals.random_games)
        labels = {name: cases[0].labels[name] for name in CONDITIONS if name in cases[0].labels}
        labels |= {"seat": self.seat} if self.seat else {}
        return [labels | self._row(kind, totals, bounds, copies(cases)) for kind in kinds]

    def _command(self, seed: int) -> str:
        given = self.options.model_dump(exclude_defaults=True, exclude={"workers"}) | {"seed": seed}
        given |= {"margin": self.margin} if self.is_for_score else {}
        return command_line("habits", self.game.argument, given, self.selection.variant, Path())

    def run(self, runner: Runner, seed: int) -> Findings:
        warnings = [*self.selection.variant.doubts, *cautions(self.game, self.cases)]
        warn(*warnings)
        groups = grouped(self.cases, lambda case: tuple(map(case.labels.get, CONDITIONS)))
        rows, remarks = runner.guarded(
            lambda: [row for cases in groups.values() for row in self.rows(runner, cases, seed)]
        )
        runner.progress.close()
        if unmet := [kind for kind in self.kinds if kind not in {row["kind"] for row in rows}]:
            self.notes.append(f"Never open to choice in these games: {', '.join(unmet)}.")
        if any(c.bots[seat].strategy.source for c in self.cases for seat in self._seats(c)):
            self.notes += [] if self.game.kinds.falls_back_at_random else [_OF_PLAIN_MOVES]
            self.notes.append(_OF_OWN_BOTS)
        chances = ["take_rate", *(() if self.is_for_score else (*BOUNDS, "win_rate"))]
        return Findings.of(
            "habits",
            rows,
            game=self.game.name,
            value="take_rate",
            percent=[column for name in chances for column in _FIGURES[name]],
            notes=list(dict.fromkeys(self.notes)),
            warnings=warnings + remarks,
            seed=seed,
            margin=self.margin,
            seconds=runner.seconds,
            command=self._command(seed),
            edition=self.selection.variant.edition,
            strategies={k: v for case in self.cases for k, v in case.lineup.identities.items()},
        )
