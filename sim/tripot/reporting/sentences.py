"""What a result shows, in plain sentences. Nothing is claimed that its intervals do not support."""

import itertools
import math
from collections.abc import Iterator, Sequence

from tripot.game.findings import Findings
from tripot.game.tables import LONGEST
from tripot.reporting.text import Row, changed_rules, describe, figure, split, varying
from tripot.stats.intervals import ALPHA, z_for
from tripot.studies.balance.goals import OPEN

MAX_SENTENCES = 5
_NAMED = 3
_AGREEMENTS = {
    "yes": "moves the same way",
    "no": "does not confirm it, and moves the other way",
    "unclear": "does not confirm it: its own figure shows no clear change",
}
_HEADLINE_TALLIES = {
    "mean_rounds": "a game lasts {} rounds",
    "close_endings": "{} of endings are close",
    "comebacks": "{} of games are comebacks",
}


def _above(high: Row, low: Row, value: str, comparisons: int) -> bool:
    """Whether two intervals stay apart once they are widened for so many comparisons."""
    widening = z_for(ALPHA / max(1, comparisons)) / z_for(ALPHA)
    reach = (high[value] - high["ci_low"]) + (low["ci_high"] - low[value])
    return bool(high[value] - low[value] > widening * reach)


def _about(row: Row, names: Sequence[str], text: str) -> str:
    crew = describe(row, [name for name in names if name != "mode"])
    parts = [f"in {row['mode']}" if "mode" in names else "", crew and f"with {crew}"]
    sentence = ": ".join(filter(None, [", ".join(filter(None, parts)), text]))
    return f"{sentence[0].upper()}{sentence[1:]}."


def _value(row: Row, meta: Row) -> str:
    return figure(row, meta["value"], meta)


def _range(rows: list[Row], meta: Row, labels: Sequence[str]) -> Iterator[str]:
    value, names = meta["value"], varying(rows, labels)
    fixed, what = [n for n in labels if n not in names], value.replace("_", " ")
    low, high = min(rows, key=lambda row: row[value]), max(rows, key=lambda row: row[value])
    ends = " to ".join(f"{_value(row, meta)} ({describe(row, names)})" for row in (low, high))
    if len(rows) == 1:
        yield _about(low, fixed, f"the {what} is {_value(low, meta)}, over {low['games']:,} games")
    elif _above(high, low, value, len(rows)):
        yield _about(low, fixed, f"the {what} runs from {ends}")
    else:
        yield _about(
            low,
            fixed,
            f"no difference in {what} by {' or '.join(names)} is shown; it is measured from {ends}",
        )


def _ladders(rows: list[Row], meta: Row, labels: Sequence[str]) -> Iterator[str]:
    others = [name for name in labels if name != "mode"]
    for group in split(rows, others).values():
        steps = ", ".join(f"{_value(row, meta)} in {row['mode']}" for row in group)
        falls = all(_above(a, b, meta["value"], len(rows)) for a, b in itertools.pairwise(group))
        verdict = "; it falls with each mode" if falls else ""
        yield _about(group[0], others, f"the {meta['value'].replace('_', ' ')} is {steps}{verdict}")


def _rates(rows: list[Row], meta: Row, labels: Sequence[str]) -> Iterator[str]:
    rows = [row for row in rows if row["ci_low"] is not None]
    names = varying(rows, labels)
    if "mode" in names and len(split(rows, [n for n in names if n != "mode"])) < _NAMED:
        yield from _ladders(rows, meta, labels)
    elif "players" in names and meta["game"] == "ruskof" and len(names) > 1:
        for group in split(rows, ["players"]).values():
            yield from _range(group, meta, labels)
    elif rows:
        yield from _range(rows, meta, labels)


def _orders(meta: Row) -> Iterator[str]:
    judged = [row for row in meta["pooled"] if "spread" in row]
    uneven = [row for row in judged if row["above"] or row["below"]]
    if judged and not uneven:
        yield "No Rat order is shown to differ from the rest."
    if uneven:
        worst = max(uneven, key=lambda row: row["spread"])
        scale = meta | {"percent": ["spread"] if meta["value"] in meta["percent"] else []}
        sides = [
            f"{side} the rest are {', '.join(worst[side])}"
            for side in ("above", "below")
            if worst[side]
        ]
        where = ". Their"
        if len(judged) > 1:
            where = f" in {len(uneven)} of {len(judged)} tables. "
            where += f"At worst ({describe(worst, meta['labels'])}) their"
        size = figure(worst, "spread", scale)
        yield f"The Rat orders are uneven{where} standard deviation is {size}: {'; '.join(sides)}."


def _tallies(rows: list[Row], meta: Row) -> Iterator[str]:
    others = [name for name in meta["labels"] if name != "measure"]
    for group in split(rows, others).values():
        parts = [
            _HEADLINE_TALLIES[name].format(
                _value(row, meta | {"percent": ["value"] * (name != "mean_rounds")})
            )
            for row in group
            if (name := row["measure"]) in _HEADLINE_TALLIES
        ]
        yield _about(group[0], others, ", ".join(parts))


def _lengths(rows: list[Row], meta: Row) -> Iterator[str]:
    others = [name for name in meta["labels"] if name != "rounds"]
    for group in split(rows, others).values():
        counts = itertools.accumulate(row["count"] for row in group)
        games = group[0]["games"]
        last = next(r for r, n in zip(group, counts, strict=True) if n >= math.ceil(0.9 * games))
        played = f"of the {games:,} games played"
        text = f"nine in ten {played} ended within {last['rounds']} rounds"
        if last["rounds"] == LONGEST:
            text = f"{_value(last, meta)} {played} lasted {LONGEST:,} rounds or more"
        yield _about(group[0], others, text)


def _is_clear(row: Row) -> bool:
    return bool(row["verdict"].startswith("B is"))


def _effect(row: Row, meta: Row, what: str) -> str:
    """A difference that stopped its own run looks too big, so the fresh one is quoted."""
    fresh = row.get("fresh_low") is not None
    size = figure(row, "fresh_difference" if fresh else "difference", meta)
    size += " points" * bool(meta["percent"]) + " on fresh games" * fresh
    change = "switching off " * bool(meta["options"].get("ablate")) + row["change"]
    if not _is_clear(row):
        return f"{change} shows no clear change in {what}: {size}"
    if fresh and not (row["fresh_low"] > 0 if row["difference"] > 0 else row["fresh_high"] < 0):
        return f"{change} seemed to move the {what}, but that is not confirmed: {size}"
    return f"{change} moves the {what} by {size}"


def _effects(rows: list[Row], meta: Row, what: str) -> Iterator[str]:
    """Their intervals hold all at once already."""
    others = meta["labels"][1:]
    for group in split(rows, others).values():
        clear = sorted(filter(_is_clear, group), key=lambda row: -abs(row["difference"]))
        parts = [_effect(row, meta, what) for row in (clear[:_NAMED] if group[1:] else group)]
        if len(group) > len(parts):
            parts.append(
                f"{len(clear)} of the {len(group)} changes have a clear effect on the {what}"
            )
        yield _about(group[0], others, "; ".join(parts))


def _differences(rows: list[Row], meta: Row) -> Iterator[str]:
    sheets, labels = meta.get("sheets", []), meta["labels"]
    alike = split(sheets[0]["rows"], labels) if sheets else {}
    unlike = [row for row in rows if tuple(row[name] for name in labels) not in alike]
    yield from _effects(unlike, meta, meta["measure"].replace("_", " "))
    if sheets:
        yield f"{meta['symmetry']}."
    for sheet in sheets:
        yield from _effects(sheet["rows"], meta | sheet, sheet["subject"])


def _candidates(rows: list[Row], meta: Row) -> Iterator[str]:
    for before in meta["before"]:
        best = next(row for row in rows if row.get("mode", "") == before["mode"])
        name = "spread" if "spread" in best else meta["value"]
        what = (
            f"standard deviation among the {meta['options']['even']}"
            if name == "spread"
            else name.replace("_", " ")
        )
        change = "changing nothing" if best["changes"] == "none" else best["changes"]
        if best.get("verdict") == OPEN:
            change = f"{OPEN} whether the tolerance is met; {change}"
        elif not best["within_tolerance"]:
            change = f"no candidate is within the tolerance; the nearest, {change},"
        text = f"{change} gives a {what} of {figure(best, name, meta)}"
        text += f", against {figure(before, name, meta)} now"
        if name != "spread":
            text += f" and a target of {figure(best, 'target', meta)}"
        if agreement := _AGREEMENTS.get(best.get("confirmed", "")):
            text += f"; {meta['options']['confirm']} {agreement}"
        yield f"In {before['mode']}: {text}." if before["mode"] else f"Best found: {text}."


def _all(rows: list[Row], meta: Row) -> Iterator[str]:
    special = {
        "compare": _differences,
        "balance": _candidates,
        "tallies": _tallies,
        "lengths": _lengths,
    }
    if writer := special.get(meta["kind"]) or special.get(meta["table"]):
        yield from writer(rows, meta)
    elif "pooled" in meta:
        yield from _rates(
            meta["pooled"], meta, [n for n in meta["labels"] if n not in meta["down"]]
        )
        yield from _orders(meta)
    else:
        yield from _rates(rows, meta, meta["labels"])


def sentences_of(findings: Findings) -> list[str]:
    found = list(_all(*findings))
    more = (
        [f"The table has {len(found) - MAX_SENTENCES} more."] if len(found) > MAX_SENTENCES else []
    )
    changed = changed_rules(findings.meta)
    return [
        *([f"The rules are changed here: {changed}."] if changed else []),
        *found[:MAX_SENTENCES],
        *more,
        *(f"Caution: {text}." for text in findings.meta["warnings"]),
    ]
