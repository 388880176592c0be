import pytest
from hypothesis import given
from hypothesis import strategies as st

from tripot_evaluators.cards import format_cards, parse_cards

NAMES = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"] + ["joker"]


@pytest.mark.parametrize(
    "text",
    ["10h, AS, 2C, Joker", "thas2cjoker", "T♥ A♠ 2♣ JOKER", "10♥️A♠️2♣️🃏", " 10 ♡;a♤\t2♧ joker\n"],
)
def test_cards_are_read_as_people_type_them(text):
    assert format_cards(parse_cards(text)) == "As Th 2c joker"


@pytest.mark.parametrize(
    ("text", "named"),
    [("Ah 1h", "1h"), ("Ah Kx 2c", "Kx"), ("Th 10H", "Th"), ("joker joker", "joker"), ("Ah7", "7")],
)
def test_an_unknown_or_repeated_card_is_named(text, named):
    with pytest.raises(ValueError, match=f'"{named}"'):
        parse_cards(text)


@given(st.lists(st.sampled_from(NAMES), unique=True), st.sampled_from(["", " ", ",", ", "]))
def test_any_cards_come_back_from_their_mask(names, gap):
    assert sorted(format_cards(parse_cards(gap.join(names))).split()) == sorted(names)


@pytest.mark.parametrize(
    "text",
    [
        "A♣ R♥ D♦ V♠ 10♠",
        "a♣r♥️d♦v♠10♠",
        "As de trèfle, Roi de Cœur, dame de carreau, valet de pique, 10 de pique",
        "as trefle R COEUR D carreaux V-de-pique 10 piques",
        "ace of clubs king of hearts Q diamonds jack of spades Ts",
    ],
)
def test_cards_are_read_in_french_and_in_words(text):
    assert format_cards(parse_cards(text)) == "Ac Kh Qd Js Ts"


def test_as_alone_is_the_ace_of_spades():
    assert format_cards(parse_cards("As D♦ Kd V♣")) == "As Kd Qd Jc"


@pytest.mark.parametrize("text", ["Rc", "Dd", "Vs", "roi"])
def test_a_french_rank_needs_a_symbol_or_a_word(text):
    with pytest.raises(ValueError, match=f'"{text}".*R♥'):
        parse_cards(text)
