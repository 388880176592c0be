import itertools
from fractions import Fraction
from functools import cache

import icepool
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tripot
from support import cases, counts_of, near
from tripot.game.cases.driver import Driver
from tripot.ruskof.engine.entries import LOOP
from tripot.ruskof.engine.state import DECHARGE
from tripot.ruskof.game import GAME
from tripot.ruskof.records import step
from tripot_evaluators.combinations import NAMES

USUAL = [
    *(0.0627912284, 0.0951200131, 0.1381768644, 0.1665705374, 0.2037580902, 0.2422624538),
    *(0.2814342723, 0.320032435, 0.3583720728, 0.4206648509, 0.4658606048, 0.514860077),
    *(0.5567019837, 0.5998729977, 0.6420260544, 0.683473648, 0.7242409262, 0.7627838438),
    *(0.8069499606, 0.8551349408),
]
FREE = [
    *(0.0929353652, 0.1439455048, 0.1916551752, 0.2236146507, 0.2605479254, 0.2953621291),
    *(0.3322636758, 0.3684946706, 0.4024758257, 0.4576845036, 0.4976625427, 0.547961548),
    *(0.5860126076, 0.6242122752, 0.6625556179, 0.7000966029, 0.7350321643, 0.767176958),
    *(0.8116354326, 0.8448819678),
]


def leader_loses(**options):
    return [row["leader_loses"] for row in tripot.solve("ruskof", **options).rows]


def test_the_two_player_solution_is_the_reference():
    assert leader_loses() == pytest.approx(USUAL, abs=1e-9)
    assert leader_loses(set={"follower_stop": "free", "fair_play": False}) == pytest.approx(
        FREE, abs=1e-9
    )


def test_the_charge_is_the_reference():
    meta = tripot.solve("ruskof").meta
    assert (meta["ended_in_charge"], meta["charge_rounds"]) == pytest.approx(
        (0.009009712332, 10.379171197), abs=1e-9
    )
    rows = {
        row["measure"]: row
        for row in tripot.simulate("ruskof", table="tallies", games=1e6, seed=1).rows
    }
    for name in ("ended_in_charge", "charge_rounds"):
        assert abs(rows[name]["value"] - meta[name]) < rows[name]["ci_high"] - rows[name]["ci_low"]


def test_the_odds_are_the_reference():
    result = tripot.odds("ruskof", combination="421,111")
    found = [row[f"within_{n}"] for row in result.rows for n in (1, 2, 3)] + result.meta[
        "expected_tokens"
    ]
    exact = "1/36 299/2592 42571/186624 1/216 1331/46656 753571/10077696"
    exact += " 119/72 6839/2592 1014013/279936"
    assert found == pytest.approx([float(Fraction(text)) for text in exact.split()], abs=1e-12)


def test_the_odds_agree_with_icepool():
    @cache
    def thrown(kept):
        pool = icepool.d6.pool(3 - len(kept)).expand()
        return list(pool.map(lambda dice: tuple(sorted((*kept, *dice))), star=False).items())

    @cache
    def reach(target, kept, throws):
        def worth(dice):
            if dice == target or throws == 1:
                return dice == target
            keeps = {keep for size in range(3) for keep in itertools.combinations(dice, size)}
            return max(reach(target, keep, throws - 1) for keep in keeps)

        return sum(ways * worth(dice) for dice, ways in thrown(kept)) / 6 ** (3 - len(kept))

    rows = tripot.odds("ruskof").rows
    assert len(rows) == 56
    for row in rows:
        target = tuple(sorted(map(int, row["combination"])))
        expected = [reach(target, (), throws) for throws in (1, 1, 2, 3)]
        assert [row[n] for n in ("chance", "within_1", "within_2", "within_3")] == pytest.approx(
            expected
        )


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"set": {"follower_stop": "free", "fair_play": False, "pot": 11}},
        {
            "set": {"follower_stop": "exact", "next_leader": "giver", "max_throws": 4, "pot": 13},
            "edition": "classic",
        },
    ],
)
def test_solver_against_solver_agrees_with_solve(options):
    chances, (case,) = (
        [0, *leader_loses(**options), 1],
        cases("ruskof", strategy="solver", **options),
    )
    games, driver = 20_000, Driver(case, 0)
    lost = counts_of(case, games)[:, GAME.counts.index("loser")]
    game, expected, seen = driver.table.game, 0.0, 0
    for number in range(games):
        LOOP.prepare(driver.table, number)
        while game.phase < DECHARGE:
            step(game, driver.table.rules, 0)
        expected += chances[game.tokens[game.leader]]
        seen += lost[number] == game.leader
    assert near(seen / games, expected / games, games, sigmas=3)


@settings(max_examples=25)
@given(
    st.permutations(NAMES),
    st.integers(2, 30),
    st.integers(1, 5),
    st.sampled_from(["tap", "free", "exact"]),
    st.sampled_from(["taker", "giver"]),
)
def test_the_solution_settles_and_advice_agrees_with_it_under_any_house_rules(
    ranking, pot, throws, stop, leader
):
    changes = {
        "ranking": ranking,
        "pot": pot,
        "max_throws": throws,
        "follower_stop": stop,
        "next_leader": leader,
    }
    held = pot // 2
    (row,) = tripot.advise("ruskof", tokens=[held, pot - held], set=changes).rows
    assert row["loss_chance"] == pytest.approx(leader_loses(set=changes)[held - 1], abs=1e-9)


@pytest.mark.parametrize("players", [2, 3, 4, 6])
def test_one_solver_among_greedy_players_loses_less_than_its_share(players):
    seats = ["solver"] + ["greedy"] * (players - 1)
    row = tripot.simulate("ruskof", seats=seats, games=100_000, seed=1).rows[0]
    assert row["ci_high"] < 1 / players - 0.002


@pytest.mark.parametrize("players", [2, 4])
def test_solver_takes_fewer_tokens_than_greedy_in_a_charge_with_rethrows(players):
    seats, games = ["solver"] + ["greedy"] * (players - 1), 200_000 // players
    (case,) = cases("ruskof", seats=seats, set={"charge_throws": 3})
    charged = counts_of(case, games)[:, GAME.counts.index("charged.0")]
    assert charged.mean() + 4 * charged.std() / games**0.5 < 21 / players


@pytest.mark.parametrize(("changes", "warns"), [("charge_throws=2", 1), ("opening=highest", 0)])
def test_solver_says_that_it_is_not_exact_in_a_charge_with_rethrows(changes, warns):
    result = tripot.simulate("ruskof", strategy="solver", set=changes, games=10, seed=1)
    assert sum("not exact" in warning for warning in result.meta["warnings"]) == warns


def test_a_charge_with_rethrows_leaves_the_decharge_exact_and_has_no_figures_of_its_own():
    rules = {"charge_throws": 2, "opening": "highest"}
    solved = tripot.solve("ruskof", set=rules)
    assert [row["leader_loses"] for row in solved.rows] == pytest.approx(USUAL, abs=1e-9)
    assert (solved.meta["ended_in_charge"], solved.meta["charge_rounds"]) == (None, None)
    assert "not solved" in str(solved)
    advice = tripot.advise("ruskof", tokens="8,13", set=rules)
    assert (advice.meta["exact"], advice.rows[0]["loss_chance"]) == (True, pytest.approx(USUAL[7]))


def test_advice_in_the_charge_is_an_estimate():
    """The one token left goes to the loser of this throw, which is won only by a 1."""
    rules = {"pot": 1, "charge_throws": 2}
    advice = tripot.advise("ruskof", tokens="0,0", set=rules, beat="111", dice="642")
    best = advice.rows[0]
    assert (best["move"], best["loss_chance"]) == ("keep 42", pytest.approx(5 / 6))
    assert (advice.meta["exact"], "this is the charge" in advice.meta["title"]) == (False, True)


def test_advice_for_a_last_throw_that_decides_the_session():
    """Whoever wins gives all they hold, so the chances can be counted by hand."""
    options = {
        "tokens": [1, 1],
        "set": {"pot": 2},
        "beat": "111",
        "leader_throws": 2,
        "dice": "642",
    }
    best = tripot.advise("ruskof", **options).rows[0]
    assert (best["move"], best["loss_chance"]) == ("keep 42", pytest.approx(5 / 6))


def test_advice_refuses_tokens_that_are_not_the_pot():
    with pytest.raises(tripot.InputError, match="add --set pot=7"):
        tripot.advise("ruskof", tokens="3,4", dice="642")
