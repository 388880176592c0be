"""Finding the smallest change of rules that gives a wanted difficulty."""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from operator import add
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import check_writable, located, write_file
from tripot.config.rulebook import EVERY_MODE
from tripot.config.spreadsheets import sheet_text
from tripot.config.values import Row, flatten, fold, one_of, several
from tripot.game.cases.lessons import MAX_LESSONS, syllabus_for
from tripot.game.selection import Selection, cautions, check_seat
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.intervals import slight_change
from tripot.stats.measures import AMOUNTS
from tripot.studies.balance.goals import Goal
from tripot.studies.balance.ladder import Games, Ladder, aims_of_others
from tripot.studies.balance.listing import Listing, Second, report_seed
from tripot.studies.balance.mode import Mode
from tripot.studies.balance.mode_search import ModeSearch
from tripot.studies.balance.requirements import Requirement
from tripot.studies.balance.result import Candidates, disorder_of
from tripot.studies.balance.search import Search
from tripot.studies.balance.spaces import Point
from tripot.studies.balance.stages import Stages
from tripot.studies.balance.targets import read_targets
from tripot.studies.common.axes import axes_of
from tripot.studies.common.options import DEFAULT_GAMES, BalanceOptions
from tripot.studies.common.results import Unsigned
from tripot.studies.common.study import Study
from tripot.studies.compare.symmetry import immovable_note
from tripot.studies.pooling.blending import doubt_note
from tripot.studies.pooling.labels import rows_by
from tripot.studies.pooling.rows import of_seat
from tripot.studies.pooling.series import extend, fresh_seed

_OTHERS = ("weak", "strong")
_MORE_MISTAKES = 0.05
"""Where a game names no weak players, they are the study's own with this many more."""
_FULL_MEASUREMENTS, _FIRST_LOOKS = 3, 60
"""To guess the work in a mode: for each listed candidate, and at most in all."""


def labels_to_even(aim: str) -> tuple[str, ...]:
    """Any thing to even out but the players is the plural of a label, or of the lot."""
    return (aim if aim == "players" else aim[:-1],)


class Balance(Study):
    kind = "balance"
    options: BalanceOptions

    def __init__(self, game: str, options: BalanceOptions) -> None:
        super().__init__(game, options, every_mode=False)
        if min(options.tolerance, options.spread) < 1e-4:
            raise InputError("tolerance and spread must be at least 0.0001")
        self.check_widths("tolerance", "spread")
        self._read_aims()
        if not self.aims:
            raise InputError(
                "say what to aim for: a --target, --steps, or something to make --even"
            )
        if not (options.vary or any(self.game.knobs[aim] for aim in self.aims)):
            raise InputError(f"{self.game.name} has no settings, so balance has nothing to change")
        if self.every_size and not (options.players or options.seats):
            options = options.model_copy(update={"players": list(self.game.players)})
        if self.every_size or self.every_mode:
            wider = Selection.of(game, options, every_mode=self.every_mode)
            self.selection = replace(wider, in_detail=self.selection.in_detail)
        self.selection = self.selection.telling_apart(self.apart)
        if self.selection.audiences[1:]:
            raise InputError("balance for one audience at a time")
        if len(options.strategy or ()) > 1:
            raise InputError("balance with one strategy, and name a second with --confirm")
        with located("target"):
            picked = (case.labels.get("mode", EVERY_MODE) for case in self.selection.cases())
            self.targets = self._read_targets(list(dict.fromkeys(picked)))
        self.selection = replace(
            self.selection, picks={**self.selection.picks, **self._mode_pick()}
        )
        check_seat(self.options.seat, self.selection.cases())
        self.requirements = list(map(self._requirement, options.require or ()))
        self.modes = [self._mode(*aimed) for aimed in self.targets.items()]
        self.second = self._seated("confirm", options.confirm) if options.confirm else None
        self.others = self._weak_and_strong()
        self._set_syllabus()
        self._check_aims()
        self.save = options.save and Path(options.save).expanduser().absolute()
        if self.save:
            check_writable(self.save)
        if self.save and self._saves_sheet:
            self._check_sheet(self.save)

    @property
    def _is_aimed(self) -> bool:
        return self.options.target is not None or self.options.steps is not None

    def _aim_named(self, name: Any) -> str:
        return one_of("thing to even out", name, [a for a in self.game.knobs if a != "target"])

    def _read_aims(self) -> None:
        evens = list(map(self._aim_named, several(self.options.even or [])))
        self.aims = evens or ["target"] * self._is_aimed
        """Those whose usual settings may change."""
        self.even = labels_to_even(evens[0]) if evens else ()
        self.apart, self.every_size, self.every_mode = list(self.even), evens == ["players"], False

    def _check_aims(self) -> None:
        for mode in self.modes if self.even else ():
            if len(set(map(tuple, rows_by(mode.selection.cases(), self.even)))) < 2:
                raise InputError(f"evening out the {self.aims[0]} needs at least two of them")

    def _mode_pick(self) -> dict[str, list[str]]:
        return {"mode": list(self.targets)} if self.game.rulebook.modes else {}

    def _given_targets(self, modes: list[str]) -> dict[str, float]:
        """A value with no name is for these modes."""
        if (given := self.options.target) is None:
            return {}
        named, is_mean = self.selection.variant.mode_named, self.measure.kind in AMOUNTS
        return read_targets(given, modes, named, is_mean=is_mean)

    def _read_targets(self, picked: list[str]) -> dict[str, float | None]:
        if self.options.target is None:
            return dict.fromkeys(picked)
        targets = self._given_targets(picked)
        if not targets or (self.options.mode and set(picked) != set(targets)):
            raise InputError(f"give one for each of these modes: {', '.join(picked)}")
        return dict(targets)

    def _axes(self, mode: str) -> dict[str, list[Any]]:
        """What may change in this mode. The present value is always among the choices."""
        variant = self.selection.variant
        axes: dict[str, list[Any]] = {}
        rules = variant.rules(mode)
        knobs: dict[str, list[Any]] = {}
        for aim in self.aims:
            for name, usual in self.game.knobs_for(aim, rules).items():
                knobs[name] = list(dict.fromkeys([*knobs.get(name, ()), *usual]))
        for key, values in axes_of(self.selection, self.options.vary or knobs, self.seat).items():
            if self.selection.is_condition(key):
                raise InputError(
                    f'balance varies the settings of the rules, and "{key}" is not one'
                )
            scope, name = variant.locate(key)
            if name == variant.book.sheet:
                raise InputError("balance varies single cells; compare sheets with --vs")
            if scope in (EVERY_MODE, mode):
                known = axes.get(name, [variant.book.value_of(rules, name)])
                axes[name] = list(dict.fromkeys([*known, *values]))
            elif scope not in self.targets:
                self.warnings.append(f"{key} is not varied, since {scope} is not aimed at")
        return axes

    def _requirement(self, text: str) -> Requirement:
        with located(f'require "{text[:60]}"'):
            requirement = Requirement(text, self.selection.variant)
        if requirement.mode not in (EVERY_MODE, *self.targets):
            self.warnings.append(
                f'"{text}" is not checked, since {requirement.mode} is not aimed at'
            )
        return requirement

    def _mode(self, name: str, target: float | None) -> Mode:
        options = self.options
        alone = self.selection.changed({"mode": name} if name else {})
        target = math.nan if target is None else target
        goal = Goal(self.measure, target, options.tolerance, self.even, options.spread)
        required = [each for each in self.requirements if each.mode in (EVERY_MODE, name)]
        mode = Mode(name, alone, goal, self._axes(name), required, options.games)
        if not mode.pool:
            texts = " and ".join(f'"{each.text}"' for each in required)
            where = f" of {name}" if name else ""
            raise InputError(f"no rules{where} meet {texts}; let more change, with --vary")
        return mode

    def _seated(self, option: str, strategy: str) -> Selection:
        with located(option):
            return self.selection.changed({"strategy": strategy}, self.seat)

    @property
    def _has_ladder(self) -> bool:
        """Whether the game has several modes, and their difficulty is aimed."""
        is_of_difficulty = self.measure_name == next(iter(self.game.measures))
        return is_of_difficulty and self._is_aimed and len(self.selection.variant.modes) > 1

    @property
    def _lacks_strong(self) -> bool:
        return self._has_ladder and not (self.game.weak_and_strong or self.options.strong)

    def _set_syllabus(self) -> None:
        """All who practise get the same candidates, so that none is better known than another."""
        seated = [self.selection, *filter(None, [self.second]), *self.others.values()]
        bots = (bot for each in seated for lineup in each.lineups for bot in lineup.bots)
        if not (self._lacks_strong or any(bot.may_practise for bot in bots)):
            return
        most = MAX_LESSONS // len(self.modes) // len(self.selection.lineups)
        cases = [*self.selection.cases(), *(c for mode in self.modes for c in mode.lessons(most))]
        for name in self.selection.variant.modes if self._has_ladder else ():
            with suppress(InputError):  # It may have no room for so many players.
                cases += self.selection.changed({"mode": name}).cases()
        practising = partial(replace, syllabus=syllabus_for(cases))
        self.selection = practising(self.selection)
        self.second = self.second and practising(self.second)
        self.others = {who: practising(each) for who, each in self.others.items()}
        for mode in self.modes:
            mode.selection = practising(mode.selection)

    def _self_taught_strong(self) -> dict[str, Selection]:
        if not self._lacks_strong:
            return {}
        if best := self.game.learnt_best(self.selection.syllabus):
            return {"strong": self._seated("strong", best)}
        self.notes.append(
            "The modes were not checked for strong players, since this game has no quick bot "
            "to stand for them. Name one with --strong, such as graded@skill=90."
        )
        return {}

    def _usual_others(self) -> dict[str, Selection]:
        if not self._has_ladder:
            return {}
        if usual := self.game.weak_and_strong:
            return {who: self._seated(who, name) for who, name in zip(_OTHERS, usual, strict=True)}
        mistakes = max(bot.settings.mistakes for bot in self.selection.lineups[0].bots)
        worse = {"strategy.mistakes": min(1, round(mistakes + _MORE_MISTAKES, 6))}
        return {"weak": self.selection.changed(worse, self.seat)}

    def _weak_and_strong(self) -> dict[str, Selection]:
        usual, others = self._usual_others(), {}
        for who in _OTHERS:
            if (name := getattr(self.options, who)) and fold(name) != "none":
                others[who] = self._seated(who, name)
            elif who in usual and not name:
                others[who] = usual[who]
        return others

    def jobs(self, seed: int) -> list[Job]:
        options, jobs = self.options, list[Job]()
        for mode in self.modes:
            series, size = mode.series({}, seed), min(options.trials, mode.space.size)
            usual = DEFAULT_GAMES if self.measure.kind == "score" else 4 / options.tolerance**2
            full = options.games or usual / series.deals
            looks = size if size == mode.space.size else min(size, _FIRST_LOOKS)
            games = looks * min(full, series.first_look)
            games += _FULL_MEASUREMENTS * (min(options.top, size) + 2) * full
            jobs += [replace(job, games=range(int(games))) for job in series.jobs]
        return jobs

    def marks(self) -> list[str]:
        axes = [mode.axes for mode in self.modes]
        required = [each.text for each in self.requirements]
        return [
            *super().marks(),
            repr((self.measure_name, self.targets, "+".join(self.aims), axes)),
            *required,
        ]

    def _scoped(self, best: Mapping[str, Mapping[str, Any]]) -> dict[str, Any]:
        """A change that every mode makes stands alone, and any other under its mode's name.

        A mode that is based on a changed one is kept as it is.
        """
        variant, value_of = self.selection.variant, self.game.rulebook.value_of
        made = [best.get(mode, {}).items() for mode in variant.modes or [EVERY_MODE]]
        shared = dict(change for change in made[0] if all(change in each for each in made))
        own = {
            m: {n: v for n, v in changes.items() if n not in shared} for m, changes in best.items()
        }
        names = [name for changes in own.values() for name in changes]
        kept = {m: {n: value_of(variant.rules(m), n) for n in names} for m in variant.added_modes}
        return shared | flatten(kept) | flatten(own)

    def _ladders(self, runner: Runner, seed: int) -> tuple[Ladder, Ladder]:
        """One to choose by, and one to report on."""
        players, options = self.others | self._self_taught_strong(), self.options
        games = Games(runner, self.modes[0].goal, fresh_seed(seed), options.games)
        aimed = {mode.name: mode.goal.target for mode in self.modes}
        others = aims_of_others(self.selection, aimed, games) if players else {}
        fresh = games._replace(seed=report_seed(seed))
        return Ladder(players, aimed, others, games), Ladder(players, aimed, others, fresh)

    def _listing(
        self, mode: Mode, points: list[Point], runner: Runner, seed: int, judged: Any = None
    ) -> Listing:
        listing = Listing(mode, points, self.measure_name, runner, report_seed(seed), judged)
        if self.second:
            listing.confirm(Second(self.second, self.options.confirm_games))
        return listing

    def _suit_widths_to_score(self, runner: Runner, seed: int) -> None:
        """A score has no natural unit, so the widths that were not given go by its spread."""
        series, given = self.modes[0].series({}, seed), self.options.model_fields_set
        extend(runner, {series: min(series.first_look, self.games)})
        slight = slight_change(reduce(add, series.sums))
        usual: dict[str, Any] = {"tolerance": slight, "spread": 2 * slight}
        widths = {name: width for name, width in usual.items() if name not in given}
        for mode in self.modes:
            mode.goal = replace(mode.goal, **widths)
        if "tolerance" in widths and self._is_aimed:
            self.notes.append(f"A score within {slight:g} is near enough. --tolerance sets that.")

    def _begin(self, runner: Runner, seed: int) -> Stages:
        games = sum(len(job.games) for job in self.jobs(seed))
        stages = Stages(runner, games, self.options.minutes)
        stages.show("measuring the rules as they stand", timed=False)
        if self.measure.kind == "score":
            self._suit_widths_to_score(runner, seed)
        return stages

    def _note_time(self, stages: Stages) -> None:
        if stages.was_cut_short:
            self.notes.append(
                "The search ran out of time, and these are its best rules so far. With --out, the "
                "same command goes on from there."
            )

    def _find(self, runner: Runner, seed: int) -> tuple[list[Listing], dict[str, Any]]:
        """Each mode's rows, and the fields of the result that tell more of the best plan."""
        stages, trials, top = self._begin(runner, seed), self.options.trials, self.options.top
        searches = {mode.name: ModeSearch(mode, runner, seed, trials, top) for mode in self.modes}
        ladder, fresh_ladder = self._ladders(runner, seed)
        stages.show("trying the smallest changes")
        listed = Search(searches, ladder, stages).run()
        self._note_time(stages)
        stages.show("measuring the best")
        listings = []
        for mode in self.modes:
            points = [option.point for option in listed[mode.name]]
            listings.append(self._listing(mode, points, runner, seed))
            listings[-1].before["tried"] = len(searches[mode.name].tried)
        stages.show("measuring weak and strong players")
        plan = {mode: own[0] for mode, own in listed.items()}
        rows, steps = fresh_ladder.report({mode: own.changes for mode, own in plan.items()})
        if disorder := disorder_of(rows, steps):
            none = (
                [] if ladder.has_passed(plan) else ["No candidates were found that keep them so."]
            )
            self.notes.append(" ".join(["Warning:", *disorder, *none]))
        now = {mode: search.present.level.value for mode, search in searches.items()}
        caveats = ladder.caveats(now) if ladder.players else []
        effects = [listing.effect() for listing in listings if listing.changes[0]]
        details = {"effects": effects, "ladder": rows, "steps": steps, "caveats": caveats}
        return listings, details | self._by_players(listings)

    def _by_players(self, listings: list[Listing]) -> dict[str, list[Row]]:
        if not (rows := [row for listing in listings for row in listing.by_players()]):
            return {}
        wording = self.game.wording
        if self.options.each:
            return {"by_players": rows}
        self.notes.append(
            f"The {wording.words(self.measure_name)} is pooled: only its average over each "
            f"{wording.size} is held to the target. --table players gives each one as CSV."
            + " --each players holds every one to it."
            * self._could_even_players()
        )
        return {"by_players": rows}

    def _could_even_players(self) -> bool:
        return "players" not in self.aims and "players" in self.game.knobs and not self.seat

    def _rows(self, listing: Listing, varied: list[str]) -> list[Row]:
        """With the value of each varied setting, and the verdict last."""
        value_of = self.game.rulebook.value_of
        sizes = [str(size) for size in sorted({len(each.bots) for each in self.selection.lineups})]
        return [
            {name: value for name, value in row.items() if name != "verdict"}
            | {name: value_of(rules, name) for name in varied}
            | ({"pooled_players": sizes} if sizes[1:] else {})
            | {"verdict": row["verdict"]}
            for row, rules in zip(listing.rows, listing.rules, strict=True)
        ]

    def _rules_file(self, listings: list[Listing], *, passed: bool) -> str:
        best = {listing.mode.name: listing.changes[0] for listing in listings}
        changed = self.selection.changed(self._scoped(best))
        self.notes += [f"Warning: {text}." for text in cautions(self.game, changed.cases())]
        text = changed.variant.to_toml(complete=False)
        if self.save:
            if passed:
                write_file(self.save, self._sheet(changed) if self._saves_sheet else text)
            self.notes.append(f"{'Saved' if passed else 'Not saved'} as {self.options.save}.")
        return text

    @property
    def _saves_sheet(self) -> bool:
        return bool(self.save and self.save.suffix.lower() in (".csv", ".xlsx", ".ods"))

    def _sheet(self, selection: Selection) -> str:
        return sheet_text(self.game.sheet_with(selection.cases()[0].rules))

    def _check_sheet(self, file: Path) -> None:
        """Before the search, that the sheet will be able to hold whatever it finds."""
        self._sheet(self.selection)
        cell = f"{self.game.rulebook.sheet}."
        if self.modes[1:] or not all(name.startswith(cell) for name in self.modes[0].axes):
            raise InputError(
                "a sheet holds only cards, for one mode; --vary cells, or save as .toml"
            )
        if file.exists() or file.suffix.lower() != ".csv":
            raise InputError(f"the sheet is saved as a new .csv file, and {file.name} is none")

    def _remarks(self, listings: list[Listing]) -> list[str]:
        shortfalls = (listing.shortfall() for listing in listings)
        return list(filter(None, [*shortfalls, *(listing.near_miss() for listing in listings)]))

    def play(self, runner: Runner, seed: int) -> Unsigned:
        try:
            listings, details = self._find(runner, seed)
        finally:
            runner.stage = None
        varied = list(dict.fromkeys(name for mode in self.modes for name in mode.axes))
        rows = [row for listing in listings for row in self._rows(listing, varied)]
        before = [listing.before for listing in listings]
        passed = all(listing.rows[0]["within_tolerance"] for listing in listings)
        self.notes += self._remarks(listings)
        self.notes += immovable_note(self.measure, self.measure_name, self.selection.cases())
        if not self.options.vary:
            self.notes.append(f"Free to change were {', '.join(varied)}. --vary names others.")
        if doubts := doubt_note(rows, in_points=self.measure.kind not in AMOUNTS):
            self.notes += [*doubts, "The verdict looks at the luck of the games alone."]
        floats = (n for row in (*rows, *before) for n, v in row.items() if isinstance(v, float))
        numbers = [name for name in dict.fromkeys(floats) if name in rows[0] and name not in varied]
        return partial(
            Candidates,
            rows=of_seat(rows, self.seat),
            labels=[*self._mode_pick(), "rank", "changes"],
            value=self.measure_name,
            percent=[] if self.measure.kind in AMOUNTS else numbers,
            varied=varied,
            passed=passed,
            spread=self.modes[0].goal.spread,
            before=before,
            fresh_seed=fresh_seed(seed),
            report_seed=report_seed(seed),
            rules_file=self._rules_file(listings, passed=passed),
            **details,
        )
