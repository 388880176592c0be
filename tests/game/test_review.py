"""Hints and reviews, against Ruskof's exact chances."""

import pytest

import tripot
from tripot.api.playing import PlayOptions, deal
from tripot.game.play.review import MOST_POSITIONS, Choice, Review, hint


def exact_chances(match):
    """Of not paying, after each move of a leader."""
    state = match.state
    tokens = [int(state.tokens[seat]) for seat in (match.seat, 1 - match.seat)]
    dice, throws = match.scene(0)["dice"], int(state.throws)
    rows = tripot.advise("ruskof", tokens=tokens, dice=dice, throws=throws).rows
    return {row["move"]: 1 - row["loss_chance"] for row in rows}


@pytest.fixture(scope="module")
def game():
    """The choices of a poor player who leads, with their exact chances and the hints given."""
    options = {"seats": "solver,random", "seed": 6}
    match, choices, exact, hints = deal("ruskof", PlayOptions.of(options))[0], [], {}, {}
    odds = match.odds("solver")
    while not match.is_over:
        move = match.bots_move()
        if len(match.legal()) > 1 and match.seat == match.state.leader == 1:
            choices.append(choice := Choice.of(match, move))
            exact[choice.step], hints[choice.step] = exact_chances(match), hint(choice, odds)
        match.make(move)
    assert len(choices) >= 3
    return choices, odds, exact, hints


def test_a_hint_gives_each_move_its_true_chance(game):
    _, _, exact, hints = game
    for step, rows in hints.items():
        for row in rows:
            assert abs(row["chance"] - exact[step][row["move"]]) <= row["high"] - row["low"]
        best = max(exact[step], key=exact[step].get)
        assert best in [row["move"] for row in rows if row["close"]]


def test_a_review_finds_what_a_move_truly_cost(game):
    choices, odds, exact, _ = game
    review = Review(choices, odds, 1, [1])
    shares = list(review.work())
    assert shares == sorted(shares)
    for point, choice in zip(review.chart, choices, strict=True):
        truth = exact[choice.step][choice.names[choice.made]]
        assert abs(point["chance"] - truth) <= point["high"] - point["low"]
    assert not review.costliest[0]["close"]
    for row in review.costliest:
        chances = exact[row["step"]]
        assert row["low"] <= chances[row["better"]] - chances[row["move"]] <= row["high"]


def test_no_move_of_a_perfect_player_is_called_costly(game):
    choices, odds, exact, _ = game
    perfect = [
        choice._replace(made=max(choice.names, key=lambda m: exact[choice.step][choice.names[m]]))
        for choice in choices
    ]
    review = Review(perfect, odds, 1, [1])
    list(review.work())
    assert len(review.chart) == len(choices)
    assert review.costliest == []


@pytest.mark.parametrize(
    ("length", "place"),
    [(10, 7), (161, 151), *(pytest.param(700, n, marks=pytest.mark.slow) for n in (1, 699))],
)
def test_a_blunder_that_is_planted_in_a_game_of_any_length_is_found(game, length, place):
    choices, odds, exact, _ = game

    def made(choice, pick):
        return choice._replace(
            made=pick(choice.names, key=lambda m: exact[choice.step][choice.names[m]])
        )

    costliest = max(
        choices, key=lambda c: max(exact[c.step].values()) - min(exact[c.step].values())
    )
    played = [made(choices[step % len(choices)], max) for step in range(length)]
    played[place] = made(costliest, min)
    review = Review([each._replace(step=step) for step, each in enumerate(played)], odds, 1, [1])
    list(review.work())
    assert [row["step"] for row in review.costliest] == [place]


@pytest.mark.slow
def test_the_costliest_move_of_a_long_game_of_river_rats_is_found():
    match, choices = deal("river-rats", PlayOptions.of({"seed": 5, "players": 3}))[0], []
    while not match.is_over:
        move = match.bots_move()
        choices += [Choice.of(match, move)] * (len(match.legal()) > 1)
        match.make(move)
    review = Review(choices, match.odds(), 0, [0, 1, 2])
    list(review.work())
    assert len(choices) > MOST_POSITIONS
    assert review.costliest[0]["step"] + 1 == 151
