"""A few random games, played before any study, to see that a seed always gives the same ones."""

import ast
from typing import Any

import numpy as np

from tripot.config.errors import RunError
from tripot.config.rulebook import Variant
from tripot.game.cases.driver import Driver
from tripot.own_game.engine.refereed_game import RefereedGame
from tripot.own_game.language.settings import EDITION
from tripot.user_code.call_graph import definition_of, named_by, reachable
from tripot.user_code.unseeded_chance import own_luck

_GAMES = 6
_RULES = ("start", "moves", "play", "play_together", "outcome")


def _played(game: RefereedGame) -> list[Any]:
    """Each game's counts and last luck. A fault ends the list: the study will meet it again."""
    variant, found = Variant(game.rulebook, EDITION), list[Any]()
    case = game.random_case(variant.rules(game.rulebook.plain_mode), game.players[-1])
    driver, counts = (
        Driver(case, 0),
        np.zeros((1, len(game.counts)), np.int64),
    )
    try:
        for number in range(_GAMES):
            driver(number, counts)
            found.append((counts.tolist(), int(driver.table.game.position.luck)))
    except RunError:
        found.append(None)
    return found


def _functions(game: RefereedGame) -> list[Any]:
    return reachable(*(game.definition.names.get(name) for name in _RULES))


def own_chance(game: RefereedGame) -> str | None:
    """The fault of a game whose play depends on more than the seed."""
    pieces: Any = [(node, named_by(f)) for f in _functions(game) if (node := definition_of(f))]
    if line := own_luck(pieces):
        return (
            f"{game.name}: line {line} draws chance that bypasses the seed, so no game can be "
            "played again. Use game.roll(), game.shuffle(pile) or game.random()."
        )
    if _played(game) == _played(game):
        return None
    lines = [n.lineno for tree, _ in pieces for n in ast.walk(tree) if isinstance(n, ast.Global)]
    place = f" as on line {lines[0]}" if lines else ""
    return (
        f"{game.name}: the same seed gave two different games, so chance or a memory bypasses it. "
        f"Keep all that changes in the State, and not in a global{place}."
    )


def fails_at_once(game: RefereedGame) -> bool:
    return None in _played(game)
