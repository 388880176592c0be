"""What the settings come to in each fight, for `tripot rules`."""

from tripot.config.values import shown
from tripot.river_rats.fights import Fights

MAX_LISTED = 200


def fight_lines(fights: Fights) -> list[str]:
    """A line for each fight, with the values that differ from those of a fight with no effect."""
    usual, every = fights.values(), list(fights.by_order.values())
    lines = ["In each fight (hidden_cards includes extra_hidden_cards):"]
    for fight in every[:MAX_LISTED]:
        *beaten, name = fight.order
        changes = [f"{k}={shown(v)}" for k, v in fight.values.items() if v != usual[k]]
        when = f"after {'-'.join(beaten)}" if beaten else "first"
        lines.append(f"  {name} {when}: {', '.join(changes) or 'as above'}.")
    if len(every) > MAX_LISTED:
        lines.append(f"  And {len(every) - MAX_LISTED:,} more; to see them, narrow rats_in_box.")
    return lines
