"""How the best rules stand to each of a designer's demands, in words."""

from collections.abc import Iterator

from tripot.config.values import Row, counted, listed
from tripot.reporting.prose.phrases import Style, figure
from tripot.studies.balance.result import (
    EACH,
    FEW_CHANGES,
    IN_LINE,
    LEVEL_KEPT,
    OUTSIDE,
    STEP,
    TARGET,
    WITHIN,
    WORST,
    Candidates,
)

_MOST_NAMED = 3


def _lot(result: Candidates) -> str:
    return result.wording.lot.title if result.wording.lot else "order"


def subject_of(row: Row, result: Candidates) -> str:
    """What a demand is about, such as "step from intro to normal"."""
    where, kind = f" in {row['mode']}" * bool(row["mode"]), row["demand"]
    if kind == STEP:
        return f"step from {row['from_mode']} to {row['mode']}"
    if kind == WORST:
        return f"furthest {_lot(result)}{where}" + f" ({row['order']})" * bool(row["order"])
    if kind.startswith(IN_LINE):
        return f"furthest of the {kind.split()[-1]}{where} ({row['order']})"
    if kind in (TARGET, LEVEL_KEPT):
        return result.subject + where
    return f"spread among the {kind.partition(' ')[2]}{where}"


def _is_in_points(row: Row, result: Candidates) -> bool:
    return bool(result.percent) and row["demand"] not in (TARGET, LEVEL_KEPT)


def amount_of(row: Row, result: Candidates) -> str:
    text = figure(row, "value", Style("value", ["value"] if result.percent else []))
    return text.replace("%", " points") if _is_in_points(row, result) else text


def asked_of(row: Row, result: Candidates) -> str:
    factor, unit = (100, "%") if result.percent else (1, "")
    low, high = (f"{factor * (row[end] or 0):.4g}" for end in ("at_least", "at_most"))
    span = f"at most {high}" if row["at_least"] is None else f"{low} to {high}"
    return span + (" points" if _is_in_points(row, result) else unit)


def miss_of(row: Row, result: Candidates) -> str:
    """By how much its figure lies outside what was asked."""
    miss = row["miss"] or 0
    points = f"{100 * miss:.1f}" if miss >= 0.001 else "under 0.1"
    return f"{points} points" if result.percent else f"{miss:.3g}"


def demand_called(name: str, result: Candidates) -> str:
    return {
        TARGET: "the target",
        LEVEL_KEPT: f"keeping the {result.subject} where it is",
        STEP: "the size of the steps",
        WORST: f"the limit on the furthest {_lot(result)}",
        EACH: f"meeting the aims at every {result.wording.size}",
        FEW_CHANGES: "the limit on changes",
    }.get(name, f"evening out the {name.rpartition(' ')[2]}")


def _worst_misses(result: Candidates) -> str:
    rows = sorted((row for row in result.demands if row["miss"]), key=lambda row: -row["miss"])
    told = [
        f"the {subject_of(row, result)}"
        + (f" with {counted(row['players'], 'player')}" if row["players"] else "")
        + f" is {amount_of(row, result)}, which misses by {miss_of(row, result)}"
        for row in rows[:_MOST_NAMED]
    ]
    return f"The largest misses: {'; '.join(told)}." if told else ""


def _giving_way(result: Candidates) -> str:
    what = demand_called(result.gives_way, result)
    if result.is_enough:
        return f"The one demand that would have to give is {what}: the rest seem within reach."
    return f"No single demand seems enough to give up. The one that costs most is {what}."


def demands_told(result: Candidates) -> Iterator[str]:
    verdicts = [row["verdict"] for row in result.demands]
    met, missed = verdicts.count(WITHIN), verdicts.count(OUTSIDE)
    if met == len(verdicts):
        yield from [f"Every demand is met, in {counted(met, 'check')}."] * bool(met)
        return
    parts = {"met": met, "missed": missed, "too close to tell": len(verdicts) - met - missed}
    counts = listed([f"{number} {word}" for word, number in parts.items() if number])
    yield f"Of {counted(len(verdicts), 'check')}: {counts}."
    yield from filter(None, [_worst_misses(result), result.gives_way and _giving_way(result)])
