"""Rats as data: how they are read, what they come to, and all that takes them."""

import json
import tomllib
from collections import Counter

import numpy as np
import pytest

import tripot
from scenes import Scene
from support import cases, counts_of, near, write_records
from tripot.config.values import shown
from tripot.game.cases.driver import Driver
from tripot.river_rats.engine.entries import LOOP
from tripot.river_rats.engine.fight_rules import compile_rules, schedule
from tripot.river_rats.engine.moves import format_move
from tripot.river_rats.engine.state import State, View
from tripot.river_rats.engine.view import rules_at
from tripot.river_rats.fights import fights_of
from tripot.river_rats.game import GAME
from tripot.river_rats.rules import RULEBOOK
from tripot_evaluators.cards import SUIT_NAMES
from tripot_evaluators.jit.structs import address_of, new, struct_at

CAPTAIN = {
    "suit": "spades",
    "ability": {"heart_action": False, "market_size": -1},
    "reward": {"hand_size": 1},
}
BOX = {"rats": {"hearts": {"ability": {"hidden_cards": 2}}, "captain": CAPTAIN}}
RUN = {"mode": "normal", "games": 30, "seed": 1}


def settings_of(table=None, mode="normal", **changes):
    return RULEBOOK.open(None, table).changed(changes).rules(mode)


def changed_in(settings, order):
    fights = fights_of(settings)
    usual, values = fights.values(), fights.by_order[tuple(order.split("-"))].values
    return {name: value for name, value in values.items() if value != usual[name]}


def rows(**options):
    return tripot.simulate("river-rats", **RUN | options).rows


def test_giving_an_ability_replaces_it_and_keeps_the_reward():
    settings = settings_of(BOX)
    assert changed_in(settings, "hearts") == {"hidden_cards": 4}
    after = {"debt_cleared": 1, "heart_action": False, "market_size": 2}
    assert changed_in(settings, "hearts-captain") == after


def test_set_and_a_modes_table_reach_single_entries():
    table = BOX | {"modes": {"expert": {"rats": {"Captain": {"ability": {"Market Size": -2}}}}}}
    assert changed_in(settings_of(table, "expert"), "captain")["market_size"] == 1
    assert changed_in(settings_of(table), "captain")["market_size"] == 2
    for value, left in (("unchanged", {"market_size": 2}), ("on", {"market_size": 2})):
        typed = settings_of(BOX, **{"rats.captain.ability.heart_action": value})
        assert changed_in(typed, "captain") == left
    added = settings_of(**{"rats.cœur.ability.hidden_cards": "+1"})
    assert changed_in(added, "hearts") == {"hidden_cards": 3, "lost_round_debt": 1}
    alone = settings_of(**{"rats.hearts.ability.hidden_cards": 2, "rats.hearts.ability": "none"})
    assert changed_in(alone, "hearts") == {"hidden_cards": 4}


def test_rewards_apply_before_the_ability_and_sums_stop_at_zero_and_the_cap():
    rats = {
        "clubs": {"reward": {"joker_kind": "push", "hidden_cards": -9, "market_size": 9}},
        "hearts": {"ability": {"joker_kind": "remove", "face_up_cards": 18}},
    }
    settings = settings_of({"rats": rats})
    expected = {"joker_kind": "remove", "hidden_cards": 0, "market_size": 6, "face_up_cards": 23}
    assert changed_in(settings, "clubs-hearts") == expected
    assert changed_in(settings, "clubs-spades")["joker_kind"] == "push"


def test_a_reward_takes_away_the_modes_hidden_cards_too():
    assert (
        changed_in(settings_of(mode="expert", hidden_cards=0), "clubs-hearts")["hidden_cards"] == 1
    )


def test_a_suits_switch_turns_off_every_rat_of_that_suit():
    settings = settings_of(BOX, spade_ability=False)
    assert changed_in(settings, "captain") == changed_in(settings, "spades") == {}
    assert changed_in(settings, "captain-clubs")["hand_size"] == 4
    intro = settings_of(BOX, "intro")
    assert not any(changed_in(intro, "-".join(order)) for order in fights_of(intro).by_order)


def test_a_size_is_another_name_for_the_published_number_and_the_later_wins():
    entry = "rats.clubs.reward.hidden_cards"
    for settings in (
        settings_of(club_reward_size=2),
        settings_of(**{entry: -2}),
        settings_of({"club_reward_size": 3}, **{entry: -2}),
        settings_of({entry: -3}, club_reward_size=2),
    ):
        assert changed_in(settings, "clubs-spades")["hidden_cards"] == 0
        values = [RULEBOOK.value_of(settings, name) for name in (entry, "club_reward_size")]
        assert values == [-2, 2]


def test_once_an_effect_is_replaced_only_its_default_size_is_passed_over():
    assert settings_of(BOX | {"heart_ability_size": 1}) == settings_of(BOX)
    for size in (0, 2):
        with pytest.raises(tripot.InputError, match="heart_ability_size is the number of"):
            settings_of(BOX, heart_ability_size=size)


def test_an_entry_that_is_left_out_has_a_value_that_changes_nothing():
    settings = settings_of(BOX)
    for entry, value in (("hidden_cards", 0), ("rat_has_wild", "unchanged")):
        name = f"rats.captain.ability.{entry}"
        assert RULEBOOK.value_of(settings, name) == value
        assert settings_of(BOX, **{name: value}) == settings


def test_printed_rules_and_typed_changes_give_the_same_rats():
    modes = {
        "expert": {"rats": {"captain": {"ability": {}}, "mate": {"suit": "clubs"}}},
        "long": {"base": "expert", "rats_to_beat": 3, "removed_ranks": [], "club_reward_size": 2},
        "advanced": {"rats.clubs.reward.hidden_cards": 0, "rats_in_box": ["hearts", "captain"]},
    }
    table = BOX | {"removed_ranks": [2], "rats.clubs.reward.hidden_cards": -3, "modes": modes}
    variant = RULEBOOK.open(None, table).changed({"rats.spades.ability.predictions.ace": "pair"})
    typed = {name: shown(value) for name, value in variant.as_changes().items()}
    printed = [tomllib.loads(variant.to_toml(complete=each)) for each in (True, False)]
    for again in (RULEBOOK.open().changed(typed), *(RULEBOOK.open(None, p) for p in printed)):
        assert [*map(again.rules, variant.modes)] == [*map(variant.rules, variant.modes)]
    assert changed_in(variant.rules("expert"), "captain") == {}


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"rats.sea-dog.suit": "clubs"}, "no hyphen"),
        ({"rats.mate.ability.jokers": 1}, 'the new Rat "mate" needs a suit'),
        ({"rats.hearts.suit": "clubs"}, "keeps its suit"),
        ({"rats.mate.suit": "stars"}, 'unknown suit "stars"'),
        ({"rats.hearts.abilty.jokers": 1}, 'did you mean "ability"'),
        ({"rats.hearts.ability.hiden_cards": 1}, 'did you mean "hidden_cards"'),
        ({"rats.hearts.ability.jokers": True}, "not a number"),
        ({"rats.hearts.ability.heart_action": -1}, "neither true nor false"),
        ({"rats.hearts.ability": 2}, "set one entry"),
        ({"rats.hearts": 2}, "name a part"),
        ({"rats.hearts.ability.jokers": 100}, "from -99 to 99"),
        ({"rats.hearts.reward.removed_ranks": 2}, "the deck is made once"),
        ({"rats.hearts.reward.starting_jokers": 1}, "used once"),
        ({"rats.hearts.reward.club_ability": False}, "cannot change between fights"),
        ({"rats.hearts.reward.hand_size": -3}, "order hearts-clubs, hand_size comes to 0"),
        (
            {"rats.hearts.ability.collective_size": 6},
            "diamonds-hearts, collective_size comes to 12",
        ),
        ({"rats.spades.ability.dealt_in_cards": 5}, "spades-clubs, the cards dealt in leave no"),
        ({"rats.spades.ability.face_up_cards": -4}, "spades-clubs, the Rat could hold only 4"),
        ({"removed_ranks": "K"}, "must stay"),
        ({"removed_ranks": "1"}, 'unknown rank "1"'),
        ({"rats_in_box": "hearts,captian", "rats.captain.suit": "s"}, 'did you mean "captain"'),
        ({"rats_in_box": "spades,captain", "rats.captain.suit": "s"}, "have only 1 suit"),
        ({f"rats.r{n}.suit": "clubs" for n in range(21)}, "25 Rats; the limit is 24"),
        (
            {"rats_to_beat": 4} | {f"rats.r{n}.suit": SUIT_NAMES[n % 4] for n in range(16)},
            "more orders than the limit",
        ),
        (
            {"rats.spades.reward.hand_size": 9, "rats.hearts.ability.face_up_cards": 15},
            "against hearts in the order spades-hearts, with 2 in the crew a round might not",
        ),
    ],
)
def test_rats_that_cannot_be_played_are_refused_with_the_reason(changes, reason):
    with pytest.raises(tripot.InputError, match=reason):
        rows(set=changes)


def test_two_rats_of_one_suit_never_meet_and_an_order_may_be_named():
    orders = [case.setup["order"] for case in cases("river-rats", rules=BOX)]
    assert len(orders) == 18
    assert not {"spades-captain", "captain-spades"} & set(orders)
    dog = {"rats.sea_dog.suit": "clubs", "rats_to_beat": 3}
    (case,) = cases("river-rats", rules=BOX, set=dog, order="Sea_Dog roi de cœur-captain")
    assert [case.labels[f"{n}_rat"] for n in ("first", "second", "third")] == [
        *("sea_dog", "hearts", "captain")
    ]
    for order, reason in (("captain-spades", "different suits"), ("any", "unknown Rat")):
        with pytest.raises(tripot.InputError, match=reason):
            cases("river-rats", rules=BOX, order=order)


def test_only_longer_games_have_labels_and_measures_for_later_rats():
    for length, labels in ((2, ("first_rat", "second_rat")), (3, ("second_rat", "third_rat"))):
        changes = {"rats_to_beat": length}
        assert GAME.tables_for(cases("river-rats", set=changes))["wins"].down[-2:] == labels
        measures = [row["measure"] for row in rows(set=changes, table="tallies")]
        assert ("third_rat_round_win_rate" in measures) == (length == 3)
    fought = rows(set={"rats_to_beat": 3}, table="rounds", by="mode")
    assert sum(row["rounds"] for row in fought) == rows(set=changes, by="mode")[0]["rounds"]
    assert [row["fought"] for row in fought] == ["first", "second", "third"]


def test_the_table_of_lengths_has_room_for_the_longest_game():
    limits = {"crew_debt_limit": 30, "rats.hearts.ability.crew_debt_limit": 69, "rats_to_beat": 4}
    options = {"order": "hearts-clubs-spades-diamonds", "strategy": "naive", "table": "lengths"}
    more = {"rats.hearts.ability.rat_debt_limit": 90, "rats.hearts.ability.lost_round_debt": 0}
    lengths = rows(set=limits | more, **options, games=200)
    assert lengths[-1]["rounds"] > 120
    assert sum(row["count"] for row in lengths) == 200


@pytest.mark.parametrize("strategy", ["heuristic", "learned", "search@worlds=4@guide=heuristic"])
def test_a_published_rat_written_out_under_another_name_gives_the_same_rows(strategy):
    copy = {"suit": "spades", "ability": {"face_down_cards": 1}, "reward": {"market_size": 1}}
    table = {"rats": {"copy": copy}, "rats_in_box": ["clubs", "diamonds", "hearts", "copy"]}
    options = {"strategy": strategy, "games": 3 if "search" in strategy else 30}
    published = json.dumps(rows(**options))
    assert json.dumps(rows(rules=table, **options)) == published.replace("spades", "copy")
    assert settings_of({"rats": {"spades": copy}}) == settings_of()


def test_one_more_hidden_card_for_every_rat_is_one_more_hidden_card():
    each = {"rats": {suit: {"ability": {"hidden_cards": +1}} for suit in SUIT_NAMES}}
    none = {f"{suit[:-1]}_ability": False for suit in SUIT_NAMES}
    options = {"strategy": "naive", "games": 2000}
    assert rows(rules=each, **options) == rows(set=none | {"hidden_cards": 3}, **options)
    assert rows(rules=each, **options) != rows(set=none, **options)


def test_a_hidden_rats_rules_change_no_game_that_ends_before_it():
    table = {"rats": {"mate": {"suit": "spades"}, "captain": CAPTAIN}}
    options = {"rules": table, "mode": "expert", "order": "clubs-mate,clubs-captain"}
    a, b = (counts_of(case, 300) for case in cases("river-rats", **options))
    unmet = a[:, GAME.counts.index("first_rat_beaten")] == 0
    assert unmet.sum() > 50
    assert np.array_equal(a[unmet], b[unmet])
    assert not np.array_equal(a, b)


def test_a_world_draws_evenly_among_the_orders_whose_kings_are_unseen():
    more = {"rats.captain.suit": "spades", "rats.mate.suit": "clubs", "rats_to_beat": 3}
    for market, expected in (("3c 3d 3h", 16), ("3c 3d Kd", 8)):
        scene, world = Scene(rats="Kh Ks Kc", market=market, **more), new(State)
        orders = {tuple(schedule(scene.settings, o)): o for o in fights_of(scene.settings).orders}
        drawn = Counter()
        for luck in range(4000):
            LOOP.imagine(struct_at(address_of(scene.game), View), scene.rules, luck, world)
            drawn[orders[tuple(world.fights)]] += 1
        assert len(drawn) == expected
        assert all(order[0] == "hearts" for order in drawn)
        assert all(near(times / 4000, 1 / expected, 4000) for times in drawn.values())


def test_a_fights_rules_lead_to_its_reward_and_to_the_rats_that_can_follow():
    settings = settings_of(BOX, rats_to_beat=3)
    rules = compile_rules(settings, ("clubs", "captain"))
    unaided, rewarded = rules_at(rules_at(rules.before).rewarded), rules_at(rules.rewarded)
    sizes = [(r.hidden_cards, r.market_size, r.hand_size) for r in (unaided, rules, rewarded)]
    assert sizes == [(1, 3, 3), (1, 2, 3), (1, 3, 4)]
    following = [rules_at(rules.next_fights, place) for place in range(rules.next_count)]
    assert [(r.suit, r.hidden_cards, r.rats_to_come) for r in following] == [(1, 1, 0), (2, 3, 0)]


def test_ablations_and_knobs_reach_a_designers_entries():
    settings = settings_of(BOX)
    ablations = GAME.ablations(settings)
    left = {
        name: changed_in(settings_of(BOX, **ablations[f"rats.captain.{name}"]), "captain")
        for name in ("ability", "ability.heart_action")
    }
    assert left == {"ability": {}, "ability.heart_action": {"market_size": 2}}
    knobs = GAME.knobs_for("orders", settings)
    assert knobs["rats.captain.ability.market_size"] == (-2, -1, 0)
    assert ("heart_ability_size" in knobs, "heart_reward_size" in knobs) == (False, True)
    assert GAME.knobs_for("orders", settings_of()) == GAME.knobs["orders"]


def test_the_rules_command_shows_what_each_fight_comes_to():
    notes = tripot.rules("river-rats", rules=BOX, mode="advanced").meta["notes"]
    assert "  hearts after captain: hidden_cards=5, hand_size=4." in notes


def test_a_record_keeps_its_kings_and_names_new_rats(tmp_path):
    (case,) = cases("river-rats", rules=BOX, order="captain-hearts")
    record = GAME.begin(case, 1, 0).play_out().record
    assert (record["rats"], record["rat_names"]) == (["Ks", "Kh"], ["captain", "hearts"])
    assert "rat_names" not in GAME.begin(cases("river-rats")[0], 1, 0).play_out().record
    spoilt = [
        record | {"rat_names": names} for names in (["spades", "hearts"], ["clubs", "hearts"])
    ]
    found = tripot.replay(write_records(tmp_path / "r.jsonl", record, *spoilt))
    assert not found.meta["passed"]
    assert "1 of 3" in str(found)
    assert "the Kings of clubs, hearts are not Ks Kh" in " ".join(str(found).split())
    del record["rat_names"]
    with pytest.raises(tripot.InputError, match="to tell spades from captain"):
        GAME.replay(record)


def test_odds_take_the_rules_of_a_fight():
    """The Rat beats three Queens with one of the two Aces left, and always with a wild card."""
    table = {"rats": {"captain": {"suit": "s", "ability": {"rat_has_wild": 1, "hidden_cards": -1}}}}
    options = {"rat": "Ks Ad Ac 9h 4d", "hand": "Qc Qd Qh 7c 5s", "set": {"removed_ranks": "2,3"}}
    plain = tripot.odds("river-rats", **options, hidden=1).rows[0]
    assert (plain["hands"], plain["count"]) == (52 - 8 - 10, 52 - 8 - 10 - 2)
    wild = tripot.odds("river-rats", **options, rules=table, against="captain").rows[0]
    assert (wild["hands"], wild["count"]) == (plain["hands"], 0)
    with pytest.raises(tripot.InputError, match="rat must hold Kh"):
        tripot.odds("river-rats", **options, rules=table, against="hearts-captain")
    with pytest.raises(tripot.InputError, match="4d cannot be in both rat and the removed ranks"):
        tripot.odds("river-rats", **options | {"set": {"removed_ranks": 4}})


POSITION = """
crew = ["spades", "clubs"]
rat = "captain"
beaten_rat = ["clubs", "hearts"]
rat_cards = "2c 2d 9s 9d 4h"
hidden = 0
prediction = "3s"
market = "3c 6h Td"
collective = "4s 5s 6s 7s"
hand = "Js 7h 7d"
crew_debt = 4
rat_debt = 4
[set]
rats_to_beat = 3
rats.captain.suit = "spades"
"""


@pytest.mark.parametrize(("short", "chance"), [("false", 0), ("true", 1)])
def test_advice_takes_a_position_against_a_third_rat(tmp_path, short, chance):
    """Three Kings give the Rat a full house, and the crew can make a flush."""
    text = POSITION + f"rats.captain.ability.flush_beats_full_house = {short}"
    (tmp_path / "p.toml").write_text(text)
    found = tripot.advise("river-rats", file=tmp_path / "p.toml", worlds=20, guide="heuristic")
    assert {row["move"]: row["win_chance"] for row in found.rows}["play Js"] == chance
    assert "The third Rat (captain) shows Ks Kh Kc" in found.meta["title"]


def test_the_guide_of_advice_plays_by_each_later_fights_rules(tmp_path):
    guide = tmp_path / "guide.py"
    guide.write_text(
        "def choose(view):\n"
        "    assert not view.rat_has_wild, f'{view.rats_to_come} Rats to come'\n"
        "    return view.moves[0]\n"
    )
    text = POSITION.replace('beaten_rat = ["clubs", "hearts"]', "").replace("beat = 3", "beat = 2")
    (tmp_path / "p.toml").write_text(text + "rats.captain.reward.rat_has_wild = true")
    with pytest.raises(tripot.RunError, match="0 Rats to come"):
        tripot.advise("river-rats", file=tmp_path / "p.toml", guide=f"{guide}@compiled=no")


KIT_CHECKS = """
from tripot.river_rats.kit import CLUBS, TWO_PAIR, Card

def choose(view):
    pair = [Card(14, 0), Card(14, 1)]
    assert min([card.rank for card in view.unseen()]) > 2
    if view.rat == CLUBS:
        assert view.least_winning_hand == TWO_PAIR and view.rats_to_come == 1
        assert view.win_chance(pair) == 0
    return view.moves[0]
"""


def test_the_kit_shows_the_fights_rules_and_weighs_by_them(tmp_path):
    (tmp_path / "checks.py").write_text(KIT_CHECKS)
    changes = {"rats.clubs.ability.least_winning_hand": "two-pair", "removed_ranks": 2}
    options = {"strategy": f"{tmp_path / 'checks.py'}@compiled=no", "order": "clubs-hearts"}
    assert rows(set=changes, **options, games=3)[0]["first_rat_rounds"] >= 3
    with pytest.raises(tripot.RunError, match="AssertionError"):
        rows(set={"removed_ranks": 2}, **options)


@pytest.mark.parametrize("strategy", ["heuristic", "search@guide=heuristic"])
@pytest.mark.parametrize(
    ("changes", "raises"),
    [
        ({}, True),
        ({"rat_has_wild": True}, False),
        ({"least_winning_hand": "quads"}, False),
        ({"flush_beats_full_house": True, "rat": "2d 4d 8d 9d Jd"}, False),
        ({"rat": "2d 4d 8d 9d Jd"}, True),
    ],
)
def test_a_full_house_is_raised_on_only_where_the_rules_let_it_win(strategy, changes, raises):
    options = {"rat": "Jc Jd 9s 9h 2c", "hidden": "", "hidden_cards": 0, "crew": "Ad As"} | changes
    scene = Scene(hands="5h 5d, 7c 7d", collective="6c 6d 6h 5c", prediction="Ac", **options)
    changes = {k: v for k, v in scene.settings.flat().items() if v != RULEBOOK.defaults.get(k)}
    (case,) = cases("river-rats", strategy=strategy, set=changes, order="hearts-spades")
    driver = Driver(case, 0)
    LOOP.prepare(driver.table, 0)
    driver.table.game = scene.do("take 3c, play 5h").game
    assert format_move(driver.choice()) == ("raise" if raises else "pass")


@pytest.mark.parametrize(("step", "warns"), [(1, False), (4, True)])
def test_learned_warns_only_of_a_rat_beyond_those_that_it_was_trained_on(step, warns):
    changes = {"rats.mate.suit": "clubs", "rats.mate.ability.lost_round_debt": step}
    result = tripot.simulate("river-rats", strategy="learned", set=changes, **RUN | {"games": 1})
    told = "not trained on these rules (on such a value of lost_round_debt)"
    assert any(told in each for each in result.meta["warnings"]) == warns


@pytest.mark.parametrize(
    ("order", "length", "fits"),
    [
        ("captain", 2, lambda rats: "captain" in rats),
        ("Hearts", 3, lambda rats: "hearts" in rats),
        ("captain-any", 2, lambda rats: rats[0] == "captain"),
        ("any-clubs-ANY", 3, lambda rats: rats[1] == "clubs"),
        ("any-any", 2, lambda rats: True),
        ("captain", 1, lambda rats: rats == ["captain"]),
    ],
)
def test_one_text_may_pick_several_orders(order, length, fits):
    def orders(**options):
        found = cases(
            "river-rats", rules=BOX, set={"rats_to_beat": length}, mode="normal", **options
        )
        return [case.setup["order"].split("-") for case in found]

    assert orders(order=order) == list(filter(fits, orders())) != []


@pytest.mark.parametrize(
    ("order", "reason"),
    [("captain-hearts", "must be 3 Rats"), ("captain-any-spades", "different suits")],
)
def test_an_order_that_no_game_has_is_refused(order, reason):
    with pytest.raises(tripot.InputError, match=reason):
        cases("river-rats", rules=BOX, set={"rats_to_beat": 3}, order=order)
