"""A position in words."""

from collections.abc import Sequence

from tripot.river_rats.engine.state import View
from tripot.river_rats.engine.view import rules_of, unknown_face_down
from tripot.river_rats.fights import PLACES
from tripot_evaluators.cards import HAND_NAMES, JOKER, Cards, format_cards

_PHASES = ("to fill the hand", "to play a card", "to use an action", "to push or not", "done")


def listed(cards: Cards) -> str:
    return format_cards(cards) or "none"


def rat_told(view: View, order: Sequence[str]) -> str:
    """`order` names the Rats, at least as far as this one."""
    rules = rules_of(view)
    wild = JOKER if rules.rat_has_wild else 0
    least = rules.least_winning_hand
    return (
        f"The {PLACES[rules.rats_beaten]} Rat ({order[rules.rats_beaten]}) shows "
        f"{listed(view.rat_cards | wild)} and hides {view.hidden_count}."
    ) + (f" The least hand that wins is {HAND_NAMES[least]}." if least else "")


def describe(view: View, order: Sequence[str]) -> str:
    face_down = unknown_face_down(view)
    lines = [
        f"Turn {view.turns + 1}: player {view.seat + 1} is {_PHASES[view.phase]}.",
        rat_told(view, order),
        f"Collective hand: {listed(view.collective | view.known_face_down)}"
        + (f", and {face_down} face down." if face_down else "."),
        f"Hand: {listed(view.hand)}. Market: {listed(view.market)}.",
        f"Stake {view.stake}, crew Debt {view.crew_debt}, Rat Debt {view.rat_debt}, "
        f"Jokers {view.jokers}.",
    ]
    return "\n".join(f"  {line}" for line in lines)
