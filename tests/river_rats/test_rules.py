import numpy as np
import pytest

import tripot
from support import cases, counts_of
from tripot.river_rats.rules import RULEBOOK, RiverRatsSettings


def another_value(name):
    if name in ("removed_ranks", "least_winning_hand"):
        return "2" if name == "removed_ranks" else "flush"
    allowed, default = RiverRatsSettings.allowed(name), RULEBOOK.defaults[name]
    if type(default) is int:
        return default + 1 if name != "market_cap" else default - 2
    return "pair" if name.startswith("predictions") else next(v for v in allowed if v != default)


@pytest.mark.parametrize(
    "name", [name for name in RULEBOOK.defaults if not name.endswith((".suit", "rats_in_box"))]
)
def test_every_setting_changes_play(name):
    """The random player reads no setting, so any change is the engine's."""
    base = {
        "starting_jokers": 1,
        "crew_debt_limit": 12,
        "rat_debt_limit": 1,
        "second_rat_debt_limit": 4,
    }
    base.pop(name, None)
    base |= {"rat_debt_limit": 2} if name == "second_rat_debt_limit" else {}
    strategy = "heuristic" if name == "open_hands" else "random"
    options = {"players": "1,3", "mode": "normal,advanced,expert", "strategy": strategy}
    before = cases("river-rats", **options, set=base)
    after = cases("river-rats", **options, set=base | {name: another_value(name)})
    pairs = zip(before, after, strict=name != "rats_to_beat")
    assert any(not np.array_equal(counts_of(a, 400), counts_of(b, 400)) for a, b in pairs)


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"face_up_cards": 1}, "could hold only 4 cards"),
        ({"market_size": 7}, "above market_cap"),
        ({"starting_jokers": 3}, "above jokers"),
        ({"starting_debt": 5}, "below crew_debt_limit"),
        ({"hand_size": 0}, "hand_size must be from 1 to 8"),
        ({"face_up_cards": 20, "hand_size": 8}, "a round might not be set up"),
        ({"debt_is_cards": True, "raise_size": 5}, "no card to play"),
    ],
)
def test_rules_that_the_deck_cannot_serve_are_refused_with_the_reason(changes, reason):
    with pytest.raises(tripot.InputError, match=reason):
        tripot.simulate("river-rats", players=4, set=changes)


def test_naive_plays_as_two_independent_simulations_found():
    options = {"strategy": "naive", "mode": "normal", "games": 100_000, "by": "mode", "seed": 2}
    (row,) = tripot.simulate("river-rats", **options).rows
    assert row["games"] == 1_200_000
    assert row["rounds_won"] / row["rounds"] == pytest.approx(0.1560, abs=0.0008)
    assert row["mean_rounds"] == pytest.approx(5.332, abs=0.006)
