"""A game in progress: what each viewer is shown, and that a record opens as the same game."""

import json
import random
import re

import pytest

import tripot
from support import SAMPLES
from tripot.api.playing import PlayOptions, deal
from tripot.game.play.match import ALL_SHOWN, ONLOOKER
from tripot.game.registry import find_game
from tripot.river_rats.engine.view import unseen
from tripot_evaluators.cards import card_name, cards_in

VARIED = [
    {"mode": "normal", "order": "spades-clubs"},
    {"mode": "advanced", "order": "hearts-spades", "set": {"starting_jokers": 2}},
    {"mode": "expert", "order": "spades-diamonds", "edition": "plain-deck"},
]
SECRET_SIGNS = """
from tripot.kit import DRAW, Move, hands, move_kinds

PLAYERS = 2
ROCK, PAPER, WAVE = move_kinds("rock", "paper", "wave {}")

class State:
    signs = hands()
    waved = 0

def moves(game):
    return Move(ROCK), Move(PAPER), Move(WAVE, 7)

def play(game, move):
    if move.kind == WAVE:
        game.waved += 1
    else:
        game.signs[game.seat].add(move.kind)
    game.next_player()

def outcome(game):
    if game.moves_made == 9:
        return DRAW
"""


def dealt(game, **options):
    return deal(game, PlayOptions.of(options))[0]


def cards_named(data):
    return set(re.findall(r"\b[2-9TJQKA][cdhs]\b", json.dumps(data)))


@pytest.mark.parametrize("options", VARIED, ids=lambda options: options["mode"])
def test_a_player_is_shown_no_card_that_the_engine_keeps_from_a_strategy(options):
    for seed in range(3):
        match = dealt("river-rats", strategy="heuristic@mistakes=0.1", seed=seed, **options)
        while not match.is_over:
            secrets = set(map(card_name, cards_in(unseen(match.view()))))
            assert not cards_named([match.scene(match.seat), match.position(match.seat)]) & (
                secrets - cards_named(match.scene(ONLOOKER)["showdown"])
            )
            assert len(cards_named(match.scene(ALL_SHOWN)) & secrets) >= match.state.hidden_count
            match.make(match.bots_move())


def test_only_its_player_is_told_a_drawn_or_a_face_down_card():
    match = dealt("river-rats", seats="human,human", order="spades-clubs", seed=1)
    match.make(match.read_move("draw"))
    drawn = card_name(match.draws[-1])
    match.make(match.read_move(f"play {drawn}"))
    own, other = ([e["text"] for e in match.log(seat, slice(1, None))] for seat in (0, 1))
    assert own == [f"Player 1 draws {drawn}.", f"Player 1 plays {drawn} face down."]
    assert other == ["Player 1 draws a card.", "Player 1 plays a card face down."]


def test_nobody_at_the_table_is_told_the_hidden_card_that_a_joker_removes():
    match = dealt("river-rats", seats="human", mode="advanced", set="starting_jokers=1", seed=1)
    hidden = match.scene(ALL_SHOWN)["hidden"][0]
    match.make(match.read_move("remove hidden"))
    assert hidden in cards_named(match.log(ALL_SHOWN)) - cards_named(match.log(0))


def test_a_designers_move_is_told_only_as_far_as_the_open_table_bears_it_out():
    match, luck = dealt("lighthouse", seats="human,human", seed=1), random.Random(1)
    while not match.is_over:
        seat, move = match.seat, luck.choice(match.legal())
        name = match.name_of(move)
        match.make(move)
        own, other = (match.log(s, slice(-1, None))[0]["text"] for s in (seat, 1 - seat))
        assert own == f"Player {seat + 1}: {name}"
        assert other == re.sub(r"spill \d", "spill a card", own)
        hands = next(p["by_seat"] for p in match.scene(seat)["parts"] if p["name"] == "hands")
        assert None not in hands[seat]
        assert not any(hands[1 - seat])
    assert {name.split()[0] for name in match.made} == {"burn", "spill"}


def test_a_kind_of_move_that_leaves_no_trace_in_the_open_is_not_named(tmp_path):
    (tmp_path / "signs.py").write_text(SECRET_SIGNS)
    match = dealt(f"{tmp_path / 'signs.py'}@compiled=no", seats="human,human", seed=1)
    for name in ("paper", "wave 7"):
        match.make(match.read_move(name))
    told = [event["text"] for event in match.log(ONLOOKER) if event["kind"] == "move"]
    assert told == ["Player 1: a secret move", "Player 2: wave 7"]
    assert match.scene(0)["parts"][0]["by_seat"] == [["1"], []]


@pytest.mark.parametrize(
    ("game", "options"),
    [*(("river-rats", each) for each in VARIED), ("ruskof", {"players": 3}), ("lighthouse", {})],
)
def test_a_record_opens_as_the_game_that_was_played(game, options):
    played = dealt(game, seed=2, **options)
    opened, moves = find_game(game).reopen(played.play_out().record)
    for move in moves:
        opened.make(move)
    assert opened.log(ALL_SHOWN) == played.log(ALL_SHOWN)
    assert json.dumps(opened.scene(ALL_SHOWN)) == json.dumps(played.scene(ALL_SHOWN))


def test_the_records_of_the_release_open():
    for line in (SAMPLES / "1.0.0" / "records.jsonl").read_text("utf-8").splitlines():
        match, moves = find_game((record := json.loads(line))["game"]).reopen(record)
        for move in moves:
            match.make(move)
        assert match.is_over


@pytest.mark.parametrize("options", VARIED, ids=lambda options: options["mode"])
def test_the_story_names_every_card_dealt_and_numbers_turns_as_the_record_does(options):
    options = options | {"edition": "retail"}
    told = tripot.play("river-rats", seed=3, **options)
    story, record = str(told), told.meta["record"]
    ends_in_a_showdown = story.count("Showdown") == story.count("\nRound ")
    unnamed = set(record["draws"].split()) - cards_named(story.splitlines())
    assert ends_in_a_showdown
    assert not unnamed
    assert re.findall(r"Turn (\d+),", story) == [str(n + 1) for n in range(len(record["turns"]))]


def test_the_story_tells_stakes_refills_peeks_face_down_cards_and_a_rats_fall():
    options = {"order": "spades-hearts", "crew": "hearts,clubs", "set": {"rat_debt_limit": 2}}
    story = str(tripot.play("river-rats", seed=1, **options))
    for told in (
        r"Stake: 1\.",
        r"takes \w\w from the Market \(the Market gets \w\w\)",
        r"turns up the Rat's hidden \w\w",
        r"plays (\w\w) face down[\s\S]*?The crew turns up its face-down \1\.",
        r"The first Rat \(spades\) is beaten\. Its reward: the Market has 1 more card\.",
        r"The second Rat \(hearts\) comes out\. Its ability: a lost round costs the crew 1 more",
    ):
        assert re.search(told, story), told


def steps_of(game, **options):
    """The match after each move of a whole game, and the scene before that move."""
    match = deal(game, PlayOptions.of(options))[0]
    while not match.is_over:
        before = match.scene(ALL_SHOWN)
        match.make(match.bots_move())
        yield match, before


@pytest.mark.parametrize("game", ["pig", "pig@compiled=no"])
def test_the_die_that_is_shown_is_the_one_that_was_rolled(game):
    def at_risk(scene):
        return next(part["value"] for part in scene["parts"] if part["name"] == "at risk")

    for match, before in steps_of(game, strategy="hold", seed=1):
        after = match.scene(ALL_SHOWN)
        die = max(1, at_risk(after) - at_risk(before))
        assert after["rolled"] == [die] * (match.made[-1] == "roll")


@pytest.mark.parametrize("mode", ["normal", "expert"])
def test_the_five_cards_that_are_marked_are_as_good_as_all_of_them(mode):
    played = steps_of("river-rats", mode=mode, seed=3, set={"starting_jokers": 2})
    showdowns = [shown for match, _ in played if (shown := match.scene(ALL_SHOWN)["showdown"])]
    assert len(showdowns) > 3
    for side in (showdown[who] for showdown in showdowns for who in ("crew", "rat")):
        assert len(side["best"]) == 5
        assert set(side["best"]) <= set(side["cards"])
        assert (
            tripot.hand(" ".join(side["best"]), vs=" ".join(side["cards"])).rows[0]["result"]
            == "ties"
        )


def test_a_tie_in_ruskofs_opening_is_told():
    openings = [next(steps_of("ruskof", seed=seed))[0].log(0)[1]["text"] for seed in range(60)]
    assert {("tied" in text, len(re.findall(r"\d", text)) > 3) for text in openings} == {
        (True, True),
        (False, False),
    }
