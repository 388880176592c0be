"""Moves that several players choose at the same time.

They are asked in turn, and the rules get the choices once all are made. A view holds none of them,
so in an imagined world those who have chosen simply choose again.
"""

from typing import Any

from tripot.game.kernel.engine import MAX_SEATS
from tripot.own_game.language.piles import for_rules

CHOOSERS, WAITING, ASKER, FIRST_CHOICE = range(4)
"""The words of the choices: two sets of seats as bits, whose turn it was, and each seat's move."""
CHOICE_WORDS = FIRST_CHOICE + MAX_SEATS


@for_rules
def choose_together(game: Any, seats: Any = None) -> None:
    """Next, all the players or just these choose unseen. `play_together` gets their moves."""
    chosen = (1 << game.players) - 1
    if seats is not None:
        chosen = 0
        for seat in seats:
            if not 0 <= seat < game.players:
                raise IndexError("there is no such seat; seats count from 0")
            chosen |= 1 << seat
    game._choices._words[CHOOSERS] = game._choices._words[WAITING] = chosen
