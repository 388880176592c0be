"""Is a seat, a role or a setup favoured, and are the modes evenly apart?"""

from collections.abc import Iterator
from itertools import pairwise
from statistics import fmean

from tripot.config.values import Row, capital
from tripot.stats.differences import newcombe
from tripot.stats.grouping import grouped
from tripot.studies.checkup.examiner import Examiner, where_of
from tripot.studies.checkup.probe import Look, Probe, estimate_in
from tripot.studies.checkup.result import Table

_MATCHUP = "matchup"
_CLIFF, _MARGINS_OF_A_CLIFF = 2, 4
"""A step is one if it is so many times the step before, and so many margins more."""


def _departures(examiner: Examiner, table: Table, label: str, aim: str) -> Iterator[Probe]:
    """Of each row from the mean of those under the same conditions."""
    others, words = [name for name in table.labels if name != label], examiner.game.wording.words
    is_shared = examiner.game.wins_together
    verdicts = {1: "easy" if is_shared else "favoured", -1: "hard" if is_shared else "handicapped"}
    for rows in grouped(table.rows, lambda row: tuple(row[name] for name in others)).values():
        mean = fmean(row[table.value] for row in rows)
        for row in rows if rows[1:] else ():
            found, where = estimate_in(row, table.value), where_of(row, others)
            subject = f"{words(label)} {row[label]}"
            name = subject if label == "seat" else f'the {words(label)} "{row[label]}"'
            command = _mend(examiner, aim, label, {name: row[name] for name in others})
            # Of two, the one below only mirrors the one above.
            for sign, verdict in list(verdicts.items())[: len(rows) - 1]:
                gap = found.shifted(-mean, sign * examiner.sign)
                told = f"makes the game {verdict}" if is_shared else f"is {verdict}"
                finding = (
                    f"{capital(name)} {told}{where}: the {examiner.subject} is "
                    f"{examiner.figure(found)}, against {examiner.level(mean)} on average."
                )
                weight, figure = examiner.weight(gap.value), "distance from the average"
                games, bar = row["games"], examiner.margin
                yield Probe(
                    subject, where, verdict, figure, gap, games, bar, weight, finding, command
                )


def _mend(examiner: Examiner, aim: str, label: str, where: Row) -> str:
    if any(examiner.game.knobs.values()):
        return examiner.command(
            "balance", even=aim, strategy=examiner.bot, **where, save="even.toml"
        )
    return examiner.command("simulate", by=label, strategy=examiner.bot, **where)


def _look(examiner: Examiner, seed: int, topic: str, aim: str, labels: tuple[str, ...]) -> Look:
    words, everywhere = examiner.game.wording.words, examiner.everywhere()
    probes, tables = list[Probe](), {}
    for label in labels:
        title = f"{capital(examiner.subject)} by {words(label)}"
        table = tables[label if labels[1:] else topic] = examiner.table(
            title, everywhere, seed, label
        )
        probes += _departures(examiner, table, label, aim)
    healthy = f"No {' or '.join(map(words, labels))} stands out."
    if probes:
        far = max(probes, key=lambda probe: probe.found.value)
        healthy += f" The furthest from the average is {far.subject}{far.where}, by "
        healthy += f"{examiner.gap(far.found)}."
    return Look(probes, healthy, tables)


def seats(examiner: Examiner, seed: int) -> Look:
    return _look(examiner, seed, "seats", "seats", ("seat",))


def parts(topic: str, examiner: Examiner, seed: int) -> Look:
    """One of the game's `parts`, and for roles, their matchups."""
    look = _look(examiner, seed, topic, *examiner.game.parts[topic])
    if _MATCHUP not in next(iter(examiner.game.tables.values())).groups or not examiner.roams:
        return look
    if len(examiner.selection.lineups[0].bots) < 2:
        return look
    matchups = examiner.table("Matchups", examiner.selection, seed, _MATCHUP)
    return look._replace(tables={**look.tables, "matchups": matchups})


def modes(examiner: Examiner, seed: int) -> Look:
    table = examiner.table(f"{capital(examiner.subject)} by mode", examiner.in_every_mode(), seed)
    rows, probes, last = table.rows, [], None
    for upper, lower in pairwise(rows):
        step = newcombe(*(estimate_in(row, table.value) for row in (lower, upper)))
        step = step.shifted(0, 1 if step.value > 0 else -1)
        if last is not None:
            bar = max(_CLIFF * last, last + _MARGINS_OF_A_CLIFF * examiner.margin)
            finding = (
                f"There is a cliff at {lower['mode']}: the {examiner.subject} moves by "
                f"{examiner.gap(step)} from {upper['mode']}, and by only "
                f"{examiner.level(last).replace('%', ' points')} in the step before."
            )
            even = abs(rows[0][table.value] - rows[-1][table.value]) / (len(rows) - 1)
            mend = examiner.command(
                "balance", steps=round(even, 2), tolerance=0.05, strategy=examiner.bot
            )
            weight, games = examiner.weight(step.value - last), lower["games"] + upper["games"]
            probes.append(
                Probe(lower["mode"], "", "a cliff", "step", step, games, bar, weight, finding, mend)
            )
        last = step.value
    levels = (f"{examiner.figure(estimate_in(row, table.value))} in {row['mode']}" for row in rows)
    return Look(probes, f"The {examiner.subject} is {', '.join(levels)}.", {"modes": table})
