"""People's seats in the terminal."""

import io
import json
import re
from pathlib import Path

import pytest

FILE = Path("tripot-games.jsonl")


@pytest.fixture
def typing(monkeypatch):
    return lambda text: monkeypatch.setattr("sys.stdin", io.StringIO(text))


@pytest.mark.parametrize(
    ("game", "seats"),
    [("river-rats", "human,naive"), ("ruskof", "greedy,human"), ("lighthouse", "human,human")],
)
def test_a_person_plays_a_whole_game_whose_record_replays(cli, typing, game, seats):
    typing("1\n" * 2000)
    assert cli(f"play {game} --seats {seats} --seed 2").status == 0
    record = json.loads(FILE.read_text("utf-8"))
    assert (record["seats"], record["hints"]) == (seats.split(","), False)
    assert cli(f"replay {FILE}").out == "1 of 1 records replay exactly.\n"


def test_a_slip_is_asked_again_and_a_card_may_be_typed_in_any_spelling(cli, typing):
    typing("drw\n\n99\nplay 2x\n DRAW \nplay dame de cœur\n")
    status, out, err = cli("play river-rats --seats human,naive --seed 1")
    assert err.count("That is no move here") == 4
    assert "Player 1 plays Qh." in err
    assert (status, out, FILE.exists()) == (1, "", False)
    assert "the input ended before the game did" in err


def test_a_person_is_not_told_what_a_partner_draws(cli, typing):
    typing("1\n" * 2000)
    _, out, err = cli("play river-rats --seats human,naive --seed 2")
    assert set(re.findall(r"Player 2 draws ([^.]*)", err)) == {"a card"}
    assert re.search(r"player 2 \(.*\): draws \w\w,", out)


def test_people_who_share_a_screen_see_their_cards_only_once_it_is_theirs(cli, typing):
    typing("\n1\n1\n1\n")
    err = cli("play river-rats --seats human,human --order clubs-hearts --seed 1").err
    before, first = err.split("Give the screen to player 1")
    assert "Player 1 (" not in before
    assert set(re.findall(r"Player 2 \(A.\): (.*)", first)) == {"?? ??"}
    assert "Give the screen to player 2" in first


def test_hints_are_shown_and_recorded(cli, typing, monkeypatch):
    monkeypatch.setattr("tripot.game.play.review.HINT_GAMES", 60)
    typing("roll\nhold\n" * 200)
    err = cli("play pig --seats human,hold --set goal=10 --seed 1 --hints --record r.jsonl").err
    assert "Hint: the chance of winning, in 30 games a move that hold played on" in err
    assert json.loads(Path("r.jsonl").read_text("utf-8"))["hints"] is True


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--hints", "hints are for people"),
        ("--strategy human,random", "one strategy a seat"),
        ("--seats human,greedy --record notes.txt", "notes.txt, line 1: not valid JSON"),
    ],
)
def test_what_would_spoil_a_game_is_refused_before_it_starts(cli, flags, cause):
    Path("notes.txt").write_text("my notes")
    status, _, err = cli(f"play ruskof {flags}")
    assert (status, cause in err, "your move" in err) == (2, True, False)


def test_calibrate_counts_the_games_of_the_shared_file_that_it_cannot_fit(cli, typing, monkeypatch):
    monkeypatch.setattr("tripot.game.play.review.HINT_GAMES", 30)
    typing("1\n" * 2000)
    for flags in ("human,human", "human,greedy", "human,human --hints"):
        assert cli(f"play ruskof --set pot=3 --seed 1 --seats {flags}").status == 0
    assert cli(f"play pig --strategy hold --seed 1 --record {FILE}").status == 0
    left_out = json.loads(cli(f"calibrate ruskof {FILE} --format json").out)["meta"]["left_out"]
    assert [left_out[cause] for cause in ("with_bots", "with_hints", "of_other_games")] == [1, 1, 1]


@pytest.mark.parametrize(
    ("game", "told"),
    [
        ("river-rats", "Hearts: raise"),
        ("ruskof", "keep 41"),
        ("lighthouse", "Ships to bring in: 8"),
    ],
)
def test_help_explains_the_game_and_leaving_is_no_error(cli, typing, game, told):
    typing("help\nquit\n")
    status, out, err = cli(f"play {game} --seats human,random --seed 2")
    assert told in err
    assert max(map(len, err.splitlines())) <= 100
    assert (status, out, FILE.exists()) == (
        0,
        "You left the game, so nothing was recorded.\n",
        False,
    )


def test_a_move_may_be_shortened_for_as_long_as_it_names_only_one(cli, typing):
    Path("g.py").write_text(
        "from tripot.kit import *\nPLAYERS = 1\n"
        "DIG, CALL = move_kinds('dig with {}', 'call for help')\n"
        "class State:\n    depth = 0\n"
        "def moves(game):\n    return [Move(DIG, 3), Move(DIG, 7), Move(CALL)]\n"
        "def play(game, move):\n    game.depth += move.value\n"
        "def outcome(game):\n    return WON if game.moves_made == 2 else None\n"
    )
    typing(f"dig\n7\n{'x' * 9000}\nDig 7\ncall\n")
    assert cli("play g.py@compiled=no --seats human").err.count("That is no move here") == 3
    assert json.loads(FILE.read_text("utf-8"))["moves"] == ["dig with 7", "call for help"]


def test_a_hand_is_wiped_before_the_screen_is_handed_over(cli, typing, monkeypatch):
    typing("1\n" * 2000)
    monkeypatch.setattr("sys.stderr.isatty", lambda: True)
    err = cli("play river-rats --seats human,human --set first_seat_leads=true --seed 1").err
    screens = err.split("\x1b[2J")
    shared = [text for text in screens if "Give the screen" in text]
    assert len(shared) > 5
    assert not any("your move" in text or re.search(r"draws [2-9TJQKA]", text) for text in shared)
    assert not any(re.search(r"your move.*Showdown", text, re.DOTALL) for text in screens)
    assert sum("Showdown" in text for text in shared) >= 1


def test_a_held_enter_does_not_show_the_next_hand(cli, typing, monkeypatch):
    typing("\n" * 50)
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    command = "play lighthouse --seats human,human --seed 1"
    assert "your move" not in cli(command).err
    typing("\n")
    monkeypatch.setattr("sys.stdin.isatty", lambda: True)
    monkeypatch.setattr("tripot.api.terminal._HAND_OVER_SECONDS", 0)
    assert "your move" in cli(command).err
