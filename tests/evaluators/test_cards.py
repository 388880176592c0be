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
