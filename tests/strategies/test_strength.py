import itertools

import pytest

import tripot

SEED = 90_210
TRIAL = {
    "intro": (0.54, 0.70, 0.77, 0.83),
    "normal": (0.49, 0.55, 0.58, 0.67),
    "advanced": (0.15, 0.18, 0.22, 0.29),
    "expert": (0.04, 0.055, 0.08, 0.12),
}
"""What a rough heuristic won with one to four players."""


def ladder(strategy, games, **options):
    options = {"players": "1..4", "by": "mode,players", "seed": SEED, **options}
    rows = tripot.simulate("river-rats", strategy=strategy, games=games, **options).rows
    return {(row["mode"], row["players"]): row for row in rows}


@pytest.fixture(scope="module")
def heuristic():
    return ladder("heuristic", 1000)


def test_heuristic_wins_nine_tenths_of_a_rough_trials_rate_everywhere(heuristic):
    assert heuristic["normal", 2]["ci_low"] > 0.5
    for (mode, players), row in heuristic.items():
        assert row["win_rate"] > 0.9 * TRIAL[mode][players - 1]


def test_learned_beats_heuristic_in_every_mode_at_every_crew_size(heuristic):
    learned = ladder("learned", 50)
    assert all(learned[key]["ci_low"] > row["ci_high"] for key, row in heuristic.items())
    assert learned["normal", 2]["ci_low"] > 0.8
    assert learned["expert", 2]["ci_low"] > 0.25


@pytest.mark.slow
def test_search_wins_more_than_its_guide_does_alone():
    guide, search = (
        ladder(strategy, games, players=2, mode="normal")["normal", 2]
        for strategy, games in (("learned", 1000), ("search", 50))
    )
    assert search["ci_low"] > guide["ci_high"] > 0.9


def test_search_improves_on_its_guide_under_rules_that_nothing_was_tuned_for():
    options = {"set": {"hand_size": 2, "collective_size": 6, "face_up_cards": 8}, "games": 12}
    result = tripot.compare(
        "river-rats", vs="strategy=search@guide=heuristic@worlds=32", seed=SEED, **options
    )
    assert result.rows[0]["ci_low"] > 0


def test_heuristic_uses_every_action_power_and_kind_of_joker():
    used = set()
    crews = ["clubs", "diamonds,hearts", "spades,clubs"]
    for mode, crew, game in itertools.product(
        ["normal", "advanced", "expert"], crews, range(1, 13)
    ):
        record = tripot.play("river-rats", mode=mode, crew=crew, game=game, seed=game).meta[
            "record"
        ]
        for turn in record["turns"]:
            steps = [step.split()[0] for step in turn.split(", ")]
            used |= {*steps, *(f"{step} again" for step in steps if steps.count(step) > 1)}
    wanted = {
        "take",
        "offer",
        "stock",
        "swap",
        "raise",
        "discard",
        "peek",
        "joker",
        "remove",
        "push",
    }
    assert wanted | {"offer again", "stock again", "discard again"} <= used

    # Without the action, every swap is the Ace's, with the Market.
    options = {"crew": "diamonds", "measure": "swaps", "set": {"diamond_action": False}}
    assert (
        tripot.simulate("river-rats", mode="normal", games=5, by="all", seed=1, **options).rows[0][
            "swaps"
        ]
        > 0
    )


@pytest.mark.parametrize(("strategy", "games"), [("heuristic", 400), ("learned", 150)])
def test_the_win_rate_falls_steadily_as_mistakes_rise(strategy, games):
    vary = "strategy.mistakes=0,0.05,0.1,0.2,0.4"
    rows = tripot.sweep("river-rats", strategy=strategy, vary=vary, games=games, seed=SEED).rows
    assert all(more["ci_high"] < fewer["ci_low"] for fewer, more in itertools.pairwise(rows))


def test_mistakes_cost_in_ruskof_too():
    rows = tripot.sweep("ruskof", vary="strategy.mistakes=0,0.3,1", games=100_000, seed=SEED).rows
    assert all(more["ci_low"] > fewer["ci_high"] for fewer, more in itertools.pairwise(rows))
