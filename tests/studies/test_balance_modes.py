"""Searching several modes together, mostly on a stand-in whose true rates are known."""

import tomllib

import pytest

import tripot
from modelled import NO_OTHERS, WEAK_AND_STRONG, additive, play_by, tabled
from support import SAMPLES

ONE_ORDER = {"order": "clubs-hearts", "tolerance": 0.03, "top": 1, "seed": 1}
PAIR = {"target": "normal=0.45,advanced=0.38"}
ENDS = {"intro": {"": 0.9}, "expert": {"": 0.1}}
SMALL = ["jokers=2..4", "hand_size=3,4"]


def balance(**options):
    return tripot.balance("river-rats", **ONE_ORDER | options)


def firsts(result):
    return {row["mode"]: row["changes"] for row in result.rows if row["rank"] == 1}


def saved(result):
    table = tomllib.loads(result.meta["rules_file"])
    return {key: value for key, value in table.items() if key not in ("version", "game", "edition")}


def test_a_change_that_all_modes_share_counts_as_one(monkeypatch):
    """Two shared changes are fewer than one of its own for each of four modes."""
    targets = {"intro": 0.85, "normal": 0.6, "advanced": 0.4, "expert": 0.2}
    own = dict(zip(targets, ["jokers=3", "jokers=4", "hand_size=4", "jokers=3"], strict=True))
    table = {m: {"": t - 0.1, own[m]: t, "hand_size=4 jokers=4": t} for m, t in targets.items()}
    play_by(monkeypatch, tabled(table))
    result = balance(target=targets, vary=SMALL, top=2, **NO_OTHERS)
    assert result.meta["passed"]
    assert saved(result) == {"jokers": 4, "hand_size": 4}
    assert {row["mode"]: row["changes"] for row in result.rows if row["rank"] == 2} == own
    assert balance(target="normal=0.6", vary=SMALL, **NO_OTHERS).rows[0]["changes"] == "jokers=4"


def test_a_mode_that_is_near_enough_keeps_its_rules_though_a_change_is_nearer(monkeypatch):
    table = {"normal": {"": 0.468, "jokers=3": 0.45}, "advanced": {"": 0.2, "jokers=3": 0.38}}
    played = play_by(monkeypatch, tabled(table))
    result = balance(vary=SMALL, **PAIR, **NO_OTHERS)
    assert (result.meta["passed"], saved(result)) == (True, {"modes": {"advanced": {"jokers": 3}}})
    assert {job.case.rules.jokers for job in played if job.case.labels["mode"] == "normal"} == {2}
    assert "Normal keeps its rules." in " ".join(str(result).split())


@pytest.mark.parametrize(("now", "notes"), [(0.481, 1), (0.55, 0)])
def test_a_note_says_when_a_changed_mode_was_nearly_right(monkeypatch, now, notes):
    play_by(monkeypatch, tabled({"normal": {"": now, "jokers=3": 0.45}}))
    result = balance(target=0.45, vary=SMALL, games=100_000, **NO_OTHERS)
    assert firsts(result) == {"normal": "jokers=3"}
    assert ["nearly right" in note for note in result.meta["notes"]] == [True] * notes


def test_changes_that_pull_both_ways_lose_to_as_many_that_pull_together(monkeypatch):
    singles = {"": 0.6, "jokers=3": 0.75, "jokers=4": 0.52, "hand_size=4": 0.52}
    doubles = {"hand_size=4 jokers=3": 0.45, "hand_size=4 jokers=4": 0.45}
    play_by(monkeypatch, tabled({"normal": singles | doubles}))
    assert firsts(balance(target=0.45, vary=SMALL, **NO_OTHERS)) == {
        "normal": "jokers=4 hand_size=4"
    }


LEVEL_FOR_THE_STRONG = {("naive", "normal", "jokers=3"): 0.85, ("naive", "advanced", ""): 0.6}
LEVEL_FOR_THE_STRONG |= {("naive", "advanced", "hand_size=4"): 0.85, ("naive", "intro", ""): 0.99}


def test_the_smallest_changes_give_way_if_they_lose_the_order_for_strong_players(monkeypatch):
    table = ENDS | {"normal": {"": 0.6, "jokers=3": 0.45}}
    table |= {"advanced": {"": 0.2, "hand_size=4": 0.38, "hand_size=4 jokers=4": 0.38}}
    play_by(monkeypatch, tabled(table, LEVEL_FOR_THE_STRONG))
    assert firsts(balance(vary=SMALL, **PAIR, **NO_OTHERS))["advanced"] == "hand_size=4"
    result = balance(vary=SMALL, **PAIR, **WEAK_AND_STRONG)
    assert firsts(result) == {"normal": "jokers=3", "advanced": "jokers=4 hand_size=4"}
    assert [step["verdict"] for step in result.meta["steps"]] == ["in order"] * 6
    assert result.meta["notes"] == []


@pytest.mark.parametrize(
    ("rate", "verdict"), [(0.85, "too close to tell apart"), (0.95, "the wrong way round")]
)
def test_it_says_so_when_no_candidate_keeps_the_order(monkeypatch, rate, verdict):
    table = ENDS | {"normal": {"": 0.6, "jokers=3": 0.45}}
    table |= {"advanced": {"": 0.2, "hand_size=4": 0.38}}
    strong = LEVEL_FOR_THE_STRONG | {("naive", "advanced", "hand_size=4"): rate}
    play_by(monkeypatch, tabled(table, strong))
    result = balance(vary=SMALL, **PAIR, **WEAK_AND_STRONG)
    assert result.meta["passed"]
    assert result.meta["notes"] == [
        "Warning: The modes are not shown to stay in order for strong players (naive): normal and "
        f"advanced are {verdict}. No candidates were found that keep them so."
    ]
    assert "The modes stay in order for weak players (random)." in str(result)


def test_a_mode_with_no_target_has_its_place_on_the_ladder(monkeypatch):
    table = ENDS | {"normal": {"": 0.6}, "advanced": {"": 0.2, "jokers=3": 0.4, "jokers=4": 0.4}}
    play_by(monkeypatch, tabled(table, {("random", "advanced", "jokers=3"): 0.5}))
    result = balance(target="advanced=0.4", vary=SMALL, **WEAK_AND_STRONG)
    assert firsts(result) == {"advanced": "jokers=4"}
    assert [row["mode"] for row in result.meta["ladder"]] == ["normal", "advanced", "expert"] * 2


@pytest.mark.parametrize(
    ("target", "caveat"),
    [
        (0.21, "The modes advanced and expert would be about level, so were not compared."),
        (0.35, "The targets themselves make advanced and expert change places."),
    ],
)
def test_it_says_when_a_target_itself_upsets_the_order(monkeypatch, target, caveat):
    table = ENDS | {"normal": {"": 0.6}, "advanced": {"": 0.21}}
    play_by(monkeypatch, tabled(table | {"expert": {"": 0.1, "jokers=3": target}}))
    assert caveat in str(balance(target={"expert": target}, vary=SMALL, **WEAK_AND_STRONG))


@pytest.fixture
def model(monkeypatch):
    rates = {"intro": 0.8, "normal": 0.62, "advanced": 0.25, "expert": 0.12}
    effects = {"face_up_cards": -0.8, "hidden_cards": -0.9, "market_size": 0.6}
    effects |= {"crew_debt_limit": 0.35, "rat_debt_limit": -0.4, "starting_jokers": 0.15}
    rate = additive(rates, effects)
    return rate, play_by(monkeypatch, rate)


def test_a_large_space_is_searched_with_few_candidates_and_each_seed_has_one_job(model):
    rate, played = model
    targets = {"normal": 0.5, "expert": 0.2}
    result = balance(target=targets, **WEAK_AND_STRONG)
    assert result.meta["passed"]
    for row, before in zip(result.rows, result.meta["before"], strict=True):
        changes = {name: row[name] for name in result.meta["varied"]}
        assert rate("heuristic", row["mode"], changes) == pytest.approx(row["target"], abs=0.03)
        assert (before["space"], before["tried"] < 80) == (2880, True)
    seeds = [job.seed for job in played]
    report = seeds.index(result.meta["report_seed"])
    assert set(seeds[:report]) == {1, result.meta["fresh_seed"]}
    assert set(seeds[report:]) == {result.meta["report_seed"]}


def test_no_rules_that_break_a_requirement_are_played_or_listed(model):
    vary = ["crew_debt_limit=4..9", "rat_debt_limit=2..6"]
    options = {"target": "advanced=0.5", "vary": vary, "top": 3, **NO_OTHERS}
    assert max(r["crew_debt_limit"] + r["rat_debt_limit"] for r in balance(**options).rows) > 11
    model[1].clear()
    result = balance(require="crew_debt_limit + rat_debt_limit <= 10", **options)
    assert result.meta["passed"]
    assert max(j.case.rules.crew_debt_limit + j.case.rules.rat_debt_limit for j in model[1]) == 10


def test_rules_that_break_a_requirement_change_though_they_meet_the_target(model):
    result = balance(target=0.62, require="rat_debt_limit < 5", top=3, **NO_OTHERS)
    assert result.meta["passed"]
    assert all(row["rat_debt_limit"] < 5 for row in result.rows)


def test_a_requirement_of_one_mode_leaves_the_others_free(model):
    options = {"target": "normal=0.75,advanced=0.38", "vary": ["market_size=4", "rat_debt_limit=3"]}
    result = balance(require="normal.market_size = 3", **options, **NO_OTHERS)
    assert firsts(result) == {"normal": "rat_debt_limit=3", "advanced": "market_size=4"}


def test_a_mode_that_is_based_on_a_changed_one_is_saved_as_it_was(model):
    options = {"target": "normal=0.75", "vary": "market_size=4", "set": "mine.base=normal"}
    modes = saved(balance(**options, **NO_OTHERS))["modes"]
    assert modes == {"normal": {"market_size": 4}, "mine": {"base": "normal", "market_size": 3}}


def test_an_audience_is_judged_by_luck_alone_with_the_wider_interval_beside_it():
    options = {"audience": SAMPLES / "audience.toml", "order": "clubs-hearts", "games": 600}
    now = tripot.simulate("river-rats", mode="normal", seed=2, **options).rows[0]["win_rate"]
    result = balance(target=now, tolerance=0.12, vary="jokers=2", **options, **NO_OTHERS)
    (row,) = result.rows
    assert row["ci_low"] < now - 0.12 < row["luck_low"] < row["luck_high"] < now + 0.12
    assert result.meta["passed"]
    same = tripot.simulate("river-rats", mode="normal", seed=result.meta["report_seed"], **options)
    figures = ("games", "win_rate", "ci_low", "ci_high", "luck_low", "luck_high")
    assert [row[name] for name in figures] == [same.rows[0][name] for name in figures]


@pytest.mark.slow
def test_real_changes_that_are_out_of_order_for_strong_players_are_never_passed_off_as_in_order():
    """For `heuristic`, a Rat's Debt limit of 8 in normal is easier than a fourth Market card in
    advanced. Strong players gain far more from the Market.
    """
    vary = ["normal.rat_debt_limit=8", "advanced.market_size=4"]
    options = {"players": 3, "seed": 1, "tolerance": 0.04, "top": 1, "weak": "none"}
    result = tripot.balance("river-rats", vary=vary, target="normal=0.42,advanced=0.36", **options)
    assert firsts(result) == {"normal": "rat_debt_limit=8", "advanced": "market_size=4"}
    strong = {"strategy": "learned", "players": 3, "by": "mode", "games": 400, "seed": 2}
    rows = tripot.simulate("river-rats", set=vary, mode="normal,advanced", **strong).rows
    assert rows[0]["win_rate"] - rows[1]["win_rate"] < 0.02
    assert "in order for strong players (learned): normal and advanced" in result.meta["notes"][0]
