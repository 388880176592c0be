"""How rounds and games end, as a record has it."""

from tripot.config.values import Row
from tripot.river_rats.engine.state import Showdown, State
from tripot_evaluators.cards import HAND_NAMES


def outcome_of(last: Showdown) -> Row:
    return {
        "winner": "crew" if last.won else "rat",
        "crew_hand": HAND_NAMES[last.crew_hand],
        "rat_hand": HAND_NAMES[last.rat_hand],
        "crew_debt": int(last.crew_debt),
        "rat_debt": int(last.rat_debt),
        "jokers": int(last.jokers),
    }


def result_of(game: State) -> str:
    return "win" if game.counts.wins else "loss"
