"""Single games and single positions, and training."""

from importlib import import_module
from pathlib import Path
from typing import Any

from tripot.api.signatures import takes
from tripot.config.errors import InputError, log
from tripot.config.files import check_writable, located
from tripot.config.settings import Whole, setting
from tripot.game.findings import Findings
from tripot.game.options import MAX_GAMES, Counts, Names, TableOptions, Text
from tripot.game.registry import BUILT_IN, find_game, game_name, is_file, own_commands
from tripot.reporting.result import Result


class PlayOptions(TableOptions):
    players: Counts | None = setting(None, "The number of players (default 2)")
    mode: Names | None = setting(None, "The mode of difficulty")
    game: Whole = setting(1, "Which game of the simulated row with these options", 1, MAX_GAMES)
    record: Text | None = setting(None, "Add the game's record to this file")


@takes(PlayOptions)
def play(name: str, /, **options: Any) -> Result:
    """Tell one game, move by move. It has a row a round or a move, and `meta["record"]`."""
    from tripot.bots.source import output_set_aside
    from tripot.game.records import add_record
    from tripot.game.selection import Selection, cautions, pick_seed
    from tripot.running.pools import interruptibly

    asked = PlayOptions.of(options)
    selection = Selection.of(name, asked, every_mode=False)
    cases = selection.cases()
    if len(selection.lineups) > 1 or len({c.labels.get("mode") for c in cases}) > 1:
        raise InputError("one game has one mode, one number of players and one strategy a seat")
    if asked.record:
        check_writable(asked.record)
    seed = pick_seed() if asked.seed is None else asked.seed
    case = cases[seed % len(cases)]
    with output_set_aside():
        story, record, rows = interruptibly(lambda: selection.game.tell(case, seed, asked.game - 1))
    remarks = [remark for source in case.sources for remark in source.observed.remarks]
    for warning in (*selection.variant.doubts, *cautions([case]), *remarks):
        log.warning(f"Warning: {warning}.")
    if asked.record:
        add_record(Path(asked.record).expanduser(), record)
    command = case.command(seed, asked.game - 1)
    told: dict[str, Any] = {
        "game": case.game.name,
        "seed": seed,
        "command": command,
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
    from tripot.bots.source import output_set_aside
    from tripot.game.records import Mismatch, game_of, read_records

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


def _ask(command: str, game: str, options: dict[str, Any]) -> Result:
    game = game if is_file(game) else game_name(game)
    if command not in own_commands(game):
        games = [name for name in BUILT_IN if command in own_commands(name)]
        raise InputError(f"{command} is for {' and '.join(games)} only")
    model, answer = own_commands(game)[command]
    module, _, function = answer.partition(":")
    return Result(getattr(import_module(module), function)(model.of(options)))


def odds(game: str, **options: Any) -> Result:
    """The odds of a position. The options are those of `tripot odds GAME`."""
    return _ask("odds", game, options)


def advise(game: str, **options: Any) -> Result:
    """Rank the moves of a position. The options are those of `tripot advise GAME`."""
    return _ask("advise", game, options)


def solve(game: str, **options: Any) -> Result:
    """Optimal play, exactly. The options are those of `tripot solve GAME`."""
    return _ask("solve", game, options)


def train(game: str, **options: Any) -> Result:
    """Train the `learned` strategy. The options are those of `tripot train GAME`."""
    return _ask("train", game, options)
