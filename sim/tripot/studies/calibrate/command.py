"""What `tripot calibrate` does with its files."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tripot.config.errors import InputError, warn
from tripot.config.files import check_writable, write_file
from tripot.config.values import Row, counted, one_of, unaccented
from tripot.game.audience_file import format_audience
from tripot.game.cases.audience import GRADED, Audience
from tripot.game.cases.lineup import scale_of
from tripot.game.interface import StudiedGame
from tripot.game.registry import find_game
from tripot.game.results.findings import Findings
from tripot.game.selection import cautions, pick_seed
from tripot.running.runner import Runner
from tripot.studies.calibrate.curves import every_grade
from tripot.studies.calibrate.entries import OF_OTHER_GAMES, UNFINISHED, WITH_BOTS, WITH_HINTS
from tripot.studies.calibrate.log import Log, Playtest, empty_log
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
_RIVALS = (
    "These results say nothing about skill. The players are rivals, so someone at the table "
    "wins however well or badly they all play."
)


class _Fitted(NamedTuple):
    rows: list[Row]
    notes: list[str]
    audience: Audience
    details: dict[str, Any]


def _game_with_wins(name: str) -> StudiedGame:
    if (game := find_game(name)).is_for_score_alone:
        raise InputError(
            f"calibrate goes by games won and lost, and {game.name} is played for its score alone. "
            "To find bots that score as your playtesters do, try: "
            f"tripot sweep {name} --strategy {GRADED} --vary strategy.skill=10,30,50,70"
        )
    return game


def start_log(name: str, file: str) -> Findings:
    game, path = _game_with_wins(name), Path(file).expanduser()
    if path.suffix.lower() != ".csv":
        raise InputError("a new log needs a file that ends in .csv; any spreadsheet opens it")
    if path.exists():
        raise InputError(f"{file} exists already; choose another name")
    check_writable(path)
    write_file(path, empty_log(game))
    story = [f"Wrote {file}. Add a row for each game, with won, lost or unfinished as its result."]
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
    return _Fitted(rows, list(study.notes(rows[0])), study.audience(), details)


def fit_log(name: str, file: str, options: Any, runner: Runner) -> Findings:
    game = _game_with_wins(name)
    if options.save:
        _check_save(options.save, file)
    found = Log(game, file, options, every_grade(game))
    if not (playtests := found.playtests):
        raise InputError(" ".join([f"{file} holds no game to fit.", *_on_the_log(found)]))
    playtests = _of_group(playtests, options.group)
    if telling := [playtest for playtest in playtests if playtest.won is not None]:
        found.source.left_out[WITH_RIVALS] = len(playtests) - len(telling)
        rows, notes, audience, details = _fitted(found, telling, options, runner)
    else:
        rows, notes, audience, details = _of_rivals(game, len(playtests))
    notes += _on_the_log(found)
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
