"""The questions of a checkup, as far as they apply to a game."""

from collections.abc import Callable
from functools import partial

from tripot.game.selection import Selection
from tripot.studies.checkup import cards, choices, course, fairness
from tripot.studies.checkup.examiner import Examiner
from tripot.studies.checkup.probe import Look

Topic = Callable[[Examiner, int], Look]
"""It is given a seed."""


def topics_of(selection: Selection) -> dict[str, Topic]:
    game = selection.game
    has_cards = bool(game.kinds.naming_cards or game.rulebook.sheet)
    topics: dict[str, Topic | None] = {
        "length": course.length,
        "seats": None if game.wins_together else fairness.seats,
        **{name: partial(fairness.parts, name) for name in game.parts},
        "modes": fairness.modes if game.wins_together and selection.variant.modes[1:] else None,
        "cards": cards.cards if has_cards else None,
        "habits": choices.habits,
        "skill": choices.skill,
        "lead": None if game.is_for_score_alone else course.lead,
        "endings": course.endings if game.endings else None,
    }
    return {name: topic for name, topic in topics.items() if topic}
