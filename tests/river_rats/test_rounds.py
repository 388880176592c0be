import pytest

from scenes import Scene
from tripot.river_rats.engine.state import CREW_PILE, OVER, PUSHING, RAT_PILE, STAKE_PILE
from tripot_evaluators.cards import HAND_NAMES

WINNING, LOSING = "Qc Qd Qh Tc", "Qc Td 7h 2s"
"""With the 5c: trips, and Queen high."""
FOUR_HIDDEN = "3s 8c 2d 2h"


def showdown(collective=WINNING, *, crew_debt=0, rat_debt=0, **scene):
    scene = Scene(collective=collective, **scene)
    scene.game.crew_debt, scene.game.rat_debt = crew_debt, rat_debt
    return scene.do("draw, play 5c, pass")


def crew_hand(scene):
    return HAND_NAMES[scene.game.showdown.crew_hand]


def test_the_showdown_waits_for_the_fifth_cards_action():
    scene = Scene(collective=WINNING).do("take 3h, play 3h")
    assert scene.game.showdowns == 0
    assert scene.do("raise").game.rat_debt == 2


def test_the_stake_joins_the_losers_debt():
    won, lost = showdown().game, showdown(LOSING, mode="intro").game
    assert (won.crew_debt, won.rat_debt, lost.crew_debt, lost.rat_debt) == (0, 1, 1, 0)


def test_the_rat_holds_its_king_and_its_hidden_cards():
    assert not showdown(hidden="Kc Kd").game.showdown.won


def test_rat_wins_a_perfect_tie():
    tie = {"collective": "6c 7h 8h 9h", "hidden": "5s 8c", "rat": "2c 7s 6h 9s Jd"}
    assert not showdown(**tie).game.showdown.won
    assert showdown(**tie, rat_wins_ties=False).game.showdown.won


def test_the_round_is_discarded_but_hands_and_the_market_stay_and_the_cycle_runs_on():
    scene = showdown()
    assert scene.cards("discards") == {
        *WINNING.split(),
        *["5c", "2c", "4d", "6h", "9s", "Jd", "3s", "8c", "Ad"],
    }
    assert (scene.cards("market"), scene.cards("hand")) == ({"3c", "3d", "3h"}, {"7c", "7d"})


def test_the_crew_loses_at_five_debt():
    game = showdown(LOSING, crew_debt=4, mode="intro").game
    assert (game.phase, game.counts.wins) == (OVER, 0)


def test_the_second_rat_starts_with_no_debt_and_holds_the_beaten_king():
    scene = showdown(rat_debt=4, crew_debt=3, mode="intro", opening_stake=2)
    assert (scene.game.rat_debt, scene.game.crew_debt) == (0, 3)
    assert {"Kh", "Ks"} <= scene.cards("rat_cards")


def test_beating_the_second_rat_at_its_own_limit_wins():
    then = "2d 2h 4h 6s 9d Js 4s 8d Ac"
    scene = showdown(rat_debt=4, mode="intro", second_rat_debt_limit=1, then=then)
    scene.collect("Td Th Ts 7h")
    game = scene.do("draw, play 7c, pass").game
    assert (game.phase, game.counts.wins) == (OVER, 1)


@pytest.mark.parametrize(
    ("prediction", "collective", "met"),
    [
        ("2d", "6d 7h 8h 9h", True),
        ("5h", "6c 7s 8d Th", False),
        ("6d", "Qc Tc 9c 4c", True),
        ("9d", "Qc Qd Qh 5h", False),
        ("Td", "Qc Qd Qh 5h", True),
        ("Qs", "Tc Td Th Ts", False),
        ("Kd", "Tc Td Th Ts", True),
        ("Ad", "Qc Tc 9c 4c", False),
    ],
)
def test_a_prediction_asks_for_exactly_its_pattern(prediction, collective, met):
    game = showdown(collective, prediction=prediction).game
    assert (game.jokers, game.locked_jokers) == (met, 2 - met)


@pytest.mark.parametrize("prediction", ["2d", "6c", "Ad"])
def test_a_straight_flush_is_also_a_straight_and_a_flush(prediction):
    scene = Scene(collective="6d 7d 8d 9d", hands="5c 5d, 7c 7s", prediction=prediction)
    assert scene.do("draw, play 5d, pass").game.jokers == 1


def test_a_joker_is_earned_whoever_wins_but_only_if_one_is_locked():
    lost = {"collective": "6d 7h 8h 9h", "prediction": "2d", "rat": "Jc Jd Js 9s 9d"}
    game = showdown(**lost).game
    assert (game.showdown.won, game.jokers) == (False, 1)
    assert showdown(**lost, starting_jokers=2).game.jokers == 2


def test_the_club_rat_hides_two_more_and_its_reward_is_one_fewer():
    club = {"rats": "Kc Kh", "hidden": FOUR_HIDDEN}
    assert Scene(**club).game.hidden_count == 4
    assert showdown("Qc Qd Qh Qs", rat_debt=4, **club).game.hidden_count == 1


def test_hidden_cards_never_go_below_zero():
    game = showdown(rat_debt=4, rats="Kc Kh", hidden_cards=0).game
    assert (game.beaten_rat, game.hidden_count) == (0, 0)


def test_the_diamond_rat_opens_the_hand_and_takes_nobodys_turn():
    scene = Scene(rats="Kd Kh", opening="Th")
    assert (scene.cards("collective"), scene.game.seat, scene.game.stake) == ({"Th"}, 0, 1)


def test_the_diamond_reward_is_a_hand_of_six_with_no_stopping_at_five():
    scene = showdown(
        "Qc Qd Qh", rats="Kd Kh", opening="Tc", rat_debt=4, then="2d 2h 4h 6s 9d Js 4s 8d Ac"
    )
    scene.collect("Td Th Ts 7h")
    assert scene.do("draw, play 7c, pass").game.showdowns == 1
    assert scene.do("draw, play 5d, pass").game.showdowns == 2


def test_the_heart_rat_makes_a_lost_round_cost_one_more():
    assert showdown(LOSING).game.crew_debt == 2


@pytest.mark.parametrize(("before", "after"), [(3, 2), (0, 0)])
def test_the_heart_reward_clears_one_debt_if_there_is_any(before, after):
    assert showdown(rat_debt=4, crew_debt=before).game.crew_debt == after


def test_the_spade_rat_has_the_first_card_face_down_with_no_action_or_joker_before_it():
    scene = Scene(rats="Ks Kh", starting_jokers=1)
    assert "joker" not in scene.moves()
    scene.do("draw, play 5c")
    assert (scene.game.seat, scene.cards("collective"), scene.game.known_face_down) == (1, set(), 0)
    scene.collect("5h 5s Qh")
    assert crew_hand(scene.do("draw, play 7c, pass")) == "trips"


def test_the_spade_reward_grows_the_market_at_once():
    scene = Scene(rats="Ks Kh", collective=WINNING)
    scene.game.rat_debt = 4
    assert len(scene.do("draw, play 5c, pass").cards("market")) == 4


def test_intro_has_no_abilities_and_no_rewards():
    assert Scene(mode="intro", rats="Kc Kh").game.hidden_count == 2
    assert showdown(mode="intro", rat_debt=4, crew_debt=2).game.crew_debt == 2


def test_a_wild_joker_is_a_whole_turn_and_there_is_one_at_most():
    assert "joker" not in Scene(starting_jokers=2).do("draw").moves()
    scene = Scene(starting_jokers=2).do("joker")
    assert (scene.game.seat, scene.game.jokers, scene.game.collective_count) == (1, 1, 1)
    assert "joker" not in scene.moves()


def wild(collective, **scene):
    return Scene(collective=collective, starting_jokers=1, **scene).do("joker")


def test_a_wild_joker_may_be_a_card_that_lies_elsewhere():
    assert crew_hand(wild("7s 8s Ts Js")) == "straight-flush"


def test_a_wild_joker_wins_first_then_meets_the_prediction_then_is_highest():
    modest = wild("Qc Qd Qh Tc", prediction="Td")
    assert (crew_hand(modest), modest.game.jokers) == ("full-house", 1)
    pressed = wild("Qc Qd Qh Tc", prediction="Td", rat="Kc Kd 2c 2d 9s")
    assert (crew_hand(pressed), pressed.game.jokers) == ("quads", 0)


def test_a_removing_joker_discards_a_rat_card_for_two_hidden_ones():
    scene = Scene(mode="advanced", hidden="3s 8c 2d", starting_jokers=2)
    assert "remove Kh" not in scene.moves()
    game = scene.do("remove Jd").game
    assert (game.hidden_count, game.seat, game.collective_count) == (5, 1, 0)
    assert scene.do("remove hidden").cards("discards") == {"Jd"}
    assert (game.hidden_count, scene.cards("unseen_discards")) == (6, {"3s"})


def pushing(then, **scene):
    return showdown(
        LOSING, mode="expert", hidden=FOUR_HIDDEN, starting_jokers=2, then=f"4s {then}", **scene
    )


def test_the_player_who_completed_the_hand_may_push_with_one_joker():
    scene = pushing("Qd Qs")
    assert (scene.game.phase, scene.game.seat, scene.game.hidden_count) == (PUSHING, 0, 4)
    scene.do("push, push, pass")
    assert (crew_hand(scene), scene.game.showdown.won, scene.game.jokers) == ("trips", True, 1)


def test_a_bust_discards_the_pushed_cards_costs_a_debt_and_the_showdown_goes_on():
    scene = pushing("Qd Qh").do("push, push")
    assert (crew_hand(scene), scene.game.crew_debt) == ("high-card", 3)


def test_a_bust_that_ends_the_game_leaves_no_showdown():
    game = pushing("Qh", crew_debt=4).do("push").game
    assert (game.phase, game.showdowns) == (OVER, 0)


def test_with_a_plain_deck_debt_is_cards_that_stay_out_of_play():
    scene = Scene(edition="plain-deck", collective=LOSING).do("take 3h, play 3h")
    assert scene.game.debt_counts[STAKE_PILE] == 1
    assert scene.do("raise").game.debt_counts[CREW_PILE] == scene.game.crew_debt == 3
    assert "Ad" not in scene.cards("discards")


def test_a_beaten_rats_debt_cards_are_discarded():
    scene = showdown(edition="plain-deck", rat_debt=4)
    assert "Ad" in scene.cards("discards")
    assert scene.game.debt_counts[RAT_PILE] == 0


def test_with_a_plain_deck_flushes_compare_their_top_card_only():
    flushes = {"collective": "Qc Tc 9c 4c", "rat": "Qd 2d 4d 6d 8d"}
    assert showdown(**flushes).game.showdown.won
    assert not showdown(**flushes, edition="plain-deck").game.showdown.won


def test_with_a_plain_deck_the_wild_joker_is_chosen_twice():
    scene = wild("Qc Qd Qh Tc", prediction="Td", edition="plain-deck")
    assert (crew_hand(scene), scene.game.jokers) == ("quads", 1)
