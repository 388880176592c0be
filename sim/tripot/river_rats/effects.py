"""A Rat's ability or reward in words."""

from collections.abc import Mapping
from typing import Any

from tripot.config.values import counted, shown
from tripot.river_rats.rules import RULEBOOK


def _more(change: int, noun: str) -> str:
    return f"{abs(change)} {'more' if change > 0 else 'fewer'} {noun}{'s' * (abs(change) != 1)}"


def _effect(name: str, change: Any) -> str:
    meaning = RULEBOOK.meaning_of(name)
    meaning = meaning if meaning[1].isupper() else meaning[0].lower() + meaning[1:]
    if type(change) is not int:
        entry = f" ({rank})" if (rank := name.partition(".")[2]) else ""
        value = ("no", "yes")[change] if isinstance(change, bool) else shown(change)
        return meaning if change is True else f"{meaning}{entry}: {value}"
    either_way = {
        "hidden_cards": f"the Rat has {_more(change, 'hidden card')}",
        "face_up_cards": f"the Rat has {_more(change, 'face-up card')}",
        "collective_size": f"the collective hand takes {_more(change, 'card')}",
        "market_size": f"the Market has {_more(change, 'card')}",
        "hand_size": f"each player holds {_more(change, 'card')}",
    }
    upwards = {
        "dealt_in_cards": f"the collective hand opens with {counted(change, 'card')} from the deck",
        "face_down_cards": f"each round opens with {counted(change, 'card')} played face down",
        "lost_round_debt": f"a lost round costs the crew {change} more Debt",
        "debt_cleared": f"the crew clears up to {change} Debt",
    }
    return (either_way | (upwards if change > 0 else {})).get(name, f"{meaning}: {change:+}")


def effects_told(changes: Mapping[str, Any]) -> str:
    """Empty if there is none."""
    return "; ".join(_effect(name, change) for name, change in changes.items())
