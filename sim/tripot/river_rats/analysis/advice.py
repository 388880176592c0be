"""`tripot advise river-rats`."""

from contextlib import chdir
from pathlib import Path

from tripot.bots.strategy import Bot
from tripot.config.errors import InputError, warn
from tripot.config.files import located, read_text, read_toml
from tripot.game.play.move_odds import MoveOdds
from tripot.game.play.records import MAX_RECORD_BYTES, Mismatch, read_records
from tripot.game.results.findings import Findings
from tripot.river_rats.commands import AdviseOptions
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.moves import format_move
from tripot.river_rats.engine.state import View
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.game import GAME
from tripot.river_rats.records.description import describe
from tripot.river_rats.records.positions import Moment, read_position
from tripot.river_rats.records.replaying import Replay
from tripot.river_rats.rules import NAME, RiverRatsSettings
from tripot.stats.intervals import estimate
from tripot.stats.measures import Moments
from tripot_evaluators.jit.structs import copy_into, new


def _from_record(options: AdviseOptions) -> Moment:
    if options.turn is None:
        raise InputError(
            f"{options.file} holds records; say where with --turn, and --line or --step"
        )
    if options.edition or options.rules or options.set:
        raise InputError("a record has its own rules; leave out edition, rules and set")
    found = (pair for pair in read_records(options.file) if options.line in (None, pair[0]))
    line, record = next(found, (None, None))
    if record is None:
        raise InputError(f"no record starts on line {options.line} of {options.file}")
    with located(f"{options.file}, line {line}"):
        steps, view = 0, new(View)
        try:
            replay = Replay(record)
            for _ in replay.choices():
                steps += replay.turn == options.turn
                if steps == options.step:
                    copy_into(replay.game, view)
                    return Moment(view, replay.settings, replay.order)
        except Mismatch as mismatch:
            raise InputError(str(mismatch)) from None
        raise InputError(f"the game has no step {options.step} in a turn {options.turn}")


def _from_position(options: AdviseOptions) -> Moment:
    if options.turn or options.line:
        raise InputError(f"{options.file} is a position, which has no --line or --turn")
    table = read_toml(options.file)
    if options.rules and Path(options.rules).exists():
        options = options.model_copy(update={"rules": str(Path(options.rules).absolute())})
    with located(options.file), chdir(Path(options.file).expanduser().absolute().parent):
        return read_position(table, options)


def _cautions(bot: Bot, settings: RiverRatsSettings, players: int) -> list[str]:
    warning = bot.strategy.caution and bot.strategy.caution(settings, players, bot.settings)
    return [warning] if warning else []


def advise(options: AdviseOptions) -> Findings:
    is_record = read_text(options.file, MAX_RECORD_BYTES).lstrip().startswith("{")
    view, settings, order = _from_record(options) if is_record else _from_position(options)
    guide, worlds = Bot.parse(GAME, options.guide), options.worlds
    moves = LOOP.legal_moves(view, rules_of(view))
    odds = MoveOdds(guide, settings, int(view.players), rules_of(view))
    wins = odds.count_wins(view, moves, worlds, options.seed)
    warnings = _cautions(guide, settings, int(view.players))
    warn(*warnings)
    rows = [
        {"move": format_move(move), "games": worlds, "wins": won}
        | estimate(Moments.of_rate(won, worlds)).columns("win_chance")
        for move, won in sorted(zip(moves, wins, strict=True), key=lambda pair: -pair[1])
    ]
    title = f"The chance of winning the game, if {options.guide} plays on, with 95% intervals"
    return Findings.of(
        "advise",
        rows,
        game=NAME,
        title=f"{describe(view, order)}\n\n{title}",
        value="win_chance",
        percent=["win_chance", "ci_low", "ci_high"],
        warnings=warnings,
        rules=settings.model_dump(mode="json"),
    )
