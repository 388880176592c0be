"""What `tripot calibrate` does with its files."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import mode
from typing import Any, NamedTuple

import numpy as np

from tripot.config.errors import InputError, warn
from tripot.config.files import check_writable, write_file
from tripot.config.values import Row, counted, one_of, unaccented
from tripot.game.audience_file import format_audience
from tripot.game.cases.audience import Audience
from tripot.game.cases.lineup import scale_of
from tripot.game.interface import StudiedGame
from tripot.game.options import CaseOptions
from tripot.game.registry import find_game
from tripot.game.results.findings import Findings
from tripot.game.selection import cautions, pick_seed
from tripot.running.runner import Runner
from tripot.studies.calibrate.curves import every_grade
from tripot.studies.calibrate.entries import OF_OTHER_GAMES, UNFINISHED, WITH_BOTS, WITH_HINTS
from tripot.studies.calibrate.log import Log, Playtest, empty_log
from tripot.studies.calibrate.rates import HEARSAY_GAMES, ToldRates
from tripot.studies.calibrate.study import ALL, Calibration, members_of

WITH_RIVALS = "with_rivals"
_CAUSES = {
    UNFINISHED: "unfinished",
    WITH_BOTS: "with a bot in a seat",
    WITH_HINTS: "played with hints",
    OF_OTHER_GAMES: "of other games",
    WITH_RIVALS: "between rivals",
}
_SPREADSHEETS = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".jsonl")
_HEARSAY = (
    f"A rate that comes with no number of games counts as {HEARSAY_GAMES} playtests, which "
    "leaves it some 20 points in doubt each way. If you know the number, write it as in "
    "normal=40%/120."
)
_OF_HEARSAY = "It rests on win rates that were only told, and is rough."
_RIVALS = (
    "These results say nothing about skill. The players are rivals, so someone at the table "
    "wins however well or badly they all play."
)


class _Fitted(NamedTuple):
    rows: list[Row]
    notes: list[str]
    audience: Audience
    details: dict[str, Any]


def start_log(name: str, file: str) -> Findings:
    game, path = find_game(name), Path(file).expanduser()
    if path.suffix.lower() != ".csv":
        raise InputError("a new log needs a file that ends in .csv; any spreadsheet opens it")
    if path.exists():
        raise InputError(f"{file} exists already; choose another name")
    check_writable(path)
    write_file(path, empty_log(game))
    what = "its score" if game.is_for_score_alone else "won, lost or unfinished as its result"
    story = [f"Wrote {file}. Add a row for each game, with {what}."]
    return Findings.of("calibrate", [], game=game.name, story=story)


def _check_save(save: str, file: str) -> None:
    check_writable(save)
    path = Path(save).expanduser()
    is_log = path.resolve() == Path(file).expanduser().resolve()
    if is_log or path.suffix.lower() in _SPREADSHEETS:
        raise InputError(f"{save} is no name for an audience file; try {path.stem}.toml")


def _of_group(playtests: list[Playtest], name: str | None) -> list[Playtest]:
    if name is None:
        return playtests
    groups = {unaccented(each.group): each.group for each in playtests if each.group}
    name = one_of("group", name, groups.values(), groups)
    return [playtest for playtest in playtests if playtest.group == name]


def _on_the_log(found: Log) -> Iterator[str]:
    source = found.source
    if causes := [f"{n:,} {text}" for key, text in _CAUSES.items() if (n := source.left_out[key])]:
        yield f"Games left out: {', '.join(causes)}."
    if source.unsigned:
        yield f'Taken as people\'s games: {counted(source.unsigned, "record")} with no "seats".'
    if len(source.sheets) > 1:
        yield f"Sheets read: {', '.join(source.sheets)}."
    if source.counted_by:
        yield f"Taken as the number of games in each row: {', '.join(source.counted_by)}."
    if source.passed_over:
        yield f"Columns passed over: {', '.join(source.passed_over)}."


def _of_rivals(game: StudiedGame, games: int) -> _Fitted:
    """Every skill is as likely as it was."""
    (least, most), styles = scale_of(game)
    skills = np.linspace(least, most, 1000)
    members = members_of(game, np.zeros((len(styles), len(skills))), skills)
    row = {"group": ALL, "mode": ALL, "games": games, "wins": None, "expected_wins": None}
    row |= {"skill": None, "ci_low": float(least), "ci_high": float(most), "more_games": None}
    return _Fitted([row], [_RIVALS], Audience("", members), {"played": 0})


def _fitted(found: Log, playtests: list[Playtest], options: Any, runner: Runner) -> _Fitted:
    study = Calibration(found.game, playtests)
    warnings = list(dict.fromkeys([*found.doubts, *cautions(found.game, study.trials.cases)]))
    warn(*warnings)
    seed = pick_seed() if options.seed is None else options.seed
    warnings += runner.guarded(lambda: study.play(runner, seed, options.games))[1]
    rows, details = study.rows(), {"seed": seed, "played": runner.played, "warnings": warnings}
    details["checks"] = [check.row for check in study.checks]
    details["offset"] = study.anchor.offset
    details["usual_players"] = mode(each.condition.variation.players for each in playtests)
    return _Fitted(rows, list(study.notes(rows[0])), study.audience(), details)


def _told(game: StudiedGame, options: Any) -> ToldRates:
    players = options.players or game.usual_players(CaseOptions())
    if game.is_for_score_alone or not (game.wins_together or players == 1):
        raise InputError(
            f"a win rate says nothing of skill in {game.name}, so rates cannot be fitted"
        )
    return ToldRates(game, options.rates, players)


def fit_log(name: str, file: str, options: Any, runner: Runner) -> Findings:
    """With `rates` among the options, `file` only names them."""
    game = find_game(name)
    if options.save:
        _check_save(options.save, file)
    told = None if options.rates is None else _told(game, options)
    found = Log(game, file, options, every_grade(game), told)
    if not (playtests := found.playtests):
        raise InputError(" ".join([f"{file} holds no game to fit.", *_on_the_log(found)]))
    playtests = _of_group(playtests, options.group)
    if telling := [playtest for playtest in playtests if playtest.won is not None]:
        found.source.left_out[WITH_RIVALS] = len(playtests) - len(telling)
        rows, notes, audience, details = _fitted(found, telling, options, runner)
    else:
        rows, notes, audience, details = _of_rivals(game, len(playtests))
    notes += _on_the_log(found)
    if told and told.has_hearsay:
        notes.append(_HEARSAY)
        audience = replace(audience, playtests=None, source=_OF_HEARSAY)
    if options.save:
        write_file(options.save, format_audience(game, audience))
        whole = " It spans the whole scale of skill." if rows[0]["skill"] is None else ""
        notes.append(f"Saved as {options.save}, for --audience.{whole}")
    return Findings.of(
        "calibrate",
        rows,
        game=game.name,
        title=f"The players' skill, with 95% intervals ({game.name}, {Path(file).name})",
        value="skill",
        notes=notes,
        explained=audience.explained,
        left_out={cause: found.source.left_out[cause] for cause in _CAUSES},
        passed_over=list(found.source.passed_over),
        audience_file=format_audience(game, audience),
        **details,
    )
