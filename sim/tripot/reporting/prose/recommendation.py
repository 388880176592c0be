"""What `balance` recommends, in words."""

from collections.abc import Iterator

from tripot.config.values import Row, capital, counted, listed
from tripot.game.words.changes import Change, gathered
from tripot.reporting.prose.changes import changes_of, in_words, label_in_words, read_label
from tripot.reporting.prose.demands import demands_told
from tripot.reporting.prose.phrases import Finding, Style, figure
from tripot.reporting.prose.players import sizes_of
from tripot.studies.balance.result import IN_ORDER, OPEN, OUTSIDE, Candidates

_WEIGHT, _WEIGHT_OF_A_MISS = 100, 50
_MOST_CAVEATS, _MOST_MISSES = 6, 4
_AGREEMENTS = {
    "yes": "moves the same way",
    "no": "does not confirm it, and moves the other way",
    "unclear": "does not confirm it: its own figure shows no clear change",
}


def recommended(result: Candidates) -> list[Change]:
    """The changes of each mode's first candidate. One that all the modes share names no mode."""
    modes = (before["mode"] for before in result.before)
    return gathered(
        {
            mode: changes_of(result, read_label(best["changes"]), mode)
            for mode, best in zip(modes, result.best, strict=True)
        }
    )


def unchanged_modes(result: Candidates) -> list[str]:
    pairs = zip(result.before, result.best, strict=True)
    return [before["mode"] for before, best in pairs if best["changes"] == "none"]


def aim_of(result: Candidates) -> tuple[str, str]:
    """The column that the study aims at most, and its name in words."""
    if "spread_low" in result.rows[0]:
        return "spread", f"standard deviation among the {result.options.even}"
    return result.value, " of ".join(filter(None, [result.subject, result.measured_seat]))


def summary(result: Candidates) -> str:
    """All the changes, in a sentence or two."""
    changes, modes = recommended(result), [before["mode"] for before in result.before]
    where = f"in {listed(modes)}, " * (any(modes) and any(not each.modes for each in changes))
    lead = "Recommended" if result.passed else "The best that was found, which does not pass"
    if not changes:
        return f"{lead}: leave the rules as they are."
    kept = unchanged_modes(result)
    rest = f" {capital(listed(kept))} {'keep their' if kept[1:] else 'keeps its'} rules." * bool(
        kept
    )
    return f"{lead}: {where}{in_words(changes, result.wording, 30)}.{rest}"


def kept_in_order(result: Candidates, *, named: bool = True) -> list[str]:
    """Of the players for whom every step holds. `Candidates.disorder` tells of the others."""
    verdicts = {step.who: True for step in result.steps}
    verdicts |= {step.who: False for step in result.steps if step.verdict != IN_ORDER}
    names = [result.players_called(who, named) for who, holds in verdicts.items() if holds]
    holds = [f"The modes stay in order for {listed(names, 'and for')}."] if names else []
    return [*holds, *result.caveats[:_MOST_CAVEATS]]


def sizes_that_miss(result: Candidates) -> list[str]:
    """The numbers of players that an average hides."""
    if result.holds_each_size:
        return []
    style = Style(percent=["after"] if result.percent else [])
    misses = [
        f"{figure(row, 'after', style)} with {counted(row['players'], 'player')}"
        + f" in {row['mode']}" * bool(row["mode"])
        for row in result.by_players
        if row["verdict"] == OUTSIDE
    ]
    more = [f"{len(misses) - _MOST_MISSES} more"] if misses[_MOST_MISSES:] else []
    named = listed([*misses[:_MOST_MISSES], *more])
    return [f"Not every {result.wording.size} is within the tolerance: {named}."] if misses else []


def pooling_told(result: Candidates) -> list[str]:
    pooled = f"The {result.subject} is pooled: it is the average over each {result.wording.size}."
    is_pooled = sizes_of(result)[1:] and not result.holds_each_size
    return [pooled, *sizes_that_miss(result)] if is_pooled else []


def lengths_told(result: Candidates) -> list[str]:
    """A change of difficulty often changes how long a game takes."""
    unit, style = result.wording.length, Style()
    parts = [
        f"{figure(row, 'after', style)} {unit}"
        + f" in {row['mode']}" * bool(row["mode"])
        + f", against {figure(row, 'before', style)} now"
        for row in result.effects
    ]
    if not parts or result.measure == f"mean_{unit}":
        return []
    games = min(row["games"] for row in result.effects)
    return [f"A game then lasts {'; '.join(parts)} ({games:,} games each)."]


def _of_mode(result: Candidates, before: Row, best: Row) -> str:
    (name, what), style = aim_of(result), Style.of(result)
    change = f"if {label_in_words(result, best['changes'], before['mode'])}"
    text = f"the {what} is {figure(best, name, style)}"
    if best["changes"] == "none":
        text = f"with no change, {text}"
    else:
        text = f"{change}, {text}, against {figure(before, name, style)} now"
    if name != "spread" and best.get("target") is not None:
        text += f". The target is {figure(best, 'target', style)}"
    if best.get("verdict") == OPEN and not result.demands:
        text += f". It is {OPEN} whether the tolerance is met"
    elif not (best["within_tolerance"] or result.demands):
        text += ". No candidate is within the tolerance, and this is the nearest"
    if result.options.confirm and (agreement := _AGREEMENTS.get(best["confirmed"])):
        text += f". The bot {result.options.confirm} {agreement}"
    return f"In {before['mode']}: {text}." if before["mode"] else f"{capital(text)}."


def findings_of_balance(result: Candidates) -> Iterator[Finding]:
    """The first tells of all the modes."""
    own = [_of_mode(result, *pair) for pair in zip(result.before, result.best, strict=True)]
    ladder = [*kept_in_order(result), *result.disorder]
    weight = (_WEIGHT if result.passed else _WEIGHT_OF_A_MISS) + len(own)
    lead = summary(result) if own[1:] else own[0]
    text = " ".join([lead, *demands_told(result), *pooling_told(result), *ladder])
    yield Finding(text, "balance", weight, result.best[0])
    yield from map(Finding, [*(own if own[1:] else ()), *lengths_told(result)])
