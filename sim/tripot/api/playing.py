"""Single games: playing or telling one, and checking records."""

import itertools
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tripot.api.signatures import takes
from tripot.config.errors import InputError, log, warn
from tripot.config.files import check_writable, located
from tripot.config.settings import Switch, Whole, setting
from tripot.config.values import fold
from tripot.game.installed import BUILT_IN, game_name, is_file
from tripot.game.options import MAX_GAMES, CaseOptions, Counts, Names, Text
from tripot.game.play.records import (
    HUMAN,
    USUAL_FILE,
    Mismatch,
    add_record,
    game_of,
    read_records,
    records_kept,
)
from tripot.game.registry import find_game
from tripot.game.results.findings import Findings
from tripot.reporting.result import Result
from tripot.user_code.printing import output_set_aside

if TYPE_CHECKING:
    from tripot.game.play.match import Match
    from tripot.game.selection import Selection


class PlayOptions(CaseOptions):
    players: Counts | None = setting(None, "The number of players (default 2)")
    mode: Names | None = setting(None, "The mode of difficulty, such as expert")
    strategy: Names | None = setting(
        None, "The bot that sits in every seat, such as graded@skill=40 or your FILE.py"
    )
    game: Whole = setting(
        1, "Which of the games that `simulate` plays with the same options and seed", 1, MAX_GAMES
    )
    seats: Names | None = setting(
        None, "Who plays each seat: a bot, or `human` for you, as in human,graded"
    )
    record: Text | None = setting(
        None, f"Add the game's record to this file (default with a human seat: {USUAL_FILE})"
    )
    hints: Switch = setting(False, "Show people the chance of winning after each of their moves")


def _is_human(name: str) -> bool:
    return fold(name) == HUMAN


def _selection(name: str, asked: PlayOptions) -> "Selection":
    """A person's seat is first set for a bot, and then handed over."""
    from tripot.game.cases.lineup import Lineup
    from tripot.game.play.match import Person
    from tripot.game.selection import Selection

    key = "seats" if asked.seats else "strategy"
    names = getattr(asked, key) or []
    bot_names = ["random" if _is_human(each) else each for each in names] or None
    selection = Selection.of(name, asked.model_copy(update={key: bot_names}), every_mode=False)
    modes = {case.labels.get("mode") for case in selection.cases()}
    mixes_people = key == "strategy" and len(set(map(_is_human, names))) > 1
    if len(selection.lineups) > 1 or len(modes) > 1 or mixes_people:
        raise InputError("one game has one mode, one number of players and one strategy a seat")
    seated = zip(selection.lineups[0].bots, itertools.cycle(names or [""]))
    bots = (Person(selection.game, HUMAN) if _is_human(each) else bot for bot, each in seated)
    return replace(selection, lineups=[Lineup(tuple(bots))])


def deal(name: str, asked: PlayOptions) -> tuple["Match", tuple[str, ...]]:
    """A game that is ready for its first move, and any warnings about it."""
    from tripot.game.selection import cautions, pick_seed

    selection = _selection(name, asked)
    cases, seed = selection.cases(), pick_seed() if asked.seed is None else asked.seed
    game = selection.game
    match = game.begin(cases[seed % len(cases)], seed, asked.game - 1)
    if asked.hints and not match.humans:
        raise InputError(f"hints are for people; give one a seat, as in --seats {HUMAN},random")
    match.hints = asked.hints
    return match, (*selection.variant.doubts, *cautions(selection.game, [match.case]))


def _file_for(match: "Match", asked: PlayOptions) -> Path | None:
    """Where the record goes. A file that cannot take it is refused before anyone plays."""
    if not (asked.record or match.humans):
        return None
    check_writable(path := Path(asked.record or USUAL_FILE).expanduser())
    records_kept(path)
    return path


@takes(PlayOptions)
def play(name: str, /, **options: Any) -> Result:
    """Play or tell one game, move by move. It has a row a round or a move, and `meta["record"]`.

    A seat given as `human` is asked for its moves.
    """
    from tripot.api.terminal import Left, Terminal
    from tripot.running.pools import interruptibly

    asked = PlayOptions.of(options)
    with output_set_aside():
        match, warnings = interruptibly(lambda: deal(name, asked))
        file, case, seed = _file_for(match, asked), match.case, match.driver.seed
        if match.humans:
            try:
                Terminal(match).play()
            except Left:
                story = ["You left the game, so nothing was recorded."]
                return Result(Findings.of("play", [], game=case.game.name, seed=seed, story=story))
        story, record, rows = interruptibly(match.play_out)
    warn(*warnings)
    if file:
        add_record(file, record)
    if match.humans:
        log.info(f"The game was added to {file}. Here it is again, with every card shown.\n")
    told: dict[str, Any] = {
        "game": case.game.name,
        "seed": seed,
        "command": case.command(seed, asked.game - 1),
        "record": record,
    }
    return Result(Findings.of("play", rows, story=story, **told))


def _host_of(name: str, told: Any) -> Any:
    if told and name not in BUILT_IN:
        return told
    if is_file(name):
        raise InputError(f"this is a game of {name}; name that file with --game")
    return find_game(game_name(name))


def replay(file: str | Path, *, game: str | Path | None = None) -> Result:
    """Check game records against the engine: a row for each, and `meta["passed"]` for all.

    The records of your own game need its file as `game`: a record never makes Tripot run a file.
    """
    if is_file(file):
        raise InputError(f"name the records first: replay RECORDS --game {file}")
    rows, told = [], game and find_game(game)
    for line, record in read_records(file):
        with located(f"{file}, line {line}"):
            host, problem = _host_of(game_of(record), told), None
            try:
                with output_set_aside():
                    host.replay(record)
            except Mismatch as mismatch:
                problem = str(mismatch)
        rows.append({"line": line, "game": host.name, "agrees": not problem, "problem": problem})
    faults = [f"{file}, line {row['line']}, {row['problem']}" for row in rows if row["problem"]]
    story = [*faults, f"{len(rows) - len(faults)} of {len(rows)} records replay exactly."]
    return Result(Findings.of("replay", rows, story=story, passed=not faults))
