"""Ruskof's house rules."""

import re
from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from tripot.config.errors import InputError
from tripot.config.rulebook import Changes, Rulebook
from tripot.config.settings import Settings, Switch, Whole, named, setting
from tripot.config.values import fold, several, unaccented
from tripot.game.installed import GAME_ALIASES
from tripot_evaluators.combinations import FIGURES, NAMES, TOKENS, combination_of

NAME = "ruskof"
MAX_PLAYERS = 12
MAX_POT = 500
MAX_THROWS = 5
FOLLOWER_STOPS = ("tap", "free", "exact")
NEXT_LEADERS = ("taker", "giver")
OPENINGS = ("lowest", "highest")

_ORDER = NAMES[::-1]
_VALUES = {name: int(TOKENS[NAMES.index(name)]) for name in _ORDER}


def read_combination(text: Any) -> int:
    """From three dice in any order, such as `421`, `1 2 4` or `4-2-1`."""
    dice = "221" if unaccented(text) == "nenette" else re.sub(r"[-,]", "", fold(text))
    try:
        return combination_of(dice)
    except KeyError:
        raise InputError(f'"{str(text)[:20]}" is not three dice, such as 421') from None


def _full_order(given: Any) -> tuple[str, ...]:
    order = tuple(NAMES[read_combination(item)] for item in several(given))
    if set(order) <= set(FIGURES):
        order += _ORDER[len(FIGURES) :]
    for name in _ORDER:
        if order.count(name) != 1:
            fault = "is missing" if name not in order else "is there more than once"
            raise InputError(f"{name} {fault}; rank the 17 figures, or all 56 combinations")
    return order


class RuskofSettings(Settings):
    pot: Whole = setting(21, "Tokens in the pot", 1, MAX_POT)
    max_throws: Whole = setting(3, "The most throws that the leader may use", 1, MAX_THROWS)
    follower_stop: Annotated[str, named("way to stop", FOLLOWER_STOPS)] = setting(
        "tap", "How a follower stops sooner than the leader did", *FOLLOWER_STOPS
    )
    fair_play: Switch = setting(True, "After a leader's poor last throw, followers throw once")
    next_leader: Annotated[str, named("next leader", NEXT_LEADERS)] = setting(
        "taker", "Who leads the next round of the décharge", *NEXT_LEADERS
    )
    charge_throws: Whole = setting(
        1, "The most throws that the leader may use in the charge, up to max_throws", 1, MAX_THROWS
    )
    opening: Annotated[str, named("opening die", OPENINGS)] = setting(
        "lowest", "Which opening die starts", *OPENINGS
    )
    ranking: Annotated[tuple[str, ...], BeforeValidator(_full_order)] = setting(
        _ORDER, "Best first: all 56 combinations, or the 17 figures alone"
    )
    values: dict[str, Annotated[Whole, Field(ge=1, le=MAX_POT)]] = Field(
        _VALUES,
        description="The tokens that each combination is worth",
        json_schema_extra={"allowed": [1, MAX_POT]},
    )

    @model_validator(mode="after")
    def _check_throws(self) -> Self:
        if self.charge_throws > self.max_throws:
            raise InputError(
                f"charge_throws ({self.charge_throws}) cannot be more than "
                f"max_throws ({self.max_throws})"
            )
        return self

    @staticmethod
    def entry_name(dice: str) -> str:
        return NAMES[read_combination(dice)]


def _classic_ranking() -> list[str]:
    figures = [name for face in "65432" for name in (f"11{face}", face * 3)]
    leading = ["421", "111", *figures]
    return [*leading, *(name for name in _ORDER if name not in (*leading, "221")), "221"]


RULEBOOK = Rulebook(
    game=NAME,
    model=RuskofSettings,
    editions={"house": {}, "classic": {"ranking": _classic_ranking(), "values.421": 10}},
    modes={},
    game_aliases=GAME_ALIASES,
)

KNOBS = {
    "target": {
        "pot": (7, 11, 15, 21, 31, 41),
        "max_throws": (1, 2, 3, 4, 5),
        "follower_stop": FOLLOWER_STOPS,
        "fair_play": (False, True),
        "next_leader": NEXT_LEADERS,
    }
}


def ablations(rules: RuskofSettings) -> dict[str, Changes]:
    """Each house rule gives way to the plainest one, or a changed table to Ruskof's own."""
    usual = RULEBOOK.defaults
    values = [name for name in usual if name.startswith("values.")]
    return {
        "fair_play": {"fair_play": False},
        "follower_stop": {"follower_stop": "free"},
        "next_leader": {"next_leader": "giver" if rules.next_leader == "taker" else "taker"},
        "max_throws": {"max_throws": 1, "charge_throws": 1},
        "charge_throws": {"charge_throws": 1},
        "opening": {"opening": usual["opening"]},
        "values": dict.fromkeys(values, 1),
        "ranking": {"ranking": usual["ranking"]},
        "pot": {"pot": usual["pot"]},
    }
