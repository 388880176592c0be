"""A position and a game in words."""

from tripot.river_rats.engine.moves import DRAW, PUSH, STOCK, Move, format_move, kind_of
from tripot.river_rats.engine.state import NONE, Showdown, View
from tripot.river_rats.engine.view import unknown_face_down
from tripot.river_rats.rules import PATTERNS
from tripot_evaluators.cards import HAND_NAMES, SUIT_NAMES, Card, Cards, card_name, format_cards

_PHASES = ("to fill the hand", "to play a card", "to use an action", "to push or not", "done")


def _list(cards: Cards) -> str:
    return format_cards(cards) or "none"


def _rat(view: View) -> str:
    which = "first" if view.beaten_rat == NONE else "second"
    return (
        f"The {which} Rat ({SUIT_NAMES[view.rat]}) shows {_list(view.rat_cards)} "
        f"and hides {view.hidden_count}."
    )


def describe(view: View) -> str:
    face_down = unknown_face_down(view)
    lines = [
        f"Turn {view.turns + 1}: player {view.seat + 1} is {_PHASES[view.phase]}.",
        _rat(view),
        f"Collective hand: {_list(view.collective | view.known_face_down)}"
        + (f", and {face_down} face down." if face_down else "."),
        f"Hand: {_list(view.hand)}. Market: {_list(view.market)}.",
        f"Stake {view.stake}, crew Debt {view.crew_debt}, Rat Debt {view.rat_debt}, "
        f"Jokers {view.jokers}.",
    ]
    return "\n".join(f"  {line}" for line in lines)


def round_opening(view: View, number: int) -> list[str]:
    opened = f" The collective hand opens with {_list(view.collective)}." if view.collective else ""
    return [
        "",
        f"Round {number}. {_rat(view)}",
        f"  Prediction: {PATTERNS[view.prediction]} ({card_name(view.prediction_card)}). "
        f"Market: {_list(view.market)}.{opened}",
    ]


def step_told(move: Move, dealt: list[Card]) -> str:
    shows_card = kind_of(move) in (DRAW, STOCK, PUSH) and dealt
    return format_move(move) + (f" ({card_name(dealt[0])})" if shows_card else "")


def showdown_told(last: Showdown) -> list[str]:
    return [
        f"  Showdown: {HAND_NAMES[last.crew_hand]} ({_list(last.crew_cards)}) against "
        f"{HAND_NAMES[last.rat_hand]} ({_list(last.rat_cards)}).",
        f"  The {'crew' if last.won else 'Rat'} wins the round. Crew Debt {last.crew_debt}, "
        f"Rat Debt {last.rat_debt}, Jokers {last.jokers}.",
    ]
