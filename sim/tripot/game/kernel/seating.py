"""Putting a bot in a seat of a compiled table."""

import hashlib
import threading
from functools import lru_cache
from typing import Any

import numpy as np

from tripot.bots.delegation import Panel, choose_with_panel, number_of
from tripot.bots.seat import Player, Role
from tripot.bots.strategy import Bot
from tripot.game.kernel import mistakes
from tripot.game.kernel.engine import Opaque
from tripot_evaluators.jit.calls import entry_address
from tripot_evaluators.jit.structs import address_of, new

_preparing = threading.RLock()
_NEVER_RAISED = np.zeros(1, np.int64)


def stream_of(*identity: object) -> int:
    """The start of the random stream that belongs to a seed and a row."""
    digest = hashlib.sha256(" ".join(map(str, identity)).encode()).digest()
    return int.from_bytes(digest[:8], "little", signed=True)


@lru_cache(maxsize=128)
def _knowledge(bot: Bot, rules: Any, players: int) -> tuple[Any, ...]:
    prepare = bot.strategy.prepare
    return prepare(rules, players, bot.settings) if prepare else ()


@lru_cache(maxsize=64)
def _address(kernel: Any, game: Any) -> int:
    """With no game, the kernel is one that serves them all."""
    view, rules = (game.loop.engine.View, game.loop.engine.Rules) if game else (Opaque, Opaque)
    return entry_address(kernel, view, rules, Player)


def _seat_panel(player: Role, bot: Bot, rules: Any, players: int) -> Any:
    """Seat those whom the bot asks beside it."""
    panel = new(Panel)
    panel.owner, panel.length = address_of(player), len(bot.asked)
    panel.decide, panel.knowledge = player.decide, player.knowledge
    panel.numbers[: panel.length] = [number_of(name) for name, _ in bot.asked]
    player.decide = player.intend = _address(choose_with_panel, None)
    player.knowledge = address_of(panel)
    members = zip(panel.members, bot.asked, strict=False)
    return panel, [seat_bot(member, asked, rules, players) for member, (_, asked) in members]


def seat_bot(player: Role, bot: Bot, rules: Any, players: int) -> Any:
    """Fill a Role struct. The caller holds what is returned for as long as it plays."""
    game: Any = bot.game
    for each in bot.with_guides:  # Before the lock, lest all other games wait for it.
        if each.strategy.practise:
            each.strategy.practise(each.settings)
    with _preparing:
        strategy, knowledge = bot.strategy, _knowledge(bot, rules, players)
        player.knowledge = address_of(knowledge[0]) if knowledge else 0
        player.stop, player.mistakes = address_of(_NEVER_RAISED), bot.settings.slips
        player.decide = player.intend = _address(
            strategy.choose, None if strategy.generic else game
        )
        if bot.asked:
            knowledge = knowledge, _seat_panel(player, bot, rules, players)
        player.never, player.always = bot.bits("never"), bot.bits("always")
        player.shunned = game.kinds.shunned(bot.named("never"), rules)
        is_bound = bool(player.never or player.always or player.shunned)
        player.at_random = strategy.at_random and not (player.mistakes or is_bound)
        if player.mistakes:
            player.decide = _address(game.slip or mistakes.slip, game.slip and game)
        if is_bound:
            player.unbound = player.decide
            player.decide = _address(game.kinds.sieve.restrain, game)
        if (strategy.generic and not strategy.source) or (player.mistakes and not game.slip):
            player.list_moves = game.loop.list_moves_address
    return knowledge
