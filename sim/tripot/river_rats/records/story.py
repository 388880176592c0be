"""A position and a game in words."""

from collections.abc import Sequence

from tripot.river_rats.engine.moves import DRAW, PUSH, STOCK, Move, format_move, kind_of
from tripot.river_rats.engine.state import Showdown, View
from tripot.river_rats.engine.view import rules_of, unknown_face_down
from tripot.river_rats.fights import PLACES
from tripot.river_rats.rules import PATTERNS
from tripot_evaluators.cards import HAND_NAMES, JOKER, Card, Cards, card_name, format_cards

_PHASES = ("to fill the hand", "to play a card", "to use an action", "to push or not", "done")


def _list(cards: Cards) -> str:
    return format_cards(cards) or "none"


def _rat(view: View, order: Sequence[str]) -> str:
    """`order` names the Rats, at least as far as this one."""
    rules = rules_of(view)
    wild = JOKER if rules.rat_has_wild else 0
    least = rules.least_winning_hand
    return (
        f"The {PLACES[rules.rats_beaten]} Rat ({order[rules.rats_beaten]}) shows "
        f"{_list(view.rat_cards | wild)} and hides {view.hidden_count}."
    ) + (f" The least hand that wins is {HAND_NAMES[least]}." if least else "")


def describe(view: View, order: Sequence[str]) -> str:
    face_down = unknown_face_down(view)
    lines = [
        f"Turn {view.turns + 1}: player {view.seat + 1} is {_PHASES[view.phase]}.",
        _rat(view, order),
        f"Collective hand: {_list(view.collective | view.known_face_down)}"
        + (f", and {face_down} face down." if face_down else "."),
        f"Hand: {_list(view.hand)}. Market: {_list(view.market)}.",
        f"Stake {view.stake}, crew Debt {view.crew_debt}, Rat Debt {view.rat_debt}, "
        f"Jokers {view.jokers}.",
    ]
    return "\n".join(f"  {line}" for line in lines)


def round_opening(view: View, order: Sequence[str], number: int) -> list[str]:
    opened = f" The collective hand opens with {_list(view.collective)}." if view.collective else ""
    return [
        "",
        f"Round {number}. {_rat(view, order)}",
        f"  Prediction: {PATTERNS[view.prediction]} ({card_name(view.prediction_card)}). "
        f"Market: {_list(view.market)}.{opened}",
    ]


def step_told(move: Move, dealt: list[Card]) -> str:
    shows_card = kind_of(move) in (DRAW, STOCK, PUSH) and dealt
    return format_move(move) + (f" ({card_name(dealt[0])})" if shows_card else "")


def showdown_told(last: Showdown, *, rat_had_wild: bool) -> list[str]:
    return [
        f"  Showdown: {HAND_NAMES[last.crew_hand]} ({_list(last.crew_cards)}) against "
        f"{HAND_NAMES[last.rat_hand]} ({_list(last.rat_cards | JOKER * rat_had_wild)}).",
        f"  The {'crew' if last.won else 'Rat'} wins the round. Crew Debt {last.crew_debt}, "
        f"Rat Debt {last.rat_debt}, Jokers {last.jokers}.",
    ]
