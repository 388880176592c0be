"""A search plays a designer's game fairly, or the designer is told what is wrong."""

from pathlib import Path

import pytest

import tripot
from support import ROOT, cases, near
from tripot.own_game.checks.leaks import Leak, leaks_in

HEAD = "from tripot.kit import *\n"
BIDS = """PLAYERS = 2
BID = move_kinds("bid {}")
class State:
    bids = hands()
    deck = face_down()
def moves(game):
    return [Move(BID, n) for n in (1, 2, 3)]
def play(game, move):
    game.bids[game.seat].add(move.value)
    game.next_player()
def outcome(game):
    if game.moves_made == 2:
        return (DRAW, won_by(0), won_by(1))[(game.bids[0][-1] - game.bids[1][-1]) % 3]
"""
DEALT = """PLAYERS = 2
FIRST, SECOND = move_kinds("first {card}", "second {}")
class State:
    deck = face_down()
    hands = hands()
    aside = face_down()
    row = face_up()
    known = 0
def start(game):
    for card in range(1, 9):
        game.deck.add(card)
    game.shuffle(game.deck)
    for hand in game.hands:
        hand.add(game.deck.draw())
        hand.add(game.deck.draw())
def moves(game):
    if game.moves_made == 0:
        return [Move(FIRST, card) for card in game.hands[0]]
    return [Move(SECOND, n) for n in range(1, 9)]
def play(game, move):
    hand, card = game.hands[0], move.value
    if move.kind == FIRST:
        pass
    game.next_player()
def outcome(game):
    if game.moves_made == 2:
        return won_by(game.hands[1][0] % 2)
"""
SIGNALS = """PLAYERS = 2
COOPERATIVE = True
SAY = move_kinds("say {}")
class State:
    dice = hidden_dice()
    said = face_up()
def start(game):
    game.dice[0].add(game.roll(6))
def moves(game):
    return [Move(SAY, n) for n in range(1, 7)]
def play(game, move):
    game.said.add(move.value)
    game.next_player()
def outcome(game):
    if len(game.said) == 2:
        return WON if game.said[1] == game.dice[0][0] else LOST
@strategy
def echo(view):
    return Move(SAY, view.said[0] if view.said else view.dice[0][0])
"""
FIRST_MOVE = "@strategy\ndef first(view):\n    return view.moves[0]\n"
ASKING = 'ask = built_in("search")\n@strategy\ndef asks(view):\n    return ask(view)\n'
QUICK = "--games 2 --seed 1 --workers 1"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def game_of(text, *edits):
    for old, new in edits:
        assert old in text
        text = text.replace(old, new)
    Path("g.py").write_text(HEAD + text)
    return "g.py@compiled=no"


def leaks(game):
    return set(leaks_in(cases(game, strategy="random")[0]))


@pytest.mark.parametrize(
    ("extra", "bots"),
    [
        ("", "--seats random,search"),
        (FIRST_MOVE, "--strategy graded@skill=71"),
        (FIRST_MOVE, "--strategy search@guide=first"),
        (FIRST_MOVE, "--audience a.toml"),
        (ASKING, "--strategy asks"),
        (ASKING, "--strategy graded@skill=50"),
    ],
)
def test_a_chosen_secret_is_refused_to_every_bot_that_searches(cli, extra, bots):
    Path("a.toml").write_text("version = 1\nmembers = [{ skill = 40 }, { skill = 80 }]")
    status, _, err = cli(f"simulate {game_of(BIDS + extra)} {bots} {QUICK}")
    assert (status, "chose in secret" in err, "secret_number" in err) == (2, True, True), err


def test_graded_with_no_strategy_plays_a_chosen_secret_since_it_does_not_search(cli):
    status, _, err = cli(f"simulate {game_of(BIDS)} --strategy graded@skill=20 {QUICK}")
    assert (status, "chose in secret" in err) == (0, False), err


@pytest.mark.parametrize("bot", ["random", "first", "graded@skill=70"])
def test_a_bot_that_does_not_search_plays_a_chosen_secret(cli, bot):
    status, _, err = cli(f"simulate {game_of(BIDS + FIRST_MOVE)} --strategy {bot} {QUICK}")
    assert (status, "Warning" in err) == (0, False), err


def test_a_chosen_secret_fails_the_check_and_has_no_hints(cli):
    status, out, _ = cli(f"games --check {game_of(BIDS)}")
    assert (status, "chose in secret" in out) == (1, True)
    status, _, err = cli(f"play {game_of(BIDS)} --seats random,human --hints")
    assert (status, "chose in secret" in err) == (2, True)


def test_a_chosen_secret_in_hidden_dice_is_played_fairly():
    game = game_of(BIDS, ("hands()", "hidden_dice(sides=3)"))
    result = tripot.simulate(game, seats="random,search@worlds=4", games=400, seed=1, workers=1)
    assert near(result.rows[1]["win_rate"], 1 / 3, 400)
    assert not result.meta["warnings"]


def test_a_secret_that_only_one_mode_has_is_found(cli):
    modes = 'MODES = {"a": {}, "b": {"sealed": True}, "c": {}}\nclass Rules:\n'
    modes += '    sealed = setting(False, "Sealed bids")\nclass State:\n    last = 0'
    shown = "    game.last = 0 if game.rules.sealed else move.value\n    game.next_player()"
    game = game_of(BIDS, ("class State:", modes), ("    game.next_player()", shown))
    study = f"simulate {game} --strategy search@worlds=1 {QUICK}"
    assert (cli(study).status, cli(f"{study} --mode a").status) == (2, 0)


@pytest.mark.parametrize(
    ("start", "leak"),
    [
        ("for hand in game.bids: hand.add(0)", Leak.CHOICE),
        ("for card in range(30): game.deck.add(card)", Leak.PART_OF_CHOICE),
    ],
)
def test_a_chosen_card_among_many_is_only_warned_of(start, leak):
    assert leaks(game_of(f"{BIDS}def start(game):\n    {start}\n")) == {leak}


@pytest.mark.parametrize(
    ("first_move", "expected"),
    [
        ("hand.remove(card); game.aside.add(card)", set()),
        ("hand.remove(card); game.row.add(card)", set()),
        ("hand.remove(card); game.known = card", set()),
        ("hand.remove(card); game.row.add(card); hand.add(game.deck.draw())", set()),
        ("hand.remove(card)", {Leak.DROPPED}),
        ("hand.remove(card); game.aside.add(card); game.deck.draw()", {Leak.DROPPED}),
        ("game.known = card", {Leak.FORGOTTEN}),
        ("hand.remove(card); game.row.add(card); game.row.add(game.deck.draw())", set()),
        ("hand.remove(card); game.aside.add(card); game.known = game.deck[-1]", {Leak.FORGOTTEN}),
    ],
)
def test_what_a_move_does_with_hidden_cards_decides_what_is_said(first_move, expected):
    assert leaks(game_of(DEALT, ("pass", first_move))) == expected


def test_what_is_forgotten_is_a_warning_and_a_note_that_fails_no_check(cli):
    game = game_of(DEALT, ("pass", "game.known = game.deck[-1]"))
    status, out, _ = cli(f"games --check {game}")
    assert (status, "Note: g.py: search cannot use what was seen" in out) == (0, True), out
    assert (
        "cannot use what was seen" in cli(f"habits {game} --strategy search@worlds=1 {QUICK}").err
    )
    assert "what was seen" not in cli(f"simulate {game} {QUICK}").err


def test_an_error_in_an_imagined_world_has_its_cause_and_a_remedy_that_works(cli):
    text = DEALT.replace("pass", "game.known = card\n    else:\n        hand.remove(game.known)")
    game = game_of(text)
    check, study = cli(f"games --check {game}"), cli(f"simulate {game} --strategy search {QUICK}")
    for status, told in ((check.status, check.out), (study.status, study.err)):
        assert (status, "forgets any that was shown" in told) == (1, True), told
    moved = ("game.known = card", "game.known = card; hand.remove(card); game.row.add(card)")
    game_of(text, moved, ("hand.remove(game.known)", "game.row.remove(game.known)"))
    assert cli(f"games --check {game}").out.startswith("g.py: no fault")


def test_a_guides_error_in_an_imagined_world_has_its_cause(cli):
    guide = "@strategy\ndef sure(view):\n    if view.moves_made == 2:\n"
    guide += "        view.hands[0].index(view.known)\n    return view.moves[0]\n"
    game = game_of(
        DEALT + guide, ("pass", "game.known = card"), ("2:\n        ret", "3:\n        ret")
    )
    assert cli(f"simulate {game} --strategy sure {QUICK}").status == 0
    status, _, err = cli(f"simulate {game} --seats sure,search@guide=sure {QUICK}")
    assert (status, "forgets any that was shown" in err) == (1, True), err


def test_a_search_that_never_sees_a_win_says_so(cli):
    game = game_of(SIGNALS, ("== game.dice[0][0]", "> 6"))
    study = f"simulate {game} {QUICK} --strategy search@worlds=2"
    assert "cannot tell its moves apart" in cli(study).err
    assert "Warning" not in cli(f"{study}@guide=echo").err
    game_of(SIGNALS)
    assert "Warning" not in cli(study).err


def test_a_higher_skill_that_plays_worse_says_so(cli):
    study = f"simulate {game_of(SIGNALS)} {QUICK} --strategy graded@skill="
    assert "graded plays no better above skill 70" in cli(f"{study}80").err
    assert "Warning" not in cli(f"{study}70").err


def test_an_honest_card_game_gets_no_warning():
    options = {"strategy": "graded@skill=90", "mode": "calm", "games": 2, "seed": 1}
    assert not tripot.simulate("lighthouse", **options).meta["warnings"]


@pytest.mark.parametrize(
    ("name", "expected"), [("boroughs", set()), ("kuhn", set()), ("hanabi", {Leak.FORGOTTEN})]
)
def test_whole_games_get_no_false_alarm(name, expected):
    if not (path := ROOT.parent / "shared" / "games" / f"{name}.py").exists():
        pytest.skip(f"{name} is not here")
    assert leaks(f"{path}@compiled=no") == expected
