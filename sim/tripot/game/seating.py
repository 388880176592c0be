"""Putting bots in the seats of a compiled table."""

import hashlib
import threading
from functools import lru_cache
from typing import Any

from tripot.bots.seat import Player
from tripot.bots.strategy import Bot
from tripot.game.interface import Case
from tripot.game.registry import find_part
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import address_of

_preparing = threading.RLock()


def stream_of(*identity: object) -> int:
    """The start of the random stream that belongs to a seed and a row."""
    digest = hashlib.sha256(" ".join(map(str, identity)).encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@lru_cache(maxsize=32)
def _knowledge(bot: Bot, rules: Any, players: int) -> tuple[Any, ...]:
    prepare = bot.strategy.prepare
    return prepare(rules, players, bot.settings) if prepare else ()


@lru_cache(maxsize=64)
def _address(kernel: Any, view: type, rules: type) -> int:
    return entry_address(kernel, view, rules, Player)


def seat_bots(case: Case, seats: Any, stop: int, view: type, rules: type) -> list[Any]:
    """Fill the Player structs. The caller holds what is returned for as long as they play."""
    alive = []
    with _preparing:
        for player, bot in zip(seats, case.bots, strict=False):
            knowledge = _knowledge(bot, case.rules, len(case.bots))
            alive.append(knowledge)
            player.knowledge = address_of(knowledge[0]) if knowledge else 0
            player.stop = stop
            player.mistakes = bot.settings.mistakes
            player.decide = player.intend = _address(bot.strategy.choose, view, rules)
            if player.mistakes:
                player.decide = _address(find_part(case.game, "mistakes"), view, rules)
    return alive
