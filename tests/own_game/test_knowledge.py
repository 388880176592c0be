"""Who knows what: kept by the engine, and heeded by views, imagined worlds and scenes."""
# ruff: noqa: E501

import textwrap
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tripot
from support import SAMPLES, cases, near
from tripot.game.play.match import ONLOOKER
from tripot.own_game.engine.entries import LOOP, State
from tripot.own_game.language.declarations import Cards
from tripot.own_game.language.layout import Position
from tripot.own_game.language.piles import Piles
from tripot.own_game.language.together import FIRST_CHOICE
from tripot.own_game.play.scenes import Scene
from tripot_evaluators.jit.structs import address_of, new, struct_at

HANABI = str(SAMPLES / "fireworks.py")
HEAD = """from tripot.kit import *
from tripot.kit import choose_together, hint, secret_move, secret_number, show
"""
ONE_MOVE = """PLAYERS = 3
GO, NAME, TUCK = move_kinds("go", "name {card}", secret_move("tuck {card}"))
class State:
    deck = face_down()
    hand = hands()
    market = [7, 8]
    bid = secret_number(0, 9)
def start(game):
    for card in (11, 12, 13):
        game.deck.add(card)
    for seat in range(3):
        game.hand[seat].add(2 * seat + 1)
        game.hand[seat].add(2 * seat + 2)
def moves(game):
    return [Move(GO), Move(NAME, 1), Move(TUCK, 1)]
def outcome(game):
    return DRAW if game.moves_made == 2 else None
def play(game, move):
    deck, (a, b, c), market = game.deck, list(game.hand), game.market
"""


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def dealt(game, seats, seed=1):
    (case,) = cases(game, seats=["random"] * seats)
    match = case.game.begin(case, seed, 0)
    match.seats = ["human"] * seats
    return match


def after(code, move="go"):
    Path("g.py").write_text(HEAD + ONE_MOVE + textwrap.indent(code, "    "))
    match = dealt("g.py@compiled=no", 3)
    match.make(match.read_move(move))
    return match


def seen(match, part):
    """By each seat."""
    return [Scene(match.stepper, seat).lines[part] for seat in range(3)]


@pytest.mark.parametrize(
    ("code", "part", "wanted"),
    [
        ("show(deck, place=-1, to=1)", "deck", ["3 hidden", "2 hidden, 13", "3 hidden"]),
        ("show(deck, place=0)", "deck", ["11, 2 hidden"] * 3),
        ("show(deck, to=1); a.add(deck.draw())", "hand of player 1", ["1, 2, 13", "2 hidden, 13", "3 hidden"]),
        ("show(deck); game.shuffle(deck)", "deck", ["3 hidden"] * 3),
        ("a.add(market.draw())", "hand of player 1", ["1, 2, 8", "2 hidden, 8", "2 hidden, 8"]),
        ("deck.add(a.pop(0))", "deck", ["3 hidden, 1", "4 hidden", "4 hidden"]),
        ("a.swap(b)", "hand of player 2", ["1, 2", "1, 2", "2 hidden"]),
        ("game.hand.pass_on()", "hand of player 3", ["2 hidden", "3, 4", "3, 4"]),
        ("a.add(market.draw()); a[0] = 9; a.sort()", "hand of player 1", ["2, 8, 9", *["1 hidden, 8, 1 hidden"] * 2]),
        ("show(a); a.remove(1); b.add(1)", "hand of player 1", ["2", "2", "1 hidden"]),
        ("show(a); a.remove(1); market.add(1)", "hand of player 1", ["2"] * 3),
        ("a.add(1); show(a, place=2); a.remove(1)", "hand of player 1", ["2, 1", "2 hidden", "2 hidden"]),
        ("x = [market.draw(), market.draw()]; game.shuffle(x); deck.add(x[0])", "deck", ["4 hidden"] * 3),
        ("hint(a, [1, 51])", "hand of player 1", ["1, 2", *["? (1), ? (not 1)"] * 2]),
        ("game.bid[1] = 4", "bid of player 2", ["?", "4", "?"]),
        ("game.bid[1] = 4; hint(game.bid, range(2, 10), place=1)", "bid of player 2", ["? (not 0 or 1)", "4", "? (not 0 or 1)"]),
        ("game.bid[1] = 4", "bid of player 1", ["0"] * 3),
        ("game.bid[1] = 4; show(game.bid, place=1, to=2)", "bid of player 2", ["?", "4", "4"]),
    ],
)  # fmt: skip
def test_what_each_seat_knows_after(code, part, wanted):
    assert seen(after(code), part) == wanted


def test_an_open_move_tells_its_card_and_a_secret_one_does_not():
    code = "a.remove(1); deck.add(1)"
    named, tucked = after(code, "name 1"), after(code, "tuck 1")
    assert (seen(named, "deck")[2], seen(tucked, "deck")[2]) == ("3 hidden, 1", "4 hidden")
    told = [match.log(2)[0]["text"] for match in (named, tucked)]
    assert told == ["Player 1: name 1", "Player 1: tuck a card"]


def test_a_look_is_told_to_its_player_alone():
    match = after("show(b, to=0)")
    assert match.log(0)[-1]["text"] == "For player 1 alone: hand of player 2: 3, 4"
    assert [len(match.log(viewer)) for viewer in (1, 2, ONLOOKER)] == [1, 1, 1]


def test_a_check_asks_whether_a_card_that_stays_hidden_was_to_be_named(cli):
    code = "    game.next_player()\n    if move.kind != GO and 1 in a:\n        a.remove(1); deck.add(1)"
    Path("g.py").write_text(HEAD + ONE_MOVE + code)
    notes = [
        line
        for line in cli("games --check g.py@compiled=no").out.splitlines()
        if "secret_move" in line
    ]
    assert len(notes) == 1
    assert '"name {card}"' in notes[0]


def test_a_secret_number_keeps_to_its_range():
    with pytest.raises(tripot.RunError, match="would leave its range"):
        after("game.bid[0] = 10")


def piles_of(board, layout):
    parts = (getattr(board, n) for n, part in layout.parts.items() if isinstance(part, Cards))
    return [pile for part in parts for pile in (part if isinstance(part, Piles) else [part])]


def imagined(match, luck):
    world = new(State)
    LOOP.imagine(struct_at(LOOP.look(match.state, match.rules), Position), match.rules, luck, world)
    return world, match.case.game.referee.board_at(address_of(world.position))


def own_choice(match):
    game, view = match.case.game, match.view()
    view.luck = 1
    return match.definition.strategies[game.default_strategy](
        game.referee.board_at(address_of(view))
    )


def all_that_a_seat_gets(match):
    layout, (_world, board) = match.definition.layout, imagined(match, 5)
    choices = list(board._choices._words) if layout.has_choices else []
    moves = set(match.definition.names["moves"](match.board))
    piles = list(map(list, piles_of(board, layout)))
    return piles, choices, moves, match.scene(match.seat), own_choice(match)


@settings(max_examples=25)
@given(
    st.integers(2, 4),
    st.integers(0, 2**32),
    st.integers(0, 14),
    st.randoms(note_method_calls=False),
)
@pytest.mark.parametrize("game", ["draft", "courtiers", HANABI])
def test_what_a_seat_does_not_know_changes_nothing_that_it_gets(game, seats, seed, length, luck):
    match = dealt(game, seats, seed)
    for _ in range(length):
        with match.stepper.trial():
            match.stepper.make(move := luck.choice(match.legal()))
            if match.is_over:
                break
        match.make(move)
    layout, bit = match.definition.layout, 1 << match.seat
    before, piles = all_that_a_seat_gets(match), piles_of(match.board, layout)
    places = [(pile, place) for pile in piles for place in range(len(pile))]
    unknown = [
        (pile._cards(), n, pile._mark_at(n)) for pile, n in places if not pile._mark_at(n) & bit
    ]
    for _ in range(60):
        (one, m, mark), (other, n, others) = luck.choice(unknown), luck.choice(unknown)
        if not (mark >> 12 + other[n] | others >> 12 + one[m]) & 1:
            one[m], other[n] = other[n], one[m]
    for seat in range(match.seat * layout.has_choices):
        match.board._choices._words[FIRST_CHOICE + seat] += 1
    assert all_that_a_seat_gets(match) == before

    _world, board = imagined(match, seed)
    worlds = [(pile, place) for pile in piles_of(board, layout) for place in range(len(pile))]
    assert Counter(pile[n] for pile, n in worlds) == Counter(pile[n] for pile, n in places)
    for (pile, place), (other, _) in zip(places, worlds, strict=True):
        mark = pile._mark_at(place)
        assert other[place] == pile[place] if mark & bit else not mark >> 12 + other[place] & 1


@pytest.mark.parametrize("game", ["yacht", "draft", "courtiers", HANABI])
def test_plain_python_plays_the_same_games(caplog, game):
    options = {"games": 6, "seed": 1, "table": "tallies", "workers": 1}
    rows = [tripot.simulate(game + how, **options).rows for how in ("", "@compiled=no")]
    assert rows[0] == rows[1]
    assert "plain Python" not in caplog.text


RPS = """PLAYERS = 2
PICK = move_kinds("pick {}")
class State:
    gap = -1
def start(game):
    choose_together(game)
def moves(game):
    return [Move(PICK, sign) for sign in range(3)]
def play_together(game, choices):
    game.gap = (choices[0][1].value - choices[1][1].value) % 3
def outcome(game):
    if game.gap >= 0:
        return won_by(game.gap - 1) if game.gap else DRAW
"""
SEALED = """PLAYERS = 2
PICK = move_kinds(secret_move("pick {}"))
class State:
    sign = secret_number(0, 2)
def moves(game):
    return [Move(PICK, sign) for sign in range(3)]
def play(game, move):
    game.sign[game.seat] = move.value
    game.next_player()
def outcome(game):
    if game.moves_made == 2:
        gap = (game.sign[0] - game.sign[1]) % 3
        return won_by(gap - 1) if gap else DRAW
"""
PEEK = """PLAYERS = 1
LOOK, NAME = move_kinds("look", "name {}")
class State:
    deck = face_down()
    named = -1
def start(game):
    for card in range(8):
        game.deck.add(card)
    game.shuffle(game.deck)
def moves(game):
    return [Move(LOOK)] * (game.moves_made == 0) + [Move(NAME, card) for card in range(8)]
def play(game, move):
    if move.kind == LOOK:
        show(game.deck, place=-1, to=0)
    else:
        game.named = move.value
def outcome(game):
    if game.named >= 0:
        return WON if game.named == game.deck[-1] else LOST
@strategy
def sure(view):
    known = view.deck.known()
    return Move(NAME, known[0]) if known else view.moves[-1]
"""


@pytest.mark.parametrize("code", [RPS, SEALED], ids=["together", "sealed"])
def test_search_wins_a_third_of_rock_paper_scissors(code):
    Path("g.py").write_text(HEAD + code)
    result = tripot.simulate("g.py", seats="random,search@worlds=16", games=3000, seed=1)
    assert near(result.rows[1]["win_rate"], 1 / 3, 3000)
    assert result.meta["warnings"] == []


@pytest.mark.parametrize(
    "strategy", [pytest.param("search", marks=pytest.mark.slow), "search@guide=sure"]
)
def test_search_looks_at_a_card_and_then_names_it(strategy):
    Path("g.py").write_text(HEAD + PEEK)
    result = tripot.simulate("g.py", strategy=strategy, games=300, seed=1)
    assert (result.rows[0]["win_rate"], result.meta["warnings"]) == (1, [])


def test_choices_are_told_only_once_all_have_chosen():
    Path("g.py").write_text(HEAD + RPS)
    match = dealt("g.py@compiled=no", 2)
    match.make(match.read_move("pick 2"))
    assert [line["text"] for line in match.log(1)] == ["Player 1 has chosen"]
    match.make(match.read_move("pick 1"))
    told = [line["text"] for line in match.log(1)]
    assert (told[1:3], match.ending) == (["Player 1: pick 2", "Player 2: pick 1"], "Player 1 wins.")


def test_some_players_may_choose_together_and_then_the_turn_goes_on():
    code = (
        ONE_MOVE.replace("== 2", "== 9") + "    game.next_player(); choose_together(game, [2, 0])"
    )
    together = "\ndef play_together(game, choices):\n    game.market.add(choices[1][0])"
    Path("g.py").write_text(HEAD + code + together)
    match, movers = dealt("g.py@compiled=no", 3), []
    for _ in range(3):
        match.make(match.read_move("go"))
        movers.append(match.seat)
    assert (movers, list(match.board.market), match.board.moves_made) == ([0, 2, 1], [7, 8, 2], 3)
