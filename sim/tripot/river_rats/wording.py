"""How River Rats' results are put into words and figures."""

from collections.abc import Mapping
from typing import Any

from tripot.game.words.changes import Change
from tripot.game.words.clauses import as_effect
from tripot.game.words.wording import Curves, Headline, Lot, Shares, Wording
from tripot.river_rats import rule_wording

CHOICES = {"by": "order, rat, crew, ace", "table": "rounds, losses", "even": "orders, aces"}

WORDING = Wording(
    title="River Rats",
    size="crew size",
    lot=Lot(title="Rat order", name="order", member="Rat"),
    names={
        **{f"{which}_rat": f"{which} Rat" for which in ("first", "second", "third", "fourth")},
        "rat": "Rat",
        "ace": "Ace",
        "debt_short": "Debt short of a win",
    },
    hidden=["first_rat_beaten", "first_rat_rounds", "first_rat_rounds_won"],
    headlines={
        "mean_rounds": Headline(text="a game lasts {} rounds"),
        "close_endings": Headline(text="{} of endings are close", percent=True),
        "comebacks": Headline(text="{} of games are comebacks", percent=True),
    },
    shares=Shares(
        title="What wins and loses rounds",
        axis="share of those rounds",
        sets={"won_with_": "won with", "lost_with_": "lost with", "lost_to_": "lost to"},
    ),
    curves={"rounds": Curves(title="Rounds won against each Rat", across="rat", lines=["fought"])},
    headings={"fought": "fought as", "round_win_rate": "share of rounds won"},
    directions={"win rate": ("harder", "easier"), "mean rounds": ("shorter", "longer")},
    stepwise=["hidden_cards"],
    rules=rule_wording.RULES,
    effects=rule_wording.EFFECTS,
    steps=rule_wording.STEPS,
    parts=rule_wording.PARTS,
    keys=rule_wording.KEYS,
    values=rule_wording.VALUES,
    bots={
        "graded": "which wins {}% of two-player normal games under the published rules",
        "heuristic": "which follows rules of thumb",
        "learned": "which was trained by playing, and plays very well",
    },
    doubts=[
        "Some details of the rules are assumed, and have not been checked against the printed "
        "rulebook."
    ],
)


def effects_told(changes: Mapping[str, Any]) -> str:
    """A Rat's ability or reward. Empty if there is none."""
    return "; ".join(
        as_effect(Change(setting=name, new=new), WORDING) for name, new in changes.items()
    )
