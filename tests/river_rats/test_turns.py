import pytest

from scenes import Scene
from tripot.river_rats.engine.state import FILLING, PLAYING


def test_set_up_deals_hands_then_the_market_then_the_round():
    scene = Scene()
    assert scene.cards("hand") == {"5c", "5d"}
    assert scene.cards("market") == {"3c", "3d", "3h"}
    assert scene.cards("rat_cards") == {"Kh", "2c", "4d", "6h", "9s", "Jd"}
    game = scene.game
    assert (game.hidden_count, game.stake, game.jokers, game.locked_jokers) == (2, 1, 0, 2)


def test_the_crews_aces_and_the_rats_stay_out_of_the_deck():
    assert Scene().game.deck_size == 52 - 4 - 15


def test_the_hand_is_filled_from_the_deck_or_the_market():
    assert Scene().moves() == {"draw", "take 3c", "take 3d", "take 3h"}
    assert Scene(then="Qh").do("draw").moves() == {"play 5c", "play 5d", "play Qh"}


def test_the_market_is_topped_up_at_once():
    assert Scene(then="Qh").do("take 3c").cards("market") == {"3d", "3h", "Qh"}


def test_a_larger_market_is_neither_topped_up_nor_trimmed():
    scene = Scene(then="Qh").do("draw, play 5c, offer 5d")
    assert len(scene.cards("market")) == 4
    assert scene.do("take 5d").cards("market") == {"3c", "3d", "3h"}


def test_an_action_may_be_passed_and_turns_go_round():
    scene = Scene().do("draw, play 5c, pass")
    assert (scene.game.seat, scene.cards("hand")) == (1, {"7c", "7d"})
    assert scene.do("draw, play 7c, pass").game.seat == 0


def test_clubs_put_one_card_from_the_hand_in_the_market():
    scene = Scene(then="Qh").do("draw, play 5c")
    assert scene.moves() == {"pass", "offer 5d", "offer Qh"}
    assert "Qh" in scene.do("offer Qh").cards("market")
    assert scene.game.seat == 1


def test_clubs_alone_deal_a_card_to_the_market():
    scene = Scene("5c 5d", crew="Ah", then="Qh Qd").do("draw, play 5c")
    assert scene.moves() == {"pass", "stock"}
    assert "Qd" in scene.do("stock").cards("market")


def test_clubs_cannot_add_to_a_full_market():
    assert Scene(market_cap=3).do("draw, play 5c").moves() == {"pass"}


def test_the_ace_of_clubs_puts_up_to_two():
    scene = Scene(crew="Ac As", then="Qh").do("draw, play 5c, offer Qh")
    assert scene.moves() == {"pass", "offer 5d"}
    assert scene.do("offer 5d").game.seat == 1


def test_diamonds_swap_with_the_hand_but_not_the_card_just_played():
    scene = Scene(collective="Tc", then="Qh").do("draw, play 5d")
    assert scene.moves() == {"pass", "swap Tc 5c", "swap Tc Qh"}
    assert scene.do("swap Tc Qh").cards("collective") == {"5d", "Qh"}
    assert (scene.game.seat, scene.game.stake) == (1, 1)


def test_the_ace_of_diamonds_may_swap_with_the_market_instead():
    scene = Scene(crew="Ad As", prediction="Ac", collective="Tc").do("draw, play 5d")
    assert {"swap Tc 5c", "swap Tc 3h"} <= scene.moves()
    assert scene.do("swap Tc 3h").cards("market") == {"3c", "3d", "Tc"}


def test_a_swap_cannot_take_out_a_joker_or_a_face_down_card():
    scene = Scene(rats="Ks Kh", starting_jokers=1).do("draw, play 5c, joker")
    assert scene.do("draw, play 5d").moves() == {"pass"}


def test_hearts_add_one_debt_to_the_stake():
    scene = Scene(crew="Ac As").do("take 3h, play 3h")
    assert scene.moves() == {"pass", "raise"}
    assert scene.do("raise").game.stake == 2


def test_the_ace_of_hearts_turns_up_the_earliest_hidden_card_then_may_raise():
    scene = Scene().do("take 3h, play 3h, peek")
    assert "3s" in scene.cards("rat_cards")
    assert (scene.game.hidden_count, scene.moves()) == (1, {"pass", "raise"})


def test_with_no_hidden_card_there_is_nothing_to_turn_up():
    assert Scene(hidden="", hidden_cards=0).do("take 3h, play 3h").moves() == {"pass", "raise"}


def test_spades_discard_one_card_from_the_hand_or_the_market():
    scene = Scene(then="Qs Qh").do("draw, play Qs")
    assert scene.moves() == {"pass", *(f"discard {c}" for c in ("5c", "5d", "3c", "3d", "3h"))}
    assert scene.do("discard 3c").cards("market") == {"3d", "3h", "Qh"}
    assert (scene.game.seat, scene.cards("discards")) == (1, {"3c"})


def test_the_ace_of_spades_discards_any_of_the_cards_that_were_there():
    scene = Scene(crew="As Ah", then="Qs Qh Qd").do("draw, play Qs, discard 3c, discard 5c")
    assert scene.moves() == {"pass", "discard 5d", "discard 3d", "discard 3h"}


@pytest.mark.parametrize(("crew", "card"), [("Ah As", "3h"), ("Ac As", "3c")])
def test_intro_has_no_ace_powers(crew, card):
    scene = Scene(mode="intro", crew=crew).do(f"take {card}, play {card}")
    assert "peek" not in scene.moves()
    assert scene.do("raise" if card == "3h" else "offer 5c").game.seat == 1


def test_an_empty_deck_is_made_again_from_the_discards():
    scene = Scene(then="Qs").do("draw, play Qs, discard 5c")
    scene.game.deck_size = 0
    assert "5c" in scene.do("draw").cards("hand")
    assert scene.cards("discards") == set()


def test_with_no_card_to_deal_a_player_fills_from_the_market_as_far_as_it_goes():
    scene = Scene("", market="3c", market_size=1, starting_hand_gap=3)
    scene.game.deck_size = 0
    assert (scene.game.phase, scene.moves()) == (FILLING, {"take 3c"})
    assert (scene.do("take 3c").game.phase, scene.cards("market")) == (PLAYING, set())


def test_others_know_a_card_taken_in_the_open_and_no_other():
    scene = Scene().do("take 3h, play 5c, pass")
    assert scene.game.known[0] == Scene(market="3h", market_size=1).game.market
