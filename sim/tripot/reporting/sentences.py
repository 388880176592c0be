"""What a result shows, in plain sentences. Nothing is claimed that its intervals do not support."""

import itertools
from collections.abc import Iterator, Sequence

from tripot.config.values import counted
from tripot.game.tables import LONGEST
from tripot.game.wording import Wording
from tripot.reporting.phrases import (
    Style,
    changed_rules,
    describe,
    figure,
    split,
    varying,
    without,
)
from tripot.stats.intervals import ALPHA, z_for
from tripot.studies.balance.result import OPEN, Candidates
from tripot.studies.results import (
    ONLY_A,
    ONLY_B,
    Differences,
    Rates,
    Row,
    StudyResult,
)

MAX_SENTENCES = 5
_NAMED, _LISTED = 3, 12
_AGREEMENTS = {
    "yes": "moves the same way",
    "no": "does not confirm it, and moves the other way",
    "unclear": "does not confirm it: its own figure shows no clear change",
}


def _above(high: Row, low: Row, value: str, comparisons: int) -> bool:
    """Whether two intervals stay apart once they are widened for so many comparisons."""
    widening = z_for(ALPHA / max(1, comparisons)) / z_for(ALPHA)
    reach = (high[value] - high["ci_low"]) + (low["ci_high"] - low[value])
    return bool(high[value] - low[value] > widening * reach)


def _about(row: Row, names: Sequence[str], text: str, wording: Wording) -> str:
    who = describe(row, without(names, "mode"), wording)
    parts = [f"in {row['mode']}" if "mode" in names else "", who and f"with {who}"]
    sentence = ": ".join(filter(None, [", ".join(filter(None, parts)), text]))
    return f"{sentence[:1].upper()}{sentence[1:]}."


def _value(row: Row, result: Rates) -> str:
    return figure(row, result.value, Style.of(result))


def _range(rows: list[Row], result: Rates, labels: Sequence[str]) -> str:
    value, names, wording = result.value, varying(rows, labels), result.wording
    low, high = min(rows, key=lambda row: row[value]), max(rows, key=lambda row: row[value])
    ends = " to ".join(f"{_value(r, result)} ({describe(r, names, wording)})" for r in (low, high))
    what, by = wording.words(value), " or ".join(map(wording.words, names))
    if len(rows) == 1:
        text = f"the {what} is {_value(low, result)}, over {low['games']:,} games"
    elif _above(high, low, value, len(rows)):
        text = f"the {what} runs from {ends}"
    else:
        text = f"no difference in {what} by {by} is shown; it is measured from {ends}"
    return _about(low, without(labels, *names), text, wording)


def _ladders(rows: list[Row], result: Rates, labels: Sequence[str]) -> Iterator[str]:
    others, wording = without(labels, "mode"), result.wording
    for group in split(rows, others).values():
        steps = ", ".join(f"{_value(row, result)} in {row['mode']}" for row in group)
        falls = all(_above(a, b, result.value, len(rows)) for a, b in itertools.pairwise(group))
        verdict = "; it falls with each mode" if falls and group[1:] else ""
        text = f"the {wording.words(result.value)} is {steps}{verdict}"
        yield _about(group[0], others, text, wording)


def _rates(rows: list[Row], result: Rates, labels: Sequence[str]) -> Iterator[str]:
    rows = [row for row in rows if row["ci_low"] is not None]
    names = varying(rows, labels)
    if "mode" in names and len(split(rows, without(names, "mode"))) < _NAMED:
        yield from _ladders(rows, result, labels)
    else:
        apart = ["players"] * (result.wording.rivals and "players" in names and len(names) > 1)
        yield from (_range(group, result, labels) for group in split(rows, apart).values())


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(names[:_LISTED]) + more


def _members(result: Rates) -> Iterator[str]:
    others, words = without(result.labels, *result.down), result.wording.words
    for rows in split([r for r in result.members if r["ci_low"] is not None], others).values():
        low, high = (pick(rows, key=lambda row: row[result.value]) for pick in (min, max))
        ends = (f"{_value(r, result)} ({r['member']} as {words(r['place'])})" for r in (low, high))
        if _above(high, low, result.value, len(rows)):
            text = f"the {words(result.value)} runs from {' to '.join(ends)}"
            yield _about(low, others, text, result.wording)


def _evenness(result: Rates, lot: str) -> Iterator[str]:
    judged = [row for row in result.pooled if "spread" in row]
    uneven = [row for row in judged if row["above"] or row["below"]]
    if judged and not uneven:
        yield f"No {lot} is shown to differ from the rest."
    if uneven:
        worst = max(uneven, key=lambda row: row["spread"])
        sides = [
            f"{side} the rest are {_some(worst[side])}"
            for side in ("above", "below")
            if worst[side]
        ]
        where = ". Their"
        if len(judged) > 1:
            where = f" in {len(uneven)} of {len(judged)} tables. "
            where += f"At worst ({describe(worst, result.labels, result.wording)}) their"
        size = figure(worst, "spread", Style.of(result).of_spread)
        yield f"The {lot}s are uneven{where} standard deviation is {size}: {'; '.join(sides)}."


def _tallies(result: Rates) -> Iterator[str]:
    others, value = without(result.labels, "measure"), result.value
    for group in split(result.rows, others).values():
        rows = {row["measure"]: row for row in group}
        parts = [
            line.text.replace("{}", figure(rows[name], value, Style(value, [value] * line.percent)))
            for name, line in result.wording.headlines.items()
            if name in rows
        ]
        yield _about(group[0], others, ", ".join(parts), result.wording)


def _lengths(result: Rates) -> Iterator[str]:
    unit = result.wording.length
    others = without(result.labels, unit)
    for group in split(result.rows, others).values():
        counts, games = itertools.accumulate(row["count"] for row in group), group[0]["games"]
        most = (row for row, n in zip(group, counts, strict=True) if 10 * n >= 9 * games)
        last, played = next(most, group[-1]), f"of the {games:,} games played"
        text = f"nine in ten {played} ended within {counted(last[unit], unit.removesuffix('s'))}"
        if last[unit] == LONGEST:
            text = f"{_value(last, result)} {played} lasted {LONGEST:,} {unit} or more"
        yield _about(group[0], others, text, result.wording)


def _is_clear(row: Row) -> bool:
    return bool(row["verdict"].startswith("B is") and row["difference"])


def _effect(row: Row, result: Differences, style: Style, what: str) -> str:
    """A difference that stopped its own run looks too big, so the fresh one is quoted."""
    fresh = row.get("fresh_low") is not None
    size = figure(row, "fresh_difference" if fresh else "difference", style)
    size += " points" * bool(style.percent) + " on fresh games" * fresh
    change = "switching off " * result.options.ablate + row["change"]
    if side := {ONLY_A: "a", ONLY_B: "b"}.get(row["verdict"]):
        when = "without" if side == "a" else "with"
        return f"this is met only {when} {change}, and its {what} is {figure(row, side, style)}"
    if not _is_clear(row):
        return f"{change} shows no clear change in {what}: {size}"
    if fresh and not (row["fresh_low"] > 0 if row["difference"] > 0 else row["fresh_high"] < 0):
        return f"{change} seemed to move the {what}, but that is not confirmed: {size}"
    return f"{change} moves the {what} by {size}"


def _effects(rows: list[Row], result: Differences, percent: list[str], what: str) -> Iterator[str]:
    """Their intervals hold all at once already."""
    others, style = result.labels[1:], Style(result.value, percent)
    for group in split(rows, others).values():
        clear = sorted(filter(_is_clear, group), key=lambda row: -abs(row["difference"]))
        named = clear[:_NAMED] if group[1:] else group
        parts = [_effect(row, result, style, what) for row in named]
        if len(group) > len(parts):
            parts.append(
                f"{len(clear)} of the {len(group)} changes have a clear effect on the {what}"
            )
        yield _about(group[0], others, "; ".join(parts), result.wording)


def _differences(result: Differences) -> Iterator[str]:
    sheets, labels = result.sheets, result.labels
    alike = split(sheets[0].rows, labels) if sheets else {}
    unlike = [row for row in result.rows if tuple(row[name] for name in labels) not in alike]
    yield from _effects(unlike, result, result.percent, result.subject)
    if sheets:
        yield f"{result.symmetry}."
    for sheet in sheets:
        yield from _effects(sheet.rows, result, sheet.percent, sheet.subject)


def _candidates(result: Candidates) -> Iterator[str]:
    style, options = Style.of(result), result.options
    for before in result.before:
        best = next(row for row in result.rows if str(row.get("mode", "")) == before["mode"])
        name, what = result.value, result.subject
        if "spread_low" in best:
            name, what = "spread", f"standard deviation among the {options.even}"
        change = "changing nothing" if best["changes"] == "none" else best["changes"]
        if best.get("verdict") == OPEN:
            change = f"{OPEN} whether the tolerance is met; {change}"
        elif not best["within_tolerance"]:
            change = f"no candidate is within the tolerance; the nearest, {change},"
        text = f"{change} gives a {what} of {figure(best, name, style)}"
        text += f", against {figure(before, name, style)} now"
        if name != "spread":
            text += f" and a target of {figure(best, 'target', style)}"
        if options.confirm and (agreement := _AGREEMENTS.get(best["confirmed"])):
            text += f"; {options.confirm} {agreement}"
        yield f"In {before['mode']}: {text}." if before["mode"] else f"Best found: {text}."


def _all(result: StudyResult) -> Iterator[str]:
    match result:
        case Differences():
            yield from _differences(result)
        case Candidates():
            yield from _candidates(result)
        case Rates(table="tallies"):
            yield from _tallies(result)
        case Rates(table="lengths"):
            yield from _lengths(result)
        case Rates():
            labels = without(result.labels, *result.down)
            yield from _rates(result.pooled or result.rows, result, labels)
            if result.wording.lot:
                yield from _evenness(result, result.wording.lot.title)
            yield from _members(result)


def sentences_of(result: StudyResult) -> list[str]:
    found = list(_all(result))
    more = (
        [f"The table has {len(found) - MAX_SENTENCES} more."] if len(found) > MAX_SENTENCES else []
    )
    changed = changed_rules(result)
    return [
        *([f"The rules are changed here: {changed}."] if changed else []),
        *found[:MAX_SENTENCES],
        *more,
        *(f"Caution: {text}." for text in result.warnings),
    ]
