"""Which Aces the players take, and the crews that a study tells apart."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any

from tripot.config.errors import InputError
from tripot.config.values import Row, counted, fold
from tripot.game.results.table_specs import APART
from tripot.river_rats.names import suits_named
from tripot_evaluators.cards import SUIT_NAMES

KNOBS = {
    **{f"{suit.removesuffix('s')}_power": (False, True) for suit in SUIT_NAMES},
    "club_power_cards": (1, 2, 3, 4),
    "market_size": (2, 3, 4),
    "solo_stocks": (False, True),
}
"""What `balance` varies to even out the Aces."""


def _suits(aces: Sequence[Any]) -> list[str]:
    return [suit for ace in aces if fold(ace) != "all" for suit in suits_named(str(ace), "a")]


def size_of_crew(options: Any) -> int:
    """Of the one that is picked, or else the first that is varied. 0 if there is none."""
    varied = getattr(options, "vary", None) or getattr(options, "vs", {})
    first = [crews[0] for name, crews in varied.items() if fold(name) == "crew"][:1]
    return len(_suits(options.crew or first))


def crews_of(players: int, picks: Mapping[str, Any]) -> list[tuple[Row, str]]:
    """The labels of each, and its Aces by seat. With no Aces, they are drawn at random."""
    suits = _suits(picks.get("crew", ()))
    if suits and (len(set(suits)) < len(suits) or len(suits) != players):
        raise InputError(
            f"crew needs a different Ace for each player: {counted(players, 'Ace')}. "
            "In --vs and --vary, join those of one crew as in hearts-clubs"
        )
    if not {"crew", "ace"} & set(picks.get(APART, ())):
        return [({}, ",".join(suits))]
    if suits:
        return [({"crew": "-".join(suits)}, ",".join(suits))]
    if players == len(SUIT_NAMES):
        raise InputError("four players hold every Ace, so there is nothing to compare; take 1 to 3")
    return [
        ({"crew": "-".join(crew)}, ",".join(seating))
        for crew in itertools.combinations(SUIT_NAMES, players)
        for seating in itertools.permutations(crew)
    ]
