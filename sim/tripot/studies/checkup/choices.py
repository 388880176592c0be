"""Is one option always right or never, and is it luck or skill?"""

import itertools
from dataclasses import replace
from functools import reduce
from operator import add

from tripot.config.values import Row
from tripot.running.jobs import Job
from tripot.stats.differences import unpaired
from tripot.stats.intervals import ALPHA, estimate
from tripot.stats.measures import Moments
from tripot.studies.checkup.examiner import Examiner
from tripot.studies.checkup.probe import Look, NotJudged, Probe, estimate_in
from tripot.studies.checkup.result import Table
from tripot.studies.habits import ALWAYS_RIGHT, REAL_CHOICE, USELESS
from tripot.studies.pooling.series import copies, moments_of

_RANDOM = "random"
_MARGINS_OF_SKILL = 3
_OF_HABITS = {ALWAYS_RIGHT: ("always", "Always making it"), USELESS: ("never", "Never making it")}


def habits(examiner: Examiner, seed: int) -> Look:
    study, probes = examiner.habits(), []
    rows = study.rows(examiner.runner, study.cases, seed)
    if not rows:
        raise NotJudged("No kind of move was ever chosen over another.")
    for row in (row for row in rows if row["verdict"] in _OF_HABITS):
        (bound, way), kind, verdict = _OF_HABITS[row["verdict"]], row["kind"], row["verdict"]
        cost = estimate_in(row, f"{bound}_cost", f"{bound}_cost")
        finding = f'The move "{kind}" is {verdict}. {way} costs {examiner.gap(cost)}.'
        look = examiner.command("habits", strategy=examiner.bot, kind=kind)
        figure, bar = f"cost of {bound}", examiner.margin
        probes.append(
            Probe(kind, "", verdict, figure, cost, row["games"], bar, 0.05, finding, look, True)
        )
    real = [row["kind"] for row in rows if row["verdict"] == REAL_CHOICE]
    unclear = [row["kind"] for row in rows if row["verdict"] not in (REAL_CHOICE, *_OF_HABITS)]
    percent = ["take_rate", *["never_cost", "always_cost"] * (not examiner.is_for_score)]
    starts = ("kind", "games", "take_rate", "ci_", "never_cost", "always_cost", "verdict")
    shown = [{name: row[name] for name in row if name.startswith(starts)} for row in rows]
    table = Table(title="Habits", labels=["kind"], value="take_rate", percent=percent, rows=shown)
    healthy = f"These moves are real choices: {', '.join(real)}." * bool(real)
    left_out = [f"It is unclear whether these moves are real choices: {', '.join(unclear)}."]
    return Look(probes, healthy, {"habits": table}, left_out * bool(unclear))


def _among(examiner: Examiner, one: str, others: str, seed: int) -> tuple[Moments, int]:
    """A bot's figure in each seat among others, or in a team of its own. And the deals' copies."""
    game, seated = examiner.game, examiner.selection.changed({"strategy": others})
    seats = [None] if game.wins_together else range(1, len(seated.lineups[0].bots) + 1)
    found = []
    for seat in seats:
        cases = seated.changed({"strategy": one}, seat).cases()
        cases = [replace(case, deals=f"{case.deals} {one} {others} {seat}") for case in cases]
        games, keep = examiner.games_each(cases * len(seats)), moments_of(game.main.at(seat or 1))
        found += examiner.runner.run([Job(case, seed, range(games)) for case in cases], keep)
    return reduce(add, found), copies(cases)


def skill(examiner: Examiner, seed: int) -> Look:
    game, best = examiner.game, examiner.bot
    bots = list(dict.fromkeys([_RANDOM, *[game.default_strategy] * (best != _RANDOM), best]))
    if not bots[1:]:
        raise NotJudged("There is no better bot than random to set against it.")
    pairs = [(_RANDOM, _RANDOM), *dict.fromkeys([*itertools.pairwise(bots), (_RANDOM, best)])]
    pairs = [(_RANDOM, bot) for bot in bots] if game.wins_together else pairs
    found = {(weak, strong): _among(examiner, strong, weak, seed) for weak, strong in pairs}
    name, is_shared = examiner.measure_name, game.wins_together
    rows: list[Row] = [
        {"strategy": strong, **({} if is_shared else {"among": weak}), "games": sums.games}
        | estimate(sums, ALPHA, shared).columns(name)
        for (weak, strong), (sums, shared) in found.items()
    ]
    (luck, first), (able, second) = found[_RANDOM, _RANDOM], found[_RANDOM, best]
    gain = unpaired(luck, able, ALPHA, (first, second)).shifted(0, examiner.sign)
    told = (
        f"The {examiner.subject} of {best}{' among random players' * (not is_shared)} is "
        f"{examiner.figure(estimate(able, ALPHA, second))}, against "
        f"{examiner.figure(estimate(luck, ALPHA, first))} for random."
    )
    bar = _MARGINS_OF_SKILL * examiner.margin
    finding = f"The game is mostly luck, for this bot. {told}"
    look = examiner.command("habits", strategy=best)
    probe = Probe(
        best, "", "mostly luck", "gain over random", gain, able.games, bar, 0.2, finding, look, True
    )
    labels, percent = list(rows[0])[: 2 - is_shared], [name] * (not examiner.is_for_score)
    table = Table(title="Luck and skill", labels=labels, value=name, percent=percent, rows=rows)
    return Look([probe], f"Skill counts. {told}", {"skill": table})
