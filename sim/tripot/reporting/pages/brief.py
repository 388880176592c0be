"""The brief: one printed page about a balance study, for someone who will not read the report."""

import base64
import re
import textwrap
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from tripot.config.errors import InputError
from tripot.config.files import write_file
from tripot.config.values import capital, counted, listed, one_of
from tripot.game.results.common_tables import SCORE
from tripot.game.words.changes import Change
from tripot.reporting.pages.report import image_of, page_path, template
from tripot.reporting.prose.changes import by_modes, own_changes
from tripot.reporting.prose.demands import asked_of, demand_called, demands_told
from tripot.reporting.prose.phrases import Style, figure
from tripot.reporting.prose.players import bot_in_words, sizes_of, stands_for, who_played
from tripot.reporting.prose.recommendation import (
    aim_of,
    kept_in_order,
    lengths_told,
    pooling_told,
    recommended,
    unchanged_modes,
)
from tripot.reporting.storage.folder import read_folder
from tripot.reporting.tables.sheets import Sheet, ladder_sheet, sizes_sheet
from tripot.studies.balance.result import LEVEL_KEPT, TARGET, Candidates, disorder_of
from tripot.version import __version__

MAX_MODES = 8
_MOST_CHANGES, _MOST_WARNINGS, _MOST_LETTERS = 24, 2, 400
_MOST_GAINS = 2
_WARNING = "Warning: "
_MISFIT = (
    "These bots could not be made to win as often as the playtesters did, so the figures below may "
    "be far from what people would find."
)
_PAGE = 510, 700
"""The room on both A4 and Letter paper, in points."""
_SIZES = [quarters / 4 for quarters in range(40, 19, -1)]
_LETTER, _LINE, _FRAME = 0.54, 1.4, 35
"""In sizes of type: a letter's width in a wide font, a line's height, and the chart with the
headings.
"""


def _study(folders: Sequence[str | Path], name: str | None) -> Candidates:
    if len(folders) != 1:
        raise InputError("a brief is made from one result folder")
    found = {n: r for n, r in read_folder(folders[0]).items() if isinstance(r, Candidates)}
    if not found:
        raise InputError(f"{folders[0]} holds no balance study; run tripot balance with --out")
    if name is None and len(found) > 1:
        raise InputError(f"{folders[0]} holds several; pick one with --name: {', '.join(found)}")
    result = found[one_of("balance study", name or next(iter(found)), found)]
    if (modes := len(result.before)) > MAX_MODES:
        raise InputError(f"a brief has room for {MAX_MODES} modes, and this study aims at {modes}")
    return result


def _short(text: str, letters: int = _MOST_LETTERS) -> str:
    return text if len(text) <= letters else f"{text[:letters].rstrip()}…"


def _stated(changes: list[Change], result: Candidates) -> list[tuple[Sequence[str], str]]:
    return [
        (modes, " ".join(f"{capital(_short(text, 300))}." for text in clauses))
        for modes, clauses in by_modes(changes, result.wording).items()
    ]


def _changes(result: Candidates) -> list[tuple[str, str]]:
    """Where they hold, and what they are."""
    changes, aimed = recommended(result), [before["mode"] for before in result.before]
    lines = [(listed(m or aimed), text) for m, text in _stated(changes[:_MOST_CHANGES], result)]
    if rest := changes[_MOST_CHANGES:]:
        lines.append(("", f"The full report has {counted(len(rest), 'more change')}."))
    if kept := unchanged_modes(result):
        lines.append((listed(kept), "No change."))
    return [(capital(where), what) for where, what in lines]


def _starting_point(result: Candidates) -> str:
    own = _stated(own_changes(result), result)
    texts = (f"In {listed(modes)}: {text}" if modes else text for modes, text in own)
    return _short(" ".join(texts), 2 * _MOST_LETTERS)


def _demands_met(result: Candidates) -> str:
    asked = dict.fromkeys(
        f"{demand_called(row['demand'], result)} ({asked_of(row, result)})"
        for row in result.demands
        if row["demand"] not in (TARGET, LEVEL_KEPT)
    )
    each = f", at every {result.wording.size}" * result.holds_each_size
    told = ["The demands are not all met."] * (not result.passed)
    told += [f"Asked for were {listed(list(asked))}{each}."] * bool(asked)
    return " ".join([*told, *demands_told(result)])


def _outcome(result: Candidates) -> str:
    if result.demands:
        return _demands_met(result)
    (name, what), before = aim_of(result), result.before[0]
    width = result.spread if name == "spread" else before["tolerance"]
    size = counted(100 * width, "point") if result.percent else f"{width:g}"
    aim = f"at most {size}" if name == "spread" else f"within {size} of its target"
    missed = [
        b["mode"]
        for b, r in zip(result.before, result.best, strict=True)
        if not r["within_tolerance"]
    ]
    given = "With these changes" if recommended(result) else "With the rules as they are"
    if not missed:
        each = " in each mode below" * (len(result.before) > 1)
        average = " on average" * bool(result.audience)
        whose = "" if result.measured_seat else " of the bots"
        return f"{given}, the {what}{whose} is{average} {aim}{each}."
    where = f" in {listed(missed)}" * any(missed)
    return f"The aim is not met: the {what} is not shown to be {aim}{where}."


def _gains(result: Candidates) -> Iterator[str]:
    """For a reader who stops at the first lines. The table has their intervals."""
    pairs = [p for p in zip(result.before, result.best, strict=True) if p[1]["changes"] != "none"]
    form = ".0%" if result.percent else ".1f" * (result.value == SCORE)
    if form and aim_of(result)[0] == result.value and len(pairs) <= _MOST_GAINS:
        for before, best in pairs:
            old, new = (format(row[result.value] or 0, form) for row in (before, best))
            where = f"In {before['mode']} it" if before["mode"] else "It"
            yield f"{where} goes from {old} to {new}."


def _figures(result: Candidates) -> Sheet:
    (name, _), style = aim_of(result), Style.of(result)
    effects = {row["mode"]: row for row in result.effects if name != "spread"}
    signed = Style("difference", ["difference"] if result.percent else [])
    change = [f"change{' (points)' * bool(result.percent)}"] if effects else []
    header, lines = ["mode", "before", "after", *change, "target", "games"], []
    for before, best in zip(result.before, result.best, strict=True):
        most = figure({"spread": result.spread}, "spread", style)
        target = f"at most {most}" if name == "spread" else figure(best, "target", style)
        verdict = "" if best["within_tolerance"] or result.demands else " (not met)"
        sides = [figure(row, name, style) for row in (before, best)]
        sides += [figure(effects.get(before["mode"], {}), "difference", signed)] * len(change)
        lines.append(
            [before["mode"] or "all", *sides, target + verdict, figure(best, "games", style)]
        )
    if all(before["target"] is None for before in result.before) and name != "spread":
        header, *lines = ([*line[:-2], line[-1]] for line in (header, *lines))
    return Sheet("", header, lines, [False] + [True] * (len(header) - 1))


def _players(result: Candidates) -> Iterator[str]:
    pairs = zip(result.before, result.best, strict=True)
    games = sum(
        best["games"] + before["games"] * (best["changes"] != "none") for before, best in pairs
    )
    fresh = " They were played after the changes had been chosen, and had no part in the choice."
    yield _short(who_played(result, explained=True))
    yield f"The figures above rest on {games:,} games." + fresh * (result.report_seed is not None)
    if (result.options.model_extra or {}).get("require"):
        yield "The rules had to keep to the limits in the last line."


def _weak_and_strong(result: Candidates) -> Iterator[str]:
    if not result.ladder:
        yield "They were not measured, so the changes may suit them less well."
        return
    bots = {row["who"]: bot_in_words(result, row["strategy"]) for row in result.ladder}
    yield from (_short(f"{who.title()}: {bot}.") for who, bot in bots.items())
    yield from (
        f"{who.title()} players were not measured." for who in ("weak", "strong") if who not in bots
    )
    games = sorted({row[f"{side}_games"] for row in result.ladder for side in ("before", "after")})
    span = " to ".join(f"{n:,}" for n in dict.fromkeys([games[0], games[-1]]))
    yield f"Each figure rests on {span} games."


def _has_a_name(text: str, result: Candidates) -> bool:
    """That of a bot or a setting, which would mean nothing to a publisher."""
    labels = [*result.strategies, *(row["strategy"] for row in result.ladder)]
    bots = [stands_for(result, label) or label for label in labels]
    words = set(re.findall(r"[\w.]*\w", text))
    return bool(re.search(r"\w[_=@]\w", text) or words & {bot.partition("@")[0] for bot in bots})


def _unknowns(result: Candidates) -> Iterator[str]:
    audience, size = result.audience, result.wording.size
    if audience and audience.playtests:
        yield (
            "No person is known to have played the changed rules. The brackets allow for what "
            f"{counted(audience.playtests, 'playtest')} leave unknown about skill and style, so "
            "people may miss a target that the bots meet on average. Playtests of the changed "
            "rules would narrow them most."
        )
    else:
        fare = "score more or less" if result.value == SCORE else "win more or less often"
        yield (
            f"Bots stood in for people, and were not matched to any playtest. People may {fare} "
            "than the brackets say."
        )
    if len(sizes := sizes_of(result)) == 1:
        yield f"Only one {size} was played: {sizes[0]}."
    elif sizes and not result.by_players:
        yield f"The figures are averages over each {size}, and a single one may differ."
    yield "Nothing here says whether the game is as much fun."
    is_partial = any(before.get("tried") != before.get("space") for before in result.before)
    if is_partial and len(recommended(result)) > 1:
        yield "Not every combination of settings was tried, so a smaller change may exist."
    yield from result.wording.doubts
    warnings = [f"{text}." for text in result.warnings]
    warnings += [note.removeprefix(_WARNING) for note in result.notes if note.startswith(_WARNING)]
    own = [text for text in dict.fromkeys(warnings) if not text.startswith(tuple(result.disorder))]
    plain = [text for text in own if not _has_a_name(text, result)][:_MOST_WARNINGS]
    yield from (_short(f"Caution: {text}", 200) for text in plain)
    if rest := len(own) - len(plain):
        yield f"Caution: the full report has {counted(rest, 'warning')} on the rules or the bots."


def _type_size(texts: Sequence[tuple[str, float]], rows: int) -> float:
    """The largest at which the texts, and so many rows of tables, should fit the page.

    Each text comes with how much more room it takes for being bold, large or in a narrow column.
    """

    def fits(size: float) -> bool:
        letters = _PAGE[0] / size / _LETTER
        lines = sum(len(textwrap.wrap(text, int(letters / room))) for text, room in texts)
        return size * (_FRAME + _LINE * (rows + lines)) <= _PAGE[1]

    return next(filter(fits, _SIZES), _SIZES[-1])


def write_brief(
    folders: Sequence[str | Path], out: str | Path | None, title: str | None, name: str | None
) -> Path:
    from tripot.reporting.figures.charts import before_and_after

    result = _study(folders, name)
    page = page_path(out or Path(folders[0]) / "brief.html")
    title = (
        title or result.options.title or f"{result.wording.title}: proposed changes to the rules"
    )
    chart = image_of(lambda: before_and_after(result, wide=True), "svg")
    parts: dict[str, Any] = {
        "title": _short(title, 120),
        "game": _short(result.wording.title, 60) * (result.wording.title not in title),
        "outcome": " ".join([_outcome(result), *_gains(result), *pooling_told(result)]),
        "passed": result.passed,
        "misfit": _MISFIT * bool(result.audience and not result.audience.explained),
        "start": _starting_point(result),
        "lengths": _short(" ".join(lengths_told(result)), 2 * _MOST_LETTERS),
        "has_audience": bool(result.audience),
        "changes": _changes(result),
        "subject": capital(aim_of(result)[1]),
        "chart": base64.b64encode(chart).decode(),
        "figures": _figures(result),
        "sizes": sizes_sheet(result) if result.by_players else None,
        "players": " ".join(_players(result)),
        "in_order": " ".join(kept_in_order(result, named=False)),
        "disorder": _short(
            " ".join(disorder_of(result.ladder, result.steps, False)), 2 * _MOST_LETTERS
        ),
        "others": " ".join(_weak_and_strong(result)),
        "ladder": ladder_sheet(result)._replace(title="") if result.ladder else None,
        "unknowns": list(_unknowns(result)),
        "command": _short(result.command),
    }
    texts = [(parts[name], 1.0) for name in ("players", "others", "command")]
    texts += [(parts[name], 1.2) for name in ("outcome", "misfit", "start", "lengths")]
    texts += [(text, 1.0) for text in parts["unknowns"]]
    texts += [
        (f"{parts['title']} {parts['game']}", 3.0),
        (parts["in_order"], 1.2),
        (parts["disorder"], 1.2),
    ]
    texts += [(max(where * 2, what, key=len), 1.8) for where, what in parts["changes"]]
    rows = len(result.before) + bool(result.audience) + len({row["mode"] for row in result.ladder})
    rows += 2 * len(parts["sizes"].lines) + 2 if parts["sizes"] else 0  # A cell may wrap.
    html = template("brief.html").render(parts, size=_type_size(texts, rows), version=__version__)
    write_file(page, html)
    return page
