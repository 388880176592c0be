"""The other players are told no more of a move than the open table bears out."""

import re

import pytest

from tripot.api.playing import PlayOptions, deal
from tripot.game.play.match import ONLOOKER

GAME = """from tripot.kit import *
PLAYERS = 2
BURY = move_kinds("bury {card}")
class State:
    deck = face_down()
    hands = hands()
    row = [1, 2] * 4
    dial = hidden_dice(sides=2, owned=False)
def start(game):
    game.dial.add(1)
    for card in range(40):
        game.deck.add(1 + card % 2)
    game.shuffle(game.deck)
    for hand in game.hands:
        for card in (1, 2) * 5:
            hand.add(card)
def moves(game):
    return [Move(BURY, card) for card in game.hands[game.seat]]
def play(game, move):
    EFFECT
    game.next_player()
def outcome(game):
    if game.moves_made == 8:
        return DRAW
"""
TAKEN = "game.hands[game.seat].remove(move.value); "


def told(tmp_path, text):
    (tmp_path / "g.py").write_text(text)
    options = PlayOptions.of({"seats": "human,human", "seed": 1})
    match, _ = deal(f"{tmp_path / 'g.py'}@compiled=no", options)
    while not match.is_over:
        match.make(match.legal()[len(match.made) // 3 % len(match.legal())])
    moves = (event["text"] for event in match.log(ONLOOKER) if event["kind"] == "move")
    return {re.sub(r"Player \d: ", "", move) for move in moves}


@pytest.mark.parametrize("hand", ["(1, 2) * 5", "(1,) * 5"])
@pytest.mark.parametrize("effect", ["game.row.add(game.deck.draw())", "game.row.add(game.roll(2))"])
def test_a_card_is_not_named_because_an_equal_one_turns_up(tmp_path, hand, effect):
    text = GAME.replace("EFFECT", TAKEN + effect).replace("(1, 2) * 5", hand)
    assert told(tmp_path, text) == {"bury a card"}


def test_a_card_is_not_named_because_an_equal_one_leaves_an_open_pile(tmp_path):
    assert told(tmp_path, GAME.replace("EFFECT", TAKEN + "game.row.draw()")) == {"bury a card"}


def test_a_secret_number_is_not_named_because_it_stays_as_it_was(tmp_path):
    text = GAME.replace("EFFECT", "game.dial[0] = move.value").replace("{card}", "{}")
    assert told(tmp_path, text) == {"bury ?"}


def test_a_card_that_is_laid_open_is_named_whatever_else_turns_up(tmp_path):
    effect = TAKEN + "game.row.add(move.value); game.row.add(game.deck.draw())"
    assert told(tmp_path, GAME.replace("EFFECT", effect)) == {"bury 1", "bury 2"}
