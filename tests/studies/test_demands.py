"""`balance` with demands that tie the modes together, on a stand-in whose true rates are known."""

import itertools
import re

import numpy as np
import pytest
from scipy.special import expit

import tripot
from modelled import NO_OTHERS, WEAK_AND_STRONG, play_by
from tripot.river_rats.rules import RULEBOOK

MODES = ["intro", "normal", "advanced"]
RATS = {"clubs": -1, "diamonds": 1, "hearts": 0, "spades": 0}
SPACE = {"market_size": [2, 3, 4], "hand_size": [2, 3], "club_ability_size": [0, 2]}
"""In the stand-in, these move the level, help a lone player, and even out the orders."""
USUAL = {name: RULEBOOK.defaults[name] for name in SPACE}


class World:
    def __init__(self, levels, market=0.6, lone=0.0, uneven=0.0):
        self.levels, self.market, self.lone, self.uneven = levels, market, lone, uneven

    def __call__(self, strategy, mode, changes, players, first_rat):
        own = USUAL | changes
        odds = dict(zip(MODES, self.levels, strict=True)).get(mode, -3) - (strategy == "random")
        odds += self.market * (own["market_size"] - USUAL["market_size"])
        odds += self.lone * (players - 1.5) * 2 * (own["hand_size"] == USUAL["hand_size"])
        odds += self.uneven * RATS[first_rat] * (own["club_ability_size"] > 0)
        return float(expit(odds))

    def rates(self, mode, changes):
        """By number of players and first Rat."""
        return np.array([[self("", mode, changes, n, rat) for rat in RATS] for n in (1, 2)])


@pytest.fixture
def balance(monkeypatch):
    def run(world, **options):
        play_by(monkeypatch, world, "players", "first_rat")
        usual = {"mode": MODES, "players": [1, 2], "vary": SPACE, "tolerance": 0.04, "seed": 1}
        return tripot.balance("river-rats", **usual | NO_OTHERS | options)

    return run


def changes(result):
    return [row["changes"] for row in result.rows if row["rank"] == 1]


def plan_of(result):
    return [{n: row[n] for n in SPACE if row[n] != USUAL[n]} for row in result.rows]


def used(world, plan, steps, each=None, worst_order=None, even=None, **_):
    """The largest share of its allowance that any demand truly takes."""
    rates = np.array([world.rates(*pair) for pair in zip(MODES, plan, strict=True)])
    shares = [rates.mean(axis=2).std(axis=1).max() / 0.03] * bool(even)
    shares += [rates.mean(axis=1).std(axis=1).max() / 0.03] * bool(even)
    rates = rates if each else rates.mean(axis=1, keepdims=True)
    levels = rates.mean(axis=2)
    shares += [abs(levels[:-1] - levels[1:] - steps).max() / 0.04]
    shares += [abs(rates - levels[..., None]).max() / worst_order] if worst_order else []
    return max(shares)


def printed(plan):
    made = [set(each.items()) for each in plan if each]
    shared = set.intersection(*made) if made else set()
    return len(shared) + sum(len(each - shared) for each in made)


def every_plan():
    points = (
        dict(zip(SPACE, values, strict=True)) for values in itertools.product(*SPACE.values())
    )
    own = [{n: v for n, v in point.items() if v != USUAL[n]} for point in points]
    return itertools.product(own, repeat=len(MODES))


@pytest.mark.parametrize(
    ("world", "demands"),
    [
        (World([0.6, 0.6, -0.6]), {"steps": 0.15}),
        (World([0.6, 0, -0.6], lone=1.5), {"steps": 0.15, "each": "players"}),
        (World([0.6, 0, 0], uneven=0.7), {"steps": 0.15, "worst_order": 0.1}),
        (World([0.6, 0, -0.6], lone=0.5, uneven=0.5), {"steps": 0.15, "even": "orders,players"}),
    ],
    ids=["steps", "each", "worst order", "several evens"],
)
def test_it_finds_the_fewest_changes_that_trying_every_plan_does(balance, world, demands):
    fewest = min(printed(plan) for plan in every_plan() if used(world, plan, **demands) < 0.8)
    found = balance(world, spread=0.03, **demands)
    assert found.meta["passed"] and used(world, plan_of(found), **demands) < 1
    assert printed(plan_of(found)) == fewest > 0


@pytest.mark.parametrize("seed", [0, 1, *(pytest.param(n, marks=pytest.mark.slow) for n in (2, 3))])
def test_in_any_world_what_passes_is_true_and_a_clear_fit_is_found(balance, seed):
    luck = np.random.default_rng(seed)
    levels = np.array([0.6, 0, -0.6]) + 0.6 * luck.integers(-1, 2, 3) + luck.normal(0, 0.04, 3)
    world = World(levels, lone=luck.uniform(0, 1), uneven=luck.uniform(0, 0.8))
    demands = {"steps": 0.15, "each": "players", "worst_order": 0.1}
    best = min(used(world, plan, **demands) for plan in every_plan())
    found = balance(world, seed=seed, **demands)
    assert used(world, plan_of(found), **demands) < 1 if found.meta["passed"] else best > 0.7


def test_a_target_that_is_met_on_average_fails_for_a_lone_player(balance):
    world, aim = World([0, 0, 0], lone=0.8), {"mode": "normal", "target": 0.5}
    assert balance(world, **aim, vary={"market_size": [3, 4]}).meta["passed"]
    found = balance(world, **aim, vary={"market_size": [3, 4]}, each="players")
    lone = next(row for row in found.meta["demands"] if row["players"] == 1)
    assert not found.meta["passed"] and lone["miss"] > 0.01
    assert found.meta["gives_way"] == "each players"
    assert changes(balance(world, **aim, each="players")) == ["hand_size=2"]


def test_with_too_few_changes_it_shows_the_nearest_and_what_must_give(balance):
    world, demands = World([0.6, 0.6, -0.6], uneven=0.9), {"steps": 0.15, "worst_order": 0.1}
    assert balance(world, max_changes=3, **demands).meta["passed"]
    found = balance(world, max_changes=1, **demands)
    assert not found.meta["passed"] and printed(plan_of(found)) == 1
    told = " ".join(str(found).split())
    assert "which misses by" in told and "The one demand that would have to give is" in told
    assert changes(balance(world, max_changes=0, **demands)) == ["none"] * 3


def test_one_target_places_all_the_steps(balance):
    found = balance(World([1.2, 0.6, 0]), steps=0.15, target="normal=50%")
    assert changes(found) == ["market_size=2"] * 3 and found.meta["passed"]


def test_a_mode_at_the_edge_gets_no_opposing_pair(monkeypatch):
    def rate(strategy, mode, own):
        return 0.531 + 0.1 * ("market_size" in own) - 0.13 * ("hand_size" in own)

    play_by(monkeypatch, rate)
    aim = {"target": 0.5, "tolerance": 0.03, "vary": {"market_size": [4], "hand_size": [3]}}
    assert changes(tripot.balance("river-rats", seed=1, **aim, **NO_OTHERS)) == ["none"]


@pytest.mark.parametrize("aim", [{"steps": 0.15}, {"target": 0.2}], ids=["steps", "a target"])
def test_out_of_time_it_measures_the_best_so_far_and_then_goes_on(aim, tmp_path):
    options = {"strategy": "naive", "mode": "intro,normal", "games": 40, "tolerance": 0.05}
    options |= {"minutes": 0, "seed": 1, "top": 1, "out": tmp_path, **aim, **NO_OTHERS}
    first, second = (tripot.balance("river-rats", **options) for _ in range(2))
    assert any("ran out of time" in note for note in first.meta["notes"])
    tried = [sum(row["tried"] for row in each.meta["before"]) for each in (first, second)]
    assert tried[0] < tried[1]


def test_a_brief_is_reported_stored_and_printed_with_no_names(balance, tmp_path):
    aims = {"steps": 0.15, "each": "players", "worst_order": 0.1, "max_changes": 1}
    others = WEAK_AND_STRONG | {"strategy": "heuristic@label=club players"}
    world = World([0.6, 0.6, -0.6], uneven=0.9)
    found = balance(world, out=tmp_path, require="market_size < 4", **aims, **others)
    assert found.to_csv(table="demands").startswith("demand,mode,from_mode,players")
    assert "step from intro to normal" in tripot.report(tmp_path).read_text("utf-8")
    page = tripot.report(tmp_path, brief=True).read_text("utf-8")
    above, last = re.sub("<img[^>]*>", "", page.partition("<body>")[2]).split("<footer>")
    assert "club players" in above and "would have to give" in above
    names = ["heuristic", "naive", "random", *(name for name in RULEBOOK.defaults if "_" in name)]
    assert [name for name in names if name in above] == []
    assert "heuristic" in last and "market_size" in last


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("river-rats --steps 15", "write 15%"),
        ("river-rats --steps 0", "above 0"),
        ("river-rats --steps 10% --mode normal", "two modes"),
        ("ruskof --steps 10%", "two modes"),
        ("ruskof --worst-order 10%", "no orders"),
        ("river-rats --worst-order 10% --order clubs-hearts", "at least two"),
        ("river-rats --target 50% --each seats", "players"),
        ("river-rats --max-changes 2", "say what to aim for"),
        ("river-rats --each players", "say what to aim for"),
        ("river-rats --even orders --even player", '"players"'),
        ("river-rats --steps 10% --mode intro,normal --target expert=5%", "only these modes"),
    ],
)
def test_a_slip_is_refused_with_its_cause(cli, line, cause):
    status, _, err = cli(f"balance {line}")
    assert status == 2 and cause in err


def test_a_designers_game_takes_a_brief_from_an_experiment_file(tmp_path):
    (tmp_path / "brief.toml").write_text(
        '[[study]]\nname = "a"\nkind = "balance"\ngame = "lighthouse"\nsteps = "28%"\nseed = 1\n'
        'tolerance = "12%"\nmax_changes = 2\nstrong = "none"\nvary = { ships = "4..10" }\n'
    )
    found = tripot.run(tmp_path / "brief.toml", out=tmp_path / "kept")["a"]
    (tmp_path / "found.toml").write_text(found.meta["rules_file"])
    rows = tripot.simulate("lighthouse", rules=tmp_path / "found.toml", seed=2).rows
    assert found.meta["passed"]
    assert -np.diff([row["win_rate"] for row in rows]) == pytest.approx([0.28, 0.28], abs=0.12)
