"""A note for the studies in which `never` or `always` may leave a bot's move to chance."""

from collections.abc import Sequence

from tripot.bots.strategy import BOUNDS
from tripot.game.cases.audience import GRADED
from tripot.game.cases.case import Case

_NOTE = (
    "A bot that is denied the move that it wants makes any other at random, so never and always "
    "may cost it more than they would cost a person. `tripot habits` counts those games."
)


def random_moves_note(cases: Sequence[Case]) -> list[str]:
    """`graded` may be made from a designer's strategy."""
    bots = {bot for case in cases for bot in case.bots}
    named = (bot for bot in bots if bot.strategy.source or bot.name == GRADED)
    is_denied = any(bot.bits(bound) for bot in named for bound in BOUNDS)
    return [_NOTE] if is_denied and cases[0].game.kinds.falls_back_at_random else []
