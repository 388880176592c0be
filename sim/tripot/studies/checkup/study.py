"""Asking every question of a game, and keeping the findings that fresh games confirm."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial, reduce
from operator import add
from typing import Any

from tripot.config.errors import InputError, RunError
from tripot.config.values import Row, one_of
from tripot.game.cases.lessons import syllabus_for
from tripot.game.selection import Selection, cautions
from tripot.running.jobs import Job
from tripot.running.runner import Runner
from tripot.stats.grouping import grouped
from tripot.stats.intervals import slight_change
from tripot.studies.checkup.examiner import USUAL_MARGIN, Examiner, widened
from tripot.studies.checkup.probe import Look, NotJudged, Probe
from tripot.studies.checkup.result import HEALTHY, NOT_JUDGED, PROBLEM, Checked
from tripot.studies.checkup.topics import topics_of
from tripot.studies.common.command_line import command_line, found_from
from tripot.studies.common.options import CheckupOptions
from tripot.studies.common.results import Unsigned
from tripot.studies.common.study import Study
from tripot.studies.pooling.series import fresh_seed, moments_of

GAMES, SLOW_GAMES = 4000, 300
_FIGURES = 100
"""To guess the work."""
_OF_THE_RULES = {"edition", "rules", "set"}
_NO_FIGURE = dict.fromkeys(("games", "value", "ci_low", "ci_high"))


def examiner_of(
    study: Study, selection: Selection, runner: Runner, seed: int, margin: Any
) -> Examiner:
    """A score has no natural unit, so unless a margin is given, some games find one."""
    game, cases = selection.game, selection.cases()
    game.prepare()
    is_searching = any(bot.strategy.search_guides(bot.settings) for bot in cases[0].every_bot)
    games = study.options.games or (SLOW_GAMES if game.holds_the_gil or is_searching else GAMES)
    given = study.options.model_dump(include=_OF_THE_RULES, exclude_defaults=True)
    name = found_from(study.game_given, study.folder) if game.source else game.name

    def command(kind: str, /, **options: Any) -> str:
        return command_line(kind, name, given | options, selection.variant, study.folder)

    examiner = Examiner(selection, runner, games, margin or USUAL_MARGIN, command)
    if margin or not game.is_for_score_alone:
        return examiner
    jobs = [Job(case, seed, range(examiner.games_each(cases))) for case in cases]
    sums = reduce(add, runner.run(jobs, moments_of(game.main.at(1))))
    return replace(examiner, margin=2 * slight_change(sums))


def _row(topic: str, status: str, finding: str, probe: Probe | None = None) -> Row:
    row: Row = {"topic": topic, "subject": "", "status": status, "verdict": status, "figure": ""}
    row |= {**_NO_FIGURE, "finding": finding, "command": ""}
    if probe:
        row |= {"subject": probe.subject + probe.where, "figure": probe.figure}
        row |= {"games": probe.games, **probe.found.columns("value")}
        row |= {"verdict": probe.verdict, "command": probe.command} if status == PROBLEM else {}
    return row


def _worst_first(problems: list[tuple[str, Probe]]) -> list[Row]:
    """Each subject comes once, where it is worst. The worst of each sort go ahead of the rest."""
    ranked = sorted(problems, key=lambda problem: -problem[1].weight)
    ranked = [own[0] for own in grouped(ranked, lambda p: (p[0], p[1].subject)).values()]
    firsts = [own[0] for own in grouped(ranked, lambda p: (p[0], p[1].figure)).values()]
    ranked.sort(key=lambda problem: problem not in firsts)
    return [_row(topic, PROBLEM, probe.finding, probe) for topic, probe in ranked]


def _others(topic: str, look: Look, problems: list[Probe]) -> Iterator[Row]:
    """What is healthy, or in doubt."""
    nearest = max(look.probes, key=lambda probe: probe.excess().value, default=None)
    if not problems and nearest and nearest.excess().value > 0:
        yield _row(
            topic, NOT_JUDGED, f"Too close to tell, without more games: {nearest.finding}", nearest
        )
    elif not problems and look.healthy:
        yield _row(topic, HEALTHY, look.healthy, nearest)
    yield from (_row(topic, NOT_JUDGED, text) for text in look.left_out)


class Checkup(Study):
    kind = "checkup"
    options: CheckupOptions

    def __init__(self, game: str, options: Any) -> None:
        super().__init__(game, options, every_mode=False)
        if len(self.selection.lineups) > 1 or options.seats or len(options.mode or ()) > 1:
            raise InputError("a checkup has one strategy, one mode and one number of players")
        self.check_widths("margin")
        topics = topics_of(self.selection)
        asked = [one_of("topic", name, topics) for name in options.topic or topics]
        self.topics = {name: topic for name, topic in topics.items() if name in asked}
        self._roams = not (options.mode or options.players)
        cases = (widened(self.selection) if self._roams else self.selection).cases()
        self.selection = self._asked = replace(self.selection, syllabus=syllabus_for(cases))

    def jobs(self, seed: int) -> list[Job]:
        cases = self.selection.cases()
        games = range(_FIGURES * (self.options.games or GAMES) // len(cases))
        return [Job(case, seed, games) for case in cases]

    def marks(self) -> list[str]:
        return [*(case.key[:12] for case in self._asked.cases()), *self.topics]

    def _seat_the_best(self) -> str:
        """Says who that is."""
        if self.options.strategy:
            return f"Played by the bot {self._asked.lineups[0].label}, as you asked."
        best = self.game.learnt_best(self._asked.syllabus) or self.game.kinds.strong_strategy
        self.selection = self._asked.changed({"strategy": best})
        self.notes += [f"Warning: {text}." for text in cautions(self.game, self.selection.cases())]
        return f"Played by the bot {best}, the best to hand. People may play otherwise."

    def _looks(self, examiner: Examiner, names: Any, seed: int) -> dict[str, Look]:
        looks = {}
        for place, name in enumerate(names):
            examiner.runner.stage = (f"looking at {name}", place / len(names), None)
            try:
                looks[name] = self.topics[name](examiner, seed)
            except NotJudged as reason:
                looks[name] = Look([], "", {}, [str(reason)])
            except RunError as error:
                if not looks:  # The first topic only plays the game as it is.
                    raise
                looks[name] = Look([], "", {}, [f"A game failed: {str(error).splitlines()[0]}"])
        return looks

    def _rows(self, first: Mapping[str, Look], again: Mapping[str, Look]) -> list[Row]:
        looked_at = sum(len(look.probes) for look in first.values())
        problems, others = [], list[Row]()
        for topic, look in {**first, **again}.items():
            suspects = {probe.key for probe in first[topic].probes if probe.excess().low > 0}
            own = [p for p in look.probes if p.key in suspects and p.excess(looked_at).low > 0]
            problems += [(topic, probe) for probe in own]
            others += _others(topic, look, own)
        self.notes.append(
            f"{looked_at} figures were looked at. A problem was measured again on fresh games, "
            "and is unlikely to be luck, even among so many."
        )
        return [*_worst_first(problems), *sorted(others, key=lambda row: row["status"] != HEALTHY)]

    def play(self, runner: Runner, seed: int) -> Unsigned:
        bot = self._seat_the_best()
        examiner = examiner_of(self, self.selection, runner, seed, self.options.margin)
        examiner = replace(examiner, roams=self._roams)
        try:
            first = self._looks(examiner, self.topics, seed)
            doubted = [
                n for n, look in first.items() if any(p.excess().low > 0 for p in look.probes)
            ]
            again = self._looks(examiner, doubted, fresh_seed(seed))
        finally:
            runner.stage = None
        looks = first | again
        if "skill" in looks and looks["skill"].probes:
            bot += " " + looks["skill"].healthy.partition(". ")[2]
        return partial(
            Checked,
            rows=self._rows(first, again),
            labels=["topic", "subject"],
            value="value",
            percent=[],
            bot=bot,
            tables={name: table for look in looks.values() for name, table in look.tables.items()},
        )
