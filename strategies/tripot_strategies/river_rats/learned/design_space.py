"""The rules that designers try, drawn at random to train on."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from tripot.config.errors import InputError
from tripot.river_rats.fights import fights_of
from tripot.river_rats.rats import PUBLISHED, SIZES
from tripot.river_rats.rules import ABLATIONS, KNOBS, RULEBOOK, RiverRatsSettings
from tripot_evaluators.cards import SUIT_NAMES

Changes = dict[str, Any]
Random = np.random.Generator

_SWITCHES = (
    *("aces_in_deck", "crew_keeps_debt", "remove_hidden", "remove_again", "first_seat_leads"),
    *("joker_before_face_down", "prediction_or_better", "rat_debt_carries", "swap_played_card"),
    *("rat_wins_ties", "solo_stocks", "flush_beats_full_house"),
    *("instant_top_up", "open_hands") * 4,  # These two change most how the crew should play.
)
_NUMBERS: dict[str, tuple[Any, ...]] = {
    **KNOBS["orders"],
    **{"hand_size": (2, 4), "collective_size": (6,), "starting_hand_gap": (0,), "jokers": (1, 3)},
    **{"opening_stake": (2,), "raise_size": (2,), "starting_debt": (1, 2), "bust_debt": (0, 2)},
    **{"second_rat_debt_limit": (3, 4, 6, 7), "removal_cards": (1, 3), "club_power_cards": (1, 3)},
    **{"face_up_cards": (3,), "crew_debt_limit": (3, 8), "rat_debt_limit": (2, 7)},
    **{"market_size": (1, 6), "market_cap": (4, 5, 8)},
}
_ABILITIES: dict[str, tuple[Any, ...]] = {
    **{"hidden_cards": (1, 2, 3), "face_up_cards": (1, 2), "market_size": (-1, -2)},
    **{"hand_size": (-1,), "dealt_in_cards": (1, 2), "face_down_cards": (1, 2)},
    **{"lost_round_debt": (1, 2), "rat_debt_limit": (-1, 1, 2), "opening_stake": (1,)},
    **{"least_winning_hand": ("trips", "straight", "flush"), "instant_top_up": (False,)},
    **dict.fromkeys(("club_action", "diamond_action", "heart_action", "spade_action"), (False,)),
}
_REWARDS: dict[str, tuple[Any, ...]] = {
    **{"hidden_cards": (-1, -2), "face_up_cards": (-1,), "market_size": (1, 2)},
    **{"hand_size": (1,), "collective_size": (1, 2), "debt_cleared": (1, 2)},
    **{"crew_debt_limit": (1, 2), "rat_debt_limit": (-1,), "jokers": (1,), "open_hands": (True,)},
}
_USUAL_FACE_UP_CARDS = 5
_LARGE_RATS = (*[6] * 6, *[7] * 5, 8)
_WILD_RATS = 0.06
"""Of new Rats. A wild card is slow to weigh."""


def _one(random: Random, items: Iterable[Any]) -> Any:
    items = list(items)
    return items[random.integers(len(items))]


def _entry(random: Random, table: dict[str, tuple[Any, ...]], prefix: str = "") -> Changes:
    name = _one(random, table)
    return {prefix + name: _one(random, table[name])}


def _balanced(random: Random) -> Changes:
    """A point of the space that `balance` searches."""
    return {
        n: _one(random, values) for n, values in KNOBS["target"].items() if random.random() < 0.5
    }


def _reading(random: Random) -> Changes:
    name = _one(random, _SWITCHES)
    return {name: not RULEBOOK.defaults[name]}


def _new_rat(random: Random) -> Changes:
    """Or a published one that is given other effects."""
    suit = _one(random, SUIT_NAMES)
    name = _one(random, (suit, f"new_{suit}"))
    changes: Changes = {f"rats.{key}": 0 for key in PUBLISHED if key.startswith(f"{name}.")}
    changes[f"rats.{name}.suit"] = suit
    for _ in range(random.integers(1, 3)):
        changes |= _entry(random, _ABILITIES, f"rats.{name}.ability.")
    if random.random() < _WILD_RATS:
        changes[f"rats.{name}.ability.rat_has_wild"] = True
    return changes | _entry(random, _REWARDS, f"rats.{name}.reward.")


def _short_deck(random: Random) -> Changes:
    ranks = list("2345"[: random.integers(1, 5)])
    return {"removed_ranks": ranks, "flush_beats_full_house": bool(random.random() < 0.3)}


def _other_length(random: Random) -> Changes:
    rats = _one(random, (1, 3, 3, 3, 4))
    changes = {
        "rat_debt_limit": _one(random, (3, 4, 5)),
        "crew_debt_limit": _one(random, range(5, 9)),
    }
    return {"rats_to_beat": rats} | (changes if random.random() < 0.5 else {})


_KINDS = (
    *[_balanced] * 5,
    *[_new_rat] * 5,
    *[_reading] * 4,
    *[_short_deck, _other_length] * 2,
    *[lambda random: _entry(random, _NUMBERS)] * 3,
    lambda random: dict(_one(random, ABLATIONS.values())),
    lambda _: dict(RULEBOOK.editions["plain-deck"]),
)


def has_large_rats(rules: RiverRatsSettings) -> bool:
    """They beat most flushes, so the crew must play in another way, with weights of its own."""
    return rules.face_up_cards > _USUAL_FACE_UP_CARDS


def varied(rules: RiverRatsSettings, players: int, random: Random) -> RiverRatsSettings:
    """These rules with one to three kinds of change, or as they are if the deck serves none.

    Large Rats stay large, and no others become so.
    """
    for _ in range(10):
        changes = rules.flat()
        for _ in range(_one(random, (1, 1, 2, 2, 3))):
            changes |= _one(random, _KINDS)(random)
        usual = min(changes["face_up_cards"], _USUAL_FACE_UP_CARDS)
        changes["face_up_cards"] = _one(random, _LARGE_RATS) if has_large_rats(rules) else usual
        try:
            changed: RiverRatsSettings = RULEBOOK.build(changes)
            changed.check_deck(players)
        except InputError:
            continue
        return changed
    return rules


def extent_of(rules: RiverRatsSettings, players: int) -> dict[str, set[Any]]:
    """The values that each setting takes in any fight."""
    extent: dict[str, set[Any]] = {"players": {players}}
    for fight in fights_of(rules).by_order.values():
        for name, value in fight.values.items():
            extent.setdefault(name, set()).add(
                " ".join(value) if isinstance(value, list) else value
            )
    return {name: values for name, values in extent.items() if name not in _SPENT}


_SPENT = {"rats_in_box", "second_rat_debt_limit", *SIZES, *(n.removesuffix("_size") for n in SIZES)}
"""Settings that only go to make up a fight's other values."""
