"""Putting a bot in a seat of a compiled table."""

import hashlib
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from tripot.bots.seat import Player, Role
from tripot.bots.strategy import Bot
from tripot.game import mistakes
from tripot.game.engine import Opaque
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import address_of

_preparing = threading.RLock()
_NEVER_RAISED = np.zeros(1, np.int64)


def stream_of(*identity: object) -> int:
    """The start of the random stream that belongs to a seed and a row."""
    digest = hashlib.sha256(" ".join(map(str, identity)).encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@lru_cache(maxsize=32)
def _knowledge(bot: Bot, rules: Any, players: int) -> tuple[Any, ...]:
    prepare = bot.strategy.prepare
    return prepare(rules, players, bot.settings) if prepare else ()


@lru_cache(maxsize=64)
def _address(kernel: Any, game: Any) -> int:
    """With no game, the kernel is one that serves them all."""
    view, rules = (game.engine.View, game.engine.Rules) if game else (Opaque, Opaque)
    return entry_address(kernel, view, rules, Player)


def seat_bot(player: Role, bot: Bot, rules: Any, players: int) -> Any:
    """Fill a Role struct. The caller holds what is returned for as long as it plays."""
    game: Any = bot.game
    with _preparing:
        strategy, knowledge = bot.strategy, _knowledge(bot, rules, players)
        player.knowledge = address_of(knowledge[0]) if knowledge else 0
        player.stop, player.mistakes = address_of(_NEVER_RAISED), bot.settings.slips
        player.decide = player.intend = _address(
            strategy.choose, None if strategy.generic else game
        )
        player.at_random = strategy.at_random and not player.mistakes
        if player.mistakes:
            player.decide = _address(game.slip or mistakes.slip, game.slip and game)
        if (strategy.generic and not strategy.source) or (player.mistakes and not game.slip):
            player.list_moves = game.loop.list_moves_address
    return knowledge
