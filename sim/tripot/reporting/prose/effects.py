"""What a comparison shows, in words such as "harder by 13 points"."""

from collections.abc import Iterator

from tripot.config.values import Row, capital
from tripot.game.results.common_tables import SCORE
from tripot.reporting.prose.changes import WITHOUT, ablation_in_words, is_of_players, label_in_words
from tripot.reporting.prose.phrases import Finding, Style, about, figure, split
from tripot.studies.common.results import ONLY_A, ONLY_B, Differences

_NAMED = 3
_ON_AVERAGE = ", on average only"
_UNSURE = "not confirmed on fresh games"
_WEIGHT, _WEIGHT_OF_NOTHING, _MOST_FOR_SIZE = 40, 20, 40


def _is_clear(row: Row) -> bool:
    verdict = row["verdict"]
    return bool(verdict.startswith("B is") and row["difference"] and _ON_AVERAGE not in verdict)


def _own_word(result: Differences, row: Row, what: str) -> str:
    """Such as "harder", where the game has a word for it."""
    words = result.wording.directions.get(what)
    is_up = row["difference"] > 0
    return words[is_up] if words and not is_of_players(row["change"]) else ""


def verdict_in_words(result: Differences, row: Row, style: Style, what: str) -> str:
    """For a table, which has the interval beside it."""
    verdict: str = row["verdict"]
    if not (verdict.startswith("B is") and row["difference"]):
        return verdict
    word = _own_word(result, row, what) or ("higher" if row["difference"] > 0 else "lower")
    if row.get("fresh_low") is not None:
        return f"{word} by {_size(row, style, interval=False)}" if _holds_again(row) else _UNSURE
    return f"{word} by {_size(row, style, interval=False)}" + _ON_AVERAGE * (_ON_AVERAGE in verdict)


def _holds_again(row: Row) -> bool:
    return bool(row["fresh_low"] > 0 if row["difference"] > 0 else row["fresh_high"] < 0)


def _quoted(row: Row) -> tuple[str, str]:
    """A difference that stopped its own run looks too big, so the fresh one is quoted."""
    return (
        ("fresh_difference", "fresh") if row.get("fresh_low") is not None else ("difference", "ci")
    )


def _size(row: Row, style: Style, *, interval: bool = True) -> str:
    """Without its sign."""
    name, stem = _quoted(row)
    sign = 1 if row[name] > 0 else -1
    ends = sorted(sign * (row[f"{stem}_{end}"] or 0) for end in ("low", "high"))
    size = {"size": float(sign * row[name]), "ci_low": ends[0], "ci_high": ends[1]}
    if style.percent and size["size"] >= 0.1 and ends[1] - ends[0] >= 0.02:
        value, bounds = f"{100 * size['size']:.0f}", f"{100 * ends[0]:.0f}, {100 * ends[1]:.0f}]"
    else:
        text = figure(size, "size", Style("size", ["size"] if style.percent else []))
        value, _, bounds = text.replace("%", "").partition(" [")
    return value + " points" * bool(style.percent) + f" [{bounds}" * interval


def change_in_words(result: Differences, row: Row) -> str:
    if result.options.ablate:
        return ablation_in_words(result, row)
    return label_in_words(result, row["change"], str(row.get("mode", "")))


def _effect(row: Row, result: Differences, style: Style, what: str) -> str:
    change, name = change_in_words(result, row), _quoted(row)[0]
    given, fresh = change if change.startswith(WITHOUT) else f"if {change}", name != "difference"
    if side := {ONLY_A: "a", ONLY_B: "b"}.get(row["verdict"]):
        when = f"no longer met {given}" if side == "a" else f"met only {given}"
        return f"this is {when}, and its {what} is {figure(row, side, style)}"
    signed = figure(row, name, style) + " points" * bool(style.percent) + " on fresh games" * fresh
    if _ON_AVERAGE in row["verdict"]:
        return f"{given}, the {what} moves on average, but may not for these players: {signed}"
    if not _is_clear(row):
        return f"{given}, the {what} shows no clear change: {signed}"
    if fresh and not _holds_again(row):
        return f"{given}, the {what} seemed to move, but that is not confirmed: {signed}"
    word = _own_word(result, row, what)
    is_of_game = bool(word) and result.measure != SCORE
    subject, plain = "game" if is_of_game else what, ("lower", "higher")[row[name] > 0]
    moved = f"the {subject} is {word or plain}"
    length = "moves" if result.measure == "mean_moves" else result.wording.length
    unit = f" {length}" * (is_of_game and not style.percent)
    size = _size(row, style).replace(" [", f"{unit} [")
    return f"{given}, {moved} by {size}" + " on fresh games" * fresh


def _weight(row: Row, style: Style) -> float:
    """A point of a rate counts as much as a hundredth of a mean."""
    if not _is_clear(row):
        return _WEIGHT_OF_NOTHING
    base = row.get("a") if not style.percent and type(row.get("a")) is float else 1
    return float(_WEIGHT + min(_MOST_FOR_SIZE, 100 * abs(row["difference"] / (base or 1))))


def _effects(
    rows: list[Row], result: Differences, percent: list[str], what: str
) -> Iterator[Finding]:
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
        first = (named or group)[0]
        text = about(first, others, ". ".join([parts[0], *map(capital, parts[1:])]), result.wording)
        yield Finding(text, "effect", _weight(first, style), first)


def effects_of(result: Differences) -> Iterator[Finding]:
    yield from _effects(result.can_move, result, result.percent, result.subject)
    if result.sheets:
        yield Finding(f"{result.symmetry}.")
    for sheet in result.sheets:
        yield from _effects(sheet.rows, result, sheet.percent, sheet.subject)
