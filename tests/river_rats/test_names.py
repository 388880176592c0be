import pytest

from support import cases
from tripot.config.errors import InputError
from tripot.river_rats.rules import RULEBOOK


@pytest.mark.parametrize(
    ("order", "crew"),
    [
        ("cœur-pique", "trèfle,carreau"),
        ("COEUR piques", "trefle,Carreaux"),
        ("R♥-R♠", "A♣,A♦"),
        ("roi de cœur-roi de pique", "as de trèfle,ace of diamonds"),
        ("Kh-♠", "c,diamond"),
    ],
)
def test_suits_are_read_in_french_and_as_cards(order, crew):
    (case,) = cases("river-rats", order=order, crew=crew, mode="avancé")
    assert case.setup == {"order": "hearts-spades", "crew": "clubs,diamonds"}
    assert case.labels["mode"] == "advanced"


def test_a_rat_is_a_king():
    with pytest.raises(InputError, match='unknown suit "d♥"'):
        cases("river-rats", order="D♥-R♠")


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("Four of a kind", "quads"),
        ("three of a kind", "trips"),
        ("carré", "quads"),
        ("brelan", "trips"),
        ("quinte", "straight"),
        ("couleur", "flush"),
        ("full", "full-house"),
        ("double paire", "two-pair"),
        ("quinte flush", "straight-flush"),
    ],
)
def test_patterns_have_their_usual_names(name, pattern):
    rules = RULEBOOK.open().changed({"predictions.V": name, "predictions.10": name}).rules()
    assert (rules.predictions["J"], rules.predictions["T"]) == (pattern, pattern)
