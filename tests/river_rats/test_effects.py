"""The settings that Rats are made of, and what happens between two fights."""

import itertools
import random

import pytest

from scenes import Scene
from tripot.river_rats.engine.fight_rules import compile_rules
from tripot.river_rats.engine.hands import beats, rat_strength, strength
from tripot.river_rats.engine.state import OVER, PLAYING
from tripot.river_rats.engine.threat import Threat, chance_against, weigh_rat
from tripot.river_rats.engine.view import rules_of
from tripot.river_rats.rules import RULEBOOK
from tripot_evaluators.cards import DECK, HAND_NAMES, HEARTS, cards_in, parse_cards
from tripot_evaluators.jit import kernel
from tripot_evaluators.jit.structs import Struct, scratch
from tripot_evaluators.poker import category, evaluate_many

TRIPS, QUEEN_HIGH, FLUSH, FULL_HOUSE = "Qc Qd Qh Tc", "Qc Td 7h 2s", "Qc Tc 9c 6c", "Qc Qd Qh 5h"
"""With the 5c."""
NO_EFFECTS = {"heart_ability": False, "heart_reward": False}


def showdown(collective=TRIPS, *, crew_debt=0, rat_debt=0, **scene):
    scene = Scene(collective=collective, **scene)
    scene.game.crew_debt, scene.game.rat_debt = crew_debt, rat_debt
    return scene.do("draw, play 5c, pass")


def next_fight(changes, **scene):
    """The Heart Rat is beaten, and the Spade Rat comes out."""
    return showdown(rat_debt=4, **{f"rats.{k}": v for k, v in changes.items()}, **scene)


def outcome(scene):
    last = scene.game.showdown
    return bool(last.won), HAND_NAMES[last.crew_hand], HAND_NAMES[last.rat_hand]


def win_round(scene):
    """Whatever was dealt: a straight flush, against a Rat with little more than its Kings."""
    game = scene.game
    game.rat_cards, game.hidden_count = rules_of(game).kings | parse_cards("2c 4d 6h"), 0
    game.collective, game.collective_count = parse_cards("Qd Jd Td 8d"), game.collective_size - 1
    game.hand, game.phase = parse_cards("9d"), PLAYING
    game.rat_debt = rules_of(game).rat_debt_limit - 1
    return scene.do("play 9d, pass")


def test_cards_are_dealt_into_the_collective_hand():
    scene = Scene(dealt_in_cards=2, opening="Qc 9d")
    assert (scene.cards("collective"), scene.game.collective_count) == ({"Qc", "9d"}, 2)


def test_the_first_cards_played_are_face_down_whatever_was_dealt_in():
    scene = Scene(dealt_in_cards=1, face_down_cards=2, opening="Qc")
    scene.do("draw, play 5c, draw, play 7c, draw, play 5d")
    assert (scene.cards("collective"), scene.game.collective_count) == ({"Qc", "5d"}, 4)


def test_a_lost_round_costs_its_extra_debt_and_a_won_one_does_not():
    assert showdown(QUEEN_HIGH, lost_round_debt=2, **NO_EFFECTS).game.crew_debt == 3
    won = showdown(lost_round_debt=2, **NO_EFFECTS).game
    assert (won.crew_debt, won.rat_debt) == (0, 1)


def test_debt_is_cleared_as_the_next_rat_comes_out():
    assert showdown(crew_debt=4, debt_cleared=3, **NO_EFFECTS).game.crew_debt == 4
    assert showdown(crew_debt=4, rat_debt=4, debt_cleared=3, **NO_EFFECTS).game.crew_debt == 1


def test_a_rats_wild_card_makes_its_highest_hand():
    rat = {"rat": "2c 4d 6h 9s Jd", "hidden": "3s 8c"}
    assert outcome(showdown(**rat)) == (True, "trips", "high-card")
    assert outcome(showdown(**rat, rat_has_wild=True)) == (False, "trips", "straight")


def test_a_rats_wild_card_can_be_neither_removed_nor_discarded():
    scene = Scene(rat_has_wild=True, joker_kind="remove", starting_jokers=1)
    assert not any("joker" in move for move in scene.moves())
    assert "joker" not in showdown(rat_has_wild=True).cards("discards")


@pytest.mark.parametrize(("least", "won"), [("pair", True), ("trips", True), ("straight", False)])
def test_the_crew_cannot_win_below_the_least_winning_hand(least, won):
    assert outcome(showdown(least_winning_hand=least)) == (won, "trips", "high-card")


def test_a_joker_reaches_the_least_winning_hand_before_it_meets_the_prediction():
    options = {"collective": "Qc Qd 9c 9h", "starting_jokers": 1, "predictions.A": "two-pair"}
    assert outcome(Scene(**options).do("joker"))[:2] == (True, "two-pair")
    assert outcome(Scene(**options, least_winning_hand="trips").do("joker"))[1] == "full-house"


@pytest.mark.parametrize("short", [False, True])
def test_a_flush_beats_a_full_house_only_where_the_rules_say_so(short):
    house = {"rat": "Jh Jc 4d 4s Jd", "flush_beats_full_house": short}
    flush = {"rat": "2d 4d 8d 9d Jd", "flush_beats_full_house": short}
    assert outcome(showdown(FLUSH, **house)) == (short, "flush", "full-house")
    assert outcome(showdown(FULL_HOUSE, **flush)) == (not short, "full-house", "flush")
    least = showdown(FULL_HOUSE, least_winning_hand="flush", flush_beats_full_house=short)
    assert least.game.showdown.won != short


def test_a_rat_with_a_flush_and_a_full_house_plays_the_higher():
    both = {"rat": "Jh Jc 4d 4h Jd", "hidden": "2h 8h"}
    assert outcome(showdown(**both))[2] == "full-house"
    assert outcome(showdown(**both, flush_beats_full_house=True))[2] == "flush"


def test_removed_ranks_are_out_of_the_deck_and_no_joker_becomes_one():
    options = {"collective": "8h 9d Jc Qc", "starting_jokers": 1}
    assert outcome(Scene(**options).do("joker"))[1] == "straight"
    scene = Scene(**options, removed_ranks="10")
    assert scene.game.deck_size == Scene(**options).game.deck_size - 4
    assert not set(scene.game.deck[: scene.game.deck_size]) & set(cards_in(parse_cards("Tc Th")))
    assert outcome(scene.do("joker"))[1] == "pair"


def test_with_one_rat_to_beat_the_first_is_the_last():
    game = showdown(rat_debt=4, rats_to_beat=1, rats="Kh").game
    assert (game.phase, game.counts.wins, game.counts.first_rat_beaten) == (OVER, 1, 1)


def test_beaten_kings_stay_and_rewards_add_up_but_debt_is_cleared_once():
    more = {"rats.hearts.reward.market_size": 1, "spade_ability": False, "crew_debt": 3}
    scene = showdown(rat_debt=4, rats_to_beat=4, rats="Kh Ks Kc Kd", **more)
    game = scene.game
    assert (game.crew_debt, len(scene.cards("market"))) == (2, 4)
    win_round(scene)
    assert (game.crew_debt, len(scene.cards("market")), game.hidden_count) == (2, 5, 4)
    assert {card for card in scene.cards("rat_cards") if "K" in card} == {"Kh", "Ks", "Kc"}
    assert win_round(scene).game.hidden_count == 1
    counts = win_round(scene).game.counts
    assert (game.phase, counts.wins, counts.second_rat_rounds) == (OVER, 1, 1)
    assert counts.later_rounds.tolist() == counts.later_rounds_won.tolist() == [1, 1]


def test_an_ability_holds_only_while_its_rat_is_fought():
    captain = {"rats.captain.suit": "hearts", "rats.captain.ability.heart_action": False}
    scene = Scene(rats="captain Kc", crew="Ac As", **captain)
    assert scene.do("take 3h, play 3h").moves() == {"pass"}
    assert rules_of(win_round(scene).game).action.all()


def test_a_hand_over_its_new_size_keeps_its_cards_and_draws_none():
    scene = next_fight({"spades.ability.hand_size": -2})
    assert scene.moves() == {"play 7c", "play 7d"}


def test_a_market_over_its_new_size_and_cap_is_not_cut_back():
    scene = next_fight({"spades.ability.market_cap": -5}, spade_ability_size=0)
    assert scene.cards("market") == {"3c", "3d", "3h"}
    assert scene.do("take 3c, play 3c").moves() == {"pass"}
    assert scene.cards("market") == {"3d", "3h"}


def test_the_market_is_topped_up_when_an_ability_that_shrank_it_ends():
    scene = next_fight({"hearts.ability.market_size": -1}, market="3c 3d")
    assert len(scene.cards("market")) == 3


@pytest.mark.parametrize(("debt", "lost"), [(3, False), (4, True)])
def test_a_crew_at_its_new_debt_limit_loses_at_once(debt, lost):
    game = next_fight({"spades.ability.crew_debt_limit": -2}, crew_debt=debt).game
    assert (game.phase == OVER, game.counts.wins, game.beaten_rat) == (lost, 0, HEARTS)


@pytest.mark.parametrize(("step", "locked"), [(1, 2), (-1, 0), (-2, 0)])
def test_a_change_in_jokers_is_one_in_the_locked_ones(step, locked):
    game = next_fight({"hearts.reward.jokers": step}, starting_jokers=1).game
    assert (game.jokers, game.locked_jokers) == (1, locked)


def test_hands_are_shown_as_soon_as_a_reward_opens_them():
    assert next_fight({}).game.known[0] == 0
    game = next_fight({"hearts.reward.open_hands": True}).game
    assert game.known[0] == game.hands[0] != 0


class Sample(Struct):
    threat: Threat
    luck: int


@kernel
def both_ways(rules, shown, crew):
    """With no hidden card, every sampled hand is the same."""
    sample = scratch(Sample)
    sample.luck, value = 0, strength(crew, rules)
    weigh_rat(sample.threat, rules, shown, 0, DECK & ~shown, sample)
    rat = rat_strength(shown, rules)
    return chance_against(sample.threat, value), beats(value, rat, rules), value, rat


def best_of_all_fives(cards, wilds, short):
    """By brute force: the category's place in the order, and the value."""
    hands = [[*cards, wild] for wild in wilds if wild not in cards] or [cards]
    fives = {sum(1 << c for c in five) for h in hands for five in itertools.combinations(h, 5)}
    values = evaluate_many(list(fives))
    places = [{5: 6, 6: 5}.get(kind, kind) if short else kind for kind in category(values)]
    return max(zip(places, values.tolist(), strict=True))


@pytest.mark.parametrize("wild", [False, True])
@pytest.mark.parametrize("short", [False, True])
@pytest.mark.parametrize("least", ["high-card", "full-house"])
def test_showdowns_and_the_strategies_samples_agree_with_brute_force(wild, short, least):
    changes = {"rat_has_wild": wild, "flush_beats_full_house": short, "least_winning_hand": least}
    settings = RULEBOOK.build(changes | {"removed_ranks": "2..5"})
    rules, chooser, wins = compile_rules(settings), random.Random(1), 0
    deck, floor = cards_in(rules.deck), 0 if least == "high-card" else 5 if short else 6
    for _ in range(60):
        rat, crew = chooser.sample(deck, chooser.randint(5, 8)), chooser.sample(deck, 10)
        masks = [sum(1 << card for card in cards) for cards in (rat, crew)]
        chance, won, value, rat_value = both_ways(rules, *masks)
        ours, theirs = (
            best_of_all_fives(crew, [], short),
            best_of_all_fives(rat, deck * wild, short),
        )
        assert (value, rat_value) == (ours[1], theirs[1])
        assert won == (ours > theirs and ours[0] >= floor)
        assert chance == won or value >> 16 == rat_value >> 16
        wins += won
    assert 5 < wins < 58
