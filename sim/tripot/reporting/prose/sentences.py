"""What a result shows, in plain sentences. Nothing is claimed that its intervals do not support."""

import itertools
from collections.abc import Iterator, Sequence

from tripot.config.values import Row, counted
from tripot.game.results.common_tables import (
    ASPECT,
    DETAIL,
    LONGEST,
    MARGINS,
    MEAN,
    PERCENTILES,
    STATISTIC,
)
from tripot.game.words.wording import lot_name
from tripot.reporting.prose.changes import changes_of, files_in_words, in_words, own_rules
from tripot.reporting.prose.checkup import findings_of_checkup
from tripot.reporting.prose.effects import effects_of
from tripot.reporting.prose.phrases import (
    Finding,
    Style,
    about,
    describe,
    figure,
    split,
    varying,
    without,
)
from tripot.reporting.prose.recommendation import findings_of_balance
from tripot.stats.intervals import ALPHA, z_for
from tripot.studies.balance.result import Candidates
from tripot.studies.checkup.result import Checked
from tripot.studies.common.results import Differences, Rates, StudyResult

MAX_SENTENCES = 5
_NAMED = 3
_SAME_PLAYERS = (
    "The same players are behind every figure, so two can differ clearly though their brackets "
    "overlap."
)
_WEIGHTS = {"ladder": 90, "uneven": 60, "range": 35, "rate": 30, "even": 25, "counts": 15}
"""How much each kind of finding matters. A point of difference adds a quarter to some."""


def _finding(text: str, topic: str, row: Row, gap: float = 0) -> Finding:
    """`gap` is a share: of all games for a rate, and of the greater value for a mean."""
    return Finding(text, topic, _WEIGHTS[topic] + 25 * gap, row)


def _gap(low: Row, high: Row, result: Rates) -> float:
    value = result.value
    whole = value in result.percent or max(abs(high[value]), abs(low[value])) or 1
    return float(min(1, (high[value] - low[value]) / whole))


def _above(high: Row, low: Row, value: str, comparisons: int) -> bool:
    """Whether two intervals stay apart once they are widened for so many comparisons.

    An audience is the same in both rows, so only the luck of its games counts.
    """
    stem = "ci" if high.get("luck_low") is None or low.get("luck_low") is None else "luck"
    widening = z_for(ALPHA / max(1, comparisons)) / z_for(ALPHA)
    reach = (high[value] - high[f"{stem}_low"]) + (low[f"{stem}_high"] - low[value])
    return bool(high[value] - low[value] > widening * reach)


def _value(row: Row, result: Rates) -> str:
    return figure(row, result.value, Style.of(result))


def _place(row: Row, names: Sequence[str], result: Rates) -> str:
    """A row's labels, with any varied setting as the rulebook would state it."""
    own = {
        n: row[n] for n in names if n in result.varied and n not in ("mode", "players", "strategy")
    }
    changes = [change.model_copy(update={"old": None}) for change in changes_of(result, own)]
    parts = [describe(row, without(names, *own), result.wording), in_words(changes, result.wording)]
    return ", ".join(filter(None, parts))


def _range(rows: list[Row], result: Rates, labels: Sequence[str]) -> Finding:
    value, names, wording = result.value, varying(rows, labels), result.wording
    low, high = min(rows, key=lambda row: row[value]), max(rows, key=lambda row: row[value])
    ends = " to ".join(f"{_value(r, result)} ({_place(r, names, result)})" for r in (low, high))
    what, by = wording.words(value), " or ".join(map(wording.words, names))
    topic, gap = "rate", 0.0
    if len(rows) == 1:
        text = f"the {what} is {_value(low, result)}, over {low['games']:,} games"
    elif _above(high, low, value, len(rows)):
        text, topic, gap = f"the {what} runs from {ends}", "range", _gap(low, high, result)
    else:
        text = f"no difference in {what} by {by} is shown; it is measured from {ends}"
    topic = "ladder" if topic == "range" and "mode" in names else topic
    return _finding(about(low, without(labels, *names), text, wording), topic, low, gap)


def _ladders(rows: list[Row], result: Rates, labels: Sequence[str]) -> Iterator[Finding]:
    others, wording = without(labels, "mode"), result.wording
    for group in split(rows, others).values():
        steps = ", ".join(f"{_value(row, result)} in {row['mode']}" for row in group)
        falls = all(_above(a, b, result.value, len(rows)) for a, b in itertools.pairwise(group))
        verdict = "; it falls with each mode" if falls and group[1:] else ""
        text = f"the {wording.words(result.value)} is {steps}{verdict}"
        yield _finding(about(group[0], others, text, wording), "ladder", group[0])


def _rates(rows: list[Row], result: Rates, labels: Sequence[str]) -> Iterator[Finding]:
    rows = [row for row in rows if row["ci_low"] is not None]
    names = varying(rows, labels)
    if "mode" in names and len(split(rows, without(names, "mode"))) < _NAMED:
        yield from _ladders(rows, result, labels)
    else:
        apart = ["players"] * (result.wording.rivals and "players" in names and len(names) > 1)
        yield from (_range(group, result, labels) for group in split(rows, apart).values())


def _ends(rows: list[Row], result: Rates) -> list[Row]:
    """The lowest and the highest of those that have an interval."""
    known = [row for row in rows if row["ci_low"] is not None]
    return sorted(known, key=lambda row: row[result.value])[:: max(1, len(known) - 1)]


def _members(result: Rates) -> Iterator[Finding]:
    others, words = without(result.labels, *result.down), result.wording.words
    for rows in split([r for r in result.members if r["ci_low"] is not None], others).values():
        low, high = (pick(rows, key=lambda row: row[result.value]) for pick in (min, max))
        ends = (f"{_value(r, result)} ({r['member']} as {words(r['place'])})" for r in (low, high))
        if _above(high, low, result.value, len(rows)):
            text = f"the {words(result.value)} runs from {' to '.join(ends)}"
            text = about(low, others, text, result.wording)
            yield _finding(text, "uneven", low, _gap(low, high, result))


def _evenness(result: Rates, lot: str) -> Iterator[Finding]:
    """Only the lots at either end are named."""
    judged = [row for row in result.pooled if "spread" in row]
    uneven = [row for row in judged if row["above"] or row["below"]]
    if judged and not uneven:
        yield _finding(f"No {lot} is shown to differ from the rest.", "even", result.rows[0])
    if not uneven:
        return
    worst, others = max(uneven, key=lambda row: row["spread"]), without(result.labels, *result.down)
    own = split(result.rows, others).get(tuple(worst[name] for name in others), [])
    if len(ends := _ends(own, result)) < 2:
        return
    span = " to ".join(f"{_value(row, result)} for {lot_name(row, result.down)}" for row in ends)
    where = ": the"
    if len(judged) > 1:
        where = f" in {len(uneven)} of {len(judged)} tables. "
        where += f"At worst ({describe(worst, result.labels, result.wording)}) the"
    text = f"The {lot}s are uneven{where} {result.wording.words(result.value)} runs from {span}."
    yield _finding(text, "uneven", ends[0], _gap(ends[0], ends[1], result))


def _tallies(result: Rates) -> Iterator[Finding]:
    others, value = without(result.labels, "measure"), result.value
    for group in split(result.rows, others).values():
        rows = {row["measure"]: row for row in group}
        parts = [
            line.text.replace("{}", figure(rows[name], value, Style(value, [value] * line.percent)))
            for name, line in result.wording.headlines.items()
            if name in rows
        ]
        yield _finding(
            about(group[0], others, ", ".join(parts), result.wording), "counts", group[0]
        )


def _lengths(result: Rates) -> Iterator[Finding]:
    unit = result.wording.length
    others = without(result.labels, unit)
    for group in split(result.rows, others).values():
        counts, games = itertools.accumulate(row["count"] for row in group), group[0]["games"]
        most = (row for row, n in zip(group, counts, strict=True) if 10 * n >= 9 * games)
        last, played = next(most, group[-1]), f"of the {games:,} games played"
        text = f"nine in ten {played} ended within {counted(last[unit], unit.removesuffix('s'))}"
        if last[unit] == LONGEST:
            text = f"{_value(last, result)} {played} lasted {LONGEST:,} {unit} or more"
        yield _finding(about(group[0], others, text, result.wording), "counts", group[0])


def _losses(result: Rates) -> Iterator[Finding]:
    others, words = without(result.labels, ASPECT, DETAIL), result.wording.words
    for group in split([row for row in result.rows if row["count"]], others).values():
        tops = (max(own, key=lambda row: row["count"]) for own in split(group, [ASPECT]).values())
        parts = (f"{words(row[ASPECT])}: {row[DETAIL]}, {_value(row, result)}" for row in tops)
        text = f"the commonest among {group[0]['out_of']:,} losses are, by {'; by '.join(parts)}"
        yield _finding(about(group[0], others, text, result.wording), "counts", group[0])


def _scores(result: Rates) -> Iterator[Finding]:
    others, (lowest, _, median, _, highest) = without(result.labels, STATISTIC), PERCENTILES
    clauses = {
        MEAN: "the mean score is {}",
        median: ", and the median {}",
        lowest: ". The middle eight games in ten score from {}",
        highest: " to {}",
        MARGINS[0]: "the best score leads the next by {} on average",
        MARGINS[1]: ", with a median of {}",
    }
    for group in split(result.rows, others).values():
        told = {row[STATISTIC]: _value(row, result) for row in group}
        text = "".join(text.format(told[name]) for name, text in clauses.items() if name in told)
        known = [name for name in others if group[0][name] is not None]
        yield _finding(about(group[0], known, text, result.wording), "rate", group[0])


def _of_rates(result: Rates) -> Iterator[Finding]:
    if result.table in ("tallies", "endings"):
        yield from _tallies(result)
    elif result.table == "scores":
        yield from _scores(result)
    elif result.table == "lengths":
        yield from _lengths(result)
    elif result.table == "losses":
        yield from _losses(result)
    else:
        yield from _rates(
            result.pooled or result.rows, result, without(result.labels, *result.down)
        )
        if result.wording.lot:
            yield from _evenness(result, result.wording.lot.title)
        yield from _members(result)
        if scores := result.scores_beside:
            yield from (found._replace(topic="score") for found in _of_rates(scores))


def findings_of(result: StudyResult) -> list[Finding]:
    match result:
        case Differences():
            return list(effects_of(result))
        case Checked():
            return list(findings_of_checkup(result))
        case Candidates():
            return list(findings_of_balance(result))
    assert isinstance(result, Rates)
    return list(_of_rates(result))


def conditions_of(result: StudyResult) -> list[str]:
    """What a reader must know beside any of its findings."""
    changed = own_rules(result)
    return [
        *[_SAME_PLAYERS] * bool(result.audience and isinstance(result, Rates) and result.rows[1:]),
        *([f"The rules are changed here: {changed}."] if changed else []),
        *files_in_words(result),
        *(f"Caution: {text}." for text in result.warnings),
    ]


def sentences_of(result: StudyResult) -> list[str]:
    if isinstance(result, Checked):  # Its findings stand in sections.
        return conditions_of(result)
    found = [finding.text for finding in findings_of(result)]
    rest = len(found) - MAX_SENTENCES
    more = [f"The table has {rest} more."] if rest > 0 else []
    return [*found[:MAX_SENTENCES], *more, *conditions_of(result)]
