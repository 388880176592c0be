"""The commands that each game answers in its own way."""

from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import split_settings
from tripot.game.installed import BUILT_IN, built_in, game_name, is_file, own_commands
from tripot.reporting.result import Result


def _ask(command: str, game: str, options: dict[str, Any]) -> Result:
    game = game if is_file(game) else game_name(game)
    if command not in own_commands(game):
        games = [name for name in BUILT_IN if command in own_commands(name)]
        games += ["your own games"] * (command in own_commands("own"))
        raise InputError(f"{command} is for {' and '.join(games)} only")
    return Result(built_in(game, command)(own_commands(game)[command].of(options)))


def odds(game: str, **options: Any) -> Result:
    """Give the odds of a showdown, or of a throw of the dice. See `tripot odds GAME --help`."""
    return _ask("odds", game, options)


def advise(game: str, **options: Any) -> Result:
    """Rank the moves of one position, from best to worst. See `tripot advise GAME --help`."""
    return _ask("advise", game, options)


def solve(game: str, **options: Any) -> Result:
    """Work out perfect play, or a pocket card of it. See `tripot solve GAME --help`."""
    return _ask("solve", game, options)


def train(game: str, **options: Any) -> Result:
    """Teach the bot `learned` to play under your rules. See `tripot train GAME --help`."""
    name = split_settings(str(game).strip())[0]
    if not is_file(name) and game_name(name) in BUILT_IN:
        return _ask("train", game, options)
    return Result(built_in("own", "train")(str(game), own_commands("own")["train"].of(options)))
