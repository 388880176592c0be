"""Rules that the shipped weights have met, and yet play over three points short of practised ones.

`scripts/generality.py` measures the sizes, on sets of rules that have several changes each.
"""

from typing import Any, NamedTuple

from tripot_strategies.river_rats.learned.design_space import extent_of

_FINE_TUNING = (
    "tripot train river-rats --start shipped --games 200000 --out mine.npz, "
    "with your --set or --rules"
)


class Gap(NamedTuple):
    setting: str
    least: int
    """The gap shows where any fight has this value, or a larger one."""
    points: int
    """The largest that was measured."""


_GAPS = (Gap("face_up_cards", 7, 5), Gap("face_up_cards", 6, 4), Gap("face_down_cards", 2, 3))
"""The largest first."""


def known_gap(rules: Any, players: int) -> str | None:
    extent = extent_of(rules, players)
    gap = next((gap for gap in _GAPS if max(extent[gap.setting]) >= gap.least), None)
    return gap and (
        f"under rules like these ({gap.setting} at {gap.least} or more), the strong bots win "
        f"up to about {gap.points} points less than after practising them; to close that gap, run "
        f"{_FINE_TUNING}, and play learned@weights=mine.npz"
    )
